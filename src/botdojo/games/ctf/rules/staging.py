"""Standing a bot somewhere by hand, for tests and for searches that start from a guess."""

from botdojo.core.jit import Array, entry
from botdojo.games.ctf.constants import State
from botdojo.games.ctf.rules.basics import face
from botdojo.games.ctf.rules.frame import forget
from botdojo.games.ctf.rules.ground import nearest_free
from botdojo.games.ctf.rules.orders import begin
from botdojo.games.ctf.rules.sight import give_away


@entry
def put(match: Array, tight: Array, index: int, pose: tuple[float, ...], state: int) -> None:
    """`pose` is x, y and the facing. Any state but dead or defending gives an idle, ready bot."""
    bot = match[0]["bots"][index]
    forget(bot)
    bot["x"], bot["y"] = nearest_free(tight, pose[0], pose[1])
    face(bot, pose[2], pose[3])
    bot["fire_delay"] = bot["reload"] = bot["protection"] = 0.0
    bot["noise"], bot["narrow"], bot["targeting"] = 0, False, True
    bot["state"] = State.DEAD.value if state == State.DEAD else State.IDLE.value
    if state == State.DEFENDING:
        bot["current"] = 0
        order = bot["orders"][0]
        order["kind"], order["count"], order["possible"] = state, 0, True
        begin(bot)
    give_away(match[0], bot)
    bot["known"]["state"] = bot["state"]
