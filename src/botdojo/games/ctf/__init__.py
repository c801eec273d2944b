"""Capture the Flag, from AiGameDev.com's AI Sandbox contest of 2012."""

from botdojo.core.game import Builtin, Game
from botdojo.games.ctf.bots.params import ChampionParams, OriginalParams
from botdojo.games.ctf.settings import MAP_KINDS, Dialect, Settings

GAME = Game(
    name="ctf",
    summary="Command a squad with view cones and slow orders (AI Sandbox, 2012)",
    players=(2, 2),
    engine=f"{__name__}.engine:CtfEngine",
    client=f"{__name__}.client:CtfClient",
    playback=f"{__name__}.playback:CtfPlayback",
    bots={
        "idle": Builtin(f"{__name__}.bots.simple:Idle", "gives no orders"),
        "random": Builtin(f"{__name__}.bots.simple:Random", "sends free bots anywhere"),
        "greedy": Builtin(f"{__name__}.bots.greedy:Greedy", "everyone runs for the flag"),
        "defender": Builtin(
            f"{__name__}.bots.defender:Defender", "one runner; the rest guard the flag"
        ),
        "original": Builtin(
            f"{__name__}.bots.champion.bot:Original",
            "the sixth-placed commander as its write-up describes it",
            OriginalParams,
        ),
        "champion": Builtin(
            f"{__name__}.bots.champion.bot:Champion",
            "roles over a risk map, with fights solved in the engine",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"duration": 20, "bots": 4, "respawn": 6},
    tcp_arguments=("{host}", "{port}"),
    dialect=Dialect,
    map_kinds=MAP_KINDS,
    map_suffix=".ini",
    read_map=f"{__name__}.maps:read_map",
    starters=f"{__name__}.starters",
)
