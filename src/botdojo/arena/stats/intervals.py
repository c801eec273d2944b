"""Shares of the score, and their intervals."""

import math
from collections import Counter
from statistics import NormalDist
from typing import Any, NamedTuple

import msgspec

CONFIDENCE = 0.95


class WinDrawLoss(NamedTuple):
    """Meetings with opponents."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    void: int = 0
    repeats: int = 0
    """Summed over the meetings with a result: how many other games are the same as its own."""

    @property
    def results(self) -> int:
        return self.wins + self.draws + self.losses

    def with_void(self, *, won: bool) -> WinDrawLoss:
        """As if its void games had all been won, or all lost."""
        wins, losses = self.wins + self.void * won, self.losses + self.void * (not won)
        return WinDrawLoss(wins, self.draws, losses, 0, self.repeats)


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


def points(record: WinDrawLoss) -> float:
    return record.wins + record.draws / 2


def share_of(record: WinDrawLoss) -> float:
    return points(record) / record.results


class Score(msgspec.Struct, kw_only=True):
    """Results against opponents, each opponent in a game counted once."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    share: float = 0.5
    """From 0 to 1; a draw counts half."""
    low: float = 0.0
    high: float = 1.0

    @property
    def results(self) -> int:
        """Without any, the share and its interval mean nothing."""
        return self.wins + self.draws + self.losses

    def fields(self) -> dict[str, Any]:
        """To begin a struct that adds to these."""
        return msgspec.structs.asdict(self)

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.low:.1%} to {self.high:.1%})"


def score(units: Counter[WinDrawLoss], rows: int = 1) -> Score:
    """The score over units, such as seeds. `rows` is the size of its table.

    The share is of the games with a result. The interval holds however the void ones had ended.
    """
    whole = summed(units)
    if not whole.results:
        return Score()
    return Score(
        wins=whole.wins,
        draws=whole.draws,
        losses=whole.losses,
        share=share_of(whole),
        low=min(share_of(whole), _interval(units, rows, void_won=False)[0]),
        high=max(share_of(whole), _interval(units, rows, void_won=True)[1]),
    )


def summed(units: Counter[WinDrawLoss]) -> WinDrawLoss:
    fields = range(len(WinDrawLoss._fields))
    return WinDrawLoss(*(sum(unit[field] * n for unit, n in units.items()) for field in fields))


def copies(record: WinDrawLoss) -> float:
    """How often the game of one of its meetings was played, on average."""
    return 1 + record.repeats / (record.results or 1)


def _interval(units: Counter[WinDrawLoss], rows: int, *, void_won: bool) -> tuple[float, float]:
    whole = summed(units).with_void(won=void_won)
    share = share_of(whole)
    settled = [(unit.with_void(won=void_won), n) for unit, n in units.items()]
    # Units differ in size, so these are the ratio estimator's variance and Kish's sample size.
    squares = sum(n * unit.results**2 for unit, n in settled)
    residuals = sum(n * (points(unit) - share * unit.results) ** 2 for unit, n in settled)
    return wilson(share, residuals / squares, whole.results**2 / squares / copies(whole), rows)
