"""Bradley-Terry ratings from choix, with intervals from a Bayesian bootstrap over seeds."""

import math
from collections import Counter
from collections.abc import Sequence

import choix
import numpy as np
from scipy import sparse

from botdojo.arena.records import Rating
from botdojo.arena.stats.intervals import (
    CONFIDENCE,
    WinDrawLoss,
    copies,
    elo,
    points,
    share_of,
    summed,
)
from botdojo.arena.stats.tally import Tally, Unit, meetings

RESAMPLES = 200

_ELO_PER_LOG_ODDS = 400 / math.log(10)
_PRIOR_WINS = 1.0
"""Made-up wins, and as many losses, that each bot shares among the others. They keep the rating
of a bot that has never lost finite, and its interval wide."""
_SMALLEST_WEIGHT = 1e-3
_STEPS = 3


def rate(units: Counter[Unit], names: Sequence[str]) -> list[Rating]:
    """The bots that have played, best first. The order of the games makes no difference."""
    tally = Tally(units)
    if not (bots := sorted(+tally.games)):
        return []
    size, places = len(bots), {bot: place for place, bot in enumerate(bots)}
    wins = _wins(units, places)
    counts = np.array(list(units.values()), float)
    # Repeats of a game rise and fall together in a resample, and outweigh the prior no more than
    # the game would alone.
    blocks = np.array([sum(game.copies for game in unit) / len(unit) for unit in units])
    heft = np.ones((size, size))
    for (bot, other), records in tally.pairs.items():
        if bot in places and other in places:
            heft[places[bot], places[other]] = copies(summed(records))
    prior = (1 - np.eye(size)) * _PRIOR_WINS / (size - 1)
    fitted = (wins @ counts).reshape(size, size) + heft * prior
    best = choix.ilsr_pairwise_dense(fitted, max_iter=10_000)
    rng = np.random.default_rng(0)
    samples = []
    for _ in range(RESAMPLES):
        weights = blocks * rng.gamma(counts / blocks)
        matrix = (wins @ weights).reshape(size, size) + heft * rng.gamma(prior)
        sample = best
        for _ in range(_STEPS):  # From so near a start, a few steps are as good as convergence.
            sample = choix.lsr_pairwise_dense(matrix + _SMALLEST_WEIGHT * prior, 0, sample)
        samples.append(sample)
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(samples, [tail, 1 - tail], axis=0)
    columns = np.array([best, np.minimum(low, best), np.maximum(high, best)]) * _ELO_PER_LOG_ODDS
    columns[1:] += np.transpose([_void_margins(summed(tally.records[bot])) for bot in bots])
    ratings = [
        Rating(bot, names[bot], *row) for bot, row in zip(bots, columns.T.tolist(), strict=True)
    ]
    return sorted(ratings, key=lambda rating: -rating.rating)


def _void_margins(record: WinDrawLoss) -> list[float]:
    """What a bot would drop had it lost all its void games, and gain had it won them."""
    shares = (share_of(record.with_void(won=won)) for won in (False, True))
    return [elo(share) - elo(share_of(record)) for share in shares]


def _wins(units: Counter[Unit], places: dict[int, int]) -> sparse.csr_array:
    """A column for each unit: its table of who beat whom, flattened."""
    cells = [
        (points(record), places[bot] * len(places) + places[other], column)
        for column, unit in enumerate(units)
        for (bot, other), record in meetings(unit).items()
        if record.results
    ]
    values, rows, columns = zip(*cells, strict=True)
    return sparse.csr_array((values, (rows, columns)), (len(places) ** 2, len(units)))
