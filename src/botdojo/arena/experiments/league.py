"""A league: everyone against everyone, while added bots join and retired ones leave."""

from collections.abc import Sequence

from botdojo.arena.records import Contender, Findings, GameRecord, Rating, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.executors import Executor
from botdojo.arena.run.experiment import Experiment, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.planning import MAX_BOTS
from botdojo.arena.run.schedule import Matchmaker
from botdojo.arena.stats.intervals import Score, score
from botdojo.arena.stats.tally import Tally
from botdojo.core.errors import UserError
from botdojo.core.referee import Referee
from botdojo.play.bots import added, resolve
from botdojo.play.referees import fitting_seats


class League(Experiment):
    name = "league"

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        super().__init__(run, inputs)
        self.matchmaker = Matchmaker()
        self._news = ""

    @classmethod
    def seats(cls, referee: Referee, bots: int) -> int:
        return fitting_seats(referee, bots)

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        current = not report.where and run.findings.rated == report.games
        report.ratings = run.findings.ratings if current else _rate(run, counts)
        pairs, bots = counts.tally.pairs, range(len(run.plan.bots))
        report.cross = [
            [score(pairs[a, b]) if (a, b) in pairs else Score() for b in bots] for a in bots
        ]

    @property
    def endless(self) -> bool:
        return not (self.plan.games or self.plan.seconds)

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan | None:
        if played:  # Who was in the league then is not known now, so undo a game's rotation.
            bots, leg = played[0].bots, played[0].leg
            lineup = bots[-leg:] + bots[:-leg]
        elif len(active := self._active()) > 1:
            lineup = self.matchmaker.choose(active, seats, number)
        else:
            raise UserError(f"League {self.run.id} is down to one bot. Add another and resume it.")
        self.matchmaker.note(lineup)
        return RoundPlan([lineup], self.plan.entrants)

    def findings(self) -> Findings:
        return Findings(
            headline=f"{len(self._active())} bots are in the league. {self._news}".strip()
        )

    def conclude(self, counts: Counts) -> Findings:
        if not (ratings := _rate(self.run, counts)):
            return self.findings()
        best, second = ratings[:2]
        reordered = _by_share(counts.tally) != _by_share(Tally(counts.fault_free))
        findings = Findings(
            headline=f"{best.bot} has the best rating, {best.rating:+.0f} Elo.",
            faults_decided=reordered or counts.mostly_faulty,
            ratings=ratings,
            rated=counts.games,
        )
        if (self.decided or counts.repetitive) and best.low <= second.high:
            findings.headline, findings.verdict = "These games show no best bot.", "undecided"
        return findings

    def refresh(self, executor: Executor) -> bool:
        before, now = self.plan.added, added.active(self.plan.game)
        for name in (name for name in now if name not in before):
            self._admit(name, executor)
        gone = {name.lower() for name in before if name not in now}
        for bot in self.plan.bots:
            if bot.name.lower() in gone:
                bot.retired, self._news = True, f"{bot.name} has retired."
        self.plan.added = now
        return now != before

    def _active(self) -> list[int]:
        return [index for index, bot in enumerate(self.plan.bots) if not bot.retired]

    def _admit(self, name: str, executor: Executor) -> None:
        try:
            if len(self.plan.bots) >= MAX_BOTS:
                raise UserError(f"A run takes at most {MAX_BOTS} bots.")
            entrant = resolve.resolve(self.inputs.referee, name)
            executor.prepare(self.inputs.referee, next(self.inputs.trials(self.plan, [entrant])))
        except UserError as error:
            self._news = f"{name} could not join: {error}"
            return
        if known := next((bot for bot in self.plan.bots if bot.entrant == entrant), None):
            known.retired = False
        else:
            self.plan.bots.append(Contender.of(entrant))
        self._news = f"{name} has joined."


def _rate(run: Run, counts: Counts) -> list[Rating]:
    from botdojo.arena.stats.ratings import rate  # SciPy takes a second to import.

    return rate(counts.counted, [bot.name for bot in run.plan.bots])


def _by_share(tally: Tally) -> list[int]:
    scores = tally.scores()
    return sorted(scores, key=lambda bot: -scores[bot].share)
