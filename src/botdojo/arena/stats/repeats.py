"""Telling which games of a run are the same game over again."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from botdojo.arena.records import GameRecord

PATIENCE = 20
"""After this many rounds in a row with no new game, more rounds are taken to be of no use."""


class _Signature(NamedTuple):
    """Hashes, which keep a long run small."""

    play: int
    """Who sat where, what they read and replied, and who failed."""
    setup: int
    """The variant and the opening, which may decide a game without the bots being told."""
    ending: int


class _SamePlay:
    """Games in which the same was played, however they ended."""

    __slots__ = ("alike", "counts", "endings", "luck")

    def __init__(self, first: _Signature) -> None:
        self.endings = {first.setup: first.ending}
        self.counts = Counter({first.setup: 1})
        self.alike = True
        """Whether all ended alike."""
        self.luck = False
        """Whether one set-up ended in two ways. Then the referee has luck, and none is a repeat."""

    def add(self, game: _Signature) -> bool:
        self.alike &= game.ending == next(iter(self.endings.values()))
        self.luck |= game.ending != self.endings.setdefault(game.setup, game.ending)
        self.counts[game.setup] += 1
        return self.luck or (not self.alike and self.counts[game.setup] == 1)

    def copies(self, game: _Signature) -> int:
        if self.luck:
            return 1
        return self.counts.total() if self.alike else self.counts.get(game.setup, 1)


class Repeats:
    """A game repeats another if the same bots played the same, and it ended the same.

    A void game, or one whose play is unknown, repeats nothing.
    """

    def __init__(self, games: Iterable[GameRecord] = ()) -> None:
        self._first: dict[int, _Signature] = {}
        self._again: dict[int, _SamePlay] = {}
        self._stale_rounds = 0
        for game in games:
            self._add(game)

    def add_round(self, games: Iterable[GameRecord]) -> bool:
        """Returns whether none of its games is a repeat."""
        new = [self._add(game) for game in games if not game.result.void]
        self._stale_rounds = 0 if any(new) else self._stale_rounds + 1
        return all(new)

    @property
    def exhausted(self) -> bool:
        """Whether new games have stopped coming."""
        return self._stale_rounds >= PATIENCE

    def copies(self, game: GameRecord) -> int:
        """How often a game has been played, itself included."""
        if self._again and (signature := _signature(game)) and signature.play in self._again:
            return self._again[signature.play].copies(signature)
        return 1

    def _add(self, game: GameRecord) -> bool:
        if (signature := _signature(game)) is None:
            return True
        if (first := self._first.setdefault(signature.play, signature)) is signature:
            return True
        if signature.play not in self._again:
            self._again[signature.play] = _SamePlay(first)
        return self._again[signature.play].add(signature)


def _signature(game: GameRecord) -> _Signature | None:
    result = game.result
    if result.void or not result.digest:
        return None
    return _Signature(
        hash((game.bots, result.digest, *[player.status for player in result.players])),
        hash((game.variant, game.opening)),
        # As text, since Python gives -1 and -2 one hash.
        hash(repr([(player.rank, float(player.score)) for player in result.players])),
    )
