"""The life of an order: its delay, its start, its interruption and its end.

A bot has two slots for orders. One holds its current order; the other may hold the single order
that it saved when it stopped to shoot.
"""

import math

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.games.ctf.constants import (
    ATTACK_SPACING,
    DEFEND_ORDER_DELAY,
    IDLE_ORDER_DELAY,
    LEAST_WATCH,
    MAX_WAYPOINTS,
    ORDER_DELAY,
    TURN_FIRE_DELAY,
    TURN_SPEED,
    TURN_TOLERANCE,
    State,
)
from botdojo.games.ctf.rules.basics import angle_to, face, point_ahead
from botdojo.games.ctf.rules.ground import nearest_free
from botdojo.games.ctf.state import NO_ORDER

_ZERO_VECTOR = 0.001
"""The squared length under which the SDK calls a vector zero."""


@entry
def issue(
    match: Array,
    tight: Array,
    region: Array,
    index: int,
    kind: int,
    points: Array,
    look: tuple[float, float],
) -> None:
    """Give an order to a bot. `kind` is the `State` that it leads to, as an int.

    A row of `points` is a waypoint (x, y), or for Defend a direction and its time (x, y, seconds).
    A `look` of (0, 0) is none.
    """
    bot = match[0]["bots"][index]
    if bot["state"] == State.DEAD:
        return
    bot["current"] = 1 if bot["saved"] == 0 else 0
    order = bot["orders"][bot["current"]]
    order["kind"], order["count"], order["next"] = kind, 0, 0
    order["pending"] = order["possible"] = True
    order["look_x"], order["look_y"] = look
    order["looks"] = kind == State.ATTACKING and (look[0] != 0 or look[1] != 0)
    if kind == State.DEFENDING:
        _set_directions(order, points)
    else:
        _set_waypoints(bot, order, tight, region, points)
    bot["wait"] = order_delay(bot["state"], kind)
    bot["state"] = State.TAKING_ORDERS.value


@kernel
def order_delay(state: int, kind: int) -> float:
    if state == State.DEFENDING or kind == State.DEFENDING:
        return DEFEND_ORDER_DELAY
    if state == State.HOLDING:
        return 0.0
    return IDLE_ORDER_DELAY if state == State.IDLE else ORDER_DELAY


@kernel
def _set_directions(order: Record, points: Array) -> None:
    for i in range(min(len(points), MAX_WAYPOINTS)):
        x, y, at = points[i, 0], points[i, 1], order["count"]
        if x * x + y * y >= _ZERO_VECTOR:
            order["x"][at], order["y"][at] = x, y
            order["seconds"][at] = max(points[i, 2], LEAST_WATCH)
            order["count"] += 1


@kernel
def _set_waypoints(bot: Record, order: Record, tight: Array, region: Array, points: Array) -> None:
    spacing = ATTACK_SPACING if order["kind"] == State.ATTACKING else 0.0
    kept_x = kept_y = math.inf
    for i in range(min(len(points), MAX_WAYPOINTS)):
        if math.hypot(points[i, 0] - kept_x, points[i, 1] - kept_y) >= spacing:
            kept_x, kept_y = points[i, 0], points[i, 1]
            x, y = nearest_free(tight, kept_x, kept_y)
            order["x"][order["count"]], order["y"][order["count"]] = x, y
            order["count"] += 1
            if region[int(y), int(x)] != region[int(bot["y"]), int(bot["x"])]:
                order["possible"] = False
    order["possible"] = order["possible"] and order["count"] > 0


@kernel
def begin(bot: Record) -> None:
    """The current order takes effect."""
    order = bot["orders"][bot["current"]]
    order["pending"] = False
    if not order["possible"]:
        bot["state"], bot["current"] = State.IDLE.value, NO_ORDER
        return
    bot["state"] = order["kind"]
    bot["narrow"] = order["kind"] == State.DEFENDING
    bot["targeting"] = order["kind"] != State.MOVING
    bot["corner"] = bot["corners"] = 0
    if order["kind"] == State.DEFENDING:
        order["next"] = 0
        watch(bot, order)


@kernel
def watch(bot: Record, order: Record) -> None:
    """A defender turns to its next direction."""
    if order["count"] == 0:
        return
    at = order["next"]
    dx, dy = point_ahead(order)
    turn = abs(angle_to(bot, dx, dy))
    if turn > TURN_TOLERANCE:
        bot["fire_delay"] = TURN_FIRE_DELAY + (turn - TURN_TOLERANCE) / TURN_SPEED
    face(bot, dx, dy)
    bot["wait"], order["next"] = order["seconds"][at], (at + 1) % order["count"]


@kernel
def interrupt(bot: Record) -> None:
    """Stop to shoot. A bot that is already shooting has no current order, so it saves nothing."""
    bot["saved"], bot["current"] = bot["current"], NO_ORDER
    bot["state"] = State.SHOOTING.value


@kernel
def finish(bot: Record) -> None:
    """The path or the shooting is over: take up the saved order, or idle."""
    bot["current"], bot["saved"] = bot["saved"], NO_ORDER
    bot["targeting"] = True
    if bot["current"] == NO_ORDER:
        bot["state"] = State.IDLE.value
    elif bot["orders"][bot["current"]]["pending"]:
        bot["wait"] = order_delay(State.SHOOTING.value, bot["orders"][bot["current"]]["kind"])
        bot["state"] = State.TAKING_ORDERS.value
    else:
        begin(bot)
