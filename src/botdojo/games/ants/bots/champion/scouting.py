"""The net of scouts. Land gathers food at an even rate, so a look is worth its turns unseen.

Each scout claims the unseen land ahead of it, which leaves the next to look elsewhere. Nothing is
kept between turns: a scout joins a fight when called, and whoever passes by takes its place.
"""

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import wide
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.units import FOOD, FREE, RESERVE, SCOUT
from botdojo.games.ants.geometry import STAY, Grid
from botdojo.search.grid import NONE, UNREACHED, Wave, bfs

HOME_STEPS = 12
HOME_FACTOR = 2.0
"""Once enemies are about, land this near a hill is this much more worth watching."""
GATHERER_SHARE = 0.4
"""Of a scout's pull, what an ant on its way to food feels."""
POST_STEPS = 9
"""The radius of the land that one far post stands for."""
POST_FACTOR = 3.0
"""How many times a near scout's threshold a far post must be worth."""
POST_HANDICAP = 10
FEWEST_POSTS = 4


def reserve(colony: Colony) -> None:
    """Keep the ants farthest from the enemy for `scout`, or a stand-off would starve the colony."""
    ants, free = colony.ants, colony.having(FREE)
    count = round(colony.params.scout_reserve * len(ants)) - len(colony.having(FOOD))
    safest = np.argsort(-colony.from_them.steps[ants["cell"][free]], kind="stable")
    ants["job"][free[safest[: max(count, 0)]]] = RESERVE


def scout(colony: Colony) -> None:
    """Claim the free ants that have enough unseen land near them, then send others to the rest."""
    params, ants = colony.params, colony.ants
    ants["job"][colony.having(RESERVE)] = FREE
    worth = _worth(colony)
    to_unseen = colony.spread(np.flatnonzero(worth), params.scout_reach)[ants["cell"]]
    order = np.argsort(to_unseen, kind="stable")[: np.count_nonzero(to_unseen < UNREACHED)]
    ways = np.zeros(colony.size, np.uint8)
    scratch = colony.links, colony.wave, ways, np.zeros(STAY)
    limits = params.scout_reach, float(params.scout_threshold), float(params.scout_pull)
    _look_around(ants, order, worth, *scratch, *limits)

    if (ants["job"] == FREE).any():
        reached = colony.from_us.order[: colony.from_us.size[0]]
        explored = colony.memory.explored
        known = reached[(worth[reached] > 0) & explored[colony.from_us.parent[reached]]]
        value = np.zeros(len(known))
        _value_posts(known, worth, colony.links, colony.wave, value)
        value[value < POST_FACTOR * params.scout_threshold] = 0
        value /= colony.from_us.steps[known] + POST_HANDICAP
        count = min(max(int(params.post_share * len(ants)), FEWEST_POSTS), np.count_nonzero(value))
        posts = known[np.argsort(-value, kind="stable")[:count]]
        colony.recruit(SCOUT, posts, 1, colony.size, params.scout_pull)


def _worth(colony: Colony) -> Grid:
    """By cell, what seeing it is worth; nothing if the enemy is nearer to it."""
    memory = colony.memory
    worth = np.minimum(memory.turn - memory.last_seen, colony.params.unexplored_age).astype(float)
    if memory.opponents:
        worth[colony.from_home.steps <= HOME_STEPS] *= HOME_FACTOR
    worth[colony.from_us.steps >= colony.from_them.steps] = 0
    return np.asarray(worth)


@entry
def _look_around(
    ants: Array,
    order: Array,
    worth: Array,
    links: Array,
    wave: Wave,
    ways: Array,
    gains: Array,
    reach: int,
    threshold: float,
    pull: float,
) -> None:
    for index in order:
        ant = ants[index]
        if ant["job"] != FREE and ant["job"] != FOOD:
            continue
        count = bfs(links, wave, (ant["cell"],), reach)
        _weigh_moves(ant, worth, links, wave, ways, gains)
        best = gains.argmax()
        if gains[best] < threshold:
            continue
        share = 1.0 if ant["job"] == FREE else GATHERER_SHARE
        for move in range(STAY):
            ant["wish"][move] += share * pull * (2 * gains[move] / gains[best] - 1)
        if ant["job"] == FREE:
            ant["job"] = SCOUT
            for i in range(count - 1, 0, -1):
                cell = wave.order[i]
                if ways[cell] >> best & 1 and worth[cell] > 0:
                    ant["target"], worth[cell] = cell, 0


@kernel
def _weigh_moves(
    ant: Record, worth: Array, links: Array, wave: Wave, ways: Array, gains: Array
) -> None:
    """Credit each cell of a wave to the first moves, kept as bits in `ways`, that lead to it."""
    gains[:] = 0
    for i in range(1, wave.size[0]):
        cell, way = wave.order[i], 0
        for move in range(STAY):
            if wave.steps[cell] == 1:
                way |= (ant["to"][move] == cell) << move
            elif links[cell, move] != NONE and wave.steps[links[cell, move]] < wave.steps[cell]:
                way |= ways[links[cell, move]]
        ways[cell] = way
        if worth[cell] > 0:
            for move in range(STAY):
                gains[move] += worth[cell] * (way >> move & 1)


@entry
def _value_posts(cells: Array, worth: Array, links: Array, wave: Wave, value: Array) -> None:
    """Let each cell in turn claim what worth is left around it."""
    for i in range(len(cells)):
        if worth[cells[i]] > 0:
            for k in range(bfs(links, wave, (cells[i],), wide(POST_STEPS))):
                value[i] += worth[wave.order[k]]
                worth[wave.order[k]] = 0
