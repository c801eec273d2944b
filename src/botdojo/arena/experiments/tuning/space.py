"""The values that a tuner may try, and what it must be able to do with them."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from botdojo.core.params import Field, Value

LEVELS = 101
"""The most values tried for one number, besides the one that it starts at."""

Point = tuple[int, ...]
"""For each axis, an index into its values."""


@dataclass(frozen=True)
class Axis:
    """One parameter."""

    name: str
    values: Sequence[Value]
    start: int
    places: Sequence[float] = ()
    """Where each value lies from 0 to 1. Empty for a switch or a choice, which has no order."""

    def nearest(self, place: float) -> int:
        above = bisect.bisect(self.places, place, 1, len(self.places) - 1)
        return above - (place - self.places[above - 1] < self.places[above] - place)


class Tuner(Protocol):
    """Asks for duels between two points, and learns from how they end."""

    def propose(self) -> tuple[Point, Point]: ...

    def learn(self, first: Point, second: Point, lead: float, games: int) -> None:
        """`first` gained this share of the score on `second`."""

    def best(self) -> Point: ...


def axis(field: Field, start: Value) -> Axis:
    if field.kind == "bool" or field.choices:
        options: list[Value] = list(field.choices or (False, True))
        return Axis(field.name, options, options.index(start))
    assert field.low is not None and field.high is not None and isinstance(start, int | float)
    by_ratio = field.log and min(field.low, start) > 0
    import numpy as np  # Not for those who only read a run.

    spaced = (np.geomspace if by_ratio else np.linspace)(field.low, field.high, LEVELS)
    steps = np.gradient(spaced)
    rounded = (_tidy(v, step, field) for v, step in zip(spaced.tolist(), steps, strict=True))
    numbers = {n for n in rounded if field.low <= n <= field.high}
    values = sorted({start} | numbers)
    scale = np.log(values) if by_ratio else np.array(values, float)
    places = (scale - scale[0]) / np.ptp(scale)
    return Axis(field.name, values, values.index(start), places.tolist())


def _tidy(value: float, step: float, field: Field) -> float:
    """With no more digits than it takes to tell it from its neighbours."""
    if field.kind == "int":
        return round(value)
    digits = -math.floor(math.log10(step))
    return round(value, digits) + 0.0  # No negative zero.


def origin_of(axes: Sequence[Axis]) -> Point:
    return tuple(axis.start for axis in axes)


def values_at(axes: Sequence[Axis], point: Point) -> dict[str, Value]:
    return {axis.name: axis.values[index] for axis, index in zip(axes, point, strict=True)}
