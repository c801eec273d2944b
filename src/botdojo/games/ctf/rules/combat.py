"""A bot's weapon, its choice of target, and its current action."""

import math

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.ctf.constants import (
    AIM_TOLERANCE,
    FIRING_RANGE,
    HOLDING_LOOKAHEAD,
    KEEPING_RANGE,
    LEAST_FIRE_DELAY,
    RELOAD,
    RUN_FIRE_DELAY,
    TURN_SPEED,
    WALK_FIRE_DELAY,
    EventType,
    State,
)
from botdojo.games.ctf.rules.basics import (
    EPSILON,
    angle_to,
    announce,
    count_down,
    point_ahead,
    squared_distance,
)
from botdojo.games.ctf.rules.flags import drop_flag
from botdojo.games.ctf.rules.orders import begin, finish, interrupt, watch
from botdojo.games.ctf.rules.sight import give_away, in_line, is_covered
from botdojo.games.ctf.state import NOBODY


@inlined
def update_weapon(s: Record, index: int) -> None:
    """Runs for the dead too: a bot killed earlier in this frame still fires."""
    bot = s["bots"][index]
    bot["fire_delay"], bot["reload"] = count_down(bot["fire_delay"]), count_down(bot["reload"])
    if bot["lock"] == NOBODY:
        return
    if s["bots"][bot["lock"]]["state"] == State.DEAD:
        bot["lock"], bot["fire_delay"] = NOBODY, max(bot["fire_delay"], LEAST_FIRE_DELAY)
    elif bot["reload"] == 0:
        _kill(s, index, bot["lock"])
        bot["lock"], bot["reload"] = NOBODY, RELOAD


@kernel
def _kill(s: Record, killer: int, victim: int) -> None:
    s["bots"][victim]["state"] = State.DEAD.value
    announce(s, EventType.KILLED, victim, killer)
    give_away(s, s["bots"][killer])
    drop_flag(s, victim)


@kernel
def update_target(s: Record, tall: Array, bot: Record) -> None:
    if not bot["targeting"] or bot["perceives"] == 0:
        bot["target"] = NOBODY
        return
    if bot["target"] != NOBODY and _can_target(s, tall, bot, bot["target"], KEEPING_RANGE**2):
        return
    bot["target"], nearest = NOBODY, FIRING_RANGE**2
    enemies = s["teams"][1 - bot["team"]]
    for index in range(enemies["first"], enemies["end"]):
        if bot["perceives"] >> index & 1 and _can_target(s, tall, bot, index, nearest):
            enemy = s["bots"][index]
            bot["target"], nearest = index, squared_distance(bot, enemy["x"], enemy["y"])
    if bot["target"] != NOBODY:
        enemy = s["bots"][bot["target"]]
        turn = abs(angle_to(bot, enemy["x"] - bot["x"], enemy["y"] - bot["y"]))
        bot["fire_delay"] += max(turn - AIM_TOLERANCE, 0.0) / TURN_SPEED
        interrupt(bot)


@kernel
def _can_target(s: Record, tall: Array, bot: Record, index: int, squared_range: float) -> bool:
    enemy = s["bots"][index]
    return bool(
        bot["perceives"] >> index & 1 == 1
        and enemy["state"] != State.DEAD
        and squared_distance(bot, enemy["x"], enemy["y"]) < squared_range
        and not _is_protected(s, enemy)
        and in_line(tall, bot, enemy)
    )


@inlined
def _is_protected(s: Record, bot: Record) -> bool:
    base = s["teams"][bot["team"]]["base"]
    inside = base[0] <= bot["x"] <= base[2] and base[1] <= bot["y"] <= base[3]
    return bool(bot["protection"] > 0 and inside)


@kernel
def act(s: Record, bot: Record) -> None:
    if bot["state"] == State.SHOOTING:
        if bot["target"] == NOBODY:
            finish(bot)
        elif bot["fire_delay"] == 0 and bot["lock"] == NOBODY:
            bot["lock"] = bot["target"]
    elif bot["state"] == State.TAKING_ORDERS:
        bot["wait"] = count_down(bot["wait"])
        if bot["wait"] == 0:
            begin(bot)
    elif bot["state"] == State.DEFENDING:
        bot["wait"] = count_down(bot["wait"])
        if bot["wait"] == 0:
            watch(bot, bot["orders"][bot["current"]])
    # An order that has just begun, or resumed, slows the weapon from this very frame.
    if bot["state"] == State.MOVING or bot["state"] == State.CHARGING:
        bot["fire_delay"] = max(bot["fire_delay"], RUN_FIRE_DELAY)
    elif bot["state"] == State.ATTACKING or bot["state"] == State.HOLDING:
        bot["fire_delay"] = max(bot["fire_delay"], WALK_FIRE_DELAY)
        held = bot["sees"] != 0 and _must_hold(s, bot)
        bot["state"] = State.HOLDING.value if held else State.ATTACKING.value


@kernel
def _must_hold(s: Record, bot: Record) -> bool:
    x, y = point_ahead(bot["orders"][bot["current"]])
    dx, dy = x - bot["x"], y - bot["y"]
    scale = HOLDING_LOOKAHEAD / max(math.hypot(dx, dy), EPSILON)
    return is_covered(s, bot, bot["x"] + dx * scale, bot["y"] + dy * scale)
