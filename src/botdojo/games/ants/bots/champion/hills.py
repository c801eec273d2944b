"""Defending our hills and raiding the enemy's."""

import numpy as np

from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.units import DEFEND, RAID
from botdojo.games.ants.geometry import Grid

BLOCKING_STEPS = 3
"""Defenders gather this far ahead of an intruder, on its way to the hill."""
DEFENDER_REACH = 14
DEFENCE_PULL = 0.1
POUNCE_RANGE = 7
POUNCE_PULL = 0.2
ANTS_PER_RAIDER = 8
MOST_RAIDERS = 4
RACE_STEPS = 13
"""From this near a hill, an enemy is taken to be racing to it."""
RACERS = 3
RACER_REACH = 20
RACE_LEAD = 2
RACE_PULL = 0.3


def would_trade_hills(colony: Colony) -> bool:
    """Razing a hill gains two points and losing one costs one, but the last is our only nursery."""
    return colony.params.hill_trade and len(colony.hills) > 1


def sound_alarm(colony: Colony) -> None:
    """Stop the enemies that are about to raze a hill."""
    _intercept(colony, _intruders(colony, colony.params.alarm_range), spare=0)


def defend(colony: Colony) -> None:
    """Meet intruders in force, unless there are too many hills for too few ants."""
    params, hills = colony.params, len(colony.hills)
    if hills == 1 or len(colony.ants) > params.ants_per_hill * hills:
        _intercept(colony, _intruders(colony, params.defence_range), spare=1)


def stay_ahead(colony: Colony) -> None:
    """The nth ant from a hill, busy or not, must be able to get there before the nth enemy."""
    home, ants = colony.from_home, colony.ants
    able = np.flatnonzero((ants["job"] != RAID) | (not would_trade_hills(colony)))
    intruders = colony.sightings[home.steps[colony.sightings] <= RACE_STEPS]
    for hill in np.unique(home.origin[intruders]):
        theirs = np.sort(home.steps[intruders[home.origin[intruders] == hill]])[:RACERS]
        steps = colony.spread(colony.hills[hill, None], RACER_REACH)
        nearest = able[np.argsort(steps[ants["cell"][able]], kind="stable")]
        for ant, rival in zip(nearest, theirs, strict=False):
            farthest = max(rival - RACE_LEAD, RACE_LEAD)
            colony.steer(ant[None], np.maximum(steps, farthest), RACE_PULL)


def pounce(colony: Colony) -> None:
    """An enemy hill a few steps away comes before any food."""
    colony.recruit(RAID, colony.enemy_hills, 2, POUNCE_RANGE, POUNCE_PULL)


def raid(colony: Colony) -> None:
    raiders = min(1 + len(colony.ants) // ANTS_PER_RAIDER, MOST_RAIDERS)
    params = colony.params
    colony.recruit(RAID, colony.enemy_hills, raiders, params.raid_range, 1.5 * params.push)


def _intruders(colony: Colony, steps: int) -> Grid:
    cells = colony.enemies["cell"]
    return np.asarray(cells[colony.from_home.steps[cells] <= steps])


def _intercept(colony: Colony, intruders: Grid, spare: int) -> None:
    if not len(intruders):
        return
    home, ants = colony.from_home, colony.ants
    posts = intruders
    for _ in range(BLOCKING_STEPS):
        posts = np.where(home.steps[posts] > 1, home.parent[posts], posts)
    squads, sizes = colony.squads(intruders)
    free = ants["job"] != DEFEND
    on_duty = colony.spread(intruders)[ants["cell"][~free]] <= DEFENDER_REACH
    covered = np.bincount(
        squads[colony.wave.origin[ants["cell"][~free][on_duty]]], minlength=len(sizes)
    )
    wanted = sizes + spare * (sizes > 0) - covered
    colony.recruit(DEFEND, posts, wanted, DEFENDER_REACH, DEFENCE_PULL / 2, squads)
    # A defender that is farther from the hill than its post can only win the race by running home.
    called = np.flatnonzero(free & (ants["job"] == DEFEND))
    behind = home.steps[ants["cell"][called]] > home.steps[ants["target"][called]] + 1
    colony.steer(called[behind], home.steps, DEFENCE_PULL)
