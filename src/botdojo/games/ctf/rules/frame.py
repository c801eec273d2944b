"""One frame of the match, in the original's order of steps."""

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.constants import LEAST_FIRE_DELAY, SPAWN_PROTECTION, EventType, State
from botdojo.games.ctf.rules.basics import announce, count_down, face
from botdojo.games.ctf.rules.combat import act, update_target, update_weapon
from botdojo.games.ctf.rules.flags import update_flag
from botdojo.games.ctf.rules.ground import Ground
from botdojo.games.ctf.rules.movement import move_bots
from botdojo.games.ctf.rules.sight import REMEMBERED_NOISE, give_away, perceive, refresh_views
from botdojo.games.ctf.state import NO_ORDER, NOBODY


@entry
def advance(match: Array, ground: Ground, frames: int) -> None:
    """Play some frames of `match[0]`."""
    s = match[0]
    for _ in range(frames):
        s["frame"] += 1
        move_bots(s, ground)
        for team in range(2):
            update_flag(s, team)
            _update_bots(s, ground.tall, s["teams"][team])
        _advance_clocks(s)
        refresh_views(s)


@entry
def start(match: Array) -> None:
    """Bring every bot into the match."""
    for index in range(match[0]["size"]):
        _spawn(match[0], index)


@kernel
def _update_bots(s: Record, tall: Array, team: Record) -> None:
    for index in range(team["first"], team["end"]):
        bot = s["bots"][index]
        update_weapon(s, index)
        if bot["state"] != State.DEAD:
            update_target(s, tall, bot)
            perceive(s, tall, bot)
            act(s, bot)


@kernel
def _advance_clocks(s: Record) -> None:
    s["wave_in"] -= 1
    for index in range(s["size"]):
        bot = s["bots"][index]
        bot["protection"] = count_down(bot["protection"])
        bot["noise"] = bot["noise"] << 1 & REMEMBERED_NOISE
        if bot["state"] == State.DEAD:
            forget(bot)
            if s["wave_in"] == 0:
                _spawn(s, index)
    if s["wave_in"] == 0:
        s["wave_in"] = s["wave_period"]


@kernel
def forget(bot: Record) -> None:
    """Clear a bot's orders, its target and all that it has noticed."""
    bot["target"] = bot["lock"] = NOBODY
    bot["current"] = bot["saved"] = NO_ORDER
    bot["sees"] = bot["perceives"] = 0


@kernel
def _spawn(s: Record, index: int) -> None:
    bot = s["bots"][index]
    team = s["teams"][bot["team"]]
    forget(bot)
    bot["x"], bot["y"] = bot["spawn_x"], bot["spawn_y"]
    face(bot, team["home_x"] - bot["x"], team["home_y"] - bot["y"])
    bot["state"] = bot["known"]["state"] = State.IDLE.value
    bot["targeting"], bot["protection"] = False, SPAWN_PROTECTION
    bot["fire_delay"] = max(bot["fire_delay"], LEAST_FIRE_DELAY)
    give_away(s, bot)
    announce(s, EventType.RESPAWNED, index, wide(NOBODY))
