"""A few seconds of one neighbourhood, played out by the game's own rules.

Our bots follow their plans. In the first sample, enemies go straight on or stay as they are. In
the second they follow the belief's flows, turn on us, or sweep their cones back.
"""

import math
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.bots.champion.belief import PARTICLES, centre, follow
from botdojo.games.ctf.bots.champion.units import heading
from botdojo.games.ctf.constants import (
    FIRING_RANGE,
    FRAME,
    KEEPING_RANGE,
    LEAST_WATCH,
    RUN_FIRE_DELAY,
    EventType,
    State,
)
from botdojo.games.ctf.rules.basics import squared_distance
from botdojo.games.ctf.rules.frame import advance
from botdojo.games.ctf.rules.ground import Ground
from botdojo.games.ctf.rules.orders import begin, issue
from botdojo.games.ctf.rules.sight import perceive
from botdojo.games.ctf.rules.staging import put
from botdojo.games.ctf.state import NOBODY
from botdojo.search.rays import first_hit

_WEIGHED = ("horizon", "kill_worth", "flag_worth", "inertia", "urge", "dithering")
WEIGHTS = np.dtype([(name, "f8") for name in _WEIGHED])
"""The parameters that compiled code reads."""
SAMPLES = 2
FRESH = 2.0
"""For this long after a sighting, an enemy's particles are close enough to fight over."""
_DISCOUNT = 0.9**FRAME
_OVERTIME = 1.6
_NEVER = 1 << 40
_CHUNK = 10
"""Frames between two looks at whether anything is left to happen."""
_GUESSED_POINTS = 6
_CELLS_A_POINT = 3
_STRAIGHT_ON = 12.0
_FACING_AHEAD = 0.95
_PROVOKING = 22.0


class Arena(NamedTuple):
    """Our bots are team 0 of `match`."""

    match: Array
    ours: Array
    theirs: Array
    plans: Array
    particles: Array
    flows: Array
    flags: Array
    """Ours, then theirs: x, y, and whether it lies at home."""
    points: Array
    """Scratch for an enemy's guessed order."""
    weights: Array


def new_arena(match: Array, *known: Array) -> Arena:
    ours, theirs, plans, particles, flows, weights = known
    s = match[0]
    s["view_distance"], s["wave_in"] = KEEPING_RANGE, _NEVER
    points = np.zeros((_GUESSED_POINTS + 1, 3))
    return Arena(match, ours, theirs, plans, particles, flows, np.zeros((2, 3)), points, weights)


@kernel
def play_out(
    arena: Arena, ground: Ground, friends: int, foes: int, sample: int
) -> tuple[float, int]:
    """The worth to us of what happens among two sets of bots, and the set of friends who die."""
    s = arena.match[0]
    s["frame"] = s["event_count"] = s["size"] = 0
    for team in range(2):
        _stage_team(arena, ground, team, foes if team else friends, sample)
    for index in range(s["size"]):
        perceive(s, ground.tall, s["bots"][index])
    while _goes_on(s, arena.weights[0]["horizon"]):
        advance(arena.match, ground, wide(_CHUNK))
    fallen = slot = 0
    for index in range(len(arena.ours)):
        if friends >> index & 1:
            fallen |= (s["bots"][slot]["state"] == State.DEAD) << index
            slot += 1
    return _worth(s, arena.weights[0]), fallen


@kernel
def particle_of(arena: Arena, enemy: int, sample: int) -> Record:
    return arena.particles[enemy, (2 * sample + 1) * PARTICLES // (2 * SAMPLES)]


@kernel
def is_standing(enemy: Record, sample: int) -> bool:
    """An enemy long out of sight takes part only because it may be standing there."""
    return bool(enemy["posted"] > (sample + 0.5) / SAMPLES or enemy["age"] > FRESH)


@kernel
def _goes_on(s: Record, horizon: float) -> bool:
    """While both sides stand: to the horizon, or a little longer if someone is taking aim."""
    teams, limit = 0, horizon
    for index in range(s["size"]):
        bot = s["bots"][index]
        teams |= (bot["state"] != State.DEAD) << bot["team"]
        if bot["state"] == State.SHOOTING:
            limit = horizon + _OVERTIME
    return bool(teams == 0b11 and s["frame"] * FRAME < limit)


@kernel
def _worth(s: Record, weights: Record) -> float:
    total = 0.0
    for event in s["events"][: s["event_count"]]:
        ours = s["bots"][event["instigator"]]["team"] == 0
        worth = 0.0
        if event["type"] == EventType.KILLED:
            worth = weights["kill_worth"] if ours else 1.0
        elif event["type"] == EventType.DROPPED:
            worth = -weights["flag_worth"]
        elif event["type"] == EventType.CAPTURED:
            worth = weights["flag_worth"]
        elif event["type"] == EventType.PICKED_UP:
            worth = weights["flag_worth"] / 2
        total += (worth if ours else -worth) * _DISCOUNT ** event["frame"]
    return total


@kernel
def _stage_team(arena: Arena, ground: Ground, number: int, members: int, sample: int) -> None:
    s = arena.match[0]
    team, units = s["teams"][number], arena.theirs if number else arena.ours
    loot, flag = s["teams"][1 - number], arena.flags[1 - number]
    loot["flag_x"], loot["flag_y"], loot["flag_home"] = flag[0], flag[1], flag[2] != 0
    loot["carrier"], loot["flag_timer"] = NOBODY, 0.0
    team["first"] = s["size"]
    for index in range(len(units)):
        unit, slot = units[index], s["size"]
        if members >> index & 1:
            s["size"] += 1
            bot = s["bots"][slot]
            bot["team"] = number
            if number:
                _stage_enemy(arena, ground, slot, index, sample)
            else:
                _stage_friend(arena, ground, slot, index)
            bot["reload"], bot["protection"] = unit["reload"], unit["protection"]
            if unit["carries"]:
                loot["carrier"] = slot
        elif unit["carries"]:
            loot["flag_x"] = math.inf
    team["end"] = s["size"]


@kernel
def _stage_friend(arena: Arena, ground: Ground, slot: int, index: int) -> None:
    unit, plan, bot = arena.ours[index], arena.plans[index], arena.match[0]["bots"][slot]
    pose = unit["x"], unit["y"], unit["face_x"], unit["face_y"]
    put(arena.match, ground.tight, slot, pose, wide(State.IDLE.value))
    bot["fire_delay"], bot["targeting"] = unit["fire_delay"], unit["state"] != State.MOVING
    if plan["next"] == plan["count"] or unit["state"] == State.SHOOTING:
        return
    bot["state"] = unit["state"]  # The order's delay depends on it.
    points, look = plan["points"][plan["next"] : plan["count"]], (plan["look_x"], plan["look_y"])
    issue(arena.match, ground.tight, ground.region, slot, plan["kind"], points, look)
    if not plan["fresh"]:
        bot["wait"] = plan["wait"]
        if unit["state"] != State.TAKING_ORDERS:
            begin(bot)


@kernel
def _stage_enemy(arena: Arena, ground: Ground, slot: int, index: int, sample: int) -> None:
    unit, bot = arena.theirs[index], arena.match[0]["bots"][slot]
    particle, in_view = particle_of(arena, index, sample), unit["age"] == 0
    stands = is_standing(unit, sample) and unit["state"] != State.HOLDING
    x, y = unit["x"], unit["y"]
    if not (in_view or stands):
        x, y = centre(particle["cell"], ground.tall.shape[1])
    pose = x, y, unit["face_x"], unit["face_y"]
    put(arena.match, ground.tight, slot, pose, wide(State.IDLE.value))
    bot["narrow"], bot["fire_delay"] = unit["narrow"], unit["fire_delay"]
    if in_view and unit["state"] == State.SHOOTING:
        return
    awaits_orders = in_view and (
        unit["state"] == State.IDLE or unit["state"] == State.TAKING_ORDERS
    )
    alert = awaits_orders or (in_view and unit["state"] == State.HOLDING)
    if (
        sample
        and alert
        and not (unit["narrow"] or unit["carries"])
        and _turn_on_us(arena, ground, slot)
    ):
        return
    if stands:
        if sample and unit["narrow"] and (unit["other_x"] != 0 or unit["other_y"] != 0):
            _sweep_back(arena, ground, slot, unit)
        return
    kind, count = _guess_way(arena, ground, bot, unit, particle, sample)
    along_x, along_y = heading(unit)
    look = 0.0, 0.0
    if in_view and along_x * unit["face_x"] + along_y * unit["face_y"] < _FACING_AHEAD:
        look = x + FIRING_RANGE * unit["face_x"], y + FIRING_RANGE * unit["face_y"]
    issue(arena.match, ground.tight, ground.region, slot, kind, arena.points[:count], look)
    if not awaits_orders:
        begin(bot)
        if kind == State.CHARGING:
            bot["fire_delay"] = RUN_FIRE_DELAY


@kernel
def _turn_on_us(arena: Arena, ground: Ground, slot: int) -> bool:
    """The enemy is ordered to attack the nearest of our bots. False if none is near."""
    s, points = arena.match[0], arena.points
    least, prey = _PROVOKING**2, (0.0, 0.0)
    for friend in s["bots"][: s["teams"][0]["end"]]:
        gap = squared_distance(s["bots"][slot], friend["x"], friend["y"])
        if gap < least:
            least, prey = gap, (friend["x"], friend["y"])
    if least == _PROVOKING**2:
        return False
    points[0, 0], points[0, 1] = prey
    kind = wide(State.ATTACKING.value)
    issue(arena.match, ground.tight, ground.region, slot, kind, points[:1], prey)
    return True


@kernel
def _sweep_back(arena: Arena, ground: Ground, slot: int, unit: Record) -> None:
    """The defender soon returns to the direction that it watched before."""
    points, kind = arena.points, wide(State.DEFENDING.value)
    points[0, 0], points[0, 1], points[0, 2] = unit["face_x"], unit["face_y"], LEAST_WATCH
    points[1, 0], points[1, 1], points[1, 2] = unit["other_x"], unit["other_y"], math.inf
    issue(arena.match, ground.tight, ground.region, slot, kind, points[:2], (0.0, 0.0))
    begin(arena.match[0]["bots"][slot])


@kernel
def _guess_way(
    arena: Arena, ground: Ground, bot: Record, unit: Record, particle: Record, sample: int
) -> tuple[int, int]:
    """Straight on in the first sample, then along the flow. Returns a kind and a count."""
    points, width = arena.points, ground.tall.shape[1]
    walks = unit["state"] == State.ATTACKING or unit["state"] == State.HOLDING
    x, y = bot["x"], bot["y"]
    count = 0
    if unit["age"] == 0 and (sample == 0 or unit["state"] == State.HOLDING):
        dx, dy = heading(unit)
        ahead = max(first_hit(ground.tall, x, y, dx, dy, _STRAIGHT_ON) - 1, 0.0)
        x, y = x + dx * ahead, y + dy * ahead
        points[0, 0], points[0, 1], count = x, y, 1
    cell = int(y) * width + int(x)
    for _ in range(_GUESSED_POINTS):
        cell = follow(arena.flows[particle["flow"]], cell, wide(_CELLS_A_POINT))
        points[count, 0], points[count, 1] = centre(cell, width)
        count += 1
    return State.ATTACKING.value if walks else State.CHARGING.value, count
