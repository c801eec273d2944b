"""The generalised sequential probability ratio test of Michel Van den Bergh, as in fishtest.

The data are counts of values in [0, 1]. Each hypothesis is the distribution that fits them best
among those that obey it, and the test follows the log-likelihood ratio (LLR) of the two.
"""

import math
from collections.abc import Mapping, Sequence

ERROR_RATE = 0.05
"""Of false passes, and of false failures."""
ELO_PER_SIGMA = 800 / math.log(10)

_FILLER = 0.001
"""The count given to a value that has not been seen, so that every hypothesis stays possible."""
_TOLERANCE = 1e-12
_ROOT_STEPS = 100
_FITTING_STEPS = 10

Counts = Mapping[float, float]


def bounds(alpha: float = ERROR_RATE, beta: float = ERROR_RATE) -> tuple[float, float]:
    """The LLR at which the first hypothesis is accepted, and that for the second."""
    return math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)


def llr(counts: Counts, mean0: float, mean1: float) -> float:
    """The evidence that the mean is `mean1` rather than `mean0`."""
    values, weights = _cells(counts)
    fit0, fit1 = (_tilt(weights, [value - mean for value in values]) for mean in (mean0, mean1))
    return _log_ratio(weights, fit0, fit1)


def normalized_llr(counts: Counts, elo0: float, elo1: float, games_per_unit: float) -> float:
    """The evidence that the lead, in normalized Elo, is `elo1` rather than `elo0`."""
    values, weights = _cells(counts)
    scale = math.sqrt(games_per_unit) / ELO_PER_SIGMA
    fit0, fit1 = (_fit_lead(values, weights, elo * scale) for elo in (elo0, elo1))
    return _log_ratio(weights, fit0, fit1)


def units_left(ratio: float, units: int, variance: float) -> float:
    """How many more units a test should take: the mean exit time of a Brownian motion.

    `variance` is that of one unit's step. The drift so far is shrunk towards none, as if a third
    of the longest test's units had shown none.
    """
    low, high = bounds()
    drift = ratio / (units + high / variance)
    pull = 2 * drift / variance
    if abs(pull) < 1e-3:
        return max(0.0, (high - ratio) * (ratio - low) / variance)
    passes = math.expm1(-pull * (ratio - low)) / math.expm1(-pull * (high - low))
    return max(0.0, (passes * high + (1 - passes) * low - ratio) / drift)


def _cells(counts: Counts) -> tuple[list[float], list[float]]:
    cells = {0.0: 0.0, 1.0: 0.0, **counts}
    return list(cells), [count or _FILLER for count in cells.values()]


def _log_ratio(weights: Sequence[float], fit0: Sequence[float], fit1: Sequence[float]) -> float:
    return sum(n * math.log(p1 / p0) for n, p0, p1 in zip(weights, fit0, fit1, strict=True))


def _tilt(weights: Sequence[float], gaps: Sequence[float]) -> list[float]:
    """The likeliest distribution under which the mean of `gaps` is zero."""
    cells = list(zip(weights, gaps, strict=True))
    low, high, theta = -1 / max(gaps), -1 / min(gaps), 0.0
    for _ in range(_ROOT_STEPS):  # Newton's method, bisecting when a step leaves the bracket.
        excess = slope = 0.0
        for weight, gap in cells:
            term = gap / (1 + theta * gap)
            excess += weight * term
            slope += weight * term * term
        if abs(excess) < _TOLERANCE * slope:
            break
        low, high = (theta, high) if excess > 0 else (low, theta)
        theta += excess / slope
        if not low < theta < high:
            theta = (low + high) / 2
    fit = [weight / (1 + theta * gap) for weight, gap in cells]
    total = sum(fit)
    return [mass / total for mass in fit]


def _fit_lead(values: Sequence[float], weights: Sequence[float], lead: float) -> list[float]:
    """The likeliest distribution whose mean is `lead` standard deviations above a half."""
    fit = [1 / len(values)] * len(values)
    for _ in range(_FITTING_STEPS):
        mean = sum(p * value for p, value in zip(fit, values, strict=True))
        sigma = math.sqrt(sum(p * (x - mean) ** 2 for p, x in zip(fit, values, strict=True)))
        gaps = [x - 0.5 - lead * sigma * (1 + ((x - mean) / sigma) ** 2) / 2 for x in values]
        if not min(gaps) < 0 < max(gaps):
            break
        fit = _tilt(weights, gaps)
    return fit
