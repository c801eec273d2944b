"""A match: a fixed number of games."""

from collections.abc import Sequence
from typing import ClassVar

from botdojo.arena.records import Findings, GameRecord, Kind, Plan, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.experiment import Experiment, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.schedule import Lineup, Matchmaker, opponents
from botdojo.arena.stats.intervals import Score
from botdojo.arena.stats.tally import Tally
from botdojo.core.referee import Referee


class Match(Experiment):
    name: ClassVar[Kind] = "match"

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        super().__init__(run, inputs)
        self.tally = Tally()
        self.matchmaker = Matchmaker()

    @classmethod
    def seats(cls, referee: Referee, bots: int) -> int:
        return bots

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        if not run.finished:  # The stored headline lags, and leaves out rounds that are not whole.
            report.headline = "" if report.where else _standing(run.plan, counts.tally)

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan | None:
        bots = range(len(self.plan.bots))
        lineup: Lineup = (0, *opponents(bots[1:], seats - 1, number))
        if len(bots) > seats:
            lineup = self.matchmaker.choose(bots, seats, number)
            self.matchmaker.note(lineup)
        return RoundPlan([lineup], self.plan.entrants)

    def learn(self, games: Sequence[GameRecord]) -> None:
        super().learn(games)
        self.tally.add_round(games)

    def findings(self) -> Findings:
        return Findings(headline=_standing(self.plan, self.tally))

    def conclude(self, counts: Counts) -> Findings:
        names = [bot.name for bot in self.plan.bots]
        # The leader of many was picked for leading, so its interval must allow for all of them.
        rows = len(names) if len(names) > 2 else 1
        if not (scores := counts.tally.scores(rows)):
            return Findings()
        leader = _leader(scores)
        result, fault_free = scores[leader], Tally(counts.fault_free).scores(rows)
        scored = f"scored {f'{result.share:.1%}' if rows > 1 else result}"
        if result.low > 0.5:
            rest = names[1 - leader] if len(names) == 2 else "the rest on average"
            return Findings(
                headline=f"{names[leader]} is better than {rest}: it {scored}.",
                faults_decided=fault_free.get(leader, Score()).low <= 0.5,
            )
        return Findings(
            headline=f"These games do not show which is better: {names[leader]} {scored}.",
            verdict="undecided" if self.decided or counts.repetitive else None,
            faults_decided=counts.mostly_faulty,
        )


def _standing(plan: Plan, tally: Tally) -> str:
    if not (scores := tally.scores()):
        return ""
    leader = _leader(scores)
    return f"{plan.bots[leader].name} leads with {scores[leader].share:.1%}"


def _leader(scores: dict[int, Score]) -> int:
    return max(scores, key=lambda bot: scores[bot].share)
