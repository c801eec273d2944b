"""What lives and hills are worth in this turn's fights."""

import numpy as np

from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.hills import would_trade_hills
from botdojo.games.ants.bots.champion.units import FREE, ROAM, SIEGE
from botdojo.games.ants.geometry import Grid

RAZE_PRIZE = 12.0
SPARE_HILL = 6.0
LAST_HILL = 30.0
INTRUDER_STEPS = 10
INTRUDER_BOUNTY = 0.8
"""What an enemy on the doorstep of a hill is worth killing for, over any other."""
CONTACT_STEPS = 8
SMALL_FIGHT = 4
"""Added to the ants in a fight when judging a lead, so that two against one is not a rout."""
LOWEST_PRICE = 0.4
CROWD = 2
"""With more dangerous opponents than this, a trade helps the others more than it helps us."""
SAFE_PRICE = 2.5
STORM_PRICE = 0.85
STORM_STEPS = 14
"""How near a stormed hill an ant must be to have that price."""
BLOCKED_HILL = 0.25
"""The cost of standing on a hill from which an ant is about to spawn."""


def set_stakes(colony: Colony) -> None:
    ants, enemies, params = colony.ants, colony.enemies, colony.params
    home = colony.from_home.steps
    idle = len(colony.having(FREE, ROAM, SIEGE)) / max(len(ants), 1)
    price = params.price - params.eagerness * _lead(colony) * (1 + idle)
    if len(colony.hills) and len(colony.enemy_hills):  # Who replaces an ant here sooner?
        ours, theirs = home[ants["cell"]], colony.spread(colony.enemy_hills)[ants["cell"]]
        price += params.supply_price * (ours - theirs) / (1.0 + ours + theirs)
    price += params.crowd_price * np.clip(colony.memory.dangerous_opponents - 1, 0, CROWD)
    price[colony.spread(colony.stormed, STORM_STEPS)[ants["cell"]] <= STORM_STEPS] = STORM_PRICE
    if _must_be_safe(colony):
        price = np.maximum(price, SAFE_PRICE)
    ants["price"] = np.maximum(price, LOWEST_PRICE)
    nearness = np.maximum(1 - home[enemies["cell"]] / INTRUDER_STEPS, 0)
    enemies["price"] = 1 + INTRUDER_BOUNTY * nearness * params.hill_defence

    prizes = np.zeros(colony.size + 1)  # A blocked move leads to the last, which has none.
    prizes[colony.enemy_hills] = RAZE_PRIZE
    ants["prize"] = prizes[ants["to"]]
    prizes[colony.enemy_hills] = 0
    prizes[colony.hills] = SPARE_HILL if would_trade_hills(colony) else LAST_HILL
    enemies["prize"] = prizes[enemies["to"]]
    if colony.memory.hive:
        ants["wish"] -= BLOCKED_HILL * (prizes[ants["to"]] > 0)


def caution(colony: Colony) -> float:
    """The weight of the enemy's best reply, against its likely ones."""
    return 1.0 if _must_be_safe(colony) else float(colony.params.caution)


def _lead(colony: Colony) -> Grid:
    """By ant, from 0 in an even fight to 1 at about three to one.

    Counted around the ant and its nearest enemy alike, or both sides of a front would think that
    they had the numbers. Ants about to spawn count near a hill.
    """
    ants, lead = colony.ants, np.zeros(len(colony.ants))
    near = colony.spread(colony.enemies["cell"], CONTACT_STEPS)[ants["cell"]] <= CONTACT_STEPS
    cells = ants["cell"][near]
    facing = colony.enemies[colony.wave.origin[cells]]
    ours = (ants["friends"][near] + facing["foes"]) / 2
    ours += colony.memory.hive * (colony.from_home.steps[cells] <= INTRUDER_STEPS)
    theirs = (ants["foes"][near] + facing["friends"]) / 2
    lead[near] = np.clip(2 * (ours - theirs - 1) / (ours + theirs + SMALL_FIGHT), 0, 1)
    return lead


def _must_be_safe(colony: Colony) -> bool:
    return colony.params.crowd_caution and colony.memory.dangerous_opponents > CROWD
