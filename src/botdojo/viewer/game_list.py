"""The list of games that a number on a results page leads to."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from fastapi import Query

from botdojo.arena import reports
from botdojo.arena.records import GameRecord, Run
from botdojo.arena.report.where import GameFilter
from botdojo.arena.store import Store

GAMES_A_PAGE = 100

Conditions = Annotated[list[str] | None, Query()]
Count = Annotated[int, Query(ge=0, le=10**12)]


@dataclasses.dataclass
class GamesQuery:
    where: Conditions = None
    bot: Count = 0
    """`where` is as this bot saw the games."""
    of: Annotated[int | None, Query(ge=0)] = None
    """If set, only the games in which this bot has a result that meets the conditions `result`."""
    result: Conditions = None
    first: Count = 0
    """If set, only the start of the run, until so many games had a result."""
    only: Literal["", "replays", "faults", "voids"] = ""
    page: Count = 0

    def __post_init__(self) -> None:
        self.where, self.result = conditions(self.where), conditions(self.result)


@dataclasses.dataclass
class GameList:
    """One page of games, and the totals of all the pages."""

    rows: list[tuple[GameRecord, bool]] = dataclasses.field(default_factory=list)
    """Each game, and whether its replay is kept."""
    games: int = 0
    void: int = 0
    faults: int = 0
    outcomes: Counter[str] = dataclasses.field(default_factory=Counter)
    """The faults and results are those of the bot `of`, or else everyone's faults."""
    more: bool = False


def conditions(typed: list[str] | None) -> list[str]:
    return [condition for condition in typed or () if condition.strip()]


def list_games(store: Store, run: Run, query: GamesQuery) -> GameList:
    chooser = GameFilter(run.plan, reports.find_bot(run.plan, query.bot))
    owner = GameFilter(run.plan, reports.find_bot(run.plan, query.of or 0))
    outcomes_of = owner.meetings(query.result or [])
    found, start = GameList(), query.page * GAMES_A_PAGE
    for game in chooser.select(_first(store.games(run.id), query.first), query.where or []):
        outcomes = [] if query.of is None else outcomes_of(game)
        seats = zip(game.bots, game.result.players, strict=False)
        faults = sum(player.status != "ok" for bot, player in seats if query.of in (None, bot))
        wanted = {"": True, "faults": faults, "voids": game.result.void}.get(query.only)
        if query.only == "replays":
            wanted = store.replay(run.id, game) is not None
        if not wanted or (query.of is not None and not outcomes):
            continue
        if start <= found.games + found.void < start + GAMES_A_PAGE:
            found.rows.append((game, store.replay(run.id, game) is not None))
        found.games += not game.result.void
        found.void += bool(game.result.void)
        found.faults += faults
        found.outcomes.update(outcomes)
    chooser.check()
    found.more = found.games + found.void > start + GAMES_A_PAGE
    return found


def _first(games: Iterable[GameRecord], results: int) -> Iterator[GameRecord]:
    """With no count, all of them."""
    seen = 0
    for game in games:
        if results and seen == results:
            return
        seen += not game.result.void
        yield game
