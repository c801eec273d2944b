"""The odds of a shot that is yet to be fired, against the best dodge.

Seen along the line of fire, a target is so wide, and can shift so far before the bullet is there.
What is left over cannot be dodged, and the odds are its share of the gun's spread. A unit that
falls gains nothing by it, as the shot is aimed to fall with it. `rockets` adds what blasts do.
"""

import math

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.codeside.bots.champion.aim import Point
from botdojo.games.codeside.bots.champion.outlook import EXPECTED, OPENING, PERIL
from botdojo.games.codeside.bots.champion.rockets import Target, sure_damage
from botdojo.games.codeside.bots.champion.room import REACTION, measure, reach, run_in
from botdojo.games.codeside.bots.params import MAX_DEPTH
from botdojo.games.codeside.rules.geometry import cell_of
from botdojo.games.codeside.state import NOTHING

_SAMPLED = 3
"""A shot is judged in one of this many ticks, and stands for them all."""
_BURST_TICKS = 18
"""All that a gun fires within this time counts as one shot."""
_RETREAT = 0.8
"""How much of its speed a dodging unit can also put into running from the bullet."""
_DEATH = 0.4
"""The part of the kill score that a deadly shot is charged, as it may never be fired."""
_LEAD_ROUNDS = 2
_RAYS, _RAY_STEP = 3, 0.15
"""So many rockets on each side of the aim, this far apart, stand for all that could be fired."""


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
    aim = _lead(arena, gun, across, rise, room)
    spread = _spread(arena, shooter, gun, aim, ticks)
    if gun["explosion_radius"]:
        return _rocket_harm(arena, gun, origin, aim, spread, (target, room, slack))
    width = _sure_width(arena, gun, abs(across) / distance, abs(rise) / distance, distance, room)
    odds = min(max(width + slack, 0.0) / (2 * distance * spread), 1.0)
    return odds * _harm(arena, gun["damage"], room["health"])


@inlined
def _lead(arena: Record, gun: Record, across: float, rise: float, room: Record) -> float:
    """The angle to the middle of where a target can be when the bullet is there."""
    speed, drift = gun["bullet_speed"] * arena["tick_seconds"], 0.0
    for _ in range(_LEAD_ROUNDS):
        flight = math.sqrt(across**2 + (rise + drift) ** 2) / speed
        _, low, _, high = reach(room, run_in(arena, flight + REACTION))
        drift = (low + high) / 2
    return math.atan2(rise + drift, across)


@inlined
def _rocket_harm(
    arena: Record, gun: Record, origin: Point, aim: float, spread: float, target: Target
) -> float:
    """A spread that is narrower than the harmful angles is taken to be on the worst of them."""
    total = worst = 0.0
    for ray in range(-_RAYS, _RAYS + 1):
        damage = sure_damage(arena, gun, origin, aim + ray * _RAY_STEP, target)
        harm = _harm(arena, damage, target[1]["health"])
        total, worst = total + harm, max(worst, harm)
    return min(total * _RAY_STEP / (2 * spread), worst)


@inlined
def _harm(arena: Record, damage: int, health: int) -> float:
    """In points. A wound costs part of a death too, the more so the less life it leaves."""
    return float(damage + _DEATH * arena["kill_score"] * min(damage / max(health, 1), 1.0) ** 3)


@inlined
def _spread(arena: Record, shooter: Record, gun: Record, aim: float, ticks: int) -> float:
    """The least that a gun's spread can be, if it must turn to an angle by then."""
    turn = abs(aim - shooter["angle"]) if shooter["has_angle"] else 0.0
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
    left, low, right, high = reach(room, run_in(arena, way / closing / arena["tick_seconds"]))
    return float(steep * (width - right + left) + level * (height - high + low))
