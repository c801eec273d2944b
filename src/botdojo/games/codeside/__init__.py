"""CodeSide, the platformer shooter of the Russian AI Cup 2019."""

from botdojo.core.game import Builtin, Game
from botdojo.games.codeside.bots.params import ChampionParams, OriginalParams
from botdojo.games.codeside.settings import Settings

GAME = Game(
    name="codeside",
    summary="A side-view shooter with platforms, rockets and mines (Russian AI Cup 2019)",
    players=(2, 2),
    engine=f"{__name__}.engine:CodeSideEngine",
    client=f"{__name__}.protocol:CodeSideClient",
    playback=f"{__name__}.playback:CodeSidePlayback",
    bots={
        "idle": Builtin(f"{__name__}.bots.simple:Idle", "stands still"),
        "random": Builtin(f"{__name__}.bots.simple:Random", "runs, jumps and shoots at random"),
        "greedy": Builtin(f"{__name__}.bots.greedy:Greedy", "gets a weapon, chases and shoots"),
        "original": Builtin(
            f"{__name__}.bots.champion.bot:Original",
            "lama's bot as its write-up describes it",
            OriginalParams,
        ),
        "champion": Builtin(
            f"{__name__}.bots.champion.bot:Champion",
            "evolves its moves, aims against the best dodge, and duels with mines",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"max_tick_count": 200},
    tcp_arguments=("{host}", "{port}", "{token}"),
    map_kinds=("simple", "complex"),
    map_suffix=".txt",
    read_map=f"{__name__}.maps:read_map",
    import_replay=f"{__name__}.official:import_replay",
    starters=f"{__name__}.starters",
)
