"""CodeSide, the platformer shooter of the Russian AI Cup 2019."""

from botdojo.core.game import Builtin, Game
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.settings import Settings

_HERE = "botdojo.games.codeside"

GAME = Game(
    name="codeside",
    summary="A side-view shooter with platforms, rockets and mines (Russian AI Cup 2019)",
    players=(2, 2),
    engine=f"{_HERE}.engine:CodeSideEngine",
    client=f"{_HERE}.protocol:CodeSideClient",
    playback=f"{_HERE}.playback:CodeSidePlayback",
    bots={
        "idle": Builtin(f"{_HERE}.bots.simple:Idle", "stands still"),
        "random": Builtin(f"{_HERE}.bots.simple:Random", "runs, jumps and shoots at random"),
        "greedy": Builtin(f"{_HERE}.bots.greedy:Greedy", "gets a weapon, chases and shoots"),
        "champion": Builtin(
            f"{_HERE}.bots.champion.bot:Champion",
            "evolves its moves, aims against the best dodge, and duels with mines",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"max_tick_count": 200},
    tcp_arguments=("{host}", "{port}", "{token}"),
    map_kinds=("simple", "complex"),
    map_suffix=".txt",
    read_map=f"{_HERE}.maps:read_map",
    import_replay=f"{_HERE}.original:import_replay",
    starters=f"{_HERE}.starters",
)
