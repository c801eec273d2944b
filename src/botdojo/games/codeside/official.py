"""Replays saved by the contest's local runner, plain or packed with xz.

They have no header: one whole game record, then for each tick its events and its lists. They hold
neither the seed, the players' names nor their actions.
"""

import io
import lzma
import struct
from collections.abc import Iterator
from pathlib import Path

from botdojo.core.engine import ranks
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.replay import MAX_BYTES, Frame, Replay, Seat, pack
from botdojo.core.result import Result, Standing
from botdojo.games.codeside import GAME
from botdojo.games.codeside.snapshot import Snapshot
from botdojo.games.codeside.view import Arena, Event, EventKind, State
from botdojo.games.codeside.wire import Reader, check_reals, choice, read_arena, read_lists

_XZ_MAGIC = b"\xfd7zXZ\0"
_PAD = struct.Struct("<ii")
_EXPLOSION = struct.Struct("<ddidi")
_KINDS = tuple(EventKind)
_MOST_EVENTS = 100_000
_HEAD_BYTES = 32 << 10
"""Enough for the properties and the largest level."""
_DAMAGE = (ProtocolError, lzma.LZMAError, EOFError)


class Recording:
    """Raises `ProtocolError` if the data does not begin as a replay does."""

    def __init__(self, data: bytes) -> None:
        self._data, self._stream = data, io.BytesIO(data)
        self._reader = Reader(self._stream)
        self._first_tick = self._reader.integer()
        start = self._stream.tell()
        self.arena: Arena = read_arena(self._reader)
        self.board = data[start : self._stream.tell()]

    def ticks(self) -> Iterator[tuple[State, Snapshot]]:
        """Every state from the first, once."""
        reader = self._reader
        yield self._state(self._first_tick, [])
        while self._stream.tell() < len(self._data):
            events = reader.many("events", _MOST_EVENTS, _read_event)
            tick = reader.integer()
            if reader.flag() or reader.flag():
                raise ProtocolError(f"the properties or the level change at tick {tick}")
            yield self._state(tick, events)

    def _state(self, tick: int, events: list[Event]) -> tuple[State, Snapshot]:
        start = self._stream.tell()
        state = read_lists(self._reader, tick)
        return state, Snapshot(tick, self._data[start : self._stream.tell()], events)


def _read_event(reader: Reader) -> Event:
    kind = choice(_KINDS, reader.integer(), "event")
    if kind == EventKind.JUMP_PAD:
        return Event(kind, *reader.fields(_PAD))
    if kind == EventKind.EXPLOSION:
        x, y, player, radius, _ = reader.fields(_EXPLOSION)
        check_reals(x, y, radius)
        return Event(kind, x, y, radius, player)
    return Event(kind, detail=reader.integer() if kind == EventKind.SHOT else 0)


def import_replay(path: Path) -> Replay | None:
    try:
        Recording(_read(path, _HEAD_BYTES))
    except _DAMAGE:
        return None
    frames = []
    try:
        recording = Recording(_read(path, MAX_BYTES))
        for state, snapshot in recording.ticks():
            snapshot.events = [e for e in snapshot.events if e.kind != EventKind.JUMP_PAD]
            frames.append(Frame(state.tick, pack(snapshot)))
    except _DAMAGE as error:
        raise UserError(f"{path} is damaged after {len(frames)} ticks: {error}.") from None
    scores = list(state.scores.values())
    players = [
        Standing(bot=f"player {player}", rank=rank, score=state.scores[player])
        for player, rank in zip(state.scores, ranks(scores), strict=True)
    ]
    return Replay(
        result=Result(game=GAME.name, seed=0, seeded=False, turns=state.tick, players=players),
        version=GAME.version,
        settings=recording.arena.properties.values() | {"team_size": recording.arena.team_size},
        seats=[Seat(), Seat()],
        board=pack(recording.board),
        frames=frames,
    )


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            packed = file.read(len(_XZ_MAGIC)) == _XZ_MAGIC
        with lzma.open(path) if packed else path.open("rb") as source:
            data = source.read(most)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) == MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
    return data
