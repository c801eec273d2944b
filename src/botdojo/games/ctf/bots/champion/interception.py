"""Cutting off the enemy who has our flag, whose place we always know."""

import math
from collections.abc import Sequence

import numpy as np

from botdojo.games.ctf.bots.champion.atlas import Aim
from botdojo.games.ctf.bots.champion.belief import STEP
from botdojo.games.ctf.bots.champion.roles import HASTE, Interceptor, Role, Sentry, Soldier, Staff
from botdojo.games.ctf.bots.champion.spots import Spot
from botdojo.games.ctf.constants import FIRING_RANGE, ORDER_DELAY, RUN_SPEED

_THIEF_SPEED = 0.9 * RUN_SPEED
"""Thieves take detours."""
_SETTLING = ORDER_DELAY + 1.2
"""Seconds to take the order, and at the spot to turn and ready the weapon."""
_REACH = FIRING_RANGE / 2
"""How far short of the thief's way an interceptor may fall, and still get its shot."""


def intercept(soldier: Soldier, staff: Staff, taken: Sequence[Spot]) -> Role | None:
    """Lie in wait where the enemy scores, if there is time; or else meet it on its way there."""
    atlas, start = staff.atlas, soldier.bot.position
    thief, goal = staff.intel.seen.flag.position, atlas.theirs.score
    way = np.array(atlas.shortest_way(thief, Aim.THEIR_SCORE))
    arrivals = np.arange(len(way)) * STEP / _THIEF_SPEED
    if (atlas.distance(start, goal) - FIRING_RANGE) / RUN_SPEED + ORDER_DELAY > arrivals[-1]:
        return None
    seconds = staff.router.costs(start, atlas.ground.tolls) / RUN_SPEED
    too_late = np.where(seconds + _SETTLING < arrivals[-1] - 1, seconds, math.inf)
    if spot := staff.spots.choose(goal, taken, too_late):
        return Sentry("goalkeeper", spot, HASTE)
    lead = arrivals - (seconds[way] - _REACH / RUN_SPEED + ORDER_DELAY)
    if lead.max() < 0:
        return None
    return Interceptor(atlas.centre(int(way[np.argmax(np.minimum(lead, 2.0))])))
