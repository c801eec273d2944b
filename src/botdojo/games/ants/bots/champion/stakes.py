"""What lives and hills are worth in this turn's fights."""

import numpy as np

from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.hills import would_trade_hills
from botdojo.games.ants.bots.champion.units import FREE, ROAM, SIEGE

RAZE_PRIZE = 12.0
SPARE_HILL = 6.0
LAST_HILL = 30.0
INTRUDER_STEPS = 10
INTRUDER_BOUNTY = 0.8
"""What an enemy on the doorstep of a hill is worth killing for, over any other."""
FULL_LEAD = 8
"""The local lead in ants at which our eagerness to trade is greatest."""
LOWEST_PRICE = 0.4
CROWD = 2
"""With more dangerous opponents than this, a trade helps the others more than it helps us."""
BLOCKED_HILL = 0.25
"""The cost of standing on a hill from which an ant is about to spawn."""


def set_stakes(colony: Colony) -> None:
    ants, enemies, params = colony.ants, colony.enemies, colony.params
    home = colony.from_home.steps
    friends = ants["friends"] + colony.memory.hive * (home[ants["cell"]] <= INTRUDER_STEPS)
    lead = np.clip((friends - ants["foes"] - 1) / FULL_LEAD, 0, 1)
    idle = len(colony.having(FREE, ROAM, SIEGE)) / max(len(ants), 1)
    price = params.price - params.eagerness * lead * (1 + idle)
    if len(colony.hills) and len(colony.enemy_hills):  # Who replaces an ant here sooner?
        ours, theirs = home[ants["cell"]], colony.spread(colony.enemy_hills)[ants["cell"]]
        price += params.supply_price * (ours - theirs) / (1.0 + ours + theirs)
    if params.crowd_caution:
        price += params.crowd_price * np.clip(colony.memory.dangerous_opponents - 1, 0, CROWD)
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
    params = colony.params
    crowded = params.crowd_caution and colony.memory.dangerous_opponents > CROWD
    return max(params.caution, 0.9) if crowded else params.caution
