"""Fights solved from the exact timings: each bot near an enemy tries its options in rollouts.

Nothing here knows the duel table. That the bot which stops first wins, that a pair can rush one
defender and that a turned back is a free kill all come out of playing them through.
"""

import math
from enum import IntEnum

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, entry, kernel, spend
from botdojo.core.records import record, wide
from botdojo.games.ctf.bots.champion.contacts import find_foes, find_friends, forecast
from botdojo.games.ctf.bots.champion.plans import PLAN
from botdojo.games.ctf.bots.champion.rollouts import SAMPLES, Arena, play_out
from botdojo.games.ctf.constants import State
from botdojo.games.ctf.rules.basics import squared_distance
from botdojo.games.ctf.rules.ground import Ground
from botdojo.games.ctf.rules.orders import order_delay
from botdojo.games.ctf.state import NOBODY
from botdojo.search.nodes import copy_record


class Option(IntEnum):
    CARRY_ON = 0
    PROPOSAL = 1
    """The order that the bot's role asks for."""
    STAND = 2
    """Freeze, which readies the weapon, then turn to the threat."""
    STALK = 3
    """Walk at the threat, facing it."""
    RUSH = 4
    SNEAK = 5
    """Keep to the way, at a walk and facing the threat."""
    DASH = 6
    """Keep to the way, and stop for nothing."""


MIND = record(
    roams="?",  # it may leave its place to attack
    judged="f8",  # when
    choice="i8",
    kept=PLAN,  # what it was doing before its role's proposal
    first=PLAN,  # what the other options are measured against
    best=PLAN,
)

_OPTIONS = len(Option)
_REST = 0.35
"""Seconds before a bot is judged again, unless its role proposes something."""
_PREY_RANGE = 19.0
_LEAD = 1.3
"""A bot turns to where its threat will be in this many seconds."""
_REACH = 7.0
"""How far a stalk, a rush or a sneak goes."""


@entry
def judge_all(arena: Arena, ground: Ground, minds: Array, now: float, meter: Meter) -> None:
    """Set each bot's `choice`, and leave the plan that it chose in `arena.plans`.

    Proposals start out in the plans, so bots that set off together are judged together.
    """
    waiting = 0
    for index in range(len(minds)):
        mind, state, proposed = (
            minds[index],
            arena.ours[index]["state"],
            arena.plans[index]["fresh"],
        )
        mind["choice"] = Option.PROPOSAL.value if proposed else Option.CARRY_ON.value
        if state != State.DEAD and state != State.SHOOTING:
            waiting |= (proposed or now - mind["judged"] >= _REST) << index
    while waiting:
        index = _most_urgent(minds, waiting)
        waiting ^= 1 << index
        foes, threat = find_foes(arena, ground.tall, index)
        if foes and _judge(arena, ground, minds[index], (index, foes, threat), meter):
            minds[index]["judged"] = now
    for index in range(len(minds)):
        plan = arena.plans[index]
        if plan["fresh"]:
            plan["fresh"] = False
            plan["wait"] = order_delay(arena.ours[index]["state"], plan["kind"])


@kernel
def _most_urgent(minds: Array, waiting: int) -> int:
    chosen, earliest = wide(NOBODY), math.inf
    for index in range(len(minds)):
        when = -math.inf if minds[index]["choice"] == Option.PROPOSAL else minds[index]["judged"]
        if waiting >> index & 1 and when < earliest:
            chosen, earliest = index, when
    return chosen


@kernel
def _judge(
    arena: Arena, ground: Ground, mind: Record, fight: tuple[int, int, int], meter: Meter
) -> bool:
    """False if the meter ran out first."""
    index, foes, threat = fight
    bot, enemy, weights = arena.ours[index], arena.theirs[threat], arena.weights[0]
    friends = find_friends(arena.ours, index, enemy)
    if not spend(meter, SAMPLES):
        return False
    first, fallen = play_out(arena, ground, friends, foes, wide(0))
    second, fallen_too = play_out(arena, ground, friends, foes, wide(1))
    doomed = (fallen | fallen_too) >> index & 1 == 1
    if not (fallen or fallen_too or squared_distance(bot, enemy["x"], enemy["y"]) < _PREY_RANGE**2):
        return True
    proposed = mind["choice"] == Option.PROPOSAL
    best = (first + second) / SAMPLES + weights["urge"] * proposed
    if proposed and bot["state"] == State.TAKING_ORDERS:
        best -= weights["dithering"]
    copy_record(mind["first"], arena.plans[index])
    copy_record(mind["best"], arena.plans[index])
    aim = forecast(arena, ground.tall, threat, _LEAD)
    for option in range(_OPTIONS):
        if not (
            _draft(arena.plans[index], option, bot, mind, aim, doomed) and spend(meter, SAMPLES)
        ):
            continue
        worth = play_out(arena, ground, friends, foes, wide(0))[0]
        if worth <= first and not fallen_too:
            continue
        worth = (worth + play_out(arena, ground, friends, foes, wide(1))[0]) / SAMPLES
        if option != Option.CARRY_ON:
            worth -= weights["inertia"] * (1 if option == Option.STAND or mind["roams"] else 2)
        if worth > best:
            best, mind["choice"] = worth, option
            copy_record(mind["best"], arena.plans[index])
    copy_record(arena.plans[index], mind["best"])
    return True


@kernel
def _draft(
    plan: Record, option: int, bot: Record, mind: Record, aim: tuple[float, float], doomed: bool
) -> bool:
    """Write an option into `plan`. False if it makes no sense for this bot now."""
    if option == Option.CARRY_ON or option == Option.PROPOSAL:
        copy_record(plan, mind["kept"])
        return bool(option == Option.CARRY_ON and mind["first"]["fresh"])
    copy_record(plan, mind["first"])
    plan["fresh"], plan["kind"] = True, State.ATTACKING.value
    plan["look_x"], plan["look_y"] = aim
    under_way = plan["next"] < plan["count"]
    if option == Option.DASH:
        plan["kind"] = State.MOVING.value
        return bool(
            under_way and bot["carries"] and doomed and mind["first"]["kind"] != State.MOVING
        )
    if option == Option.SNEAK:
        if under_way:
            _go_towards(plan, bot, plan["points"][plan["next"], 0], plan["points"][plan["next"], 1])
        return bool(under_way and doomed)
    if option == Option.STAND:
        _go_towards(plan, bot, bot["x"], bot["y"])
        return True
    _go_towards(plan, bot, aim[0], aim[1])
    if option == Option.RUSH:
        plan["kind"] = State.CHARGING.value
        return bool(mind["roams"])
    return bool(mind["roams"] or doomed)


@kernel
def _go_towards(plan: Record, bot: Record, x: float, y: float) -> None:
    share = _REACH / max(math.sqrt(squared_distance(bot, x, y)), _REACH)
    plan["next"], plan["count"] = 0, 1
    plan["points"][0, 0] = bot["x"] + (x - bot["x"]) * share
    plan["points"][0, 1] = bot["y"] + (y - bot["y"]) * share
