"""Small things that every rule needs: timers, distances, facing and events."""

import math

import numpy as np

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.ctf.constants import FRAME, EventType
from botdojo.games.ctf.state import MAX_EVENTS, NOBODY

EPSILON = 1e-9


@inlined
def count_down(timer: float) -> float:
    return timer - FRAME if timer > FRAME + EPSILON else 0.0


@inlined
def squared_distance(bot: Record, x: float, y: float) -> float:
    dx, dy = x - bot["x"], y - bot["y"]
    return float(dx * dx + dy * dy)


@inlined
def point_ahead(order: Record) -> tuple[float, float]:
    """An order's next waypoint or direction, which is stored in single precision."""
    return np.float64(order["x"][order["next"]]), np.float64(order["y"][order["next"]])


@kernel
def angle_to(bot: Record, dx: float, dy: float) -> float:
    """The signed turn from a bot's facing to a direction."""
    along = bot["face_x"] * dx + bot["face_y"] * dy
    return math.atan2(bot["face_x"] * dy - bot["face_y"] * dx, along)


@kernel
def face(bot: Record, dx: float, dy: float) -> None:
    """Turn at once to a direction, unless it is zero."""
    length = math.sqrt(dx * dx + dy * dy)
    if length > EPSILON:
        bot["face_x"], bot["face_y"] = dx / length, dy / length


@kernel
def announce(s: Record, kind: EventType, subject: int, instigator: int) -> None:
    if instigator != NOBODY:
        s["bots"][instigator]["noise"] |= 1
    if s["event_count"] < MAX_EVENTS:
        event = s["events"][s["event_count"]]
        event["type"], event["frame"] = kind.value, s["frame"]
        event["subject"], event["instigator"] = subject, instigator
        s["event_count"] += 1
