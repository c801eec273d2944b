"""Reading a bot's reply: where it ends, and which of its lines are orders."""

import numpy as np

from botdojo.core.jit import Array, Record, entry, inlined
from botdojo.games.ants.geometry import DOWN, RIGHT, STAY
from botdojo.games.ants.rules import shifted
from botdojo.games.ants.state import LAND

VALID, IGNORED, INVALID = range(3)

_NEWLINE, _COMMENT, _PLUS, _MINUS, _ZERO, _G, _O = b"\n#+-0go"
_LOWER_CASE = 0x20
_NO_NUMBER = -1
_OFF_ANY_BOARD = 1 << 20

_BLANK = np.array([chr(byte) in " \t\r\v\f" for byte in range(256)])
_ENDS_WORD = _BLANK | (np.arange(256) == _NEWLINE)
_MOVE_OF = np.full(256, STAY)
_MOVE_OF[list(b"neswNESW")] = [*range(STAY), *range(STAY)]


class GoFramer:
    """Finds the line `go`. It reads each line once, however the reply is cut into pieces."""

    def __init__(self) -> None:
        self._line_start = self._read = 0

    def __call__(self, buffer: bytearray) -> int:
        start, end = self._line_start, buffer.rfind(b"\n", self._read) + 1
        self._read = len(buffer)
        lines, at = buffer[start:end].lower(), 0
        while (found := lines.find(b"go", at)) >= 0:
            at = lines.index(b"\n", found) + 1
            if lines[lines.rfind(b"\n", 0, found) + 1 : at].strip() == b"go":
                self._line_start = self._read = 0
                return start + at
        self._line_start = max(start, end)
        return 0


@entry
def read_orders(box: Array, player: int, text: bytes) -> tuple[int, int, int, int]:
    """Give the player's ants, in a `boxed` world, their orders.

    Returns how many lines were valid, ignored and invalid, and where the first invalid one starts.
    """
    world = box[0]
    valid = ignored = invalid = first_invalid = at = 0
    while at < len(text):
        start = _skip_blanks(text, at)
        if not _ends_line(text, start) and text[start] != _COMMENT:
            if _is_go(text, start):
                break
            verdict, at = _read_order(world, player, text, start)
            valid += verdict == VALID
            ignored += verdict == IGNORED
            invalid += verdict == INVALID
            if verdict == INVALID and invalid == 1:
                first_invalid = start
        while not _ends_line(text, at):
            at += 1
        at += 1
    return valid, ignored, invalid, first_invalid


@inlined
def _read_order(world: Record, player: int, text: bytes, at: int) -> tuple[int, int]:
    """The verdict on a line that is not blank, and how far it was read."""
    if text[at] | _LOWER_CASE != _O or not _ends_word(text, at + 1):
        return INVALID, at
    row, at = _read_number(text, _skip_blanks(text, at + 1))
    col, at = _read_number(text, _skip_blanks(text, at))
    at = _skip_blanks(text, at)
    if _ends_line(text, at) or not _ends_line(text, _skip_blanks(text, at + 1)):
        return INVALID, at
    move, rows, cols = _MOVE_OF[text[at]], world["rows"], world["cols"]
    if move == STAY or not (0 <= row < rows and 0 <= col < cols):
        return INVALID, at
    if world["owner_at"][row * cols + col] != player:
        return INVALID, at
    ant = world["ants"][world["ant_at"][row * cols + col]]
    if ant["order"] != STAY:
        return INVALID, at
    target = shifted(row, DOWN[move], rows) * cols + shifted(col, RIGHT[move], cols)
    if world["ground"][target] != LAND:
        return IGNORED, at
    ant["order"] = move
    return VALID, at


@inlined
def _read_number(text: bytes, at: int) -> tuple[int, int]:
    """The word that starts here, if it is an integer, and how far it was read."""
    negative = False
    if at < len(text) and (text[at] == _PLUS or text[at] == _MINUS):
        negative = text[at] == _MINUS
        at += 1
    start, number = at, 0
    while at < len(text) and 0 <= text[at] - _ZERO <= 9:
        number = min(10 * number + text[at] - _ZERO, _OFF_ANY_BOARD)
        at += 1
    if at == start or not _ends_word(text, at):
        return _NO_NUMBER, at
    return -number if negative else number, at


@inlined
def _is_go(text: bytes, at: int) -> bool:
    if text[at] | _LOWER_CASE != _G or _ends_line(text, at + 1):
        return False
    return text[at + 1] | _LOWER_CASE == _O and _ends_line(text, _skip_blanks(text, at + 2))


@inlined
def _skip_blanks(text: bytes, at: int) -> int:
    while at < len(text) and _BLANK[text[at]]:
        at += 1
    return at


@inlined
def _ends_word(text: bytes, at: int) -> bool:
    return at >= len(text) or bool(_ENDS_WORD[text[at]])


@inlined
def _ends_line(text: bytes, at: int) -> bool:
    return at >= len(text) or text[at] == _NEWLINE
