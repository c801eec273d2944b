"""What each parameter does to the score: a smooth curve for each, all fitted together.

The lead in a duel is taken to be the sum, over parameters, of the difference between a curve's
heights at the two bots' values. This is Gaussian-process regression on a few basis functions.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from botdojo.arena.experiments.tuning.space import Axis, Point
from botdojo.arena.records import Effect
from botdojo.arena.stats.intervals import z_score

_HEIGHT = 0.2
_WIDTH = 0.4
"""The prior's bumps, as shares of the score and of the range."""
_NEGLIGIBLE_VARIANCE = 1e-5
_SHOWN_VALUES = 21
_COIN_VARIANCE = 0.25


class Effects:
    def __init__(self, axes: Sequence[Axis]) -> None:
        self._axes = axes
        self._bases = [_basis(axis) for axis in axes]
        ends = list(itertools.accumulate((basis.shape[1] for basis in self._bases), initial=0))
        self._blocks = [slice(*pair) for pair in itertools.pairwise(ends)]
        self._gram = np.zeros((ends[-1], ends[-1]))
        self._moments = np.zeros(ends[-1])
        self._squares, self._duels = _COIN_VARIANCE, 1

    def learn(self, first: Point, second: Point, lead: float) -> None:
        sides = zip(self._bases, first, second, strict=True)
        contrast = np.concatenate([basis[ours] - basis[theirs] for basis, ours, theirs in sides])
        self._gram += np.outer(contrast, contrast)
        self._moments += contrast * lead
        self._squares += lead * lead
        self._duels += 1

    def curves(self, best: Point) -> list[Effect]:
        noise = self._squares / self._duels  # The signal counts as noise too, which errs wide.
        covariance = np.linalg.inv(self._gram / noise + np.eye(len(self._gram)))
        weights = covariance @ self._moments / noise
        found = []
        for axis, basis, block, pick in zip(
            self._axes, self._bases, self._blocks, best, strict=True
        ):
            spaced = np.linspace(0, len(axis.values) - 1, _SHOWN_VALUES).round().astype(int)
            shown = sorted({axis.start, pick, *spaced.tolist()})
            rows = basis[shown]
            errors = np.sqrt((rows @ covariance[block, block] * rows).sum(axis=1).clip(0))
            found.append(
                Effect(
                    name=axis.name,
                    start=axis.values[axis.start],
                    best=axis.values[pick],
                    values=[axis.values[index] for index in shown],
                    gains=(rows @ weights[block]).round(4).tolist(),
                    margins=(z_score() * errors).round(4).tolist(),
                )
            )
        return found


def _basis(axis: Axis) -> NDArray[np.float64]:
    """A row for each value, zero at the start. Standard normal weights on it give the prior."""
    if axis.places:
        likeness = np.exp(-0.5 * (np.subtract.outer(axis.places, axis.places) / _WIDTH) ** 2)
    else:
        likeness = np.eye(len(axis.values))
    variances, shapes = np.linalg.eigh(_HEIGHT**2 * likeness)
    kept = variances > _NEGLIGIBLE_VARIANCE
    basis: NDArray[np.float64] = shapes[:, kept] * np.sqrt(variances[kept])
    return basis - basis[[axis.start]]
