"""What only the referee tracks: food that waits for its cell, dropped bots, and the game's end."""

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.ants.maps import NOBODY
from botdojo.games.ants.rules import HILL_POINTS, RAZE_POINTS, cell_of, charge, play_turn
from botdojo.games.ants.settings import MAX_PLAYERS
from botdojo.games.ants.state import FOOD, LAND, MAX_CELLS, STANDING, WATER

ENDINGS = (
    "",
    "extermination",
    "lone survivor",
    "food not being gathered",
    "ants not razing hills",
    "rank stabilized",
    "turn limit reached",
)
GOING_ON, EXTERMINATION, LONE_SURVIVOR, FOOD_IGNORED, HILLS_IGNORED, SETTLED, TURN_LIMIT = range(7)

FOOD_LEADS = MAX_PLAYERS
"""The `leader` when uneaten food dominates."""

UMPIRE = record(
    cutoff_percent="f8",
    cutoff_turn="i8",
    leader="i8",  # the player that dominates, FOOD_LEADS or NOBODY
    led_for="i8",
    alive="i8",  # a bit for each player with ants that has not been dropped
    dropped=("u1", MAX_PLAYERS),
    ants=("i8", MAX_PLAYERS),
    hills=("i8", MAX_PLAYERS),
    waiting_count="i8",
    waiting=("i4", MAX_CELLS),  # the cells that are owed food
    owed=("i4", MAX_CELLS),  # by cell index
)


def new_umpire(cutoff_percent: float, cutoff_turn: int) -> Record:
    umpire = np.zeros(1, UMPIRE)[0]
    umpire["cutoff_percent"], umpire["cutoff_turn"] = cutoff_percent, cutoff_turn
    umpire["leader"] = NOBODY
    return umpire


@entry
def deal_food(world: Record, umpire: Record, cells: Array) -> None:
    """Owe each cell one more food, then pay one to every cell that is owed some and free."""
    waiting, owed = umpire["waiting"], umpire["owed"]
    for cell in cells:
        if world["ground"][cell] != WATER:
            if owed[cell] == 0:
                waiting[umpire["waiting_count"]] = cell
                umpire["waiting_count"] += 1
            owed[cell] += 1
    left = 0
    for i in range(umpire["waiting_count"]):
        cell = waiting[i]
        if world["ground"][cell] == LAND and world["owner_at"][cell] == NOBODY:
            world["ground"][cell] = FOOD
            food = world["food"][world["food_count"]]
            food["row"], food["col"] = divmod(cell, world["cols"])
            food["owner"] = NOBODY
            world["food_count"] += 1
            owed[cell] -= 1
        if owed[cell] > 0:
            waiting[left] = cell
            left += 1
    umpire["waiting_count"] = left


@entry
def drop(world: Record, umpire: Record, player: int) -> None:
    umpire["dropped"][player] = True
    for i in range(world["hill_count"]):
        if world["hills"][i]["owner"] == player:
            charge(world, world["hills"][i])


@entry
def pay_bonus(world: Record, survivor: int) -> None:
    """Raze all other hills for the last player alive, as if on the turn after the last."""
    for i in range(world["hill_count"]):
        hill = world["hills"][i]
        if hill["razed"] == STANDING and hill["owner"] != survivor:
            hill["razed"] = world["turn"] + 1
            world["score"][survivor] += RAZE_POINTS
            charge(world, hill)


@entry
def run_turn(world_box: Array, umpire_box: Array, lots: Array, new_food: Array) -> int:
    """`play_turn` and all that follows it. Returns the `ending`."""
    world, umpire = world_box[0], umpire_box[0]
    play_turn(world, lots)
    deal_food(world, umpire, new_food)
    _census(world, umpire)
    _count_dominance(world, umpire)
    return _verdict(world, umpire)


@entry
def ending(world: Record, umpire: Record) -> int:
    """Why the game is over, the turn limit apart, or `GOING_ON`. Brings `alive` up to date."""
    _census(world, umpire)
    return _verdict(world, umpire)


@kernel
def _census(world: Record, umpire: Record) -> None:
    umpire["ants"][:] = 0
    umpire["hills"][:] = 0
    for i in range(world["ant_count"]):
        umpire["ants"][world["ants"][i]["owner"]] += 1
    for i in range(world["hill_count"]):
        umpire["hills"][world["hills"][i]["owner"]] += world["hills"][i]["razed"] == STANDING
    umpire["alive"] = 0
    for player in range(world["players"]):
        if umpire["ants"][player] > 0 and not umpire["dropped"][player]:
            umpire["alive"] |= 1 << player


@kernel
def _count_dominance(world: Record, umpire: Record) -> None:
    leader, most, total = FOOD_LEADS, world["food_count"], world["food_count"]
    for player in range(world["players"]):
        # The contest counted the hive once for each hill.
        population = umpire["ants"][player] + world["hive"][player] * umpire["hills"][player]
        total += population
        if population > most:
            leader, most = player, population
    stalled = False
    for i in range(world["hill_count"]):
        hill = world["hills"][i]
        if hill["razed"] == world["turn"]:
            umpire["led_for"] = 0
        if hill["razed"] >= world["turn"] and hill["owner"] != umpire["leader"]:
            stalled |= _died_on(world, hill)
    if most < umpire["cutoff_percent"] * total:
        umpire["leader"], umpire["led_for"] = NOBODY, 0
    elif leader != umpire["leader"]:
        umpire["leader"], umpire["led_for"] = leader, 1
    elif not stalled:
        umpire["led_for"] += 1


@kernel
def _died_on(world: Record, hill: Record) -> bool:
    found = False
    for i in range(world["dead_count"]):
        found |= cell_of(world, world["dead"][i]) == cell_of(world, hill)
    return found


@kernel
def _verdict(world: Record, umpire: Record) -> int:
    alive = umpire["alive"]
    if alive == 0:
        return EXTERMINATION
    if alive & (alive - 1) == 0:
        return LONE_SURVIVOR
    if umpire["led_for"] >= umpire["cutoff_turn"]:
        return FOOD_IGNORED if umpire["leader"] == FOOD_LEADS else HILLS_IGNORED
    for player in range(world["players"]):
        if alive >> player & 1 and umpire["hills"][player] and _can_climb(world, umpire, player):
            return GOING_ON
    return SETTLED


@kernel
def _can_climb(world: Record, umpire: Record, player: int) -> bool:
    score, hills = world["score"], umpire["hills"]
    best = score[player] + RAZE_POINTS * (hills.sum() - hills[player])
    for other in range(world["players"]):
        worst = score[other] - HILL_POINTS * hills[other]
        if score[player] < score[other] and best >= worst:
            return True
        if other != player and score[player] == score[other] and best > worst:
            return True
    return False
