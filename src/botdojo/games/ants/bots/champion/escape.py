"""Keeping a way out. The battle search looks one turn ahead, and a dead end kills in several."""

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.units import DEFEND
from botdojo.search.grid import NONE, UNREACHED

HORIZON = 5
"""How many turns of flight are looked at."""
SAFE_LEAD = 2
"""An ant that has just moved needs this lead: the enemy has had a move too."""
WORST_DEFICIT = 3
NEAR_STEPS = 16
EVEN_SHARE = 0.2
"""Of the cost of being trapped, what is felt by an ant that could take its pursuer with it."""


def keep_ways_out(colony: Colony) -> None:
    """Charge each move of an outnumbered ant for how far short its best flight from there falls."""
    ants = colony.ants
    chosen = np.flatnonzero((ants["foes"] >= ants["friends"]) & (ants["job"] != DEFEND))
    if not len(chosen):
        return
    steps = colony.spread(colony.enemies["cell"], NEAR_STEPS)
    near = colony.wave.order[: colony.wave.size[0]]
    around = colony.info.around(near, colony.info.attackradius2)
    lead = np.full(colony.size, UNREACHED, np.int32)
    lead[near] = steps[around].min(axis=1)  # the turns until an enemy can have a cell in range
    _flee(colony.links, near, lead, lead.copy())
    deficit = np.clip(SAFE_LEAD - lead[ants["to"][chosen]], 0, WORST_DEFICIT)
    outnumbered = ants["foes"][chosen] > ants["friends"][chosen]
    share = np.where(outnumbered, 1, EVEN_SHARE) / ants["friends"][chosen]
    ants["wish"][chosen] -= colony.params.trap_cost * share[:, None] * deficit


@entry
def _flee(links: Array, cells: Array, lead: Array, before: Array) -> None:
    """Lower each cell's lead to the least along its best flight, where a step costs a turn."""
    for _ in range(HORIZON):
        for cell in cells:
            best = before[cell]
            for there in links[cell]:
                if there != NONE:
                    best = max(best, before[there])
            lead[cell] = min(lead[cell], best - 1)
        for cell in cells:
            before[cell] = lead[cell]
