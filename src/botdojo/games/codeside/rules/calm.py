"""Skipping the updates in which nothing happens, without changing a bit of the result.

After an update that stirred nothing, the following ones take the same branches until an edge
crosses a grid line, two boxes meet or a timer runs out. `calm_updates` is a safe lower bound on
how many those are. `coast` then does their only work, the additions, one by one: multiplying
would round differently, and timers would expire an update early or late.
"""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.rules.combat import bullet_box, is_swapping, loot_links, takes
from botdojo.games.codeside.rules.geometry import (
    NEVER,
    contact,
    covers,
    grown,
    loot_box,
    mine_box,
    swept,
    unit_box,
    wall_contact,
)
from botdojo.games.codeside.state import ANY_TILE, IDLE, LADDER, NOTHING

_MARGIN = 1e-6
"""Far more than the rounding that a tick's additions can gather."""


@kernel
def calm_updates(world: Record, arena: Record, dt: float, most: int) -> int:
    """How many updates, up to `most`, will do just what the last one did."""
    steps = most + 1.0
    stride = arena["top_speed"] * dt + _MARGIN
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        steps = min(steps, _until_grid_line(unit, arena, steps, stride))
        if steps < 2:
            return 0
        steps = min(steps, _until_timer(unit, arena, dt))
        steps = min(steps, _until_loot(world, arena, unit, steps))
        for other in range(index):
            steps = min(steps, _until_bump(unit, world["units"][other], arena, steps, stride))
    for index in range(world["bullet_count"]):
        steps = min(steps, _until_hit(world, arena, world["bullets"][index], dt, steps, stride))
    for index in range(world["mine_count"]):
        steps = min(steps, _until_mine(world, arena, world["mines"][index], dt, steps))
    return max(math.floor(steps) - 1, 0)


@inlined
def _until_grid_line(unit: Record, arena: Record, steps: float, stride: float) -> float:
    dx, dy = unit["dx"], unit["dy"]
    box = unit_box(arena, unit["x"], unit["y"])
    around = grown(swept(box, dx * steps, dy * steps), 2 * stride)
    if not covers(arena, ANY_TILE, around):
        return NEVER
    across = min(_until_line(box[0], dx), _until_line(box[2], dx))
    upward = min(_until_line(box[1], dy), _until_line(box[3], dy))
    if covers(arena, LADDER, around):
        across = min(across, _until_line(unit["x"], dx))
        upward = min(upward, _until_line(unit["y"] + arena["unit_height"] / 2, dy))
    return min(across, upward)


@inlined
def _until_line(edge: float, step: float) -> float:
    """Steps until a whole number; none if the last step crossed one, and so saw both sides."""
    if step == 0:
        return NEVER
    ahead = edge if step > 0 else -edge
    line = math.ceil(ahead - abs(step) - _MARGIN)
    return (line - ahead - _MARGIN) / abs(step) + 1


@inlined
def _until_timer(unit: Record, arena: Record, dt: float) -> float:
    seconds = unit["fire_timer"] if unit["fire_timer"] > 0 else NEVER
    if unit["jump_spent"] > 0:
        floor = arena["unit_jump_time"] if unit["on_ladder"] else 0.0
        seconds = min(seconds, unit["jump_time"] - floor)
    return float(seconds / dt - _MARGIN)


@inlined
def _until_loot(world: Record, arena: Record, unit: Record, steps: float) -> float:
    box = grown(unit_box(arena, unit["x"], unit["y"]), _MARGIN)
    first, last = loot_links(arena, unit)
    for link in range(first, last):
        index = arena["loot_links"][link]
        if takes(arena, unit, world["loot"][index], is_swapping(unit)):
            steps = min(steps, contact(box, unit["dx"], unit["dy"], loot_box(arena, index), steps))
    return steps


@inlined
def _until_bump(a: Record, b: Record, arena: Record, steps: float, stride: float) -> float:
    """Steps for which two units stay apart, or stay pressed together as they are."""
    gap_x = abs(a["x"] - b["x"]) - arena["unit_width"]
    gap_y = abs(a["y"] - b["y"]) - arena["unit_height"]
    if max(gap_x, gap_y) > 2 * stride * (steps + 2):
        return NEVER
    across = _until_closed(abs(gap_x) - 4 * stride, abs(a["dx"]) + abs(b["dx"]))
    upward = _until_closed(abs(gap_y) - 4 * stride, abs(a["dy"]) + abs(b["dy"]))
    apart_x = across if gap_x > 4 * stride else 0.0
    apart_y = upward if gap_y > 4 * stride else 0.0
    return max(max(apart_x, apart_y), min(across, upward))


@inlined
def _until_closed(distance: float, step: float) -> float:
    return NEVER if step == 0 else distance / step


@inlined
def _until_hit(
    world: Record, arena: Record, bullet: Record, dt: float, steps: float, stride: float
) -> float:
    box, dx, dy = grown(bullet_box(arena, bullet), _MARGIN), bullet["vx"] * dt, bullet["vy"] * dt
    steps = min(steps, wall_contact(arena, box, dx, dy, steps))
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        if unit["id"] != bullet["unit"]:
            # Units move before bullets do, so a bullet meets them a step further on.
            target = grown(unit_box(arena, unit["x"], unit["y"]), stride)
            steps = min(steps, contact(box, dx - unit["dx"], dy - unit["dy"], target, steps))
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        steps = min(steps, contact(box, dx, dy, mine_box(arena, mine["x"], mine["y"]), steps))
    return steps


@inlined
def _until_mine(world: Record, arena: Record, mine: Record, dt: float, steps: float) -> float:
    if mine["state"] != IDLE:
        return float(mine["timer"] / dt - _MARGIN)
    reach = grown(mine_box(arena, mine["x"], mine["y"]), arena["mine_trigger_radius"] + _MARGIN)
    for index in range(world["unit_count"]):
        unit = world["units"][index]
        box = unit_box(arena, unit["x"], unit["y"])
        steps = min(steps, contact(box, unit["dx"], unit["dy"], reach, steps))
    return steps


@kernel
def coast(world: Record, arena: Record, dt: float, updates: int) -> None:
    """Repeat the last update, which stirred nothing."""
    for index in range(world["unit_count"]):
        _coast_unit(world["units"][index], arena, dt, updates)
    for index in range(world["bullet_count"]):
        bullet = world["bullets"][index]
        x, y, dx, dy = bullet["x"], bullet["y"], bullet["vx"] * dt, bullet["vy"] * dt
        for _ in range(updates):
            x += dx
            y += dy
        bullet["x"], bullet["y"] = x, y
    for index in range(world["mine_count"]):
        mine = world["mines"][index]
        timer = mine["timer"]
        for _ in range(updates):
            timer -= dt
        mine["timer"] = max(timer, 0.0)


@inlined
def _coast_unit(unit: Record, arena: Record, dt: float, updates: int) -> None:
    gun = arena["guns"][max(unit["weapon"], 0)]
    x, y, jump_time = unit["x"], unit["y"], unit["jump_time"]
    spread, fire_timer = unit["spread"], unit["fire_timer"]
    dx, dy, jump_spent, settling = unit["dx"], unit["dy"], unit["jump_spent"], gun["aim_speed"] * dt
    for _ in range(updates):
        x += dx
        y += dy
        jump_time -= jump_spent
        spread -= settling
        fire_timer -= dt
    unit["x"], unit["y"], unit["jump_time"] = x, y, jump_time
    if unit["weapon"] != NOTHING:
        unit["spread"], unit["fire_timer"] = max(spread, gun["min_spread"]), max(fire_timer, 0.0)
