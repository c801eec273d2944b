"""Walking, running and turning to aim."""

import math

from botdojo.core.jit import Record, kernel
from botdojo.games.ctf.constants import (
    ARRIVAL_RADIUS,
    FRAME,
    RUN_SPEED,
    STRAFE_SPEED,
    TURN_SPEED,
    WALK_SPEED,
    State,
)
from botdojo.games.ctf.rules.basics import angle_to, face, point_ahead, squared_distance
from botdojo.games.ctf.rules.ground import Ground, find_way
from botdojo.games.ctf.rules.orders import finish
from botdojo.games.ctf.state import NOBODY


@kernel
def move_bots(s: Record, ground: Ground) -> None:
    for index in range(s["size"]):
        bot = s["bots"][index]
        if State.MOVING <= bot["state"] <= State.CHARGING:
            order = bot["orders"][bot["current"]]
            if bot["corner"] == bot["corners"]:
                x, y = point_ahead(order)
                find_way(ground, bot, x, y)
            _stride(bot, order)
            _pass_waypoints(bot, order)
        elif bot["state"] == State.SHOOTING and bot["target"] != NOBODY:
            _turn_towards(bot, s["bots"][bot["target"]])


@kernel
def _stride(bot: Record, order: Record) -> None:
    speed = RUN_SPEED
    if bot["state"] == State.ATTACKING:
        speed = STRAFE_SPEED if order["looks"] else WALK_SPEED
    left = speed * FRAME
    while left > 0 and bot["corner"] < bot["corners"]:
        x, y = bot["corner_x"][bot["corner"]], bot["corner_y"][bot["corner"]]
        distance = math.sqrt(squared_distance(bot, x, y))
        face(bot, x - bot["x"], y - bot["y"])
        if distance <= left:
            bot["x"], bot["y"] = x, y
            bot["corner"] += 1
        else:
            bot["x"] += bot["face_x"] * left
            bot["y"] += bot["face_y"] * left
        left -= distance
    if order["looks"]:
        face(bot, order["look_x"] - bot["x"], order["look_y"] - bot["y"])


@kernel
def _pass_waypoints(bot: Record, order: Record) -> None:
    while order["next"] < order["count"]:
        x, y = point_ahead(order)
        if squared_distance(bot, x, y) > ARRIVAL_RADIUS**2:
            return
        order["next"] += 1
        bot["corner"] = bot["corners"] = 0
    finish(bot)


@kernel
def _turn_towards(bot: Record, target: Record) -> None:
    turn = angle_to(bot, target["x"] - bot["x"], target["y"] - bot["y"])
    turn = min(max(turn, -TURN_SPEED * FRAME), TURN_SPEED * FRAME)
    cos, sin, x, y = math.cos(turn), math.sin(turn), bot["face_x"], bot["face_y"]
    face(bot, x * cos - y * sin, x * sin + y * cos)
