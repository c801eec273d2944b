"""An ablation: the bot against itself with one switch flipped, each switch in turn."""

from collections.abc import Sequence

from botdojo.arena.records import Contender, Findings, GameRecord, Plan, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report, Technique
from botdojo.arena.run.experiment import Experiment, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.stats.intervals import score
from botdojo.arena.stats.tally import Tally
from botdojo.play.bots.spec import parse


class Ablation(Experiment):
    name = "ablate"

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        super().__init__(run, inputs)
        self.tally = Tally()

    @classmethod
    def named_bots(cls, plan: Plan) -> list[Contender]:
        return plan.bots[:1]

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        report.techniques = techniques(run.plan, counts.tally)
        if not run.finished:  # The stored headline lags, and leaves out rounds that are not whole.
            report.headline = "" if report.where else _standing(report.techniques)
        elif not (report.where or report.faults_decided):
            report.tuned = _advise(run.plan.bots[0], report.techniques)

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan:
        """Every switch is tried on every seed."""
        flipped = range(1, len(self.plan.bots))
        return RoundPlan([(bot, *[0] * (seats - 1)) for bot in flipped], self.plan.entrants)

    def learn(self, games: Sequence[GameRecord]) -> None:
        super().learn(games)
        self.tally.add_round(games)

    def findings(self) -> Findings:
        return Findings(headline=_standing(techniques(self.plan, self.tally)))

    def conclude(self, counts: Counts) -> Findings:
        if not (shown := self._shown(counts.tally)):
            return Findings(
                headline="These games show no switch to matter.",
                verdict="undecided" if self.decided or counts.repetitive else None,
                faults_decided=counts.mostly_faulty,
            )
        claims = [
            f"Shown to {verb}: {', '.join(name for name in shown if shown[name] == verb)}."
            for verb in ("help", "harm")
            if verb in shown.values()
        ]
        borne_out = shown.items() <= self._shown(Tally(counts.fault_free)).items()
        return Findings(headline=" ".join(claims), faults_decided=not borne_out)

    def _shown(self, tally: Tally) -> dict[str, str]:
        """What each switch is shown to do, if anything."""
        return {
            technique.name: "help" if technique.low > 0.5 else "harm"
            for technique in techniques(self.plan, tally)
            if not technique.low <= 0.5 <= technique.high
        }


def _standing(ranking: list[Technique]) -> str:
    best = next((technique for technique in ranking if technique.games), None)
    return f"{best.name} leads with {best.share:.1%}" if best else ""


def _advise(bot: Contender, ranking: list[Technique]) -> str:
    """Fill in how each switch is better. Returns the BOT that has them so, unless this one does."""
    for technique in ranking:
        if not technique.low <= 0.5 <= technique.high:
            technique.better_on = technique.low > 0.5
    changes = {one.name: not one.on for one in ranking if one.better_on == (not one.on)}
    spec = parse(bot.name)
    return spec.with_params({**spec.params, **changes}) if changes else ""


def techniques(plan: Plan, tally: Tally) -> list[Technique]:
    """An ablation's ranking. The intervals are wide enough to hold all together."""
    found = []
    for bot, (name, was_on) in enumerate(plan.switches.items(), 1):
        flipped = score(tally.records[bot], len(plan.switches))
        figures = (flipped.share, flipped.low, flipped.high)
        if was_on:
            figures = (1 - flipped.share, 1 - flipped.high, 1 - flipped.low)
        found.append(Technique(name, bot, tally.games[bot], *figures, on=was_on))
    return sorted(found, key=lambda technique: -technique.share)
