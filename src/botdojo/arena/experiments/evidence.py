"""What a test's rounds prove, when some were repeats, void or spoiled by faults.

The rounds are counted in several ways, each with an LLR of its own. A verdict needs them all.
"""

from collections import Counter
from collections.abc import Sequence

from botdojo.arena.records import Question, Verdict
from botdojo.arena.stats import sprt

_ALIKE_UNITS = 29
"""This many even seeds in a row, and nothing else, fail the default test."""

Counts = Counter[float]
"""How many units had each value, from 0 to 1."""


class Evidence:
    def __init__(self, question: Question, widest_lead: float) -> None:
        self._question, self._widest_lead = question, widest_lead
        # Each pair has the void games lost by the new bot, and then won by it.
        self._all: tuple[Counts, Counts] = Counter(), Counter()
        self._informative: tuple[Counts, Counts] = Counter(), Counter()
        self._fault_free: Counts = Counter()
        self.games = 0
        self._ratios = [0.0]

    def add(
        self,
        leads: tuple[Sequence[float], Sequence[float]],
        games: int,
        *,
        informative: bool,
        faulty: bool,
    ) -> None:
        """Count a round's `leads`, at their worst and their best.

        A round that is not `informative` keeps its weight in the score, but adds no confidence.
        """
        self.games += games
        for side in (0, 1):
            values = [0.5 + lead / (2 * self._widest_lead) for lead in leads[side]]
            self._all[side].update(values)
            if informative:
                self._informative[side].update(values)
        if not faulty and leads[0] == leads[1]:
            self._fault_free.update(values)
        if size := self._informative[0].total():
            weight = size / self._all[0].total()
            weighted = [{value: n * weight for value, n in one.items()} for one in self._all]
            ways: list[sprt.Counts] = [*map(dict, self._informative), *weighted]
            self._ratios = [self._llr(way) for n, way in enumerate(ways) if way not in ways[:n]]

    @property
    def llr(self) -> float:
        """As much as all the ways of counting agree on."""
        return max(min(self._ratios), min(max(self._ratios), 0.0))

    @property
    def complete(self) -> bool:
        """Whether each way of counting has reached a bound, though maybe not the same one."""
        low, high = sprt.bounds()
        return not any(low < ratio < high for ratio in self._ratios)

    @property
    def verdict(self) -> Verdict:
        low, high = sprt.bounds()
        return "better" if self.llr >= high else "not better" if self.llr <= low else "undecided"

    @property
    def rests_on_faults(self) -> bool:
        """Whether the rounds without a fault go less than half-way to the verdict."""
        if self.verdict == "undecided":
            return self._fault_free.total() < self._all[0].total() / 2
        return not self._fault_free or self._llr(self._fault_free) / self.llr < 0.5

    @property
    def alike(self) -> bool:
        return set(self._all[0]) == set(self._all[1]) == {0.5}

    def games_left(self) -> float | None:
        counts = self._informative[0]
        if not (size := counts.total()):
            return None
        if self._question.normalized:
            variance = (self._question.gain / sprt.ELO_PER_SIGMA) ** 2 * self._games_per_unit
        else:
            squares = 0.25 + sum(n * (value - 0.5) ** 2 for value, n in counts.items())
            variance = (self._question.gain * self._point) ** 2 * (size + 1) / squares
        return sprt.units_left(self.llr, size, variance) * self.games / size

    def _llr(self, counts: sprt.Counts) -> float:
        question = self._question
        low, high = (-question.gain, 0.0) if question.no_worse else (0.0, question.gain)
        if not question.normalized:
            return sprt.llr(counts, 0.5 + low * self._point, 0.5 + high * self._point)
        if set(counts) == {0.5} and counts[0.5] >= _ALIKE_UNITS:  # There is no noise to scale by.
            return sprt.bounds()[question.no_worse]
        return sprt.normalized_llr(counts, low, high, self._games_per_unit)

    @property
    def _games_per_unit(self) -> float:
        return self.games / self._all[0].total()

    @property
    def _point(self) -> float:
        """What one point of the score adds to a unit's value."""
        return 0.01 / (2 * self._widest_lead)
