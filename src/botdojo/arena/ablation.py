"""An ablation: the bot against itself with one switch flipped, each switch in turn."""

from collections.abc import Sequence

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
        self.tally.add_round(games)

    def findings(self, *, final: bool) -> Findings:
        ranking = techniques(self.plan, self.tally)
        if not final:
            return Findings(headline=f"{ranking[0].name} leads with {ranking[0].share:.1%}")
        helps = ", ".join(technique.name for technique in ranking if technique.low > 0.5)
        harms = ", ".join(technique.name for technique in ranking if technique.high < 0.5)
        claims = [
            f"Shown to {verb}: {names}."
            for verb, names in (("help", helps), ("harm", harms))
            if names
        ]
        return Findings(headline=" ".join(claims) or "These games show no switch to matter.")
