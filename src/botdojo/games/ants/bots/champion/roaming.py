"""GreenTea's three ways of spreading out: the priority field, repulsion, and visit counts."""

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.core.records import wide
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.recruiting import steer
from botdojo.games.ants.bots.champion.units import FOOD, FREE, ROAM, SCOUT
from botdojo.games.ants.geometry import DOWN, RIGHT, STAY, Grid
from botdojo.games.ants.rules import shifted
from botdojo.search.grid import NONE, UNREACHED, Wave, bfs

SIGHT_STEPS = 8
STALE_TURNS = 20
REPELLING_FRIENDS = 4
REPELLING_RADIUS2 = 400
SPREAD_PULL = 0.004
VISIT_PULL = 0.01


def follow_field(colony: Colony) -> None:
    """Send each free ant to the best cell in its sight."""
    free = colony.having(FREE)
    if len(free):
        colony.field = priority_field(colony)
        colony.ants["job"][free] = ROAM
        _climb(
            colony.ants, free, colony.field, colony.links, colony.wave, float(colony.params.push)
        )


def priority_field(colony: Colony) -> Grid:
    """Four waves, each falling with the square of the steps from its nearest source."""
    memory, params = colony.memory, colony.params
    stale = memory.explored & ~memory.water & (memory.last_seen < memory.turn - STALE_TURNS)
    field = np.zeros(colony.size)
    for weight, sources in (
        (params.frontier_weight, np.flatnonzero(~memory.explored & ~colony.mirrors.water)),
        (params.enemy_weight, colony.sightings),
        (params.hill_weight, colony.enemy_hills),
        (params.stale_weight, np.flatnonzero(stale)),
    ):
        field += weight / (1.0 + colony.spread(sources)) ** 2
    return field


def spread_out(colony: Colony) -> None:
    """Push roaming ants and gatherers away from their nearest friends, each as hard as the next."""
    params, info = colony.params, colony.info
    if not (params.map_kind and is_maze(colony)):
        chosen = colony.having(FREE, ROAM, SCOUT, *([FOOD] if params.food_approach else []))
        disc = info.disc(REPELLING_RADIUS2)
        outwards = disc[np.argsort((disc**2).sum(axis=1), kind="stable")[1:]]
        _repel(colony.ants, chosen, colony.ant_at.reshape(info.rows, info.cols), outwards)


def is_maze(colony: Colony) -> bool:
    """Whether the paths from our hills to the land seen so far stray far from straight ones."""
    home, cols = colony.from_home, colony.info.cols
    cells = np.flatnonzero(colony.memory.explored & (home.steps < UNREACHED))[::SIGHT_STEPS]
    hills = colony.hills[home.origin[cells]]
    down, right = colony.info.offset(np.divmod(hills, cols), np.divmod(cells, cols))
    straight = (abs(down) + abs(right)).sum()
    return bool(home.steps[cells].sum() > colony.params.maze_detour * straight)


def avoid_visited(colony: Colony) -> None:
    """Count every ant's sight, for good, and draw roaming ants to where the count is lowest."""
    ants = colony.ants
    _count_visits(ants, colony.visits, colony.links, colony.wave)
    _climb(ants, colony.having(FREE, ROAM), -colony.visits, colony.links, colony.wave, VISIT_PULL)


@entry
def _climb(
    ants: Array, chosen: Array, values: Array, links: Array, wave: Wave, pull: float
) -> None:
    for index in chosen:
        ant = ants[index]
        best = ant["cell"]
        for i in range(bfs(links, wave, (best,), wide(SIGHT_STEPS))):
            if values[wave.order[i]] > values[best]:
                best = wave.order[i]
        if best != ant["cell"]:
            ant["target"] = best
            bfs(links, wave, (best,), wide(wave.steps[best]))
            steer(ant, wave.steps, pull)


@entry
def _count_visits(ants: Array, visits: Array, links: Array, wave: Wave) -> None:
    for ant in ants:
        for i in range(bfs(links, wave, (ant["cell"],), wide(SIGHT_STEPS))):
            visits[wave.order[i]] += 1


@entry
def _repel(ants: Array, chosen: Array, ant_at: Array, outwards: Array) -> None:
    rows, cols = ant_at.shape
    for index in chosen:
        row, col = divmod(ants[index]["cell"], cols)
        found = 0
        for k in range(len(outwards)):
            down, right = outwards[k, 0], outwards[k, 1]
            if ant_at[shifted(row, down, rows), shifted(col, right, cols)] == NONE:
                continue
            for move in range(STAY):
                towards = (DOWN[move] * down + RIGHT[move] * right) / np.hypot(down, right)
                ants[index]["wish"][move] -= SPREAD_PULL * towards
            found += 1
            if found == REPELLING_FRIENDS:
                break
