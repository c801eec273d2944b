"""Gathering: who fetches which food, in which order, and from which side."""

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.recruiting import steer
from botdojo.games.ants.bots.champion.units import ESCORT, FOOD, FREE, MOVES, distance2
from botdojo.search.grid import NONE, UNREACHED, Wave, bfs

MOST_FOOD = 250
"""Only this many pieces, the nearest, are planned for in a turn."""
CHAIN_REACH = 8
"""How much farther than a food's nearest ant its wave looks for other ants and food."""
CLUSTER_STEPS = 5
ESCORT_SLACK = 4
NEXT_FOOD_SHARE = 0.3
STRAIGHT_SHARE = 0.05
"""Parts of the pull of food that go to choosing between equally short paths."""

ERRAND = record(
    cell="i4",
    deadline="i8",  # the enemy's steps to it
    limit="i8",  # how far its wave spreads
    bonus="f8",  # steps of detour that it is worth
    fetcher="i8",  # the best so far, or NONE
    arrival="i8",  # the steps of that fetcher, earlier errands included
    cost="f8",
    taken="?",
    next="i4",  # the cell of the food that its ant fetches after it, or NONE
)


def gather(colony: Colony) -> None:
    """Waves from each food find the ants. An ant that is there first may take several in a row."""
    params, ants = colony.params, colony.ants
    nearest = colony.from_us.steps[colony.food]
    order = np.argsort(nearest, kind="stable")[:MOST_FOOD]
    cells = colony.food[order[nearest[order] <= params.food_reach]]
    errands = np.zeros(len(cells), ERRAND)
    errands["cell"], errands["next"] = cells, NONE
    errands["limit"] = np.minimum(colony.from_us.steps[cells] + CHAIN_REACH, params.food_reach)
    errands["deadline"] = colony.from_them.steps[cells] if params.food_races else UNREACHED

    # A fetcher is an ant, or a food from which its ant can go on.
    fetchers = np.concatenate([ants["cell"], cells])
    ready = np.concatenate(
        [np.where(ants["job"] == FREE, 0, UNREACHED), np.full(len(cells), UNREACHED)]
    )
    steps = np.empty((len(cells), len(fetchers)), np.int32)
    _measure(errands, fetchers, colony.links, colony.wave, steps)
    if params.food_approach:
        errands["bonus"] = params.cluster_bonus * (steps[:, len(ants) :] <= CLUSTER_STEPS).sum(1)
    _assign(errands, steps, ready, float(params.chain_bonus))

    first = errands[errands["taken"] & (errands["fetcher"] < len(ants))]
    if not params.food_approach:
        first["next"] = NONE
    straight = STRAIGHT_SHARE * params.straight_paths
    _send(colony.board, ants, first, colony.links, colony.wave, float(params.food_pull), straight)
    for tie in first[first["arrival"] == first["deadline"]]:
        colony.recruit(
            ESCORT, tie["cell"][None], 1, tie["arrival"] + ESCORT_SLACK, params.food_pull
        )


@entry
def _measure(errands: Array, fetchers: Array, links: Array, wave: Wave, steps: Array) -> None:
    for i in range(len(errands)):
        bfs(links, wave, (errands[i]["cell"],), errands[i]["limit"])
        for j in range(len(fetchers)):
            steps[i, j] = wave.steps[fetchers[j]]


@entry
def _assign(errands: Array, steps: Array, ready: Array, chain_bonus: float) -> None:
    """Settle the cheapest errand, again and again. `ready` is when each fetcher can set out."""
    first_food = len(ready) - len(errands)
    for i in range(len(errands)):
        _find_fetcher(errands[i], steps[i], ready, first_food, chain_bonus)
    while True:
        best = NONE
        for i in range(len(errands)):
            waiting = not errands[i]["taken"] and errands[i]["fetcher"] != NONE
            if waiting and (best == NONE or errands[i]["cost"] < errands[best]["cost"]):
                best = i
        if best == NONE:
            return
        fetcher = errands[best]["fetcher"]
        errands[best]["taken"] = True
        ready[fetcher], ready[first_food + best] = UNREACHED, errands[best]["arrival"] - 1
        if fetcher >= first_food:
            errands[fetcher - first_food]["next"] = errands[best]["cell"]
        for i in range(len(errands)):
            affected = errands[i]["fetcher"] == fetcher or steps[i, first_food + best] < UNREACHED
            if affected and not errands[i]["taken"]:
                _find_fetcher(errands[i], steps[i], ready, first_food, chain_bonus)


@kernel
def _find_fetcher(
    errand: Record, steps: Array, ready: Array, first_food: int, chain_bonus: float
) -> None:
    errand["fetcher"], errand["cost"] = NONE, np.inf
    for fetcher in range(len(ready)):
        arrival = ready[fetcher] + steps[fetcher]
        if arrival < UNREACHED and arrival <= errand["deadline"]:
            cost = arrival - errand["bonus"] - chain_bonus * (fetcher >= first_food)
            if cost < errand["cost"]:
                errand["fetcher"], errand["arrival"], errand["cost"] = fetcher, arrival, cost


@entry
def _send(
    board: Record,
    ants: Array,
    errands: Array,
    links: Array,
    wave: Wave,
    pull: float,
    straight: float,
) -> None:
    for errand in errands:
        ant = ants[errand["fetcher"]]
        ant["job"], ant["target"] = FOOD, errand["cell"]
        bfs(links, wave, (errand["cell"],), errand["arrival"])
        steer(ant, wave.steps, pull)
        for move in range(MOVES):
            if ant["to"][move] != NONE:
                crow = np.sqrt(distance2(board, ant["to"][move], errand["cell"]))
                ant["wish"][move] -= straight * pull * crow
        if errand["next"] != NONE:
            bfs(links, wave, (errand["next"],), errand["arrival"] + 2 * CHAIN_REACH)
            steer(ant, wave.steps, NEXT_FOOD_SHARE * pull)
