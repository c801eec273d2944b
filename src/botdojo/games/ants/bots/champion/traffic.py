"""Giving every ant a cell of its own, so that together they get the most of what they wish.

This is an assignment problem, solved by Bertsekas's auction: an ant bids for its best cell what
that is worth over its second best, and whoever held the cell bids again.
"""

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.games.ants.bots.champion.units import MOVES
from botdojo.games.ants.geometry import Grid
from botdojo.search.grid import NONE

LEAST_BID = 0.0005
"""Each ant ends up within this of its best choice."""
HIGHEST_BID = 50.0
PATIENCE = 200
"""Bids in one chain after which the least bid has doubled, so that a crowd settles soon."""


def settle(ants: Grid, values: Grid, cells: int) -> None:
    """Set each ant's `move`, given what each is worth to it. There is a way: all can stay."""
    _auction(ants, values, np.zeros(cells), np.full(cells, NONE, np.int32))


@entry
def _auction(ants: Array, values: Array, prices: Array, holders: Array) -> None:
    for first in range(len(ants)):
        bidder, least = first, LEAST_BID
        while bidder != NONE:
            ant = ants[bidder]
            best = second = -np.inf
            for move in range(MOVES):
                if ant["to"][move] != NONE:
                    gain = values[bidder, move] - prices[ant["to"][move]]
                    second = max(second, min(gain, best))
                    if gain > best:
                        best, ant["move"] = gain, move
            cell = ant["to"][ant["move"]]
            prices[cell] += min(best - second, HIGHEST_BID) + least
            least += LEAST_BID / PATIENCE
            holders[cell], bidder = bidder, holders[cell]
