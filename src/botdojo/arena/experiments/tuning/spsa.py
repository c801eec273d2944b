"""The default tuner: SPSA, as chess engines use it (Spall 1992; Kiiski's method for Stockfish).

Each duel moves every number at once, up or down at random, for one bot and the opposite way for
the other. The centre then takes a small step towards the winner. Switches and choices have no
up or down, so each is a small bandit that rides along in the same duels.
"""

import math
import random
from collections.abc import Sequence

from botdojo.arena.experiments.tuning.space import Axis, Point

REACH = 0.2
"""How far from the centre the two bots start out, as a share of a parameter's range."""
RATE = 0.015
"""The first step, as a share of the range, after a duel with a typical lead."""
SETTLING_DUELS = 150
REACH_DECAY, RATE_DECAY = 0.101, 0.602
"""Spall's exponents."""

_SHORTEST_REACH = 0.5
"""At the end of a range the reach shrinks to this share of itself, so that both bots fit."""
_AVERAGING = 3
"""The answer is the centre's mean, in which duel t has the weight t ** (this - 1)."""
_TYPICAL_LEAD = 0.35
_OPTION_PRIOR = (-0.01, 0.08)
"""The mean and standard deviation of what another option gains on the starting one."""
_CURIOSITY = 2.0
"""Options are drawn as if their gains were this much less certain than they are."""


class Spsa:
    def __init__(self, axes: Sequence[Axis], seed: int) -> None:
        self._rng = random.Random(f"spsa {seed}")
        self._dials = [_Number(axis) if axis.places else _Options(axis) for axis in axes]
        self._duels = 0
        self._squares = _TYPICAL_LEAD**2

    def propose(self) -> tuple[Point, Point]:
        first, second = zip(
            *(dial.propose(self._duels, self._rng) for dial in self._dials), strict=True
        )
        return first, second

    def learn(self, first: Point, second: Point, lead: float, games: int) -> None:
        self._duels += 1
        self._squares += lead * lead
        # Measuring in the noise of the game keeps the steps right where most seeds come out even.
        noise = math.sqrt(self._squares / (self._duels + 1))
        for dial, ours, theirs in zip(self._dials, first, second, strict=True):
            dial.learn(ours, theirs, lead, noise, self._duels)

    def best(self) -> Point:
        return tuple(dial.best() for dial in self._dials)


class _Number:
    def __init__(self, axis: Axis) -> None:
        self._axis = axis
        self._centre = self._mean = axis.places[axis.start]

    def propose(self, duels: int, rng: random.Random) -> tuple[int, int]:
        reach = REACH * self._room() * _decay(duels, REACH_DECAY)
        low, high = (
            self._axis.nearest(self._centre - reach),
            self._axis.nearest(self._centre + reach),
        )
        if low == high:  # A small whole number: take the two on either side of the centre.
            above = self._centre > self._axis.places[low] or low == 0
            low, high = (low, low + 1) if above else (low - 1, low)
        return (low, high) if rng.random() < 0.5 else (high, low)

    def learn(self, ours: int, theirs: int, lead: float, noise: float, duels: int) -> None:
        step = RATE * _decay(duels, RATE_DECAY) * lead / noise
        self._centre = min(max(self._centre + (step if ours > theirs else -step), 0.0), 1.0)
        self._mean += (self._centre - self._mean) * _AVERAGING / (duels + _AVERAGING)

    def best(self) -> int:
        return self._axis.nearest(self._mean)

    def _room(self) -> float:
        return min(max(min(self._centre, 1 - self._centre) / REACH, _SHORTEST_REACH), 1.0)


class _Options:
    """Thompson sampling. An option that has proved bad is seldom played, so it drowns no signal."""

    def __init__(self, axis: Axis) -> None:
        mean, spread = _OPTION_PRIOR
        self._gains = [mean] * len(axis.values)
        self._doubts = [spread**2] * len(axis.values)
        self._gains[axis.start] = self._doubts[axis.start] = 0.0

    def propose(self, duels: int, rng: random.Random) -> tuple[int, int]:
        return self._draw(rng), self._draw(rng)

    def learn(self, ours: int, theirs: int, lead: float, noise: float, duels: int) -> None:
        if ours == theirs:
            return
        surprise = lead - (self._gains[ours] - self._gains[theirs])
        variance = self._doubts[ours] + self._doubts[theirs] + noise**2
        for option, sign in ((ours, 1), (theirs, -1)):
            trust = self._doubts[option] / variance
            self._gains[option] += sign * trust * surprise
            self._doubts[option] *= 1 - trust

    def best(self) -> int:
        return self._gains.index(max(self._gains))

    def _draw(self, rng: random.Random) -> int:
        beliefs = zip(self._gains, self._doubts, strict=True)
        guesses = [rng.gauss(gain, _CURIOSITY * math.sqrt(doubt)) for gain, doubt in beliefs]
        return guesses.index(max(guesses))


def _decay(duels: int, exponent: float) -> float:
    return math.pow(1 + duels / SETTLING_DUELS, -exponent)
