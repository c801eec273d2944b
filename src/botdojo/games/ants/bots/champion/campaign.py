"""In a crowd: which neighbour to press, and when its hill is worth the ants that it will cost.

An even trade only helps the onlookers, so ants are dear. But a hill that falls is two points, and
its owner's land besides, so where we can pay for every defender and still arrive, they are cheap.
"""

import numpy as np

from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.geometry import Grid

GARRISON_STEPS = 12
"""Enemies this near a hill are in the way, whoever's they are."""
GARRISON_MEMORY = 40
ARMY_STEPS = 18
"""Our ants this near a hill can storm it."""
STEPS_PER_DEFENDER = 2.5
"""How much farther we would march to meet one defender fewer."""
LOYALTY = 0.75
"""The hill already chosen looks this much nearer, or the army would walk to and fro."""
SPARE_ANTS = 3
STAYING_POWER = 0.7
"""Of the odds that begin a storm, those at which it goes on."""
LAST_TURNS = 60
"""With so few turns left, ants that are saved will never be used."""


def plan(colony: Colony) -> None:
    """Set the colony's `pressed` and `stormed` hills."""
    hills, memory, params = colony.enemy_hills, colony.memory, colony.params
    pressed, stormed = colony.pressed, colony.stormed
    colony.pressed, colony.stormed = hills, hills[:0]
    if not (colony.in_crowd and len(hills)):
        return
    steps = colony.spread(hills, ARMY_STEPS)
    enemies = np.flatnonzero(memory.enemy_seen >= memory.turn - GARRISON_MEMORY)
    garrison = _count(colony, enemies[steps[enemies] <= GARRISON_STEPS])
    army = _count(colony, colony.ants["cell"][steps[colony.ants["cell"]] <= ARMY_STEPS])
    if params.storming:
        odds = params.storm_odds * np.where(np.isin(hills, stormed), STAYING_POWER, 1)
        last_chance = colony.info.turns - memory.turn < LAST_TURNS
        colony.stormed = hills[(army >= odds * garrison + SPARE_ANTS) | last_chance]
    if params.pressing:
        home = colony.from_home if len(colony.hills) else colony.from_us
        effort = home.steps[hills] + STEPS_PER_DEFENDER * garrison
        effort *= np.where(np.isin(hills, pressed) | np.isin(hills, colony.stormed), LOYALTY, 1)
        colony.pressed = hills[[effort.argmin()]]


def _count(colony: Colony, cells: Grid) -> Grid:
    """By enemy hill, the cells that the last wave reached from it."""
    return np.bincount(colony.wave.origin[cells], minlength=len(colony.enemy_hills))
