"""Who belongs in a bot's fight: a quick look ahead that spares most bots any rollout."""

import math

from botdojo.core.jit import Array, Record, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.bots.champion.belief import STEP, centre, follow
from botdojo.games.ctf.bots.champion.rollouts import FRESH, Arena, is_standing, particle_of
from botdojo.games.ctf.bots.champion.units import heading
from botdojo.games.ctf.constants import FIRING_RANGE, RUN_SPEED, WALK_SPEED, State
from botdojo.games.ctf.rules.basics import squared_distance
from botdojo.games.ctf.state import NOBODY
from botdojo.search.rays import first_hit, line_of_sight

_LIKELY = 0.4
_MOST_FOES, _MOST_FRIENDS = 5, 5
_FRIEND_RANGE = 18.0
_CONTACT = FIRING_RANGE + 3
_LOOKS, _LOOK_SECONDS = 7, 0.4
_OUT_OF_REACH = _CONTACT + 2 * RUN_SPEED * _LOOKS * _LOOK_SECONDS
_NO_CONTACT = math.inf


@kernel
def find_foes(arena: Arena, tall: Array, index: int) -> tuple[int, int]:
    """The set of enemies that a bot may soon have in range, and the first of them."""
    foes, threat, soonest, count = 0, NOBODY, _NO_CONTACT, 0
    for number in range(len(arena.theirs)):
        enemy = arena.theirs[number]
        known = enemy["age"] <= FRESH or enemy["posted"] >= _LIKELY
        gap = math.sqrt(squared_distance(arena.ours[index], enemy["x"], enemy["y"]))
        if enemy["state"] == State.DEAD or not known or gap > _OUT_OF_REACH:
            continue
        when = _first_contact(arena, tall, index, number) + gap / _OUT_OF_REACH
        if when < soonest:
            threat, soonest = number, when
        elif when == _NO_CONTACT or count >= _MOST_FOES:
            continue
        foes, count = foes | 1 << number, count + 1
    return foes, threat


@kernel
def find_friends(ours: Array, index: int, threat: Record) -> int:
    """A bot and its nearest friends, as a set."""
    friends = 1 << index
    for _ in range(_MOST_FRIENDS - 1):
        nearest, least = index, _FRIEND_RANGE**2
        for number in range(len(ours)):
            other = ours[number]
            gap = min(
                squared_distance(other, ours[index]["x"], ours[index]["y"]),
                squared_distance(other, threat["x"], threat["y"]),
            )
            if gap < least and other["state"] != State.DEAD and not friends >> number & 1:
                nearest, least = number, gap
        friends |= 1 << nearest
    return friends


@kernel
def forecast(arena: Arena, tall: Array, number: int, seconds: float) -> tuple[float, float]:
    """Where an enemy will be."""
    enemy, particle = arena.theirs[number], particle_of(arena, number, wide(0))
    moving = State.MOVING <= enemy["state"] <= State.CHARGING
    if is_standing(enemy, wide(0)) or (enemy["age"] == 0 and not moving):
        return enemy["x"], enemy["y"]
    distance = particle["speed"] * seconds
    if enemy["age"] == 0:
        dx, dy = heading(enemy)
        if first_hit(tall, enemy["x"], enemy["y"], dx, dy, distance) == distance:
            return enemy["x"] + dx * distance, enemy["y"] + dy * distance
    cell = follow(arena.flows[particle["flow"]], particle["cell"], int(distance / STEP))
    return centre(cell, tall.shape[1])


@kernel
def _first_contact(arena: Arena, tall: Array, index: int, number: int) -> float:
    for look in range(_LOOKS):
        seconds = look * _LOOK_SECONDS
        x, y = _along_plan(arena.ours[index], arena.plans[index], seconds)
        enemy_x, enemy_y = forecast(arena, tall, number, seconds)
        near = (x - enemy_x) ** 2 + (y - enemy_y) ** 2 < _CONTACT**2
        if near and line_of_sight(tall, x, y, enemy_x, enemy_y):
            return seconds
    return _NO_CONTACT


@kernel
def _along_plan(bot: Record, plan: Record, seconds: float) -> tuple[float, float]:
    left = seconds * (WALK_SPEED if plan["kind"] == State.ATTACKING else RUN_SPEED)
    x, y = bot["x"], bot["y"]
    for at in range(plan["next"], plan["count"]):
        dx, dy = plan["points"][at, 0] - x, plan["points"][at, 1] - y
        leg = math.sqrt(dx * dx + dy * dy)
        if leg > left:
            return x + dx * left / leg, y + dy * left / leg
        x, y, left = x + dx, y + dy, left - leg
    return x, y
