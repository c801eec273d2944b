"""A test: the first bot against the second, or both against the rest, until the LLR decides."""

from collections.abc import Sequence

import msgspec

from botdojo.arena.experiments.duel import Duel
from botdojo.arena.experiments.evidence import Evidence
from botdojo.arena.records import Contender, Findings, GameRecord, Question, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.curve import Curve
from botdojo.arena.run.experiment import Experiment, Playing, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.schedule import Schedule
from botdojo.arena.stats import sprt
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant

GAINS = (0.1, 45.0)
NORMALIZED_GAINS = (0.1, 200.0)

PATIENCE = 40
"""A test gives up after this many rounds in a row that add no confidence."""

_CURVE_POINTS = 400


def check(question: Question) -> Question:
    low, high = NORMALIZED_GAINS if question.normalized else GAINS
    if not low <= question.gain <= high:
        hint = "" if question.normalized else " It is in points: 5 tells 50% from 55%."
        raise UserError(f"The gain must be from {low:g} to {high:g}, not {question.gain:g}.{hint}")
    return question


class SequentialTest(Experiment):
    name = "test"

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        super().__init__(run, inputs)
        self.question = self.plan.question or Question()
        self.duel = Duel(self.plan)
        self.evidence = Evidence(self.question, self.duel.widest_lead)
        self._idle_rounds = self._games = 0
        self._curve = Curve(lambda: self.evidence.llr, _CURVE_POINTS)

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        report.llr_bounds = sprt.bounds()

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan:
        return RoundPlan(self.duel.lineups(number, seats), self.plan.entrants)

    def learn(self, games: Sequence[GameRecord]) -> None:
        results = sum(not game.result.void for game in games)
        worst = self.duel.leads(games)
        best = worst if results == len(games) else self.duel.leads(games, void_won=True)
        informative = self.repeats.add_round(games) and not self.duel.faults_on_both_sides(games)
        faulty = any(game.result.faulty for game in games)
        self.evidence.add((worst, best), len(games), informative=informative, faulty=faulty)
        self._idle_rounds = 0 if informative else self._idle_rounds + 1
        self.decided = (
            self.evidence.complete or self.repeats.exhausted or self._idle_rounds >= PATIENCE
        )
        self._games += results
        self._curve.advance(self._games)

    def findings(self) -> Findings:
        llr, (low, high) = self.evidence.llr, sprt.bounds()
        return Findings(
            headline=f"LLR {llr:+.2f} (ends at {low:+.2f} or {high:+.2f})",
            verdict=self.evidence.verdict,
            llr=llr,
            curve=self._curve.up_to(self._games),
        )

    def conclude(self, counts: Counts) -> Findings:
        findings = self.findings()
        findings.headline = self._claim(counts) + " against these opponents" * bool(self.duel.pool)
        if self.evidence.alike and findings.verdict != "undecided":
            findings.headline += "; every seed came out even, so nothing seems to differ"
        findings.headline += "."
        findings.faults_decided = self.evidence.rests_on_faults
        return findings

    def games_left(self) -> float | None:
        return self.evidence.games_left()

    def _claim(self, counts: Counts) -> str:
        new, old = (bot.name for bot in self.plan.bots[:2])
        points = "point" if self.question.gain == 1 else "points"
        gain = f"{self.question.gain:g} {'normalized Elo' if self.question.normalized else points}"
        if self.evidence.verdict == "undecided":
            if not self.decided:
                return f"{self._games:,} games were too few to tell {new} from {old}"
            if self.evidence.complete:
                spoiled = {
                    "void": counts.void,
                    "repeated": counts.games - counts.distinct,
                    "faulty": counts.faulty,
                }
                cause = "The " + max(spoiled, key=spoiled.__getitem__)
                return f"{cause} games could tip the verdict on {new} and {old} either way"
            return f"These games cannot tell {new} from {old}"
        passed = self.evidence.verdict == "better"
        if self.question.no_worse:
            return (
                f"{new} is not {gain} worse than {old}" if passed else f"{new} is worse than {old}"
            )
        return (
            f"{new} is better than {old}"
            if passed
            else f"No gain of {gain} found for {new} over {old}"
        )


def closing_test(store: Store, run: Run) -> Run | None:
    """The test of what a run has found, if it has begun."""
    return next((other for other in store.runs() if other.plan.parent == run.id), None)


def closing_evidence(test: Run) -> str:
    return f"in {test.games:,} games on fresh seeds (run {test.id})"


def run_closing_test(
    store: Store,
    run: Run,
    test: Run | None,
    inputs: RunInputs,
    playing: Playing,
    entrants: Sequence[Entrant],
    games: int | None,
) -> Run:
    """Begin or finish that test, on seeds that the run has not seen, and adopt its verdict."""
    if test is None:
        plan = msgspec.structs.replace(
            run.plan,
            kind=SequentialTest.name,
            bots=list(map(Contender.of, entrants)),
            seed=Schedule(run.plan, inputs.referee.seeds).seed(store.rounds_begun(run.id)),
            games=games,
            seconds=None,
            search=None,
            lesson=None,
            note=f"Tests the candidate of run {run.id}",
            parent=run.id,
        )
        test = store.create(plan, inputs)
    for contender, entrant in zip(test.plan.bots, entrants, strict=False):
        contender.entrant = entrant  # A test of format 1 does not hold its own.
    findings = run.findings
    findings.confirmation = test.id
    findings.headline = f"The candidate has not finished its test on fresh seeds (run {test.id})."
    store.save(run)
    with store.claim(test.id):
        if not test.finished:
            playing.play(SequentialTest(test, inputs))
    findings.verdict, findings.llr = test.findings.verdict, test.findings.llr
    findings.faults_decided, findings.caveats = test.findings.faults_decided, test.findings.caveats
    return test
