"""Weapons, loot, bullets, mines, explosions and deaths."""

import math

import numpy as np

from botdojo.core.jit import Record, inlined, kernel
from botdojo.core.records import wide
from botdojo.games.codeside.rules.geometry import (
    Box,
    cell_of,
    gap,
    loot_box,
    mine_box,
    overlap,
    square,
    unit_box,
)
from botdojo.games.codeside.rules.movement import on_firm_ground
from botdojo.games.codeside.state import (
    EXPLODED,
    EXPLOSION,
    HEAL,
    HEALTH_PACK,
    HIT,
    IDLE,
    MAX_EVENTS,
    MAX_SHOTS,
    MINE_BOX,
    NOTHING,
    PICKUP_MINE,
    PICKUP_WEAPON,
    PREPARING,
    SHOT,
    TRIGGERED,
)
from botdojo.games.codeside.view import MAX_BULLETS, MAX_MINES

SHORTEST_AIM = 0.5
_BELOW_ONE = 1 - 2.0**-52


@kernel
def note(arena: Record, kind: int, x: float, y: float, size: float, detail: int) -> None:
    """Record an event. They only decorate replays, so those past the limit are dropped."""
    if arena["event_count"] < MAX_EVENTS:
        event = arena["events"][arena["event_count"]]
        event["kind"], event["x"], event["y"] = kind, x, y
        event["size"], event["detail"] = size, detail
        arena["event_count"] += 1


@kernel
def plant(world: Record, arena: Record, unit: Record) -> None:
    if unit["mines"] > 0 and on_firm_ground(unit, arena) and world["mine_count"] < MAX_MINES:
        unit["mines"] -= 1
        mine = world["mines"][world["mine_count"]]
        mine["x"], mine["y"], mine["side"] = unit["x"], unit["y"], unit["side"]
        mine["state"], mine["timer"] = PREPARING, arena["mine_prepare_time"]
        world["mine_count"] += 1


@inlined
def turn_between(old: float, new: float) -> float:
    """The signed shorter way from one angle in [-pi, pi] to another."""
    turn = new - old
    if turn >= math.pi:
        return turn - 2 * math.pi
    return turn + 2 * math.pi if turn < -math.pi else turn


@inlined
def handle_weapon(world: Record, arena: Record, unit: Record, dt: float) -> None:
    gun = arena["guns"][unit["weapon"]]
    aim_x, aim_y = unit["aim_x"], unit["aim_y"]
    if math.sqrt(aim_x * aim_x + aim_y * aim_y) > SHORTEST_AIM:
        if aim_x != unit["angle_x"] or aim_y != unit["angle_y"]:
            _turn_gun(unit, gun)
        unit["was_shooting"] = unit["shoot"]
        if unit["reload"] and unit["magazine"] < gun["magazine_size"]:
            _reload(unit, gun)
        if unit["shoot"] and unit["fire_timer"] == 0 and unit["magazine"] > 0:
            _fire(world, arena, unit, gun)
    unit["spread"] = max(unit["spread"] - gun["aim_speed"] * dt, gun["min_spread"])
    if unit["fire_timer"] > 0:
        unit["fire_timer"] = max(unit["fire_timer"] - dt, 0.0)
        world["stirred"] |= unit["fire_timer"] == 0


@kernel
def _turn_gun(unit: Record, gun: Record) -> None:
    angle = math.atan2(unit["aim_y"], unit["aim_x"])
    if unit["has_angle"]:
        turn = abs(turn_between(unit["angle"], angle))
        unit["spread"] = min(unit["spread"] + turn, gun["max_spread"])
    unit["has_angle"], unit["angle"] = True, angle
    unit["angle_x"], unit["angle_y"] = unit["aim_x"], unit["aim_y"]


@inlined
def _reload(unit: Record, gun: Record) -> None:
    unit["magazine"], unit["fire_timer"] = gun["magazine_size"], gun["reload_time"]


@kernel
def _fire(world: Record, arena: Record, unit: Record, gun: Record) -> None:
    world["stirred"] = True
    if world["bullet_count"] == MAX_BULLETS:
        remove_bullet(world, 0)
    bullet = world["bullets"][world["bullet_count"]]
    world["bullet_count"] += 1
    offset = _scatter(unit["spread"], arena["luck"][arena["shot_count"] % MAX_SHOTS])
    arena["shot_count"] += 1
    cos, sin = math.cos(offset), math.sin(offset)
    x, y = unit["aim_x"] * cos - unit["aim_y"] * sin, unit["aim_x"] * sin + unit["aim_y"] * cos
    length = math.sqrt(x * x + y * y)
    bullet["x"], bullet["y"] = unit["x"], unit["y"] + arena["unit_height"] / 2
    bullet["vx"], bullet["vy"] = x / length * gun["bullet_speed"], y / length * gun["bullet_speed"]
    bullet["unit"], bullet["side"], bullet["weapon"] = unit["id"], unit["side"], unit["weapon"]
    note(arena, SHOT, bullet["x"], bullet["y"], unit["spread"], wide(unit["weapon"]))
    unit["last_fire_tick"] = world["tick"]
    recoil(unit, gun)


@inlined
def recoil(unit: Record, gun: Record) -> None:
    """What a shot does to the gun."""
    unit["spread"] = min(unit["spread"] + gun["recoil"], gun["max_spread"])
    unit["magazine"] -= 1
    if unit["magazine"] == 0:
        _reload(unit, gun)
    else:
        unit["fire_timer"] = gun["fire_rate"]


@kernel
def _scatter(spread: float, luck: float) -> float:
    scale = 2 * spread / _BELOW_ONE
    while scale * _BELOW_ONE - spread > spread:
        scale = np.nextafter(scale, 0.0)
    return luck * scale - spread


@inlined
def loot_links(arena: Record, unit: Record) -> tuple[int, int]:
    """The range of `arena["loot_links"]` that names the boxes near a unit."""
    cell = cell_of(arena, unit["x"], unit["y"])
    return arena["loot_start"][cell], arena["loot_start"][cell + 1]


@inlined
def takes(arena: Record, unit: Record, item: int, swapping: bool) -> bool:
    """Whether a unit would take an item that it touched."""
    if item == HEALTH_PACK:
        return bool(unit["health"] < arena["unit_max_health"])
    return item == MINE_BOX or (item != NOTHING and (swapping or unit["weapon"] == NOTHING))


@inlined
def is_swapping(unit: Record) -> bool:
    return bool(unit["swap_weapon"] and not unit["swapped"])


@inlined
def collect_loot(world: Record, arena: Record, unit: Record) -> None:
    swapping = is_swapping(unit)
    first, last = loot_links(arena, unit)
    for link in range(first, last):
        index = arena["loot_links"][link]
        item = world["loot"][index]
        if takes(arena, unit, item, swapping) and touches_loot(arena, unit, index):
            world["stirred"] = True
            world["loot"][index] = take(arena, unit, item)
            if world["loot"][index] == NOTHING:
                kind = HEAL if item == HEALTH_PACK else PICKUP_WEAPON
                note(arena, PICKUP_MINE if item == MINE_BOX else kind, unit["x"], unit["y"], 0.0, 0)


@inlined
def touches_loot(arena: Record, unit: Record, index: int) -> bool:
    return overlap(unit_box(arena, unit["x"], unit["y"]), loot_box(arena, index))


@kernel
def take(arena: Record, unit: Record, item: int) -> int:
    """Give a unit an item, and return what is left in the box."""
    if item == HEALTH_PACK:
        unit["health"] = min(unit["health"] + arena["health_pack_health"], arena["unit_max_health"])
        return NOTHING
    if item == MINE_BOX:
        unit["mines"] += 1
        return NOTHING
    old: int = unit["weapon"]
    unit["swapped"] |= old != NOTHING
    unit["weapon"], unit["spread"] = item, arena["guns"][item]["min_spread"]
    unit["was_shooting"], unit["last_fire_tick"] = False, NOTHING
    unit["has_angle"], unit["angle_x"], unit["angle_y"] = False, 0.0, 0.0
    _reload(unit, arena["guns"][item])
    return old


@inlined
def bullet_box(arena: Record, bullet: Record) -> Box:
    return square(bullet["x"], bullet["y"], arena["guns"][bullet["weapon"]]["bullet_size"])


@kernel
def strike(world: Record, arena: Record, bullet: Record, unit: Record) -> None:
    _hurt(world, unit, arena["guns"][bullet["weapon"]]["damage"], wide(bullet["side"]))
    note(arena, HIT, bullet["x"], bullet["y"], 0.0, 0)


@kernel
def end_bullet(world: Record, arena: Record, index: int) -> None:
    """Remove a bullet that has hit something. A rocket explodes there."""
    world["stirred"] = True
    bullet = world["bullets"][index]
    gun = arena["guns"][bullet["weapon"]]
    if gun["explosion_radius"] > 0:
        blast = _queue_blast(arena, bullet["x"], bullet["y"], bullet["side"])
        blast["radius"], blast["damage"] = gun["explosion_radius"], gun["explosion_damage"]
    remove_bullet(world, index)


@kernel
def remove_bullet(world: Record, index: int) -> None:
    world["bullet_count"] -= 1
    for later in range(index, world["bullet_count"]):
        world["bullets"][later] = world["bullets"][later + 1]


@inlined
def _queue_blast(arena: Record, x: float, y: float, side: int) -> Record:
    blast = arena["blasts"][arena["blast_count"]]
    arena["blast_count"] += 1
    blast["x"], blast["y"], blast["side"] = x, y, side
    return blast


@kernel
def run_mines(world: Record, arena: Record, dt: float) -> None:
    kept = 0
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        state = mine["state"]
        mine["timer"] = max(mine["timer"] - dt, 0.0)
        if state == PREPARING and mine["timer"] == 0:
            mine["state"] = IDLE
        elif state == IDLE and _is_disturbed(world, arena, mine):
            mine["state"], mine["timer"] = TRIGGERED, arena["mine_trigger_time"]
        elif state == TRIGGERED and mine["timer"] == 0:
            mine["state"] = EXPLODED
        world["stirred"] |= mine["state"] != state
        if mine["state"] == EXPLODED:
            blast = _queue_blast(
                arena, mine["x"], mine["y"] + arena["mine_height"] / 2, mine["side"]
            )
            blast["radius"] = arena["mine_explosion_radius"]
            blast["damage"] = arena["mine_explosion_damage"]
        else:
            world["mines"][kept] = mine
            kept += 1
    world["mine_count"] = kept


@inlined
def _is_disturbed(world: Record, arena: Record, mine: Record) -> bool:
    box = mine_box(arena, mine["x"], mine["y"])
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if max(gap(box, unit_box(arena, unit["x"], unit["y"])), 0.0) < arena["mine_trigger_radius"]:
            return True
    return False


@kernel
def explode_and_bury(world: Record, arena: Record) -> None:
    """The end of an update in which something was hit or blew up."""
    world["stirred"] = True
    for index in range(arena["blast_count"]):
        _explode(world, arena, arena["blasts"][index])
    arena["blast_count"] = 0
    kept = 0
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if unit["health"] <= 0:
            world["score"][1 - unit["side"]] += arena["kill_score"]
        else:
            world["units"][kept] = unit
            kept += 1
    world["unit_count"] = kept


@inlined
def _explode(world: Record, arena: Record, blast: Record) -> None:
    box = square(blast["x"], blast["y"], 2 * blast["radius"])
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if overlap(box, unit_box(arena, unit["x"], unit["y"])):
            _hurt(world, unit, blast["damage"], blast["side"])
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        if overlap(box, mine_box(arena, mine["x"], mine["y"])):
            mine["state"] = EXPLODED
    note(arena, EXPLOSION, blast["x"], blast["y"], blast["radius"], blast["side"])


@kernel
def _hurt(world: Record, unit: Record, damage: int, side: int) -> None:
    if unit["side"] != side:
        world["score"][side] += max(min(damage, unit["health"]), 0)
    unit["health"] -= damage
