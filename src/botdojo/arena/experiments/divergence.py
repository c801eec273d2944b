"""Who is to blame when the same fixture gives two different games."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from botdojo.core.referee import Outcome
from botdojo.core.replay import Replay

Pair = Sequence[Outcome]
"""The same fixture, played twice."""


class _Stream:
    """The same stream of bytes in both games. Where it was cut into turns may differ by chance."""

    def __init__(self) -> None:
        self._unmatched = [b"", b""]

    def add(self, game: int, data: bytes | None) -> None:
        self._unmatched[game] += data or b""
        first, second = self._unmatched
        if first.startswith(second) or second.startswith(first):
            self._unmatched = [first[len(second) :], second[len(first) :]]

    @property
    def differs(self) -> bool:
        return all(self._unmatched)


def culprit(pair: Pair) -> Literal["bot", "referee"] | None:
    """Who first did something different, if anyone did."""
    inputs: defaultdict[int, _Stream] = defaultdict(_Stream)
    replies: defaultdict[int, _Stream] = defaultdict(_Stream)
    games = [Replay.from_bytes(game.replay).frames if game.replay else [] for game in pair]
    for frames in itertools.zip_longest(*games):
        for game, frame in enumerate(frames):
            for move in frame.moves if frame else ():
                inputs[move.seat].add(game, move.input)
                replies[move.seat].add(game, move.reply)
        if any(reply.differs and not inputs[seat].differs for seat, reply in replies.items()):
            return "bot"
        if any(stream.differs for stream in inputs.values()):
            return "referee"
    first, second = ([player.score for player in game.result.players] for game in pair)
    if first == second:
        return None
    return "bot" if any(game.result.faulty for game in pair) else "referee"
