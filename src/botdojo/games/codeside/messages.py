"""The bot's half of the binary protocol: its token, its drawings and its actions."""

import math
import struct
from collections.abc import Iterator

from msgspec import structs

from botdojo.core.engine import MAX_REPLY_BYTES
from botdojo.core.errors import ProtocolError
from botdojo.core.shapes import Box, Line, Polygon, Shape, Text
from botdojo.games.codeside.view import Action, UnitAction
from botdojo.games.codeside.wire import INT

MAX_TOKEN_BYTES = 1024
MAX_ACTIONS = 1024

_DRAWING, _ACTIONS = range(2)
_LOG, _RECT, _LINE, _POLYGON, _TEXT = range(5)
_VERSIONED = 0xABCD
"""Begins an action message, unless the client is from before `reload` existed."""
_ACTION = struct.Struct("<idBBddBBBB")
_OLD_ACTION = struct.Struct("<idBBddBBB")
_RECT_BODY = struct.Struct("<8f")
_LINE_BODY = struct.Struct("<9f")
_VERTEX = struct.Struct("<6f")
_TEXT_TAIL = struct.Struct("<2fi5f")
_ALIGNMENTS = 3
_LONG_AIM = 2.0**400
"""The square of a longer aim could overflow. Dividing by a power of two keeps its direction."""
_PIXELS_PER_TILE = 32
"""The original viewer measured text in pixels."""
_LETTER_WIDTH = 0.55
_LOG_SIZE = 0.6

Buffer = bytes | bytearray


class _Incomplete(Exception):
    """The buffer ends within a message."""


def encode_token(token: str) -> bytes:
    return INT.pack(len(token.encode())) + token.encode()


def end_of_token(buffer: Buffer) -> int:
    """The framer for a bot's first message."""
    try:
        return _string_end(buffer, 0, MAX_TOKEN_BYTES)
    except _Incomplete:
        return 0


def encode_action(action: Action) -> bytes:
    parts = [struct.pack("<3i", _ACTIONS, _VERSIONED, len(action))]
    for unit, order in action.items():
        velocity, jump, jump_down, aim_x, aim_y, *flags = structs.astuple(order)
        moves = (velocity, bool(jump), bool(jump_down))
        parts.append(_ACTION.pack(unit, *moves, aim_x, aim_y, *map(bool, flags)))
    return b"".join(parts)


class ReplyFramer:
    """Finds the end of a tick's reply: any number of drawings, then the actions."""

    def __init__(self) -> None:
        self._start = 0
        """Where the first message that is not yet whole begins."""

    def __call__(self, buffer: Buffer) -> int:
        try:
            while _integer(buffer, self._start) == _DRAWING:
                self._start = _drawing_end(buffer, self._start + INT.size)
            return _locate_actions(buffer, self._start)[2]
        except _Incomplete:
            return 0

    def actions(self, reply: bytes) -> dict[int, UnitAction]:
        """The actions that end a reply. What has been framed already is not read again."""
        if not self(reply):
            raise ProtocolError("the reply ends in the middle of a message")
        layout, first, end = _locate_actions(reply, self._start)
        return dict(map(_unit_action, layout.iter_unpack(reply[first:end])))


def _unit_action(fields: tuple[float, ...]) -> tuple[int, UnitAction]:
    unit, velocity, jump, jump_down, aim_x, aim_y, *flags = fields
    if not all(map(math.isfinite, (velocity, aim_x, aim_y))):
        raise ProtocolError(f"the velocity or aim of unit {unit} is NaN or infinite")
    if max(jump, jump_down, *flags) > 1:
        raise ProtocolError(f"a flag of unit {unit} is neither 0 nor 1")
    if len(flags) == 3:
        flags.insert(1, False)
    while max(abs(aim_x), abs(aim_y)) > _LONG_AIM:
        aim_x, aim_y = aim_x / math.sqrt(_LONG_AIM), aim_y / math.sqrt(_LONG_AIM)
    action = UnitAction(velocity, bool(jump), bool(jump_down), aim_x, aim_y, *map(bool, flags))
    return int(unit), action


def _within(buffer: Buffer, end: int) -> int:
    if end > len(buffer):
        raise _Incomplete
    return end


def _integer(buffer: Buffer, at: int) -> int:
    _within(buffer, at + INT.size)
    number: int = INT.unpack_from(buffer, at)[0]
    return number


def _list_end(buffer: Buffer, at: int, item_size: int, most: int, what: str) -> int:
    count = _integer(buffer, at)
    if not 0 <= count <= most:
        raise ProtocolError(f"a message claims {count} {what}, where 0 to {most} are possible")
    return _within(buffer, at + INT.size + count * item_size)


def _string_end(buffer: Buffer, at: int, most: int = MAX_REPLY_BYTES) -> int:
    end = _list_end(buffer, at, 1, most, "bytes of text")
    try:
        buffer[at + INT.size : end].decode()
    except UnicodeDecodeError:
        raise ProtocolError("a text is not UTF-8") from None
    return end


def _locate_actions(buffer: Buffer, at: int) -> tuple[struct.Struct, int, int]:
    """The layout of one action, and where the first begins and the last ends."""
    if (tag := _integer(buffer, at)) != _ACTIONS:
        raise ProtocolError(f"there is no message number {tag}")
    at += INT.size
    layout = _OLD_ACTION
    if _integer(buffer, at) == _VERSIONED:
        layout, at = _ACTION, at + INT.size
    return layout, at + INT.size, _list_end(buffer, at, layout.size, MAX_ACTIONS, "actions")


def _drawing_end(buffer: Buffer, at: int) -> int:
    kind, body = _integer(buffer, at), at + INT.size
    if kind == _LINE:
        return _within(buffer, body + _LINE_BODY.size)
    if kind == _RECT:
        return _within(buffer, body + _RECT_BODY.size)
    if kind == _LOG:
        return _string_end(buffer, body)
    if kind == _POLYGON:
        return _list_end(buffer, body, _VERTEX.size, MAX_REPLY_BYTES // _VERTEX.size, "vertices")
    if kind != _TEXT:
        raise ProtocolError(f"there is no drawing number {kind}")
    tail = _string_end(buffer, body)
    end = _within(buffer, tail + _TEXT_TAIL.size)
    if not 0 <= (alignment := _TEXT_TAIL.unpack_from(buffer, tail)[2]) < _ALIGNMENTS:
        raise ProtocolError(f"there is no text alignment number {alignment}")
    return end


def drawings(reply: bytes, log_corner: tuple[float, float]) -> Iterator[Shape | None]:
    """A reply's drawings, with None for each that cannot be drawn.

    Log lines run down from `log_corner`, as they did in the original viewer.
    """
    at, (log_x, log_y) = 0, log_corner
    try:
        while _integer(reply, at) == _DRAWING:
            end = _drawing_end(reply, at + INT.size)
            kind, body = _integer(reply, at + INT.size), reply[at + 2 * INT.size : end]
            if kind == _LOG:
                log_y -= _LOG_SIZE * 1.2
                text = body[INT.size :].decode()
                yield Text(_centre(log_x, text, _LOG_SIZE, 0), log_y, text, _LOG_SIZE, layer="log")
            else:
                yield _shape(kind, body)
            at = end
    except _Incomplete, ProtocolError:
        yield None


def _shape(kind: int, body: bytes) -> Shape | None:
    shape: Shape
    if kind == _RECT:
        numbers = _RECT_BODY.unpack(body)
        x, y, width, height = numbers[:4]
        shape = Box(min(x, x + width), min(y, y + height), abs(width), abs(height), layer="boxes")
    elif kind == _LINE:
        numbers = _LINE_BODY.unpack(body)
        shape = Line([numbers[0:2], numbers[2:4]], abs(numbers[4]), layer="lines")
    elif kind == _POLYGON:
        vertices = list(_VERTEX.iter_unpack(body[INT.size :]))
        numbers = tuple(sum(column) / len(vertices) for column in zip(*vertices, strict=True))
        shape = Polygon([vertex[:2] for vertex in vertices], layer="polygons")
    else:
        numbers = _TEXT_TAIL.unpack(body[-_TEXT_TAIL.size :])
        text, size = body[INT.size : -_TEXT_TAIL.size].decode(), numbers[3] / _PIXELS_PER_TILE
        x = _centre(numbers[0], text, size, numbers[2])
        shape = Text(x, numbers[1] + size / 2, text, abs(size), layer="text")
    if not numbers or not all(map(math.isfinite, numbers)):
        return None
    *color, alpha = (min(max(channel, 0.0), 1.0) for channel in numbers[-4:])
    code = bytes(round(255 * channel) for channel in color).hex()
    return structs.replace(shape, color=f"#{code}", alpha=alpha)


def _centre(x: float, text: str, size: float, alignment: int) -> float:
    """The middle of a text whose left end (0), middle (1) or right end (2) is at x."""
    return x + (1 - alignment) * len(text) * size * _LETTER_WIDTH / 2
