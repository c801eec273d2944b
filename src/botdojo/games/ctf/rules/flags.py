"""Picking a flag up, dropping it, scoring with it, and its return."""

from botdojo.core.jit import Record, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.constants import (
    FLAG_REACH,
    FLAG_RETURN,
    RAISED_FLAG_REACH,
    EventType,
    State,
)
from botdojo.games.ctf.rules.basics import announce, count_down, squared_distance
from botdojo.games.ctf.state import NOBODY


@kernel
def update_flag(s: Record, owner: int) -> None:
    team, thieves = s["teams"][owner], s["teams"][1 - owner]
    if team["carrier"] != NOBODY:
        carrier = s["bots"][team["carrier"]]
        team["flag_x"], team["flag_y"] = carrier["x"], carrier["y"]
        if squared_distance(carrier, thieves["goal_x"], thieves["goal_y"]) < RAISED_FLAG_REACH**2:
            thieves["score"] += 1
            announce(s, EventType.CAPTURED, owner, team["carrier"])
            _send_home(team)
        return
    if team["flag_timer"] > 0:
        team["flag_timer"] = count_down(team["flag_timer"])
        if team["flag_timer"] == 0:
            announce(s, EventType.RESTORED, owner, wide(NOBODY))
            _send_home(team)
    reach = FLAG_REACH if team["flag_home"] else RAISED_FLAG_REACH
    for index in range(thieves["first"], thieves["end"]):
        bot = s["bots"][index]
        near = squared_distance(bot, team["flag_x"], team["flag_y"]) < reach**2
        if near and bot["state"] != State.DEAD:
            team["carrier"], team["flag_home"] = index, False
            team["flag_x"], team["flag_y"] = bot["x"], bot["y"]
            announce(s, EventType.PICKED_UP, owner, index)
            return


@kernel
def drop_flag(s: Record, index: int) -> None:
    """Leave the flag where a bot stands, if it has one."""
    bot = s["bots"][index]
    owner = 1 - bot["team"]
    team = s["teams"][owner]
    if team["carrier"] == index:
        team["carrier"], team["flag_timer"] = NOBODY, FLAG_RETURN
        team["flag_x"], team["flag_y"] = bot["x"], bot["y"]
        announce(s, EventType.DROPPED, owner, index)


@kernel
def _send_home(team: Record) -> None:
    team["carrier"], team["flag_home"] = NOBODY, True
    team["flag_x"], team["flag_y"] = team["home_x"], team["home_y"]
