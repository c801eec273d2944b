"""From what the user asked for to a checked plan, and the frozen inputs that can play it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec

from botdojo.arena.records import Conditions, Contender, Plan, Retention, Variant
from botdojo.arena.run.experiment import Experiment
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.openings import read_openings
from botdojo.arena.run.options import Options
from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Map
from botdojo.core.params import Value
from botdojo.core.referee import Referee
from botdojo.play import referees
from botdojo.play.bots import resolve
from botdojo.play.bots.spec import AnyBot

MAX_VARIANTS = 10_000
MAX_BOTS = 500

_PLAYERS_ADVICE = "--players sets how many play each game, however many bots are named."


def plan_run(
    kind: type[Experiment], game: str, bots: Sequence[AnyBot], options: Options, **details: Any
) -> tuple[Plan, RunInputs]:
    """Check and freeze everything. `details` are further fields of the plan."""
    if details.get("games") is not None and details["games"] < 1:
        raise UserError(f"The number of games must be at least 1, not {details['games']}.")
    if details.get("seconds") is not None and not 0 < details["seconds"] < math.inf:
        raise UserError("The time must be more than nothing.")
    if len(bots) > MAX_BOTS:
        raise UserError(f"A run takes at most {MAX_BOTS} bots, not {len(bots)}.")
    referee = referees.find_referee(game)
    options = {**options, "keep": options.get("keep") or kind.keep}
    conditions, inputs = check_conditions(referee, kind.seats(referee, len(bots)), options)
    plan = Plan(
        kind=kind.name,
        bots=list(map(Contender.of, resolve.resolve_all(referee, bots))),
        note=options.get("note", ""),
        **msgspec.structs.asdict(conditions),
        **details,
    )
    return plan, inputs


def check_conditions(
    referee: referees.AnyReferee, seats: int, options: Options
) -> tuple[Conditions, RunInputs]:
    """`seats` is how many play each game, unless the options say."""
    for name in options.keys() - Options.__optional_keys__:
        raise unknown("option", name, Options.__optional_keys__)
    if (keep := options.get("keep") or "sample") not in get_args(Retention):
        raise unknown("choice of replays to keep", keep, get_args(Retention))
    maps, variants = _variants(referee, seats, options)
    openings = referee.openings(read_openings(options.get("openings")))
    conditions = Conditions(
        game=referee.name,
        seed=referees.choose_seed(referee, options.get("seed")),
        variants=variants,
        seeded=bool(referee.seeds),
        strict_clock=options.get("strict_clock", False),
        draw=options.get("draw", False),
        keep=keep,
    )
    return conditions, RunInputs(referee, maps, openings)


def _variants(referee: Referee, seats: int, options: Options) -> tuple[list[Map], list[Variant]]:
    counts = list(dict.fromkeys(_as_list(options.get("players"), [seats])))
    for count in counts:
        referees.check_players(referee, count, _PLAYERS_ADVICE)
    if min(counts) < 2:
        raise UserError("Bots are measured against each other, so a game needs 2 players or more.")
    maps: list[Map] = []
    boards: list[tuple[int, int | None, str]] = []
    for word in map(str, _as_list(options.get("maps"), [])):
        for board, again in _fitting_maps(referee, word, counts):
            boards += [(n, len(maps), again) for n in counts if board.players in (None, n)]
            maps.append(board)
    boards = boards or [(count, None, "") for count in counts]
    combinations = itertools.product(boards, _settings(referee, options.get("settings", {})))
    variants = [
        Variant(count, settings, board, word)
        for (count, board, word), settings in itertools.islice(combinations, MAX_VARIANTS + 1)
    ]
    if len(variants) > MAX_VARIANTS:
        raise UserError(f"Maps, player counts and settings make over {MAX_VARIANTS:,} variants.")
    return maps, variants


def _fitting_maps(referee: Referee, word: str, counts: Sequence[int]) -> list[tuple[Map, str]]:
    """The maps of a word that suit a player count, each with the word that names it alone."""
    found = referee.maps(word)
    fitting = [board for board in found if board.players in (None, *counts)]
    if not fitting:
        sizes = " or ".join(map(str, sorted({board.players or 0 for board in found})))
        raise UserError(
            f"{word} is for {sizes} players, not {' or '.join(map(str, counts))}. "
            "Choose the count with --players."
        )
    files = sorted(Path(word).iterdir()) if Path(word).is_dir() else []
    paths = {name: str(file) for file in files for name in (file.stem, file.name)}
    return [(board, paths.get(board.name, word)) for board in fitting]


def _settings(referee: Referee, given: Mapping[str, object]) -> list[dict[str, Value]]:
    combinations = itertools.product(*(_as_list(value, [value]) for value in given.values()))
    return [
        referee.settings(dict(zip(given, values, strict=True)))
        for values in itertools.islice(combinations, MAX_VARIANTS + 1)
    ]


def _as_list(value: Any, default: list[Any]) -> list[Any]:
    if isinstance(value, list | tuple | range):
        return list(value) or default
    return default if value is None else [value]
