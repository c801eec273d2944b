"""What a user may set: the match as a whole, and the protocol for each bot."""

from botdojo.core.params import Params, param
from botdojo.games.ctf.constants import MAX_DURATION, MAX_TEAM, MIN_RESPAWN, THINKING_TIME

MAP_KINDS = ("rotated", "mirrored")


class Settings(Params):
    """Each one, if set, overrides the map."""

    duration: float | None = param(None, 1, MAX_DURATION, "seconds of play")
    respawn: float | None = param(None, MIN_RESPAWN, MAX_DURATION, "seconds between respawn waves")
    bots: int | None = param(None, 1, MAX_TEAM, "bots a side")


class Dialect(Params):
    """The last two apply only to clients that do not mark the end of a tick."""

    version: str = param("1.4", doc="the protocol version announced")
    quiet: float = param(0.03, 0.001, THINKING_TIME, "seconds of silence that end a tick")
    real_time: bool = param(False, doc="wait out every tick instead")
