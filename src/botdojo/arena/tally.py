"""Counting results. Games of one seed are not independent, so they are counted as one unit."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from botdojo.arena.records import Game
from botdojo.arena.schedule import Lineup
from botdojo.arena.stats import Record

_REMEMBERED = 4096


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


def _duels(game: Finish, bot: int) -> Iterator[tuple[int, int, Record]]:
    """Each of a bot's seats against each seat of another bot: its seat, the other, the result."""
    for seat, rank in enumerate(game.ranks):
        if game.bots[seat] == bot:
            for other, theirs in zip(game.bots, game.ranks, strict=True):
                if other != bot:
                    yield seat, other, (int(rank < theirs), int(rank == theirs), int(rank > theirs))


@functools.lru_cache(maxsize=_REMEMBERED)
def record_in(game: Finish, bot: int) -> Record:
    """A bot's wins, draws and losses against the other bots of one game."""
    return total(result for _, _, result in _duels(game, bot))


@functools.lru_cache(maxsize=_REMEMBERED)
def records_by_seat(game: Finish, bot: int) -> list[tuple[int, Record]]:
    return [(seat, result) for seat, _, result in _duels(game, bot)]


@functools.lru_cache(maxsize=_REMEMBERED)
def records_against(game: Finish, bot: int) -> list[tuple[int, Record]]:
    return [(other, result) for _, other, result in _duels(game, bot)]


def record_of(unit: Unit, bot: int) -> Record:
    return total([record_in(game, bot) for game in unit])


class Tally:
    """For each bot, how many units ended in each record."""

    def __init__(self) -> None:
        self.records: defaultdict[int, Counter[Record]] = defaultdict(Counter)
        self.games: Counter[int] = Counter()

    def add(self, unit: Unit, count: int = 1) -> None:
        for bot in {bot for game in unit for bot in game.bots}:
            self.games[bot] += count * sum([bot in game.bots for game in unit])
            self.records[bot][record_of(unit, bot)] += count

    def add_round(self, games: Sequence[Game]) -> None:
        for unit in units(games):
            self.add(unit)


def meetings(unit: Unit) -> dict[tuple[int, int], Record]:
    """Each bot's record against each other that it met."""
    results = defaultdict(list)
    for game in unit:
        for bot in set(game.bots):
            for other, result in records_against(game, bot):
                results[bot, other].append(result)
    return {pair: total(found) for pair, found in results.items()}
