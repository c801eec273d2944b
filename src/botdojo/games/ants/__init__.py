"""Ants, the Google AI Challenge of 2011."""

from botdojo.core.game import Builtin, Game
from botdojo.games.ants.bots.params import ChampionParams, OriginalParams
from botdojo.games.ants.settings import Settings

GAME = Game(
    name="ants",
    summary="Google AI Challenge 2011: gather food, fight in fog, raze the enemy's hills",
    players=(2, 10),
    engine=f"{__name__}.engine:AntsEngine",
    client=f"{__name__}.protocol:AntsClient",
    playback=f"{__name__}.playback:AntsPlayback",
    bots={
        "idle": Builtin(f"{__name__}.bots.simple:Idle", "never moves"),
        "random": Builtin(f"{__name__}.bots.simple:Random", "walks at random, without collisions"),
        "greedy": Builtin(
            f"{__name__}.bots.greedy:Greedy", "walks to the nearest food, hill or unseen land"
        ),
        "original": Builtin(
            f"{__name__}.bots.champion.bot:Original",
            "GreenTea as its write-up describes it",
            OriginalParams,
        ),
        "champion": Builtin(
            f"{__name__}.bots.champion.bot:Champion",
            "GreenTea's jobs, with an exact battle search along whole fronts",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"turns": 40},
    map_kinds=("open", "maze"),
    map_suffix=".map",
    read_map=f"{__name__}.maps:read_map",
    import_replay=f"{__name__}.official.reading:import_replay",
    export_replay=f"{__name__}.official.writing:export_replay",
    starters=f"{__name__}.starters",
)
