"""Hypersonic (CodinGame, 2016): Bomberman for two to four players. See docs/games/hypersonic.md."""

from botdojo.core.game import Builtin, Game
from botdojo.games.hypersonic.settings import Settings

_HERE = "botdojo.games.hypersonic"

GAME = Game(
    name="hypersonic",
    summary="Bomberman on a 13 by 11 grid (CodinGame, 2016)",
    players=(2, 4),
    engine=f"{_HERE}.engine:HypersonicEngine",
    client=f"{_HERE}.protocol:HypersonicClient",
    playback=f"{_HERE}.playback:HypersonicPlayback",
    bots={
        "idle": Builtin(f"{_HERE}.bots.simple:Idle", "stands still"),
        "random": Builtin(f"{_HERE}.bots.simple:Random", "steps and bombs at random"),
    },
    settings=Settings,
    short_game={"turns": 30},
    starters=f"{_HERE}.starters",
)
