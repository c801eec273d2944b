"""A tuning run: duels between candidates, then a test of the best on seeds that it has not seen."""

from collections import deque
from collections.abc import Sequence

from botdojo.arena.experiments.duel import Duel
from botdojo.arena.experiments.sequential import closing_evidence, closing_test, run_closing_test
from botdojo.arena.experiments.tuning.space import Point, Tuner, axis, values_at
from botdojo.arena.records import Contender, Findings, GameRecord, Method, Plan, Run, Step
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.curve import Curve
from botdojo.arena.run.experiment import Experiment, Playing, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.referee import Entrant
from botdojo.play.bots.params import varied, written_in
from botdojo.play.bots.sources.writing import write_values

METHODS: dict[Method, str] = {
    "spsa": "botdojo.arena.experiments.tuning.spsa:Spsa",
    "sweep": "botdojo.arena.experiments.tuning.sweep:Sweep",
}
"""Imported on use, like `effects`: they need NumPy, and reading a run does not."""
CANDIDATES = (" (candidate A)", " (candidate B)")
"""What a tuning run adds to its bot's name, for the two sides of its duels."""

_MOST_STEPS = 100


class Tuning(Experiment):
    """The tuner hears of each round exactly `lag` rounds later, however soon it ended. So neither
    the speed of the workers nor an interruption changes which candidates are played."""

    name = "tune"
    keep = "faults"
    ends_run = False

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        from botdojo.arena.experiments.tuning.effects import Effects

        super().__init__(run, inputs)
        assert self.plan.search is not None
        self.lookahead = self.plan.search.lag
        self._bot = self.plan.bots[0].entrant
        values = self._bot.values()
        self._axes = [axis(self._bot.fields[name], values[name]) for name in self.plan.search.names]
        self._tuner: Tuner = load(METHODS[self.plan.search.method])(self._axes, self.plan.seed)
        self._effects = Effects(self._axes)
        self._duel = Duel(self.plan)
        self._proposals: deque[tuple[Point, Point]] = deque()
        self._results: deque[Sequence[GameRecord]] = deque()
        self._games = 0
        self._steps = Curve(lambda: values_at(self._axes, self._tuner.best()), _MOST_STEPS)

    @classmethod
    def named_bots(cls, plan: Plan) -> list[Contender]:
        first = plan.bots[0]
        return [Contender(first.name.removesuffix(CANDIDATES[0]), first.version), *plan.bots[2:]]

    @classmethod
    def carry_out(cls, store: Store, run: Run, inputs: RunInputs, playing: Playing) -> None:
        """The closing test is a run of its own."""
        if (test := closing_test(store, run)) is None:
            playing.play(cls(run, inputs))
        _confirm(store, run, test, inputs, playing)
        run.finished = True
        store.save(run)
        if run.plan.search and run.plan.search.write and run.findings.verdict == "better":
            _write_back(store, run)

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        findings = run.findings
        report.breakdowns, report.lost, report.lost_seeds = [], [], 0  # Its bots keep changing.
        report.steps, report.effects = findings.steps, findings.effects
        report.confirmation, report.tuned = findings.confirmation, findings.tuned
        report.written = findings.written
        if findings.steps:
            report.candidate = findings.steps[-1].params
            report.params = findings.steps[-1 if findings.verdict == "better" else 0].params

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan:
        if len(self._proposals) == self.lookahead:
            self._tell()
        self._proposals.append(proposal := self._tuner.propose())
        entrants = [*map(self._candidate, proposal), *self.plan.entrants[2:]]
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
            steps=[Step(*point) for point in self._steps.up_to(self._games)],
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
        self._steps.advance(self._games)

    def _candidate(self, point: Point) -> Entrant:
        return varied(self._bot, values_at(self._axes, point))


def _confirm(store: Store, run: Run, test: Run | None, inputs: RunInputs, playing: Playing) -> None:
    bot = run.plan.bots[0].entrant
    candidate = varied(bot, run.findings.steps[-1].params)
    if candidate == bot:
        run.findings.verdict = run.findings.verdict or "not better"
        headline = "Nothing better found: the search ended where it began."
        run.findings.headline = f"{headline} {run.findings.caveats}".strip()
        return
    entrants = [written_in(entrant) for entrant in (candidate, bot, *run.plan.entrants[2:])]
    assert run.plan.search is not None
    test = run_closing_test(store, run, test, inputs, playing, entrants, run.plan.search.test_games)
    _announce(run, test, candidate)


def _write_back(store: Store, run: Run) -> None:
    candidate = varied(run.plan.bots[0].entrant, run.findings.steps[-1].params)
    try:
        run.findings.written = write_values(candidate)
    except UserError as error:
        raise UserError(f"{error} The confirmed bot is {candidate.name}") from None
    store.save(run)


def _announce(run: Run, test: Run, candidate: Entrant) -> None:
    findings = run.findings
    evidence = closing_evidence(test)
    if len(test.plan.bots) > 2:
        evidence = f"against the same opponents, {evidence}"
    if findings.verdict == "better":
        findings.tuned = candidate.name
        findings.headline = f"The candidate beat the bot's own values {evidence}."
    elif findings.verdict == "undecided":
        findings.headline = f"Nothing better found: the candidate was not proved {evidence}."
    else:
        findings.headline = f"Nothing better found: the candidate failed its test {evidence}."
    findings.headline = f"{findings.headline} {findings.caveats}".strip()
