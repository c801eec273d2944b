"""One game from start to finish, as `botdojo play` runs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture, Outcome
from botdojo.play import roster
from botdojo.play.table import Table


@dataclass(frozen=True)
class Plan:
    """A game whose every name has been checked."""

    referee: roster.AnyReferee
    fixture: Fixture


def plan_game(
    game: str,
    *bots: str,
    seed: int | None = None,
    map: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    strict_clock: bool = False,
    draw: bool = True,
) -> Plan:
    referee = roster.find_referee(game)
    roster.check_players(referee, len(bots))
    maps = referee.maps(str(map)) if map else []
    if len(maps) > 1:
        raise UserError(f"{map} holds {len(maps)} maps, and one game takes one.")
    if maps and maps[0].players not in (None, len(bots)):
        raise UserError(f"{maps[0].name} is for {maps[0].players} players, not {len(bots)}.")
    entrants = {spec: roster.resolve(referee, spec, freeze=False) for spec in dict.fromkeys(bots)}
    fixture = Fixture(
        seats=tuple(entrants[spec] for spec in bots),
        seed=roster.choose_seed(referee, seed),
        settings=referee.settings(settings or {}),
        map=maps[0] if maps else None,
        strict_clock=strict_clock,
        draw=draw,
    )
    return Plan(referee, fixture)


def play_game(
    game: str,
    *bots: str,
    seed: int | None = None,
    map: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    strict_clock: bool = False,
    draw: bool = True,
) -> Outcome:
    """Play one game, with each bot in a process of its own, and store nothing.

    >>> play_game("hypersonic", "champion", "./mybot", seed=7).result.players[0].rank
    """
    plan = plan_game(
        game, *bots, seed=seed, map=map, settings=settings, strict_clock=strict_clock, draw=draw
    )
    with Table() as table:
        table.prepare(plan.referee, plan.fixture)
        return table.play(plan.referee, plan.fixture)
