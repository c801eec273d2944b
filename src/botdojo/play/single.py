"""One game from start to finish, as `botdojo play` runs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Fixture
from botdojo.core.replay import Replay
from botdojo.core.result import Result
from botdojo.play import referees
from botdojo.play.bots import resolve
from botdojo.play.bots.spec import AnyBot
from botdojo.play.process.worker import Worker


class GameOptions(TypedDict, total=False):
    """As on the command line. By default the seed is fresh, and overlays are drawn."""

    seed: int | None
    map: str | Path | None
    opening: str | None
    settings: Mapping[str, object]
    strict_clock: bool
    draw: bool


@dataclass(frozen=True)
class PlannedGame:
    """A game whose every name has been checked."""

    referee: referees.AnyReferee
    fixture: Fixture


@dataclass(frozen=True)
class PlayedGame:
    result: Result
    replay: Replay | None
    """None if an outside referee left nothing to record."""

    def _repr_html_(self) -> str | None:
        return self.replay._repr_html_() if self.replay else None


def plan_game(game: str, *bots: AnyBot, **options: Unpack[GameOptions]) -> PlannedGame:
    for name in options.keys() - GameOptions.__optional_keys__:
        raise unknown("option", name, GameOptions.__optional_keys__)
    referee = referees.find_referee(game)
    referees.check_players(referee, len(bots))
    maps = referee.maps(str(place)) if (place := options.get("map")) else []
    if len(maps) > 1:
        raise UserError(f"{place} holds {len(maps)} maps, and one game takes one.")
    if maps and maps[0].players not in (None, len(bots)):
        raise UserError(f"{maps[0].name} is for {maps[0].players} players, not {len(bots)}.")
    if opening := options.get("opening") or "":
        [opening] = referee.openings([opening])
    fixture = Fixture(
        seats=tuple(resolve.resolve_all(referee, bots, freeze=False)),
        seed=referees.choose_seed(referee, options.get("seed")),
        settings=referee.settings(options.get("settings", {})),
        map=maps[0] if maps else None,
        strict_clock=options.get("strict_clock", False),
        draw=options.get("draw", True),
        opening=opening,
    )
    return PlannedGame(referee, fixture)


def play_game(game: str, *bots: AnyBot, **options: Unpack[GameOptions]) -> PlayedGame:
    """Play one game, with each bot in a process of its own, and store nothing.

    >>> play_game("hypersonic", "champion", "./mybot", seed=7).result.players[0].rank
    """
    plan = plan_game(game, *bots, **options)
    with Worker() as worker:
        worker.prepare(plan.referee, plan.fixture)
        outcome = worker.play(plan.referee, plan.fixture)
    return PlayedGame(outcome.result, Replay.from_bytes(outcome.replay) if outcome.replay else None)
