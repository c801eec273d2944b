"""From what the user asked for to a checked plan, and the frozen inputs that can play it."""

import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, get_args

import msgspec

from botdojo.arena.records import Contender, Kind, Plan, Retention, Variant, assignments
from botdojo.arena.run.openings import read_openings
from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Map
from botdojo.core.params import Value, convert_all, split_assignments
from botdojo.core.referee import Entrant, Fixture, Keep, Referee
from botdojo.play.bots import resolve

MAX_VARIANTS = 10_000
MAX_BOTS = 500

_WITH_PARAMS = re.compile(r"(.*?):([^:=]*=.*?)(@[^:=,]+)?", re.S)


@dataclasses.dataclass(frozen=True)
class Progress:
    """How a run is getting on."""

    text: str
    run: int | None = None
    """None while bots compile and build."""
    games: int = 0
    total: int | None = None
    seconds_left: float | None = None


class Machines(TypedDict, total=False):
    """Where games are played. None of this changes which games they are."""

    workers: int | None
    """Games at once. By default one a core, or one for each thread of a cluster."""
    cluster: str | None
    """The address of a Dask scheduler."""
    progress: Callable[[Progress], None] | None


class Options(Machines, total=False):
    """What every function that plays many games takes."""

    seed: int | None
    settings: Mapping[str, object]
    """A list as a value plays each of its items in turn."""
    maps: Sequence[str | Path]
    """Kinds of map, files and folders."""
    openings: str | Path | Sequence[str] | None
    """A file with a line for each round, or the lines themselves."""
    players: int | Sequence[int] | None
    strict_clock: bool
    draw: bool
    keep: Retention | None
    note: str


class RunInputs(msgspec.Struct):
    """The referee, bots and maps of a run, as they were when it began."""

    referee: resolve.AnyReferee
    entrants: list[Entrant]
    maps: list[Map]
    openings: list[str] = []

    def fixture(
        self,
        plan: Plan,
        variant: Variant,
        seats: Sequence[Entrant],
        seed: int,
        keep: Keep,
        opening: str | None = None,
    ) -> Fixture:
        """By default with the first opening, if there are any."""
        opening = next(iter(self.openings), "") if opening is None else opening
        board = None if variant.map is None else self.maps[variant.map]
        return Fixture(
            tuple(seats), seed, variant.settings, board, plan.strict_clock, plan.draw, keep, opening
        )

    def check_unchanged(self, entrants: Sequence[Entrant]) -> None:
        """Raise `UserError` if the referee or one of these bots runs in place, and has changed."""
        resolve.check_unchanged(self.referee, entrants)

    def trials(self, plan: Plan, bots: Sequence[Entrant]) -> Iterator[Fixture]:
        """Fixtures to prepare, which between them have each of these bots and every variant."""
        waiting = len(bots)
        turns = itertools.cycle(bots)
        for index, variant in enumerate(itertools.cycle(plan.variants)):
            if waiting <= 0 and index >= len(plan.variants):
                return
            seats = tuple(itertools.islice(turns, variant.players))
            waiting -= variant.players
            yield self.fixture(plan, variant, seats, plan.seed, "never")


def plan_run(
    kind: Kind, game: str, bots: Sequence[str], options: Options, **details: Any
) -> tuple[Plan, RunInputs]:
    """Check and freeze everything. `details` are further fields of the plan."""
    for name in options.keys() - Options.__optional_keys__:
        raise unknown("option", name, Options.__optional_keys__)
    keep = options.get("keep") or ("faults" if kind == "tune" else "sample")
    if keep not in get_args(Retention):
        raise unknown("choice of replays to keep", keep, get_args(Retention))
    if details.get("games") is not None and details["games"] < 1:
        raise UserError(f"The number of games must be at least 1, not {details['games']}.")
    if details.get("seconds") is not None and not 0 < details["seconds"] < math.inf:
        raise UserError("The time must be more than nothing.")
    if len(bots) > MAX_BOTS:
        raise UserError(f"A run takes at most {MAX_BOTS} bots, not {len(bots)}.")
    referee = resolve.find_referee(game)
    seats = len(bots) if kind in ("match", "league") else 2
    if kind != "match":
        seats = min(max(seats, 2, referee.players[0]), referee.players[1])
    maps, variants = _variants(referee, seats, options)
    openings = referee.openings(read_openings(options.get("openings")))
    entrants = resolve.resolve_all(referee, bots)
    plan = Plan(
        kind=kind,
        game=referee.name,
        bots=list(map(contender, entrants)),
        seed=resolve.choose_seed(referee, options.get("seed")),
        variants=variants,
        seeded=bool(referee.seeds),
        strict_clock=options.get("strict_clock", False),
        draw=options.get("draw", False),
        keep=keep,
        note=options.get("note", ""),
        **details,
    )
    return plan, RunInputs(referee, entrants, maps, openings)


def varied(entrant: Entrant, values: Mapping[str, Value]) -> Entrant:
    """The bot with other parameters, under the name that would ask for them."""
    changes = {name: value for name, value in values.items() if value != entrant.values()[name]}
    if not changes:
        return entrant
    parts = _WITH_PARAMS.fullmatch(entrant.name)
    bot, typed, revision = parts.groups("") if parts else (entrant.name, "", "")
    given = convert_all(entrant.fields, split_assignments(filter(str.strip, typed.split(","))))
    name = f"{bot}:{','.join(assignments(given | changes))}{revision}"
    return dataclasses.replace(resolve.with_params(entrant, changes), name=name)


def contender(entrant: Entrant) -> Contender:
    return Contender(entrant.name, entrant.bundle)


def _variants(referee: Referee, seats: int, options: Options) -> tuple[list[Map], list[Variant]]:
    counts = list(dict.fromkeys(_as_list(options.get("players"), [seats])))
    fewest, most = referee.players
    for count in counts:
        if not fewest <= count <= most:
            wanted = fewest if fewest == most else f"{fewest} to {most}"
            raise UserError(
                f"{referee.name} is for {wanted} players, not {count}. "
                "--players sets how many play each game, however many bots are named."
            )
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
