"""A match: a fixed number of games."""

from collections.abc import Sequence

from botdojo.arena.experiment import Deal, Experiment
from botdojo.arena.kit import Kit
from botdojo.arena.records import Findings, Game, Run
from botdojo.arena.schedule import Lineup, Matchmaker, opponents
from botdojo.arena.stats import Score, score
from botdojo.arena.tally import Tally


class Match(Experiment):
    def __init__(self, run: Run, kit: Kit) -> None:
        super().__init__(run, kit)
        self.tally = Tally()
        self.matchmaker = Matchmaker()

    def deal(self, number: int, seats: int, played: Sequence[Game]) -> Deal | None:
        bots = range(len(self.plan.bots))
        lineup: Lineup = (0, *opponents(bots[1:], seats - 1, number))
        if len(bots) > seats:
            lineup = self.matchmaker.choose(bots, seats, number)
            self.matchmaker.note(lineup)
        return Deal([lineup], self.kit.entrants)

    def learn(self, games: Sequence[Game]) -> None:
        self.tally.add_round(games)

    def findings(self, *, final: bool) -> Findings:
        if not self.tally.records:
            return Findings()
        names = [bot.name for bot in self.plan.bots]
        # The leader of many was picked for leading, so its interval must allow for all of them.
        rows = len(names) if len(names) > 2 else 1
        scores = {bot: score(units, rows) for bot, units in sorted(self.tally.records.items())}
        leader = max(scores, key=lambda bot: scores[bot].share)
        if not final:
            return Findings(headline=f"{names[leader]} leads with {scores[leader].share:.1%}")
        rest = names[1 - leader] if len(names) == 2 else "the rest on average"
        return Findings(headline=_conclusion(names[leader], rest, scores[leader], rows))


def _conclusion(leader: str, rest: str, result: Score, rows: int) -> str:
    figure = f"{result.share:.1%}" if rows > 1 else str(result)
    if result.low > 0.5:
        return f"{leader} is better than {rest}: it scored {figure}."
    return f"These games do not show which is better: {leader} scored {figure}."
