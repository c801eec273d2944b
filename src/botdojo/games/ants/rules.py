"""One turn of the world: move, battle, raze, spawn, gather."""

from botdojo.core.jit import Array, Record, entry, inlined, kernel
from botdojo.games.ants.geometry import BORN, DOWN, RIGHT, STAY
from botdojo.games.ants.maps import NOBODY
from botdojo.games.ants.state import LAND, STANDING

RAZE_POINTS = 2
HILL_POINTS = 1
"""What a hill's owner loses with it."""


@entry
def play_turn(world: Record, lots: Array) -> None:
    """Carry out each ant's `order`, which must lead onto `LAND`. No new food appears.

    `lots` has a number for each hill: of two that are equally old, the lower spawns first.
    """
    world["turn"] += 1
    world["dead_count"] = 0
    if _move(world):
        _bury(world)
    if _battle(world):
        _bury(world)
    _raze(world)
    for player in range(world["players"]):
        _spawn(world, player, lots)
    _gather(world)


@inlined
def cell_of(world: Record, thing: Record) -> int:
    return int(thing["row"] * world["cols"] + thing["col"])


@inlined
def shifted(position: int, change: int, size: int) -> int:
    """A row or column after a change of less than the board's size."""
    position += change
    if position < 0:
        return position + size
    return position - size if position >= size else position


@kernel
def charge(world: Record, hill: Record) -> None:
    """Take a hill's point from its owner, once in a game."""
    if not hill["charged"]:
        hill["charged"] = True
        world["score"][hill["owner"]] -= HILL_POINTS


@inlined
def _nearby(world: Record, thing: Record, disc: Record, k: int) -> int:
    row, col = thing["row"] + disc["down"][k], thing["col"] + disc["right"][k]
    row -= world["rows"] if row >= world["rows"] else 0
    col -= world["cols"] if col >= world["cols"] else 0
    return int(row * world["cols"] + col)


@inlined
def _place(world: Record, index: int) -> None:
    ant = world["ants"][index]
    cell = cell_of(world, ant)
    world["owner_at"][cell], world["ant_at"][cell] = ant["owner"], index


@kernel
def _move(world: Record) -> bool:
    """Returns whether any ants collided."""
    ants, collided = world["ants"], False
    for i in range(world["ant_count"]):
        world["owner_at"][cell_of(world, ants[i])] = NOBODY
    for i in range(world["ant_count"]):
        ant = ants[i]
        ant["row"] = shifted(ant["row"], DOWN[ant["order"]], world["rows"])
        ant["col"] = shifted(ant["col"], RIGHT[ant["order"]], world["cols"])
        ant["came"], ant["order"] = ant["order"], STAY
        cell = cell_of(world, ant)
        if world["owner_at"][cell] != NOBODY:
            ant["doomed"] = ants[world["ant_at"][cell]]["doomed"] = collided = True
        _place(world, i)
    return collided


@kernel
def _battle(world: Record) -> bool:
    """Doom each ant that has an enemy in range with no more foes than itself. Returns if any."""
    disc, owner_at, foes_at = world["attack"], world["owner_at"], world["foes_at"]
    fought = False
    for i in range(world["ant_count"]):
        ant, foes = world["ants"][i], 0
        for k in range(disc["size"]):
            owner = owner_at[_nearby(world, ant, disc, k)]
            foes += (owner != NOBODY) & (owner != ant["owner"])
        foes_at[cell_of(world, ant)] = foes
        fought |= foes > 0
    for i in range(world["ant_count"] if fought else 0):
        ant = world["ants"][i]
        foes = foes_at[cell_of(world, ant)]
        for k in range(disc["size"] if foes else 0):
            cell = _nearby(world, ant, disc, k)
            if owner_at[cell] != NOBODY and owner_at[cell] != ant["owner"]:
                ant["doomed"] |= foes_at[cell] <= foes
    return fought


@kernel
def _bury(world: Record) -> None:
    ants, living = world["ants"], 0
    for i in range(world["ant_count"]):
        if ants[i]["doomed"]:
            world["owner_at"][cell_of(world, ants[i])] = NOBODY
            world["dead"][world["dead_count"]] = ants[i]
            world["dead_count"] += 1
        else:
            ants[living] = ants[i]
            _place(world, living)
            living += 1
    world["ant_count"] = living


@kernel
def _raze(world: Record) -> None:
    for i in range(world["hill_count"]):
        hill = world["hills"][i]
        visitor = world["owner_at"][cell_of(world, hill)]
        if hill["razed"] != STANDING or visitor == NOBODY:
            continue
        if visitor == hill["owner"]:
            hill["touched"] = world["turn"]
        else:
            hill["razed"] = world["turn"]
            world["score"][visitor] += RAZE_POINTS
            charge(world, hill)


@kernel
def _spawn(world: Record, player: int, lots: Array) -> None:
    while world["hive"][player] > 0:
        chosen = _oldest_free_hill(world, player, lots)
        if chosen == NOBODY:
            return
        hill, ant = world["hills"][chosen], world["ants"][world["ant_count"]]
        hill["touched"] = world["turn"]
        ant["row"], ant["col"], ant["owner"] = hill["row"], hill["col"], player
        ant["came"], ant["order"], ant["doomed"] = BORN, STAY, False
        _place(world, world["ant_count"])
        world["ant_count"] += 1
        world["hive"][player] -= 1


@kernel
def _oldest_free_hill(world: Record, player: int, lots: Array) -> int:
    hills, best = world["hills"], NOBODY
    for i in range(world["hill_count"]):
        hill = hills[i]
        if hill["owner"] != player or hill["razed"] != STANDING:
            continue
        if world["owner_at"][cell_of(world, hill)] == NOBODY and (
            best == NOBODY or (hill["touched"], lots[i]) < (hills[best]["touched"], lots[best])
        ):
            best = i
    return best


@kernel
def _gather(world: Record) -> None:
    disc, left = world["pickup"], 0
    world["eaten_count"] = 0
    for i in range(world["food_count"]):
        food = world["food"][i]
        taker, contested = NOBODY, False
        for k in range(disc["size"]):
            owner = world["owner_at"][_nearby(world, food, disc, k)]
            if owner != NOBODY:
                contested |= (taker != NOBODY) & (taker != owner)
                taker = owner
        if taker == NOBODY:
            world["food"][left] = food
            left += 1
            continue
        if not contested:
            food["owner"] = taker
            world["hive"][taker] += 1
        world["ground"][cell_of(world, food)] = LAND
        world["eaten"][world["eaten_count"]] = food
        world["eaten_count"] += 1
    world["food_count"] = left
