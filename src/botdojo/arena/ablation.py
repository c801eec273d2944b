"""An ablation: the bot against itself with one switch flipped, each switch in turn."""

from collections.abc import Sequence

from botdojo.arena.census import Census
from botdojo.arena.experiment import Deal, Experiment
from botdojo.arena.kit import Kit
from botdojo.arena.records import Findings, Game, Run
from botdojo.arena.reports import techniques
from botdojo.arena.tally import Tally


class Ablation(Experiment):
    def __init__(self, run: Run, kit: Kit) -> None:
        super().__init__(run, kit)
        self.tally = Tally()

    def deal(self, number: int, seats: int, played: Sequence[Game]) -> Deal:
        """Every switch is tried on every seed."""
        flipped = range(1, len(self.plan.bots))
        return Deal([(bot, *[0] * (seats - 1)) for bot in flipped], self.kit.entrants)

    def learn(self, games: Sequence[Game]) -> None:
        super().learn(games)
        self.tally.add_round(games)

    def findings(self) -> Findings:
        best = techniques(self.plan, self.tally)[0]
        return Findings(headline=f"{best.name} leads with {best.share:.1%}")

    def conclude(self, census: Census) -> Findings:
        if not (shown := self._shown(census.tally)):
            return Findings(
                headline="These games show no switch to matter.",
                verdict="undecided" if self.decided or census.repetitive else None,
                faults_decided=census.mostly_faulty,
            )
        claims = [
            f"Shown to {verb}: {', '.join(name for name in shown if shown[name] == verb)}."
            for verb in ("help", "harm")
            if verb in shown.values()
        ]
        borne_out = shown.items() <= self._shown(Tally(census.fault_free)).items()
        return Findings(headline=" ".join(claims), faults_decided=not borne_out)

    def _shown(self, tally: Tally) -> dict[str, str]:
        """What each switch is shown to do, if anything."""
        return {
            technique.name: "help" if technique.low > 0.5 else "harm"
            for technique in techniques(self.plan, tally)
            if not technique.low <= 0.5 <= technique.high
        }
