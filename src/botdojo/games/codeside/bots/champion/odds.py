"""The odds of a shot that is yet to be fired, against the best dodge.

Seen along the line of fire, a target is so wide, and can shift so far before the bullet is there.
What is left over cannot be dodged, and the odds are its share of the gun's spread. A rocket that
misses can still go off on a wall that the target has no time to leave.
"""

import math

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.codeside.bots.champion.aim import Point
from botdojo.games.codeside.bots.champion.outlook import EXPECTED, OPENING, PERIL
from botdojo.games.codeside.bots.champion.room import measure, reach
from botdojo.games.codeside.bots.champion.tracks import REACTION, flight_time
from botdojo.games.codeside.bots.params import MAX_DEPTH
from botdojo.games.codeside.rules.geometry import cell_of, gap, square, unit_box
from botdojo.games.codeside.state import NOTHING

_SAMPLED = 3
"""A shot is judged in one of this many ticks, and stands for them all."""
_BURST_TICKS = 18
"""All that a gun fires within this time counts as one shot."""
_RETREAT = 0.8
"""How much of its speed a dodging unit can also put into running from the bullet."""
_DEATH = 0.4
"""The part of the kill score that a deadly shot is charged, as it may never be fired."""
_BLAST_RAYS = (-2 / 3, 0.0, 2 / 3)
"""The rockets that stand for a whole spread, as parts of it."""
_STRIDE, _STRIDES = 4.0, 10
"""A rocket is flown this many ticks at a time, so many times."""


def firing_times(hesitation: float) -> Array:
    """By the ticks since a gun became ready, the chance that it fires then."""
    waited = np.arange(MAX_DEPTH + 1)
    return (waited % _SAMPLED == 1) * (1 - hesitation**_SAMPLED) * hesitation ** (waited - 1.0)


@kernel
def weigh_odds(outlook: Record, world: Record, arena: Record, rollout: Record, time: int) -> None:
    """Add what each gun's next shot is sure to do, times the chance that it comes at `time`."""
    unit, terms, room = rollout["unit"], rollout["terms"], rollout["room"]
    here, best = (unit["x"], unit["y"]), 0.0
    cell = cell_of(arena, unit["x"], unit["y"] + arena["unit_height"] / 2)
    ours = _shots(outlook, outlook["gun"], time - rollout["ready"]) * (unit["weapon"] != NOTHING)
    for foe in outlook["foes"][: outlook["foe_count"]]:
        point, seen = outlook["tracks"][time, EXPECTED, foe["index"]], foe["sees"][cell]
        there, enemy = (point["x"], point["y"]), world["units"][foe["index"]]
        theirs = seen * _shots(outlook, foe["gun"], time - foe["ready"])
        if theirs > 0:
            measure(room, unit, arena)
            terms[PERIL] -= theirs * sure_harm(
                arena, enemy, time, there, here, room, outlook["slack"]
            )
        apart = max(abs(point["x"] - unit["x"]), abs(point["y"] - unit["y"]))
        if seen * ours > 0 and apart >= outlook["gun"]["safe_range"]:
            their_room = outlook["rooms"][time, foe["index"]]
            best = max(best, seen * sure_harm(arena, unit, time, here, there, their_room, 0.0))
    terms[OPENING] += ours * best


@inlined
def _shots(outlook: Record, gun: Record, waited: float) -> float:
    if waited < 0:
        return 0.0
    return float(outlook["firing_times"][math.ceil(waited)] * max(_BURST_TICKS / gun["pause"], 1.0))


@kernel
def sure_harm(
    arena: Record,
    shooter: Record,
    ticks: int,
    origin: Point,
    target: Point,
    room: Record,
    slack: float,
) -> float:
    """What a shot in so many ticks, by a unit at `origin`, must cost one at `target`, on average.

    The target is taken to be wider than it is by `slack`.
    """
    gun = arena["guns"][shooter["weapon"]]
    across, rise = target[0] - origin[0], target[1] - origin[1]
    distance = max(math.sqrt(across**2 + rise**2), 1.0)
    bearing = math.atan2(rise, across)
    width = _sure_width(arena, gun, abs(across) / distance, abs(rise) / distance, distance, room)
    spread = _spread(arena, shooter, gun, bearing, ticks)
    direct = min(max(width + slack, 0.0) / (2 * distance * spread), 1.0)
    if gun["explosion_radius"] == 0:
        return direct * _harm(arena, gun["damage"], room["health"])
    caught = 0
    for offset in _BLAST_RAYS:
        caught += _is_caught(arena, gun, origin, bearing + offset * spread, target, room)
    blast = (1 - direct) * caught / len(_BLAST_RAYS)
    full = _harm(arena, gun["damage"] + gun["explosion_damage"], room["health"])
    return direct * full + blast * _harm(arena, gun["explosion_damage"], room["health"])


@inlined
def _harm(arena: Record, damage: int, health: int) -> float:
    """In points. A wound costs part of a death too, the more so the less life it leaves."""
    return float(damage + _DEATH * arena["kill_score"] * min(damage / max(health, 1), 1.0) ** 3)


@inlined
def _spread(arena: Record, shooter: Record, gun: Record, bearing: float, ticks: int) -> float:
    """The least that a gun's spread can be, if it must turn to a bearing by then."""
    turn = abs(bearing - shooter["angle"]) if shooter["has_angle"] else 0.0
    widest = min(shooter["spread"] + min(turn, math.tau - turn), gun["max_spread"])
    calming = gun["aim_speed"] * arena["tick_seconds"] * ticks / 2
    return float(max(widest - calming, gun["min_spread"], 1e-6))


@inlined
def _sure_width(
    arena: Record, gun: Record, level: float, steep: float, distance: float, room: Record
) -> float:
    """`level` and `steep` are the cosine and the sine of the line of fire, without their signs."""
    width = arena["unit_width"] + gun["bullet_size"]
    height = arena["unit_height"] + gun["bullet_size"]
    way = distance - (level**2 * width + steep**2 * height) / 2
    speed = arena["unit_max_horizontal_speed"]
    closing = max(gun["bullet_speed"] - _RETREAT * speed * abs(level - steep), speed)
    run = speed * max(way / closing - REACTION * arena["tick_seconds"], 0.0)
    left, low, right, high = reach(room, run)
    # A unit that cannot help falling can still choose when the bullet gets to it.
    timing = abs(low + high) / 2 * (right - left) / distance
    return float(steep * (width - right + left) + level * (height - high + low - timing))


@kernel
def _is_caught(
    arena: Record, gun: Record, origin: Point, angle: float, target: Point, room: Record
) -> bool:
    """Whether a rocket meets a wall that is too near for the target, but not for the shooter."""
    step = _STRIDE * gun["bullet_speed"] * arena["tick_seconds"]
    dx, dy = step * math.cos(angle), step * math.sin(angle)
    x, y = origin[0], origin[1] + arena["unit_height"] / 2
    strides = flight_time(arena, square(x, y, gun["bullet_size"]), dx, dy, _STRIDES)
    blast = square(x + dx * strides, y + dy * strides, 2 * gun["explosion_radius"])
    run = (
        (strides * _STRIDE - REACTION) * arena["unit_max_horizontal_speed"] * arena["tick_seconds"]
    )
    left, low, right, high = reach(room, max(run, 0.0))
    return (
        strides <= _STRIDES
        and gap(blast, unit_box(arena, target[0] + left, target[1] + low)) < 0
        and gap(blast, unit_box(arena, target[0] + right, target[1] + high)) < 0
        and gap(blast, unit_box(arena, origin[0], origin[1])) > -run
    )
