"""What the recorder saw of a bot that an outside referee ran: its turns, its waits and its end."""

import signal
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from botdojo.core.replay import Move
from botdojo.play.outside import recorder
from botdojo.play.process.stderr import StderrLog

STARVED_SHARE = 0.25
STARVED_SECONDS = 0.01
"""A turn was starved if this share of it, and this long, went in waiting for a core."""

_STOPPED = {-signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP, -signal.SIGPIPE}
"""Statuses of a bot that its referee has ended."""


@dataclass
class _Turn:
    """Some input, and the output that follows it."""

    began: float
    waited_before: float
    sent: bytearray = field(default_factory=bytearray)
    replied: bytearray = field(default_factory=bytearray)
    seconds: float = 0.0
    waited: float = 0.0


@dataclass
class Recording:
    moves: list[Move] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    """For each move, the seconds of it that went in waiting for a core."""
    peak_mb: float = 0.0
    crash: int | None = None
    """Its exit status, if it failed by itself while the referee was still there."""
    input_had_ended: bool = False
    """Whether its input had been closed by then, which may be why it exited."""

    @classmethod
    def take(cls, path: Path, seat: int, log: StderrLog) -> Self:
        """Read a recorder's record, and delete it."""
        recording, turn, closed = cls(), None, False
        for kind, moment, waited, data in _events(path):
            if kind == recorder.LOG:
                log.write(data)
            elif kind == recorder.MEMORY:
                recording.peak_mb = max(recording.peak_mb, round(int(data) / 1024, 1))
            if kind in (recorder.LOG, recorder.MEMORY):
                continue
            if turn and turn.replied and kind == recorder.INPUT and data:
                recording._add(turn, seat, log)
                turn = None
            turn = turn or _Turn(moment, waited)
            if not turn.replied:
                turn.seconds, turn.waited = moment - turn.began, waited - turn.waited_before
            if kind == recorder.INPUT:
                turn.sent += data
                closed = not data
                if data:  # A bot may have had a game's first lines long before its first turn's.
                    turn.began, turn.waited_before, turn.seconds = moment, waited, 0.0
            elif kind == recorder.OUTPUT:
                turn.replied += data
                turn.seconds = moment - turn.began
            elif kind == recorder.EXIT:
                code = int(data)
                failed = not turn.replied or (code != 0 and not closed)
                recording.crash = code if failed and code not in _STOPPED else None
                recording.input_had_ended = closed
                recording._add(turn, seat, log)
                turn, closed = None, False
        if turn:
            recording._add(turn, seat, log)
        return recording

    @property
    def starved(self) -> bool:
        """Whether a busy machine may be why it failed: it waited for much of its slowest turn."""
        turns = [(move.seconds, wait) for move, wait in zip(self.moves, self.waits, strict=True)]
        seconds, waited = max(turns[1:] or turns, default=(0.0, 0.0))  # The first has more time.
        return not self.surely_crashed and waited >= max(STARVED_SECONDS, STARVED_SHARE * seconds)

    @property
    def surely_crashed(self) -> bool:
        return self.crash is not None and not self.input_had_ended

    def _add(self, turn: _Turn, seat: int, log: StderrLog) -> None:
        if turn.sent or turn.replied or turn.waited:
            move = Move(seat, bytes(turn.replied) or None, turn.seconds, input=bytes(turn.sent))
            self.moves.append(log.close_turn(move))
            self.waits.append(turn.waited)


def _events(path: Path) -> Iterator[tuple[int, float, float, bytes]]:
    try:
        data = path.read_bytes()
    except FileNotFoundError:  # The referee never started the bot.
        return
    path.unlink()
    position = 0
    while position + recorder.EVENT.size <= len(data):
        kind, moment, waited, length = recorder.EVENT.unpack_from(data, position)
        position += recorder.EVENT.size + length
        if position <= len(data):
            yield kind, moment, waited, data[position - length : position]
