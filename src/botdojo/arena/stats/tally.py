"""Counting results. Games of one seed are not independent, so they are counted as one unit."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from botdojo.arena.records import GameRecord
from botdojo.arena.run.schedule import Lineup
from botdojo.arena.stats.intervals import Score, WinDrawLoss, score
from botdojo.arena.stats.repeats import Repeats

_REMEMBERED = 1024


class Finish(NamedTuple):
    """A game, reduced to who came where."""

    bots: Lineup
    ranks: tuple[int, ...]
    """Empty if the game was void."""
    copies: int = 1
    """How often the same game was played."""


Unit = tuple[Finish, ...]
"""Games that stand or fall together."""


def finish(game: GameRecord, repeats: Repeats | None = None) -> Finish:
    ranks = tuple([player.rank for player in game.result.players])
    return Finish(game.bots, ranks, repeats.copies(game) if repeats else 1)


def units(games: Sequence[GameRecord], repeats: Repeats | None = None) -> list[Unit]:
    """A round as one unit or, where its games began differently, as one for each game."""
    finishes = tuple([finish(game, repeats) for game in games])
    if all(game.paired or game.result.void for game in games):
        return [finishes] if finishes else []
    return [(one,) for one in finishes]


def total(records: Iterable[WinDrawLoss]) -> WinDrawLoss:
    return WinDrawLoss(*map(sum, zip(*records, strict=True)))


def _meeting(game: Finish, seat: int, other: int) -> WinDrawLoss:
    if not game.ranks:
        return WinDrawLoss(void=1)
    ours, theirs = game.ranks[seat], game.ranks[other]
    return WinDrawLoss(
        int(ours < theirs), int(ours == theirs), int(ours > theirs), 0, game.copies - 1
    )


@functools.lru_cache(maxsize=_REMEMBERED)
def meetings(unit: Unit) -> dict[tuple[int, int], WinDrawLoss]:
    """Each bot's record against each other bot that it met."""
    found = defaultdict(list)
    for game in unit:
        for (seat, bot), (place, other) in itertools.permutations(enumerate(game.bots), 2):
            if bot != other:
                found[bot, other].append(_meeting(game, seat, place))
    return {pair: total(records) for pair, records in found.items()}


@functools.lru_cache(maxsize=_REMEMBERED)
def records_by_seat(game: Finish, bot: int) -> dict[int, WinDrawLoss]:
    """The record of each of a bot's seats against the other bots of one game."""
    others = [seat for seat, other in enumerate(game.bots) if other != bot]
    return {
        seat: total([_meeting(game, seat, other) for other in others])
        for seat, one in enumerate(game.bots)
        if one == bot
    }


def record_in(game: Finish, bot: int) -> WinDrawLoss:
    return total(records_by_seat(game, bot).values())


@functools.lru_cache(maxsize=_REMEMBERED)
def record_of(unit: Unit, bot: int) -> WinDrawLoss:
    return total([record for (one, _), record in meetings(unit).items() if one == bot])


class Tally:
    """For each bot, and for each bot against each other, how many units ended in each record."""

    def __init__(self, counted: Mapping[Unit, int] | None = None) -> None:
        self.records: defaultdict[int, Counter[WinDrawLoss]] = defaultdict(Counter)
        self.pairs: defaultdict[tuple[int, int], Counter[WinDrawLoss]] = defaultdict(Counter)
        self.games: Counter[int] = Counter()
        for unit, count in (counted or {}).items():
            self.add(unit, count)

    def add(self, unit: Unit, count: int = 1) -> None:
        parts = defaultdict(list)
        for pair, record in meetings(unit).items():
            self.pairs[pair][record] += count
            parts[pair[0]].append(record)
        for bot, records in parts.items():
            self.records[bot][total(records)] += count
            self.games[bot] += count * sum([bot in game.bots for game in unit if game.ranks])

    def add_round(self, games: Sequence[GameRecord]) -> None:
        for unit in units(games):
            self.add(unit)

    def scores(self, rows: int = 1) -> dict[int, Score]:
        """Of each bot that has a result."""
        return {bot: score(self.records[bot], rows) for bot in sorted(+self.games)}
