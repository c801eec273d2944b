"""Bringing ants to the enemy: first enough to hold, then enough to push, and the rest to a hill."""

import numpy as np

from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.units import DEFEND, FREE, FRONT, SIEGE
from botdojo.games.ants.geometry import STAY, Grid
from botdojo.search.grid import UNREACHED

CONTACT_STEPS = 8
"""Ants this near the enemy are part of the front."""
HOLD_REACH = 8
PUSH_REACH = 40
LINE_STEPS = 4
"""How far from the enemy a line stands."""
ANTS_PER_PLACE = 4 / 3
"""A line needs a few ants behind it."""
FEWEST_IN_LINE = 2
GAP_TOLL = 3.0
"""The detour that an ant makes to reach a gap in the line instead of queueing behind a friend."""
HILL_SHARE = 0.4
"""Of the push of a front, the part that leans towards the enemy's hills."""
JAM_FADING = 0.92


def hold(colony: Colony) -> None:
    """Face each enemy in sight with an ant from nearby."""
    cells = colony.enemies["cell"]
    squads, sizes = colony.squads(cells)
    _call(colony, cells, squads, sizes, HOLD_REACH)


def reinforce(colony: Colony) -> None:
    """Outnumber each squad, seen or remembered."""
    squads, sizes = colony.squads(colony.sightings)
    wanted = np.ceil(colony.params.superiority * sizes).astype(np.int64)
    _call(colony, colony.sightings, squads, wanted, PUSH_REACH)


def besiege(colony: Colony) -> None:
    """March the free ants on the nearest pressed hill, and round the fronts that have stalled."""
    if not len(colony.enemy_hills):
        return
    ants, params = colony.ants, colony.params
    tolls = 1 + params.jam_toll * colony.jam
    cost = colony.route(colony.pressed, tolls, float(UNREACHED))
    free = colony.having(FREE)
    marching = free[cost[ants["cell"][free]] < UNREACHED]
    ants["job"][marching] = SIEGE
    colony.steer(marching, cost, params.push, tolls)
    colony.steer(colony.having(FRONT), cost, HILL_SHARE * params.push, tolls)


def close_ranks(colony: Colony) -> None:
    """Near the enemy, steer around friends who are already fighting, so that a line forms."""
    ants, push = colony.ants, colony.params.push
    soldiers = colony.having(FRONT, DEFEND, SIEGE)
    near = soldiers[colony.from_them.steps[ants["cell"][soldiers]] <= CONTACT_STEPS]
    if len(near) and len(colony.enemies):
        tolls = np.ones(colony.size)
        tolls[ants["cell"][ants["fighting"]]] += GAP_TOLL
        cost = colony.route(colony.enemies["cell"], tolls, 3.0 * CONTACT_STEPS)
        colony.steer(near, cost, push / 2, tolls)


def note_jams(colony: Colony) -> None:
    """After the moves are chosen: remember where fights are, and where our ants could not go on."""
    ants = colony.ants
    colony.jam *= JAM_FADING
    colony.jam[ants["cell"][ants["fighting"] | (ants["move"] == STAY)]] += 1 - JAM_FADING
    colony.jam[colony.enemies["cell"]] += 1 - JAM_FADING


def _call(colony: Colony, cells: Grid, squads: Grid, wanted: Grid, reach: int) -> None:
    """Bring each squad's opponents up to `wanted`, counting those who are already sent."""
    if not len(cells):
        return
    sent = colony.ants["target"][colony.having(FRONT, DEFEND)]
    steps = colony.spread(cells, CONTACT_STEPS)
    sent = sent[steps[sent] < UNREACHED]
    if colony.params.frontage and colony.in_crowd:
        line = (steps == LINE_STEPS) & (colony.from_us.steps <= colony.from_them.steps)
        places = np.bincount(squads[colony.wave.origin[line]], minlength=len(wanted))
        room = np.maximum((ANTS_PER_PLACE * places).astype(np.int64), FEWEST_IN_LINE)
        wanted = np.minimum(wanted, room)
    wanted = wanted - np.bincount(squads[colony.wave.origin[sent]], minlength=len(wanted))
    colony.recruit(FRONT, cells, wanted, reach, colony.params.push / 2, squads)
