"""Shares of the score, and their intervals."""

import math
from collections import Counter
from statistics import NormalDist
from typing import Any

import msgspec

CONFIDENCE = 0.95

Record = tuple[int, int, int]
"""Wins, draws and losses."""


def z_score(rows: int = 1) -> float:
    """The width, in standard errors, at which `rows` intervals all hold together (Šidák)."""
    return NormalDist().inv_cdf((1 + CONFIDENCE ** (1 / max(rows, 1))) / 2)


def wilson(mean: float, variance: float, count: float, rows: int = 1) -> tuple[float, float]:
    """Wilson's interval for the mean of `count` values in [0, 1], given their variance.

    For yes/no data this is the usual one. Unlike mean ± z standard errors, it keeps a width when
    all the values are the same.
    """
    z = z_score(rows)
    centre = (count * mean + z * z / 2) / (count + z * z)
    margin = z * math.sqrt(count * variance + z * z / 4) / (count + z * z)
    return max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))


def elo(share: float) -> float:
    """The rating difference at which that share is expected."""
    share = min(max(share, 0.001), 0.999)
    return 400 * math.log10(share / (1 - share))


def points(record: Record) -> float:
    return record[0] + record[1] / 2


def share_of(record: Record) -> float:
    return points(record) / sum(record)


class Score(msgspec.Struct, kw_only=True):
    """Results against opponents, each opponent in a game counted once."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    share: float = 0.5
    """From 0 to 1; a draw counts half."""
    low: float = 0.0
    high: float = 1.0

    def fields(self) -> dict[str, Any]:
        """To begin a struct that adds to these."""
        return msgspec.structs.asdict(self)

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.low:.1%} to {self.high:.1%})"


def score(units: Counter[Record], rows: int = 1) -> Score:
    """The score over independent units, such as seeds. `rows` is the size of its table."""
    wins, draws, losses = (sum(unit[i] * n for unit, n in units.items()) for i in range(3))
    total = wins + draws + losses
    if not total:
        return Score()
    share = share_of((wins, draws, losses))
    # Units differ in size, so these are the ratio estimator's variance and Kish's sample size.
    squares = sum(n * sum(unit) ** 2 for unit, n in units.items())
    residuals = sum(n * (points(unit) - share * sum(unit)) ** 2 for unit, n in units.items())
    low, high = wilson(share, residuals / squares, total**2 / squares, rows)
    return Score(wins=wins, draws=draws, losses=losses, share=share, low=low, high=high)
