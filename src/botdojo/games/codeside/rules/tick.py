"""A tick, played in one of two ways from the same kernels. Both read each unit's action from it.

`play_tick` is the referee's: every update, bit for bit. `leap` is the planner's: one update as
long as the tick, in which bullets sweep their whole way so that they cannot skip a corner.
"""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.rules.calm import calm_updates, coast
from botdojo.games.codeside.rules.combat import (
    bullet_box,
    collect_loot,
    end_bullet,
    explode_and_bury,
    handle_weapon,
    note,
    plant,
    run_mines,
    strike,
)
from botdojo.games.codeside.rules.geometry import (
    NEVER,
    contact,
    covers,
    holds,
    mine_box,
    overlap,
    unit_box,
    wall_contact,
)
from botdojo.games.codeside.rules.movement import move
from botdojo.games.codeside.state import EXPLODED, FALL, JUMP_PAD, NOTHING, ON_PAD, WALL


@kernel
def play_tick(world: Record, arena: Record, skip_calm: bool) -> None:
    """The exact tick. `skip_calm` changes nothing but the speed."""
    dt = arena["tick_seconds"] / arena["updates_per_tick"]
    _begin(world, arena)
    left = arena["updates_per_tick"]
    while left > 0:
        first_event = arena["event_count"]
        _update(world, arena, dt)
        left -= 1
        if skip_calm and left > 0 and not world["stirred"]:
            calm = calm_updates(world, arena, dt, left)
            if calm > 0:
                coast(world, arena, dt, calm)
                _repeat_events(arena, first_event, calm)
                left -= calm
    world["tick"] += 1


@kernel
def leap(world: Record, arena: Record) -> None:
    """The quick tick. A unit that lands or tops out ends up to a tick's way from the truth."""
    dt = arena["tick_seconds"]
    _begin(world, arena)
    _act(world, arena, dt)
    index = 0
    while index < world["bullet_count"]:
        if _sweep(world, arena, world["bullets"][index], dt):
            end_bullet(world, arena, index)
            explode_and_bury(world, arena)
        else:
            index += 1
    while world["mine_count"] > 0:  # A chain of mines takes an update a link, but no time.
        run_mines(world, arena, dt)
        if arena["blast_count"] == 0:
            break
        explode_and_bury(world, arena)
        dt = 0.0
    world["tick"] += 1


@kernel
def copy_world(source: Record, target: Record, arena: Record) -> None:
    """Copy just the part of a world that is in use."""
    target["tick"] = source["tick"]
    target["score"][0], target["score"][1] = source["score"][0], source["score"][1]
    target["unit_count"], target["mine_count"] = source["unit_count"], source["mine_count"]
    target["bullet_count"] = source["bullet_count"]
    for index in range(source["unit_count"]):
        target["units"][index] = source["units"][index]
    for index in range(source["bullet_count"]):
        target["bullets"][index] = source["bullets"][index]
    for index in range(source["mine_count"]):
        target["mines"][index] = source["mines"][index]
    for index in range(arena["loot_count"]):
        target["loot"][index] = source["loot"][index]


@inlined
def _begin(world: Record, arena: Record) -> None:
    arena["event_count"] = arena["shot_count"] = 0
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        unit["swapped"] = False
        if unit["plant_mine"]:
            plant(world, arena, unit)


@kernel
def _act(world: Record, arena: Record, dt: float) -> None:
    """The units' part of an update. Each step goes through all of them before the next begins."""
    world["stirred"] = False
    units, count = world["units"], world["unit_count"]
    for index in range(count):
        if units[index]["weapon"] != NOTHING:
            handle_weapon(world, arena, units[index], dt)
    for index in range(count):
        collect_loot(world, arena, units[index])
    for index in range(count):
        world["stirred"] |= not move(units[index], units, count, arena, dt)


@inlined
def _update(world: Record, arena: Record, dt: float) -> None:
    _act(world, arena, dt)
    for index in range(world["unit_count"]):
        if world["units"][index]["jump_state"] != FALL:
            _note_pad(arena, world["units"][index])
    bullets = world["bullet_count"]
    if bullets > 0:
        _fly(world, arena, dt)
    if world["mine_count"] > 0:
        run_mines(world, arena, dt)
    if arena["blast_count"] > 0 or world["bullet_count"] < bullets:
        explode_and_bury(world, arena)


@inlined
def _note_pad(arena: Record, unit: Record) -> None:
    box = unit_box(arena, unit["x"], unit["y"])
    if covers(arena, JUMP_PAD, box):
        for x in range(math.floor(box[0]), math.ceil(box[2])):
            for y in range(math.floor(box[1]), math.ceil(box[3])):
                if holds(arena, JUMP_PAD, x, y):
                    note(arena, ON_PAD, float(x), float(y), 0.0, 0)
                    return


@inlined
def _repeat_events(arena: Record, first: int, times: int) -> None:
    """A unit on a jump pad gives an event in every update, calm or not."""
    last = arena["event_count"]
    if last > first:
        for _ in range(times):
            for index in range(first, last):
                event = arena["events"][index]
                note(arena, ON_PAD, event["x"], event["y"], 0.0, 0)


@inlined
def _fly(world: Record, arena: Record, dt: float) -> None:
    index = 0
    while index < world["bullet_count"]:
        if _hits(world, arena, world["bullets"][index]):
            end_bullet(world, arena, index)
        else:
            index += 1
    index = 0
    while index < world["bullet_count"]:
        bullet = world["bullets"][index]
        _advance(bullet, dt)
        if covers(arena, WALL, bullet_box(arena, bullet)):
            end_bullet(world, arena, index)
        else:
            index += 1


@inlined
def _advance(bullet: Record, seconds: float) -> None:
    bullet["x"] += bullet["vx"] * seconds
    bullet["y"] += bullet["vy"] * seconds


@inlined
def _hits(world: Record, arena: Record, bullet: Record) -> bool:
    """Let a bullet hit the first unit that it overlaps, or else the first mine."""
    box = bullet_box(arena, bullet)
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if unit["id"] != bullet["unit"] and overlap(box, unit_box(arena, unit["x"], unit["y"])):
            strike(world, arena, bullet, unit)
            return True
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        if overlap(box, mine_box(arena, mine["x"], mine["y"])):
            mine["state"] = EXPLODED
            return True
    return False


@inlined
def _sweep(world: Record, arena: Record, bullet: Record, dt: float) -> bool:
    """Fly a bullet as far as the first thing on its way, and let it hit that."""
    box, dx, dy = bullet_box(arena, bullet), bullet["vx"] * dt, bullet["vy"] * dt
    first, victim, struck_mine = wall_contact(arena, box, dx, dy, 1.0), NOTHING, NOTHING
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if unit["id"] != bullet["unit"]:
            before = unit_box(arena, unit["x"] - unit["dx"], unit["y"] - unit["dy"])
            when = contact(box, dx - unit["dx"], dy - unit["dy"], before, 1.0)
            if when < first:
                first, victim = when, index
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        when = contact(box, dx, dy, mine_box(arena, mine["x"], mine["y"]), 1.0)
        if when < first:
            first, struck_mine = when, index
    _advance(bullet, min(first, 1.0) * dt)
    if struck_mine != NOTHING:
        world["mines"][struck_mine]["state"] = EXPLODED
    elif victim != NOTHING:
        strike(world, arena, bullet, world["units"][victim])
    return first < NEVER
