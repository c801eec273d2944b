"""What one rocket is sure to do to a unit that dodges as well as its room allows.

A rocket is slow, and dangerous twice: the way out of its blast may be the way into its path. So
each of the four furthest dodges is tried against both.
"""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.bots.champion.aim import Point
from botdojo.games.codeside.bots.champion.room import CORNERS, dodge, run_in
from botdojo.games.codeside.bots.champion.tracks import flight_time
from botdojo.games.codeside.rules.geometry import NEVER, Box, gap, square, unit_box

Target = tuple[Point, Record, float]
"""Where a unit is, its room, and by how much it is taken to be wider than it is."""

_STRIDE, _STRIDES = 4.0, 12
"""A rocket is flown this many ticks at a time, so many times."""
_ROUNDS = 2
"""When a rocket passes a unit, and where that is by then, are worked out from each other."""
_MOST_RETREAT = 0.75
"""The part of a rocket's speed at which a unit is taken to flee along its path, at most."""


@kernel
def sure_damage(arena: Record, gun: Record, origin: Point, angle: float, target: Target) -> int:
    """A blast that the shooter could not leave either counts for nothing."""
    way = math.cos(angle), math.sin(angle)
    end, blast = _flight(arena, gun, origin, way)
    escapes = gap(blast, unit_box(arena, origin[0], origin[1])) > -run_in(arena, end)
    explodes, always_struck = escapes and end <= _STRIDE * _STRIDES, True
    for corner in range(CORNERS):
        struck = end > _strike_time(arena, gun, origin, way, target, corner)
        if not (struck or (explodes and _ends_in(arena, blast, end, target, corner))):
            return 0
        always_struck &= struck
    return int(gun["explosion_damage"] + gun["damage"] * always_struck)


@inlined
def _flight(arena: Record, gun: Record, origin: Point, way: Point) -> tuple[float, Box]:
    """When a rocket meets a wall, and its blast there."""
    step = _STRIDE * gun["bullet_speed"] * arena["tick_seconds"]
    x, y, dx, dy = origin[0], origin[1] + arena["unit_height"] / 2, step * way[0], step * way[1]
    strides = flight_time(arena, square(x, y, gun["bullet_size"]), dx, dy, _STRIDES)
    blast = square(x + dx * strides, y + dy * strides, 2 * gun["explosion_radius"])
    return strides * _STRIDE, blast


@inlined
def _ends_in(arena: Record, blast: Box, end: float, target: Target, corner: int) -> bool:
    place, room, slack = target
    x, y = dodge(room, run_in(arena, end), corner)
    return gap(blast, unit_box(arena, place[0] + x, place[1] + y)) < slack / 2


@kernel
def _strike_time(
    arena: Record, gun: Record, origin: Point, way: Point, target: Target, corner: int
) -> float:
    """When a rocket that meets no wall strikes a dodging unit; NEVER if it goes by."""
    place, room, slack = target
    width = arena["unit_width"] + gun["bullet_size"]
    height = arena["unit_height"] + gun["bullet_size"]
    across, rise = place[0] - origin[0], place[1] - origin[1]
    ahead = across * way[0] + rise * way[1] - (way[0] ** 2 * width + way[1] ** 2 * height) / 2
    speed = gun["bullet_speed"] * arena["tick_seconds"]
    time = max(ahead / speed, 1.0)
    for _ in range(_ROUNDS):
        x, y = dodge(room, run_in(arena, time), corner)
        retreat = min((x * way[0] + y * way[1]) / time, _MOST_RETREAT * speed)
        time = max(ahead / (speed - retreat), 1.0)
    x, y = dodge(room, run_in(arena, time), corner)
    aside = abs((across + x) * way[1] - (rise + y) * way[0])
    return float(time) if 2 * aside < abs(way[1]) * width + abs(way[0]) * height + slack else NEVER
