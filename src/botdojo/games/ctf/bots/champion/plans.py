"""The order that each of our bots is following, kept so that a rollout can carry it on."""

from botdojo.core.jit import Array, Record, entry
from botdojo.core.records import record
from botdojo.games.ctf.constants import ORDER_DELAY, RUN_SPEED, TICK, State
from botdojo.games.ctf.model import KINDS
from botdojo.games.ctf.protocol import Attack, Charge, Move
from botdojo.games.ctf.rules.basics import squared_distance

Step = Move | Charge | Attack
"""The orders that the champion gives."""

MAX_POINTS = 40
PLAN = record(
    kind="i8",  # the State that it leads to
    fresh="?",  # it has yet to be given
    wait="f8",  # what is left of its delay
    next="i8",
    count="i8",
    look_x="f8",
    look_y="f8",
    points=("f8", (MAX_POINTS, 2)),
)
_PASSED = RUN_SPEED * TICK


def write_plan(plan: Record, order: Step) -> None:
    look = order.look_at if isinstance(order, Attack) and order.look_at else (0.0, 0.0)
    plan["kind"], plan["fresh"] = KINDS[type(order)], True
    plan["next"], plan["count"] = 0, len(order.target)
    plan["look_x"], plan["look_y"] = look
    plan["points"][: len(order.target)] = order.target


def read_plan(plan: Record, bot: str, description: str) -> Step:
    points = [(x, y) for x, y in plan["points"][plan["next"] : plan["count"]].tolist()]
    if plan["kind"] == State.ATTACKING:
        look = float(plan["look_x"]), float(plan["look_y"])
        return Attack(bot, points, look if any(look) else None, description)
    return (Move if plan["kind"] == State.MOVING else Charge)(bot, points, description)


@entry
def follow_plans(plans: Array, ours: Array, elapsed: float) -> None:
    for index in range(len(plans)):
        plan, bot = plans[index], ours[index]
        if bot["state"] == State.IDLE or bot["state"] == State.DEAD:
            plan["next"] = plan["count"]
        elif bot["state"] == State.TAKING_ORDERS:
            plan["wait"] = max(plan["wait"] - elapsed, 0.0)
        elif bot["state"] == State.SHOOTING and plan["wait"] > 0:
            plan["wait"] = ORDER_DELAY
        elif bot["state"] != State.SHOOTING:
            plan["wait"] = 0.0
            for at in range(plan["next"], plan["count"] - 1):
                if squared_distance(bot, plan["points"][at, 0], plan["points"][at, 1]) < _PASSED**2:
                    plan["next"] = at + 1
