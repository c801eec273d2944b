"""What a bot sees and perceives, and what its commander learns from that."""

import math

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.ctf.constants import (
    AWARENESS,
    FIRING_RANGE,
    FRAMES_PER_SECOND,
    NARROW_CONE,
    NOISE_BEGINS,
    NOISE_ENDS,
    WIDE_CONE,
    State,
)
from botdojo.games.ctf.rules.basics import squared_distance
from botdojo.search.rays import line_of_sight

_WIDE = math.cos(WIDE_CONE / 2) ** 2
_NARROW = math.cos(NARROW_CONE / 2) ** 2
REMEMBERED_NOISE = (2 << round(NOISE_ENDS * FRAMES_PER_SECOND)) - 1
_AUDIBLE_NOISE = REMEMBERED_NOISE & -(1 << round(NOISE_BEGINS * FRAMES_PER_SECOND))


@inlined
def in_cone(bot: Record, x: float, y: float) -> bool:
    along = (x - bot["x"]) * bot["face_x"] + (y - bot["y"]) * bot["face_y"]
    least = (_NARROW if bot["narrow"] else _WIDE) * squared_distance(bot, x, y)
    return bool(along >= 0 and along * along >= least)


@inlined
def in_line(tall: Array, one: Record, other: Record) -> bool:
    return line_of_sight(tall, one["x"], one["y"], other["x"], other["y"])


@kernel
def perceive(s: Record, tall: Array, bot: Record) -> None:
    enemies = s["teams"][1 - bot["team"]]
    sees = perceives = 0
    for index in range(enemies["first"], enemies["end"]):
        enemy = s["bots"][index]
        gap = squared_distance(bot, enemy["x"], enemy["y"])
        if enemy["state"] == State.DEAD or gap > s["view_distance"] ** 2:
            continue
        noticed = gap <= AWARENESS**2 or in_cone(bot, enemy["x"], enemy["y"])
        if (noticed or enemy["noise"] & _AUDIBLE_NOISE) and in_line(tall, bot, enemy):
            perceives |= 1 << index
            sees |= noticed << index
    bot["sees"], bot["perceives"] = sees, perceives


@kernel
def is_covered(s: Record, bot: Record, x: float, y: float) -> bool:
    """Whether a point is in range of an enemy with whom the bot is face to face."""
    enemies = s["teams"][1 - bot["team"]]
    for index in range(enemies["first"], enemies["end"]):
        enemy = s["bots"][index]
        if (
            bot["sees"] >> index & 1
            and squared_distance(enemy, x, y) < FIRING_RANGE**2
            and in_cone(bot, enemy["x"], enemy["y"])
            and in_cone(enemy, bot["x"], bot["y"])
        ):
            return True
    return False


@kernel
def give_away(s: Record, bot: Record) -> None:
    """Tell the enemy's commander where a bot is and which way it faces."""
    known = bot["known"]
    known["x"], known["y"] = bot["x"], bot["y"]
    known["face_x"], known["face_y"] = bot["face_x"], bot["face_y"]
    known["frame"] = s["frame"]


@kernel
def refresh_views(s: Record) -> None:
    living = seen = 0
    for index in range(s["size"]):
        if s["bots"][index]["state"] != State.DEAD:
            living |= 1 << index
            seen |= s["bots"][index]["sees"]
    for index in range(s["size"]):
        bot = s["bots"][index]
        if bot["state"] == State.DEAD:
            bot["sees"] = bot["perceives"] = 0
            bot["known"]["state"], bot["known"]["frame"] = bot["state"], s["frame"]
            continue
        # Its perception may still name an enemy that died later in this frame. The SDK's own
        # example relies on a holding bot always perceiving someone.
        bot["sees"] &= living
        if seen >> index & 1:
            give_away(s, bot)
            bot["known"]["state"] = bot["state"]
