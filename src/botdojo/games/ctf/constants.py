"""The numbers of the game, in metres, seconds and radians. All are SDK 1.7's unless marked."""

import math
from enum import IntEnum

FRAMES_PER_SECOND = 30  # Ours: the original's frames varied.
FRAME = 1 / FRAMES_PER_SECOND
THINKING_TIME = 0.12
FRAMES_PER_TICK = math.ceil(THINKING_TIME / FRAME)
TICK = FRAMES_PER_TICK * FRAME

RADIUS = 0.25
WALK_SPEED = 3.0
STRAFE_SPEED = 2.5  # Attack with a point to look at. From a later SDK.
RUN_SPEED = 6.0
TURN_SPEED = 2.5
ARRIVAL_RADIUS = 0.3
ATTACK_SPACING = 1.5
HOLDING_LOOKAHEAD = 1.5

IDLE_ORDER_DELAY = 0.5
ORDER_DELAY = 1.0
DEFEND_ORDER_DELAY = 2.0

WIDE_CONE = math.pi / 2
NARROW_CONE = math.pi / 6
VIEW_DISTANCE = 250.0
AWARENESS = 2.5
NOISE_BEGINS, NOISE_ENDS = 0.7, 2.0
"""How long after an event its author is perceived from any direction."""

FIRING_RANGE = 15.0
KEEPING_RANGE = 20.0
RELOAD = 1.52
WALK_FIRE_DELAY = 0.63
RUN_FIRE_DELAY = 1.08
LEAST_FIRE_DELAY = 0.3
"""After a respawn, or when the locked victim dies first."""
AIM_TOLERANCE = 0.05
TURN_TOLERANCE = 0.01
TURN_FIRE_DELAY = 0.5
LEAST_WATCH = 1.0
"""The shortest time that a defender keeps one direction."""
HEALTH = 100.0

FLAG_REACH = 2.0
RAISED_FLAG_REACH = math.sqrt(FLAG_REACH**2 - 1)
"""A carried or dropped flag floats a metre up."""
FLAG_RETURN = 30.0
FIRST_FLAG_RETURN = 0.1
SPAWN_PROTECTION = 2.5
SPAWN_CLEARANCE = 0.3

LOW = 1
"""The height of a block that stops feet alone. Anything higher stops sight and fire too."""
TEAMS = ("Red", "Blue")

# Our limits.
MAX_TEAM = 20
MAX_SIDE = 128
MAX_WAYPOINTS = 2048  # Terminator zigzags along 1,200.
MAX_DURATION = 3600
MIN_RESPAWN = 0.5


class State(IntEnum):
    UNKNOWN = 0
    IDLE = 1
    DEFENDING = 2
    MOVING = 3
    ATTACKING = 4
    CHARGING = 5
    SHOOTING = 6
    TAKING_ORDERS = 7
    HOLDING = 8
    DEAD = 9


class EventType(IntEnum):
    KILLED = 1
    PICKED_UP = 2
    DROPPED = 3
    CAPTURED = 4
    RESTORED = 5
    RESPAWNED = 6
