"""Counting results. Games of one seed are not independent, so they are counted as one unit."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from botdojo.arena.records import Game
from botdojo.arena.schedule import Lineup
from botdojo.arena.stats import Record

_REMEMBERED = 1024
_NOTHING = (0, 0, 0)


class Finish(NamedTuple):
    """A game, reduced to who came where."""

    bots: Lineup
    ranks: tuple[int, ...]


Unit = tuple[Finish, ...]
"""Games that stand or fall together."""


def finish(game: Game) -> Finish:
    return Finish(game.bots, tuple([player.rank for player in game.result.players]))


def units(games: Sequence[Game]) -> list[Unit]:
    """A round as one unit or, where the referee ignored the seed, as one for each game."""
    finishes = tuple([finish(game) for game in games if not game.result.void])
    if all(game.result.seeded or game.result.void for game in games):
        return [finishes] if finishes else []
    return [(one,) for one in finishes]


def total(records: Iterable[Record]) -> Record:
    wins = draws = losses = 0
    for record in records:
        wins += record[0]
        draws += record[1]
        losses += record[2]
    return wins, draws, losses


@functools.lru_cache(maxsize=_REMEMBERED)
def meetings(unit: Unit) -> dict[tuple[int, int], Record]:
    """Each bot's record against each other bot that it met."""
    found: dict[tuple[int, int], Record] = {}
    for game in unit:
        for (bot, rank), (other, theirs) in itertools.permutations(zip(*game, strict=True), 2):
            if bot != other:
                wins, draws, losses = found.get((bot, other), _NOTHING)
                found[bot, other] = (
                    wins + (rank < theirs),
                    draws + (rank == theirs),
                    losses + (rank > theirs),
                )
    return found


@functools.lru_cache(maxsize=_REMEMBERED)
def records_by_seat(game: Finish, bot: int) -> dict[int, Record]:
    """The record of each of a bot's seats against the other bots of one game."""
    seats = list(zip(*game, strict=True))
    others = [rank for other, rank in seats if other != bot]
    return {
        seat: (sum([rank < r for r in others]), others.count(rank), sum([rank > r for r in others]))
        for seat, (one, rank) in enumerate(seats)
        if one == bot
    }


def record_in(game: Finish, bot: int) -> Record:
    return total(records_by_seat(game, bot).values())


def record_of(unit: Unit, bot: int) -> Record:
    return total([record for (one, _), record in meetings(unit).items() if one == bot])


class Tally:
    """For each bot, and for each bot against each other, how many units ended in each record."""

    def __init__(self) -> None:
        self.records: defaultdict[int, Counter[Record]] = defaultdict(Counter)
        self.pairs: defaultdict[tuple[int, int], Counter[Record]] = defaultdict(Counter)
        self.games: Counter[int] = Counter()

    def add(self, unit: Unit, count: int = 1) -> None:
        parts = defaultdict(list)
        for pair, record in meetings(unit).items():
            self.pairs[pair][record] += count
            parts[pair[0]].append(record)
        for bot, records in parts.items():
            self.records[bot][total(records)] += count
            self.games[bot] += count * sum([bot in game.bots for game in unit])

    def add_round(self, games: Sequence[Game]) -> None:
        for unit in units(games):
            self.add(unit)
