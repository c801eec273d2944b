"""Is a set-up fit to measure with? A few games, none of them stored, to find out."""

import dataclasses
import itertools
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Literal, Unpack

import msgspec

from botdojo.arena.experiments.divergence import Pair, culprit
from botdojo.arena.records import Conditions
from botdojo.arena.run.caveats import VARIETY
from botdojo.arena.run.cores import cores
from botdojo.arena.run.executors import Executor, open_executor
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.options import Options, Progress
from botdojo.arena.run.planning import check_conditions
from botdojo.arena.run.schedule import Schedule
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant, Fixture, Outcome
from botdojo.core.result import Result
from botdojo.play import referees
from botdojo.play.bots import resolve
from botdojo.play.bots.spec import AnyBot
from botdojo.play.referees import fitting_seats

REPEATED_SEEDS = 12
REPEATING_SECONDS = 3
"""Each bot repeats seeds until it has done that many, or this time has passed."""
GAMES_A_WORKER = 2
LEAST_LOAD_GAMES = 8

_FEW_TURNS = 2
_WORTHWHILE_SPEEDUP = 1.1

Grade = Literal["ok", "note", "problem"]


class Check(msgspec.Struct):
    name: str
    grade: Grade
    finding: str


class Load(msgspec.Struct):
    """The same games, played with some number of workers."""

    workers: int
    games: int
    faulty: int
    """Games with a fault, or void. An outside referee does not say which faults are timeouts."""
    games_per_second: float
    worst_ms: float | None


class Diagnosis(msgspec.Struct):
    fit: bool
    checks: list[Check]
    loads: list[Load]
    workers: int | None
    """The count to use. None if the bots could not be played."""


def doctor(
    game: str, *bots: AnyBot, games: int | None = None, **options: Unpack[Options]
) -> Diagnosis:
    """Check that the bots start, that seeds fix games, and how many workers do no harm.

    `workers` is the most to try, and `games` how many to play at each count.
    """
    if not bots:
        raise UserError("Name at least one bot.")
    referee = referees.find_referee(game)
    options["settings"] = options.get("settings") or referee.short_game
    plan, inputs = check_conditions(referee, fitting_seats(referee, len(bots)), options)
    if games is not None and games < 1:
        raise UserError(f"The number of games must be at least 1, not {games}.")
    entrants = resolve.resolve_all(referee, bots)
    executor = open_executor(options.get("workers"), options.get("cluster"))
    try:
        return _Doctor(plan, inputs, entrants, executor, options).examine(games)
    finally:
        executor.close()


class _Doctor:
    def __init__(
        self,
        plan: Conditions,
        inputs: RunInputs,
        bots: Sequence[Entrant],
        executor: Executor,
        options: Options,
    ) -> None:
        self._plan, self._inputs, self._executor = plan, inputs, executor
        self._bots = bots
        self._schedule = Schedule(plan, inputs.referee.seeds, inputs.openings)
        self._on_progress = options.get("progress") or (lambda _: None)

    def examine(self, games: int | None) -> Diagnosis:
        self._on_progress(Progress("Compiling and building"))
        for fixture in self._inputs.trials(self._plan, self._bots):
            self._executor.prepare(self._inputs.referee, fixture)
        checks, everything = [], []
        for bot in self._bots:
            self._on_progress(Progress(f"Playing {bot.name} against itself"))
            everything += (pairs := self._repeat(bot))
            checks.append(_starts(bot.name, [game.result for pair in pairs for game in pair]))
            if checks[-1].grade == "ok":
                checks.append(_repeats(bot.name, pairs))
        if all(game.result.void for pair in everything for game in pair):
            return Diagnosis(False, checks, [], None)
        checks.append(self._seed_check(everything))
        loads, results = self._loads(games)
        checks += [_length_check(results), _variety_check(results)]
        workers = _recommend(loads)
        checks.append(_load_check(loads, workers))
        return Diagnosis(all(c.grade != "problem" for c in checks), checks, loads, workers)

    def _fixture(self, number: int, bots: Sequence[Entrant]) -> Fixture:
        variant = self._plan.variants[self._schedule.variant(number)]
        seats = list(itertools.islice(itertools.cycle(bots), number, number + variant.players))
        seed, opening = self._schedule.seed(number), self._schedule.opening(number)
        return self._inputs.fixture(self._plan, variant, seats, seed, "never", opening)

    def _repeat(self, bot: Entrant) -> list[Pair]:
        """A few seeds, each played twice, with every reply recorded."""
        pairs: list[Pair] = []
        deadline = time.monotonic() + REPEATING_SECONDS
        for number in range(REPEATED_SEEDS):
            fixture = dataclasses.replace(self._fixture(number, [bot]), keep="always", draw=True)
            pairs.append(self._play([fixture, fixture], 1))
            if pairs[-1][0].result.void or culprit(pairs[-1]) or time.monotonic() > deadline:
                break
        return pairs

    def _seed_check(self, pairs: Sequence[Pair]) -> Check:
        if not (advice := self._inputs.referee.seed_advice):
            return Check("seed", "ok", "The seed is honoured, as in every installed game.")
        if not self._plan.seeded:
            return Check(
                "seed", "note", f"The referee is given no seed, so games are not paired. {advice}"
            )
        if not all(game.result.seeded for pair in pairs for game in pair):
            return Check(
                "seed", "problem", f"The referee ignores the seed and uses its own. {advice}"
            )
        if "referee" in (culprit(p) for p in pairs if not any(game.result.void for game in p)):
            finding = "The referee does not honour the seed: one seed gave two different games."
            return Check("seed", "problem", f"{finding} {advice}")
        return Check("seed", "ok", "The seed is honoured, as far as the bots repeated themselves.")

    def _loads(self, games: int | None) -> tuple[list[Load], list[Result]]:
        """With the results of the last count."""
        most = self._executor.width
        counts = sorted({1, most, *(2**n for n in range(most.bit_length())), min(most, cores())})
        games = games or max(LEAST_LOAD_GAMES, GAMES_A_WORKER * most)
        fixtures = [self._fixture(number, self._bots) for number in range(games)]
        self._play(fixtures[:most], most)  # Or the widest count would pay for opening its workers.
        loads = []
        for workers in counts:
            self._on_progress(Progress(f"Playing {games} games, {workers} at a time"))
            began = time.monotonic()
            results = [outcome.result for outcome in self._play(fixtures, workers)]
            rate = games / (time.monotonic() - began)
            faulty = sum(
                bool(result.void or result.faulty or result.replayed) for result in results
            )
            times = [p.worst_ms for r in results for p in r.players if p.worst_ms is not None]
            loads.append(Load(workers, games, faulty, rate, max(times, default=None)))
        return loads, [result for result in results if not result.void]

    def _play(self, fixtures: Sequence[Fixture], at_once: int) -> list[Outcome]:
        futures = []
        flying: set[Future[Outcome]] = set()
        for fixture in fixtures:
            if len(flying) == at_once:
                flying = wait(flying, return_when=FIRST_COMPLETED).not_done
            futures.append(self._executor.submit(self._inputs.referee, fixture))
            flying.add(futures[-1])
        return [future.result() for future in futures]


def _starts(bot: str, results: Sequence[Result]) -> Check:
    for result in results:
        if result.void:
            return Check("start", "problem", f"A game of {bot} was void. {result.void}")
        for player in result.players:
            if player.status != "ok":
                words = f"{bot} failed on seed {result.seed}: {player.status}, {player.reason}"
                return Check("start", "problem", f"{words}\n{player.stderr}".strip())
    return Check("start", "ok", f"{bot} starts, and played {len(results)} games without a fault.")


def _repeats(bot: str, pairs: Sequence[Pair]) -> Check:
    culprits = set(map(culprit, pairs))
    if "bot" in culprits:
        finding = f"{bot} is not deterministic: it answered the same input in two ways."
        return Check("determinism", "note", f"{finding} Tests still hold, but may take longer.")
    if "referee" in culprits:
        return Check("determinism", "note", f"{bot} could not be given the same game twice.")
    return Check(
        "determinism", "ok", f"{bot} is deterministic: {len(pairs)} seeds repeated exactly."
    )


def _length_check(results: Sequence[Result]) -> Check:
    longest = max((result.turns for result in results), default=0)
    if longest > _FEW_TURNS:
        return Check("length", "ok", f"Games last up to {longest:,} turns.")
    finding = f"Games end at once: no bot was seen to play more than {longest} turns."
    if any(player.rank > 1 for result in results for player in result.players):
        return Check("length", "note", finding)
    advice = "All are draws. Check the referee's command, `protocol` and `send_seed`."
    return Check("length", "problem", f"{finding} {advice}")


def _variety_check(results: Sequence[Result]) -> Check:
    distinct = len(
        {
            (result.digest or number, *((player.bot, player.score) for player in result.players))
            for number, result in enumerate(results)
        }
    )
    finding = f"{distinct} of {len(results)} games differ."
    if 2 * distinct > len(results) or len(results) < LEAST_LOAD_GAMES:
        return Check("variety", "ok", finding)
    return Check("variety", "problem", f"Only {finding} {VARIETY}")


def _recommend(loads: Sequence[Load]) -> int:
    """The last count that is faster than those below it and has had no more faults than one."""
    best = loads[0]
    for load in loads[1:]:
        if load.faulty > loads[0].faulty:
            break
        if load.games_per_second > best.games_per_second * _WORTHWHILE_SPEEDUP:
            best = load
    return best.workers


def _load_check(loads: Sequence[Load], workers: int) -> Check:
    for load in loads:
        if load.faulty > loads[0].faulty:
            counts = (
                f"{load.faulty} of {load.games} games with {load.workers}, {loads[0].faulty} with 1"
            )
            return Check("load", "problem", f"Faults rise with workers: {counts}. Use {workers}.")
    if loads[0].faulty:
        counts = f"{loads[0].faulty} of {loads[0].games} games"
        return Check("load", "problem", f"Even with one worker, {counts} had a fault or were void.")
    return Check("load", "ok", f"Faults did not rise with workers, up to {loads[-1].workers}.")
