"""How a unit runs, jumps, falls and climbs during one update of any length."""

import math

from botdojo.core.jit import Array, Record, inlined
from botdojo.games.codeside.rules.geometry import (
    EPS,
    at_ladder,
    column,
    columns_of,
    covers,
    holds,
    overlap,
    rows_below,
    rows_of,
    unit_box,
)
from botdojo.games.codeside.state import FALL, JUMP_PAD, LADDER, PAD, PLATFORM, READY, WALL


@inlined
def move(unit: Record, others: Array, count: int, arena: Record, dt: float) -> bool:
    """Move a unit among the first `count` of `others`, which need only `id`, `x` and `y`.

    Returns whether the move was plain: along each axis a whole step or none, and no change of
    jump state. The same move will then follow until something is met or runs out.
    """
    x, y, state, time = unit["x"], unit["y"], unit["jump_state"], unit["jump_time"]
    fastest = arena["unit_max_horizontal_speed"]
    step_x = min(max(unit["velocity"], -fastest), fastest) * dt
    step_y = _vertical_step(unit, arena, dt)
    unit["on_ground"] = False
    if not _has_company(unit, others, count, arena, abs(step_x) + abs(step_y)):
        count = 0
    _move_across(unit, others, count, arena, x + step_x)
    _move_up_or_down(unit, others, count, arena, y + step_y)
    unit["stand"] = unit["x"] == x
    if not unit["stand"]:
        unit["walked_right"] = unit["x"] > x
    _grip(unit, arena)

    whole_x, whole_y = unit["x"] == x + step_x, unit["y"] == y + step_y
    unit["dx"] = step_x if whole_x else unit["x"] - x
    unit["dy"] = step_y if whole_y else unit["y"] - y
    unit["jump_spent"] = 0.0 if unit["jump_time"] == time else dt
    plain: bool = (
        (whole_x | unit["stand"])
        & (whole_y | (unit["y"] == y))
        & (unit["jump_state"] == state)
        & (unit["jump_time"] == time - unit["jump_spent"])
    )
    return plain


@inlined
def _vertical_step(unit: Record, arena: Record, dt: float) -> float:
    if unit["jump_state"] == READY and not unit["jump"]:
        _set_jump(unit, FALL, 0.0)
    if unit["jump_state"] == FALL:
        if not unit["jump_down"] and at_ladder(arena, unit["x"], unit["y"]):
            return 0.0
        return -float(arena["unit_fall_speed"] * dt)
    speed = rising_speed(unit, arena)
    unit["jump_time"] -= dt
    if unit["jump_time"] < 0:
        _set_jump(unit, FALL, 0.0)
    return speed * dt


@inlined
def rising_speed(unit: Record, arena: Record) -> float:
    on_pad = unit["jump_state"] == PAD
    return float(arena["jump_pad_jump_speed"] if on_pad else arena["unit_jump_speed"])


@inlined
def _move_across(unit: Record, others: Array, count: int, arena: Record, wanted: float) -> None:
    x, y = unit["x"], unit["y"]
    for index in range(count):
        other = others[index]
        if _meets(unit, wanted, y, other, arena):
            side = 1.0 if x >= other["x"] else -1.0
            wanted = _limit(x, wanted, other["x"] + side * (arena["unit_width"] + EPS))
    if covers(arena, WALL, unit_box(arena, wanted, y)):
        left, _, right, _ = unit_box(arena, x, y)
        wanted = _stop_at_grid(x, wanted, left, right)
    unit["x"] = wanted


@inlined
def _move_up_or_down(unit: Record, others: Array, count: int, arena: Record, wanted: float) -> None:
    x, y, height = unit["x"], unit["y"], arena["unit_height"]
    for index in range(count):
        other = others[index]
        if _meets(unit, x, wanted, other, arena):
            if wanted > y:
                wanted = _limit(y, wanted, other["y"] - height - EPS)
                _set_jump(unit, FALL, 0.0)
            else:
                wanted = _limit(y, wanted, other["y"] + height + EPS)
                _set_jump(unit, READY, arena["unit_jump_time"])
    box = unit_box(arena, x, wanted)
    solid = columns_of(arena, WALL, box)
    if not unit["jump_down"]:
        floors = columns_of(arena, PLATFORM, box) | column(arena, LADDER, math.floor(x))
        solid |= floors & rows_below(math.floor(y))
    if solid & rows_of(box):
        if wanted < y:
            _set_jump(unit, READY, arena["unit_jump_time"])
            unit["on_ground"] = True
        else:
            _set_jump(unit, FALL, 0.0)
        wanted = _stop_at_grid(y, wanted, y, y + height)
    unit["y"] = wanted


@inlined
def _grip(unit: Record, arena: Record) -> None:
    """Jump pads and ladders. They depend on no other unit, so they can follow each move."""
    if covers(arena, JUMP_PAD, unit_box(arena, unit["x"], unit["y"])):
        _set_jump(unit, PAD, arena["jump_pad_jump_time"])
    unit["on_ladder"] = at_ladder(arena, unit["x"], unit["y"])
    if unit["on_ladder"]:
        _set_jump(unit, READY, max(unit["jump_time"], arena["unit_jump_time"]))
        unit["on_ground"] = True


@inlined
def on_firm_ground(unit: Record, arena: Record) -> bool:
    """Whether a unit could plant a mine where it is."""
    if not unit["on_ground"] or unit["on_ladder"]:
        return False
    x, y = math.floor(unit["x"]), max(math.floor(unit["y"]), 1) - 1
    return holds(arena, WALL, x, y) or holds(arena, PLATFORM, x, y)


@inlined
def _has_company(unit: Record, others: Array, count: int, arena: Record, step: float) -> bool:
    """A quick test that spares most moves the exact ones."""
    across, upward = arena["unit_width"] + 2 * step + EPS, arena["unit_height"] + 2 * step + EPS
    for index in range(count):
        other = others[index]
        near = (abs(other["x"] - unit["x"]) < across) & (abs(other["y"] - unit["y"]) < upward)
        if near & (other["id"] != unit["id"]):
            return True
    return False


@inlined
def _meets(unit: Record, x: float, y: float, other: Record, arena: Record) -> bool:
    if other["id"] == unit["id"]:
        return False
    return overlap(unit_box(arena, x, y), unit_box(arena, other["x"], other["y"]))


@inlined
def _set_jump(unit: Record, state: int, time: float) -> None:
    unit["jump_state"], unit["jump_time"] = state, time


@inlined
def _limit(old: float, wanted: float, stop: float) -> float:
    return max(old, stop) if wanted > old else min(old, stop)


@inlined
def _stop_at_grid(old: float, wanted: float, low_edge: float, high_edge: float) -> float:
    """Go only as far as the next grid line ahead of the leading edge."""
    if wanted > old:
        return max(old, old + math.ceil(high_edge - EPS) - high_edge - EPS)
    return min(old, old + math.floor(low_edge + EPS) - low_edge + EPS)
