"""Synthetic games with a known optimum, for comparing tuners without playing anything."""

import math
from collections import deque

import numpy as np

from botdojo.arena.experiments.tuning.space import Point, Tuner, axis, origin_of
from botdojo.core.params import Field

LOG_ODDS_PER_ELO = math.log(10) / 400
LAG = 8
"""Rounds in flight, as in a real run on a few cores."""

FAMILIES = {
    # The Elo that the defaults are short of; how far off each is, as a share of its range; cliffs.
    "rough": (100, 0.15, 0.35, False),
    "polished": (50, 0.04, 0.12, False),
    "cliffs": (100, 0.15, 0.35, True),
}
CLIFF_EDGE = 0.08
CLIFF_SLOPE = 8
"""A cliff begins this far past the optimum, and falls by a log-odds in an eighth of the range."""


class Synthetic:
    """A bot whose strength is a lopsided, tilted bowl. One wins by the logistic of its lead.

    A quarter of the parameters do nothing. The others differ severalfold in importance, are up to
    three times as steep on one side of their optimum as on the other, and interact. Every fourth
    is a small integer, and every seventh a switch that starts at random. With cliffs, every third
    ruins the bot if it is taken a little past its optimum, as a search depth or a margin can.
    """

    def __init__(self, size: int, family: str, seed: int) -> None:
        self.rng = rng = np.random.default_rng([size, seed])
        elo, nearest, farthest, cliffs = FAMILIES[family]
        fields = [_field(index) for index in range(size)]
        self.switches = np.array([field.kind == "bool" for field in fields])
        self.places = [np.array(axis(field, field.default).places or (0, 1)) for field in fields]
        optimum = rng.uniform(0.2, 0.8, size)
        start = optimum + rng.choice([-1, 1], size) * rng.uniform(nearest, farthest, size)
        self.optimum = self._coordinates(self.snap(optimum))
        self.axes = [
            axis(field, axis(field, field.default).values[index])
            for field, index in zip(
                fields, self.snap(np.where(self.switches, rng.random(size), start)), strict=True
            )
        ]
        self.scale = np.exp(rng.normal(0, 0.4, size)) * np.where(self.switches, farthest, 1)
        self.scale[rng.choice(size, size // 4, replace=False)] = 0
        self.skew = 3 ** rng.uniform(-0.25, 0.25, size)
        self.mix = np.eye(size) + rng.normal(0, 0.3 / math.sqrt(size), (size, size))
        chosen = cliffs & (np.arange(size) % 3 == 0) & ~self.switches & (self.scale > 0)
        self.cliffs = chosen * np.sign(self.optimum - self._coordinates(origin_of(self.axes)))
        self.gap = elo * LOG_ODDS_PER_ELO
        self.scale *= math.sqrt(self.gap / self.loss(origin_of(self.axes)))

    def snap(self, coordinates: np.ndarray) -> Point:
        return tuple(
            int(abs(p - x).argmin()) for p, x in zip(self.places, coordinates, strict=True)
        )

    def loss(self, point: Point) -> float:
        """Log-odds below the optimum."""
        off = self._coordinates(point) - self.optimum
        tilted = self.mix @ (off * self.scale * self.skew ** np.sign(off))
        return float(tilted @ tilted + CLIFF_SLOPE * (off * self.cliffs - CLIFF_EDGE).clip(0).sum())

    def play(self, first: Point, second: Point, games: int) -> float:
        """The share of the score that the first gains on the second in some games."""
        chance = 0.5 + 0.5 * math.tanh((self.loss(second) - self.loss(first)) / 2)
        return self.rng.binomial(games, chance) / games - 0.5

    def closed(self, point: Point) -> float:
        """The share of the gap between the defaults and the optimum that a point has closed."""
        return 1 - self.loss(point) / self.gap

    def run(self, tuner: Tuner, marks: list[int]) -> list[float]:
        """The gap closed after each of these numbers of games, which are played in pairs."""
        flying, closed = deque(), []
        for games in range(2, marks[-1] + 1, 2):
            while len(flying) < LAG:
                flying.append(tuner.propose())
            duel = flying.popleft()
            tuner.learn(*duel, self.play(*duel, 2), 2)
            if games in marks:
                closed.append(self.closed(tuner.best()))
        return closed

    def _coordinates(self, point: Point) -> np.ndarray:
        return np.array([places[index] for places, index in zip(self.places, point, strict=True)])


def _field(index: int) -> Field:
    if index % 7 == 6:
        return Field(f"p{index}", "bool", True)
    if index % 4 == 3:
        return Field(f"p{index}", "int", 0, 0, 20)
    return Field(f"p{index}", "float", 0.0, 0, 1)
