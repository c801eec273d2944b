"""The coordinator: it hands rounds to an executor and commits each game as it ends."""

import math
import queue
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from botdojo.arena.records import Findings, GameRecord
from botdojo.arena.report.counts import count
from botdojo.arena.run.caveats import add_caveats
from botdojo.arena.run.executors import Executor
from botdojo.arena.run.experiment import Experiment
from botdojo.arena.run.options import Progress
from botdojo.arena.run.schedule import Lineup, Schedule, rotations
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture, Outcome

MAX_SPOILED_ROUNDS = 5
"""A run stops after this many rounds in a row with a void game."""

_TICK_SECONDS = 0.5


@dataclass
class _Round:
    number: int
    variant: int
    size: int
    games: list[GameRecord]
    fresh: bool
    """Whether any of its games is played now rather than read from the store."""


@dataclass(frozen=True)
class _Leg:
    round: _Round
    number: int
    bots: Lineup
    fixture: Fixture


class Runner:
    """Plays a run to its end, from wherever the store says that it is."""

    def __init__(
        self,
        store: Store,
        experiment: Experiment,
        executor: Executor,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._store, self._experiment, self._executor = store, experiment, executor
        self._on_progress = on_progress
        self._run, self._plan, self._inputs = experiment.run, experiment.plan, experiment.inputs
        self._schedule = Schedule(self._plan, self._inputs.referee.seeds, self._inputs.openings)
        self._stored_rounds = store.rounds_begun(self._run.id)
        self._open: deque[_Round] = deque()
        self._waiting: deque[_Leg] = deque()
        self._playing: dict[Future[Outcome], _Leg] = {}
        self._ended: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        self._rounds_planned = self._games_planned = self._spoiled = 0
        self._all_planned = False
        self._last_void = ""
        self._began = self._last_tick = time.monotonic()
        self._games_before = self._run.games + self._run.void

    def play(self) -> None:
        self._advance()
        self._tick()
        try:
            while self._playing and not self._experiment.decided:
                self._collect()
                self._advance()
                if time.monotonic() > self._last_tick + _TICK_SECONDS:
                    self._tick()
        except KeyboardInterrupt:
            self._save(final=False, conclude=self._experiment.endless)
            if self._experiment.endless:
                return
            raise
        self._store.drop_rounds(self._run, self._rounds_planned - len(self._open))
        self._save(final=True)
        if self._last_void and not self._run.games:
            raise UserError(f"Every game of run {self._run.id} was void. {self._last_void}")

    def _advance(self) -> None:
        """Learn from the rounds that are whole, and keep the executor busy."""
        while not self._experiment.decided:
            if self._open and len(self._open[0].games) == self._open[0].size:
                self._learn(self._open.popleft())
            elif self._playing and len(self._playing) >= self._executor.backlog:
                return
            elif self._waiting:
                leg = self._waiting.popleft()
                future = self._executor.submit(self._inputs.referee, leg.fixture)
                self._playing[future] = leg
                future.add_done_callback(self._ended.put)
            elif self._all_planned or len(self._open) >= self._experiment.lookahead:
                return
            else:
                self._all_planned = not self._plan_round()

    def _plan_round(self) -> bool:
        number = self._rounds_planned
        out_of_time = self._run.seconds >= (self._plan.seconds or math.inf)
        if self._games_planned >= (self._plan.games or math.inf) or (
            out_of_time and number >= self._stored_rounds
        ):
            return False
        index = self._schedule.variant(number)
        variant = self._plan.variants[index]
        played = []
        if number < self._stored_rounds:
            played = list(self._store.games(self._run.id, range(number, number + 1)))
        round_plan = self._experiment.plan_round(number, variant.players, played)
        if round_plan is None:
            return False
        seatings = [seating for lineup in round_plan.lineups for seating in rotations(lineup)]
        planned = _Round(number, index, len(seatings), played, len(played) < len(seatings))
        seed, keep = self._schedule.seed(number), self._schedule.keep(number)
        opening = self._schedule.opening(number)
        done = {game.leg for game in played}
        for leg, bots in enumerate(seatings):
            if leg not in done:
                seats = [round_plan.entrants[bot] for bot in bots]
                fixture = self._inputs.fixture(self._plan, variant, seats, seed, keep, opening)
                self._waiting.append(_Leg(planned, leg, bots, fixture))
        self._open.append(planned)
        self._rounds_planned += 1
        self._games_planned += planned.size
        return True

    def _collect(self) -> None:
        try:
            future = self._ended.get(timeout=_TICK_SECONDS)
        except queue.Empty:
            return
        leg, outcome = self._playing.pop(future), future.result()
        self._inputs.check_unchanged(leg.fixture.seats)
        outcome.result.seeded &= self._plan.seeded
        game = GameRecord(leg.round.number, leg.number, leg.round.variant, leg.bots, outcome.result)
        game.opening = leg.fixture.opening
        self._store.add_game(self._run, game, outcome.replay)
        leg.round.games.append(game)

    def _learn(self, whole: _Round) -> None:
        self._experiment.learn(sorted(whole.games, key=lambda game: game.leg))
        voids = [game.result for game in whole.games if game.result.void]
        self._spoiled = self._spoiled + 1 if voids and whole.fresh else 0
        if voids:
            self._last_void = f"The last, with seed {voids[-1].seed}: {voids[-1].void}"
        if self._spoiled >= MAX_SPOILED_ROUNDS:
            self._save(final=False)
            raise UserError(
                f"Run {self._run.id} stopped, as {self._spoiled} seeds in a row gave void games. "
                + self._last_void
            )

    def _tick(self) -> None:
        if self._experiment.refresh(self._executor):
            self._store.save(self._run, plan=self._plan)
        self._save(final=False)

    def _save(self, *, final: bool, conclude: bool = False) -> None:
        run, now = self._run, time.monotonic()
        run.seconds += now - self._last_tick
        self._last_tick = now
        run.findings = self._conclusion() if final or conclude else self._experiment.findings()
        run.finished = final and self._experiment.ends_run
        self._store.save(run)
        self._on_progress(self._progress())

    def _conclusion(self) -> Findings:
        counts = count(self._store, self._run)
        findings = self._experiment.conclude(counts)
        add_caveats(findings, self._plan, counts)
        return findings

    def _progress(self) -> Progress:
        games = self._run.games + self._run.void
        total = self._plan.games and max(self._plan.games, self._games_planned)
        estimates = [self._experiment.games_left(), total and total - games]
        left = min((estimate for estimate in estimates if estimate is not None), default=None)
        seconds = None
        if left is not None and games > self._games_before:
            seconds = left * (time.monotonic() - self._began) / (games - self._games_before)
        if self._plan.seconds:
            seconds = max(0.0, min(seconds or math.inf, self._plan.seconds - self._run.seconds))
        total = None if left is None else games + round(left)
        return Progress(self._run.findings.headline, self._run.id, games, total, seconds)
