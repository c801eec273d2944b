"""A tuning run: duels between candidates, then a test of the best on seeds that it has not seen."""

from collections import deque
from collections.abc import Callable, Sequence

import msgspec

from botdojo.arena.experiments.duel import Duel
from botdojo.arena.experiments.sequential import SequentialTest
from botdojo.arena.experiments.tuning.effects import Effects
from botdojo.arena.experiments.tuning.space import Axis, Point, Tuner, axis, values_at
from botdojo.arena.experiments.tuning.spsa import Spsa
from botdojo.arena.experiments.tuning.sweep import Sweep
from botdojo.arena.records import Findings, GameRecord, Run, Step
from botdojo.arena.report.counts import Counts
from botdojo.arena.run.experiment import Experiment, RoundPlan
from botdojo.arena.run.planning import RunInputs, contender, varied
from botdojo.arena.run.schedule import Schedule
from botdojo.arena.store import Store
from botdojo.core.referee import Entrant

METHODS: dict[str, Callable[[Sequence[Axis], int], Tuner]] = {"spsa": Spsa, "sweep": Sweep}

_MOST_STEPS = 100


class Tuning(Experiment):
    """The tuner hears of each round exactly `lag` rounds later, however soon it ended. So neither
    the speed of the workers nor an interruption changes which candidates are played."""

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        super().__init__(run, inputs)
        assert self.plan.search is not None
        self.lookahead = self.plan.search.lag
        self._bot = inputs.entrants[0]
        values = self._bot.values()
        self._axes = [axis(self._bot.fields[name], values[name]) for name in self.plan.search.names]
        self._tuner = METHODS[self.plan.search.method](self._axes, self.plan.seed)
        self._effects = Effects(self._axes)
        self._duel = Duel(self.plan)
        self._proposals: deque[tuple[Point, Point]] = deque()
        self._results: deque[Sequence[GameRecord]] = deque()
        self._games = 0
        self._games_per_step = 1
        self._steps = [self._step()]

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan:
        if len(self._proposals) == self.lookahead:
            self._tell()
        self._proposals.append(proposal := self._tuner.propose())
        entrants = [*map(self._candidate, proposal), *self.inputs.entrants[2:]]
        return RoundPlan(self._duel.lineups(number, seats), entrants)

    def learn(self, games: Sequence[GameRecord]) -> None:
        super().learn(games)
        self._results.append(games)

    def conclude(self, counts: Counts) -> Findings:
        while self._results:
            self._tell()
        findings = self.findings()
        findings.headline += "."
        findings.faults_decided = counts.mostly_faulty
        if self.decided or counts.mostly_faulty:
            findings.verdict = "undecided"
        return findings

    def findings(self) -> Findings:
        best = self._tuner.best()
        moved = sum(index != axis.start for axis, index in zip(self._axes, best, strict=True))
        return Findings(
            headline=f"The candidate differs in {moved} of {len(best)} parameters",
            steps=[*(step for step in self._steps if step.games < self._games), self._step()],
            effects=self._effects.curves(best),
        )

    def _tell(self) -> None:
        proposal, games = self._proposals.popleft(), self._results.popleft()
        self._games += len(games)
        if not any(game.result.void for game in games):  # Else its seats are not balanced.
            leads = self._duel.leads(games)
            lead = sum(leads) / len(leads)
            self._tuner.learn(*proposal, lead, len(games))
            self._effects.learn(*proposal, lead)
        if self._games >= self._steps[-1].games + self._games_per_step:
            self._steps.append(self._step())
        if len(self._steps) > _MOST_STEPS:
            self._steps = self._steps[::2]
            self._games_per_step = 2 * self._games // _MOST_STEPS

    def _step(self) -> Step:
        return Step(self._games, values_at(self._axes, self._tuner.best()))

    def _candidate(self, point: Point) -> Entrant:
        return varied(self._bot, values_at(self._axes, point))


def tune_and_confirm(
    store: Store, run: Run, inputs: RunInputs, play: Callable[[Experiment], None]
) -> None:
    """Take a tuning run from wherever it is to its verdict. The test is a run of its own."""
    test = next((other for other in store.runs() if other.plan.parent == run.id), None)
    if test is None:
        play(Tuning(run, inputs))
    bot = inputs.entrants[0]
    candidate = varied(bot, run.findings.steps[-1].params)
    if candidate == bot:
        run.findings.verdict = run.findings.verdict or "not better"
        headline = "Nothing better found: the search ended where it began."
        run.findings.headline = f"{headline} {run.findings.caveats}".strip()
    else:
        test_inputs = msgspec.structs.replace(
            inputs, entrants=[candidate, bot, *inputs.entrants[2:]]
        )
        if test is not None:  # A test that was begun goes on with the bots that it had.
            del test_inputs.entrants[len(test.plan.bots) :]
        test = test or _plan_test(store, run, test_inputs)
        run.findings.confirmation = test.id
        run.findings.headline = f"Run {test.id} is testing the candidate on fresh seeds"
        store.save(run)
        with store.claim(test.id):
            if not test.finished:
                play(SequentialTest(test, test_inputs))
        _adopt_verdict(run, test, candidate)
    run.finished = True
    store.save(run)


def _plan_test(store: Store, run: Run, inputs: RunInputs) -> Run:
    assert run.plan.search is not None
    plan = msgspec.structs.replace(
        run.plan,
        kind="test",
        bots=list(map(contender, inputs.entrants)),
        seed=Schedule(run.plan, inputs.referee.seeds).seed(store.rounds_begun(run.id)),
        games=run.plan.search.test_games,
        seconds=None,
        search=None,
        note=f"Tests the candidate of run {run.id}",
        parent=run.id,
    )
    return store.create(plan, inputs)


def _adopt_verdict(run: Run, test: Run, candidate: Entrant) -> None:
    findings = run.findings
    findings.verdict, findings.llr = test.findings.verdict, test.findings.llr
    findings.faults_decided = test.findings.faults_decided
    evidence = f"in {test.games:,} games on fresh seeds (run {test.id})"
    if len(test.plan.bots) > 2:
        evidence = f"against the same opponents, {evidence}"
    if findings.verdict == "better":
        findings.tuned = candidate.name
        findings.headline = f"The candidate beat the bot's own values {evidence}."
    elif findings.verdict == "undecided":
        findings.headline = f"Nothing better found: the candidate was not proved {evidence}."
    else:
        findings.headline = f"Nothing better found: the candidate failed its test {evidence}."
    findings.caveats = test.findings.caveats
    findings.headline = f"{findings.headline} {findings.caveats}".strip()
