"""A test: the first bot against the second, or both against the rest, until the LLR decides."""

from collections import Counter
from collections.abc import Sequence

from botdojo.arena import sprt
from botdojo.arena.duel import Duel
from botdojo.arena.experiment import Deal, Experiment
from botdojo.arena.kit import Kit
from botdojo.arena.records import Findings, Game, Question, Run, Verdict
from botdojo.core.errors import UserError

GAINS = (0.1, 45.0)
NORMALIZED_GAINS = (0.1, 200.0)

_CURVE_POINTS = 400
_ALIKE_UNITS = 29
"""This many even seeds in a row, and nothing else, fail the default test."""


def check(question: Question) -> Question:
    low, high = NORMALIZED_GAINS if question.normalized else GAINS
    if not low <= question.gain <= high:
        hint = "" if question.normalized else " It is in points: 5 tells 50% from 55%."
        raise UserError(f"The gain must be from {low:g} to {high:g}, not {question.gain:g}.{hint}")
    return question


class SequentialTest(Experiment):
    def __init__(self, run: Run, kit: Kit) -> None:
        super().__init__(run, kit)
        self.question = self.plan.question or Question()
        self.duel = Duel(self.plan)
        self.counts: Counter[float] = Counter()
        self.games = 0
        self.llr = 0.0
        self.verdict: Verdict = "undecided"
        self._curve = [(0, 0.0)]
        self._games_per_point = 1

    def deal(self, number: int, seats: int, played: Sequence[Game]) -> Deal:
        return Deal(self.duel.lineups(number, seats), self.kit.entrants)

    def learn(self, games: Sequence[Game]) -> None:
        if not (leads := self.duel.leads(games)):
            return
        self.counts.update(0.5 + lead / (2 * self.duel.widest_lead) for lead in leads)
        self.games += len(games)
        self.llr = self._llr()
        low, high = sprt.bounds()
        if not low < self.llr < high:
            self.decided = True
            self.verdict = "better" if self.llr > 0 else "not better"
        if self.games >= self._curve[-1][0] + self._games_per_point:
            self._curve.append((self.games, round(self.llr, 4)))
        if len(self._curve) > _CURVE_POINTS:
            self._curve = self._curve[::2]
            self._games_per_point = 2 * self.games // _CURVE_POINTS

    def findings(self, *, final: bool) -> Findings:
        curve = [point for point in self._curve if point[0] < self.games]
        low, high = sprt.bounds()
        running = f"LLR {self.llr:+.2f} (ends at {low:+.2f} or {high:+.2f})"
        return Findings(
            headline=self._sentence() if final else running,
            verdict=self.verdict,
            llr=self.llr,
            curve=[*curve, (self.games, self.llr)],
        )

    def games_left(self) -> float | None:
        if not self.games:
            return None
        count = self.counts.total()
        return sprt.units_left(self.llr, count, self._llr_variance()) * self.games / count

    def _llr(self) -> float:
        question = self.question
        low, high = (-question.gain, 0.0) if question.no_worse else (0.0, question.gain)
        if not question.normalized:
            return sprt.llr(self.counts, 0.5 + low * self._point, 0.5 + high * self._point)
        if self._alike and self.counts.total() >= _ALIKE_UNITS:  # There is no noise to scale by.
            return sprt.bounds()[question.no_worse]
        return sprt.normalized_llr(self.counts, low, high, self.games / self.counts.total())

    def _llr_variance(self) -> float:
        """Of one unit's part in the LLR."""
        count = self.counts.total()
        if self.question.normalized:
            return (self.question.gain / sprt.ELO_PER_SIGMA) ** 2 * self.games / count
        spread = (0.25 + sum(n * (value - 0.5) ** 2 for value, n in self.counts.items())) / (
            count + 1
        )
        return (self.question.gain * self._point) ** 2 / spread

    @property
    def _point(self) -> float:
        """What one point of the score adds to a unit's value."""
        return 0.01 / (2 * self.duel.widest_lead)

    @property
    def _alike(self) -> bool:
        return set(self.counts) == {0.5}

    def _sentence(self) -> str:
        new, old = (bot.name for bot in self.plan.bots[:2])
        points = "point" if self.question.gain == 1 else "points"
        gain = f"{self.question.gain:g} {'normalized Elo' if self.question.normalized else points}"
        if self.verdict == "undecided":
            claim = f"{self.games:,} games were too few to tell {new} from {old}"
        elif self.question.no_worse:
            passed = self.verdict == "better"
            claim = (
                f"{new} is not {gain} worse than {old}" if passed else f"{new} is worse than {old}"
            )
        elif self.verdict == "better":
            claim = f"{new} is better than {old}"
        else:
            claim = f"No gain of {gain} found for {new} over {old}"
        if self.duel.pool:
            claim += " against these opponents"
        return claim + (
            "; every seed came out even, so nothing seems to differ." if self._alike else "."
        )
