"""Hypersonic (CodinGame, 2016): Bomberman for two to four players. See docs/games/hypersonic.md."""

from botdojo.core.game import Builtin, Game
from botdojo.games.hypersonic.bots.params import ChampionParams, RandomParams, SurvivorParams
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
        "random": Builtin(f"{_HERE}.bots.simple:Random", "steps and bombs at random", RandomParams),
        "greedy": Builtin(f"{_HERE}.bots.greedy:Greedy", "bombs the cell that breaks most boxes"),
        "survivor": Builtin(
            f"{_HERE}.bots.survivor:Survivor",
            "works out every escape, one fuse ahead",
            SurvivorParams,
        ),
        "champion": Builtin(
            f"{_HERE}.bots.champion.bot:Champion",
            "beam search against predicted enemies, with an exact search for traps",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"turns": 30},
    demo=("champion:nodes=30000", "survivor"),
    starters=f"{_HERE}.starters",
)
