"""Each bot as compiled code needs it, with the timers that the protocol does not give.

The rules fix a weapon's delay and reload, so both follow from watching a bot's states and kills.
"""

import math

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.ctf.bots.champion.visibility import cone_sectors
from botdojo.games.ctf.constants import (
    AWARENESS,
    NARROW_CONE,
    RUN_FIRE_DELAY,
    TURN_FIRE_DELAY,
    TURN_SPEED,
    TURN_TOLERANCE,
    WALK_FIRE_DELAY,
    WIDE_CONE,
    State,
)
from botdojo.games.ctf.rules.basics import angle_to, squared_distance
from botdojo.games.ctf.rules.sight import in_cone
from botdojo.search.rays import line_of_sight

UNIT = record(
    x="f8",
    y="f8",
    face_x="f8",
    face_y="f8",
    state="i8",
    age="f8",  # of the fields above, in seconds
    narrow="?",
    step_x="f8",  # its last movement, if it was seen twice running
    step_y="f8",
    fire_delay="f8",
    reload="f8",
    protection="f8",
    carries="?",
    # Of enemies alone:
    posted="f8",  # the odds that it stands where it was last seen
    watched="i8",  # the sectors that its cone has covered from there
    other_x="f8",  # the direction that a defender watched before this one
    other_y="f8",
)

_STAYING = np.zeros(len(State))
_STAYING[[State.DEFENDING, State.IDLE, State.HOLDING]] = 0.95, 0.6, 0.7
_STAYING[[State.SHOOTING, State.TAKING_ORDERS]] = 0.3
_STAYING_KILLER = 0.7
"""A killer that was not in view is likely to have lain in wait."""
_POST_SECONDS = 60.0
_SAME_PLACE = 0.3


@entry
def track(ours: Array, theirs: Array, reports: Array, tall: Array, elapsed: float) -> None:
    """Take in a row of x, y, face_x, face_y, state and age for each bot: ours, then theirs."""
    for index in range(len(ours)):
        _follow(ours[index], reports[index], elapsed)
    for index in range(len(theirs)):
        enemy, report = theirs[index], reports[len(ours) + index]
        fresh = report[5] < enemy["age"] + elapsed / 2
        stayed = squared_distance(enemy, report[0], report[1]) < _SAME_PLACE**2
        if fresh:
            _follow(enemy, report, elapsed)
            _judge_post(enemy, stayed)
        else:
            _cool(enemy, elapsed)
            enemy["age"] = report[5]
            enemy["posted"] *= 1 - min(elapsed / _POST_SECONDS, 1.0)
            if enemy["posted"] > 0 and is_watched(ours, tall, enemy["x"], enemy["y"]):
                enemy["posted"] = 0.0


@kernel
def is_watched(ours: Array, tall: Array, x: float, y: float) -> bool:
    """Whether we would see an enemy at a point."""
    for bot in ours:
        if (
            bot["state"] != State.DEAD
            and (in_cone(bot, x, y) or squared_distance(bot, x, y) < AWARENESS**2)
            and line_of_sight(tall, bot["x"], bot["y"], x, y)
        ):
            return True
    return False


@kernel
def _cool(unit: Record, elapsed: float) -> None:
    unit["fire_delay"] = max(unit["fire_delay"] - elapsed, 0.0)
    unit["reload"] = max(unit["reload"] - elapsed, 0.0)
    unit["protection"] = max(unit["protection"] - elapsed, 0.0)


@kernel
def _follow(unit: Record, report: Array, elapsed: float) -> None:
    state, unbroken = int(report[4]), unit["age"] == 0 and unit["state"] != State.DEAD
    turn = abs(angle_to(unit, report[2], report[3])) if unbroken else 0.0
    delay = unit["fire_delay"]
    _cool(unit, elapsed)
    if state == State.MOVING or state == State.CHARGING:
        unit["fire_delay"], unit["narrow"] = RUN_FIRE_DELAY, False
    elif state == State.ATTACKING or state == State.HOLDING:
        unit["fire_delay"], unit["narrow"] = max(unit["fire_delay"], WALK_FIRE_DELAY), False
    elif state == State.SHOOTING:
        # Time spent turning pays off the aiming delay, which a rollout works out afresh.
        unit["fire_delay"] = max(delay - max(elapsed - turn / TURN_SPEED, 0.0), 0.0)
    elif state == State.DEFENDING:
        unit["narrow"] = True
        if turn > TURN_TOLERANCE and unit["state"] == State.DEFENDING:
            unit["fire_delay"] = TURN_FIRE_DELAY + turn / TURN_SPEED - elapsed / 2
            unit["other_x"], unit["other_y"] = unit["face_x"], unit["face_y"]
    unit["step_x"] = report[0] - unit["x"] if unbroken else 0.0
    unit["step_y"] = report[1] - unit["y"] if unbroken else 0.0
    unit["x"], unit["y"], unit["face_x"], unit["face_y"] = (
        report[0],
        report[1],
        report[2],
        report[3],
    )
    unit["state"], unit["age"] = state, report[5]


@kernel
def _judge_post(enemy: Record, stayed: bool) -> None:
    if not stayed:
        enemy["posted"] = enemy["other_x"] = enemy["other_y"] = 0.0
        enemy["watched"] = 0
    odds = _STAYING[enemy["state"]]
    if enemy["state"] == State.DEAD or enemy["protection"] > 0 or enemy["carries"]:
        enemy["posted"] = 0.0
    elif enemy["age"] > 0 and enemy["reload"] > 0 and enemy["state"] != State.SHOOTING:
        enemy["posted"] = max(enemy["posted"], _STAYING_KILLER)
    elif enemy["state"] == State.SHOOTING:
        enemy["posted"] = max(enemy["posted"], odds)
    else:
        enemy["posted"] = odds
    spread = NARROW_CONE if enemy["narrow"] else WIDE_CONE
    enemy["watched"] |= cone_sectors(enemy["face_x"], enemy["face_y"], spread)


@kernel
def heading(unit: Record) -> tuple[float, float]:
    """Where a bot is going: along its last step, or else the way that it faces."""
    length = math.hypot(unit["step_x"], unit["step_y"])
    if length > 0.1:
        return unit["step_x"] / length, unit["step_y"] / length
    return unit["face_x"], unit["face_y"]
