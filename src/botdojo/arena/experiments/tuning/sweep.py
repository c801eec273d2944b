"""lama's method: move one parameter at a time, and try the promising values again."""

import math
from collections.abc import Iterator, Sequence

from botdojo.arena.experiments.tuning.space import Axis, Point, origin_of

TRIAL_GAMES = 200
FIRST_STEP = 0.25
"""As a share of the range. It halves after a pass over all parameters that has changed none."""
SMALLEST_STEP = 0.03
PROMISING = 1.0
CONVINCING = 1.645
"""Standard errors above an even score: after one trial, and over two."""


class Sweep:
    def __init__(self, axes: Sequence[Axis], seed: int) -> None:
        self._axes = axes
        self._best = origin_of(axes)
        self._challengers = self._moves()
        self._challenger = next(self._challengers)
        self._lead = self._squares = self._games = 0.0
        self._second_trial = False

    def propose(self) -> tuple[Point, Point]:
        return self._challenger, self._best

    def learn(self, first: Point, second: Point, lead: float, games: int) -> None:
        if (first, second) != self.propose():  # It was under way when its trial ended.
            return
        self._lead += lead
        self._squares += lead * lead
        self._games += games
        if self._games < TRIAL_GAMES * (1 + self._second_trial):
            return
        errors = self._lead / math.sqrt(self._squares or 1)
        if not self._second_trial and errors > PROMISING:
            self._second_trial = True
            return
        if self._second_trial and errors > CONVINCING:
            self._best = self._challenger
        self._challenger = next(self._challengers)
        self._lead = self._squares = self._games = 0.0
        self._second_trial = False

    def best(self) -> Point:
        return self._best

    def _moves(self) -> Iterator[Point]:
        step = FIRST_STEP
        while True:
            before = self._best
            for index, axis in enumerate(self._axes):
                now = self._best[index]
                for value in _neighbours(axis, now, step):
                    yield (*self._best[:index], value, *self._best[index + 1 :])
                    if self._best[index] != now and axis.places:
                        break  # One direction has won, so the other need not be tried.
            if self._best == before:
                step = max(step / 2, SMALLEST_STEP)


def _neighbours(axis: Axis, now: int, step: float) -> list[int]:
    if not axis.places:
        return [index for index in range(len(axis.values)) if index != now]
    above = max(axis.nearest(axis.places[now] + step), now + 1)
    below = min(axis.nearest(axis.places[now] - step), now - 1)
    return [index for index in (above, below) if 0 <= index < len(axis.values)]
