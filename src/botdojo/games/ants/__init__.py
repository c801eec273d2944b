"""Ants, the Google AI Challenge of 2011."""

from botdojo.core.game import Builtin, Game
from botdojo.games.ants.bots.params import ChampionParams
from botdojo.games.ants.settings import Settings

_HERE = "botdojo.games.ants"

GAME = Game(
    name="ants",
    summary="Google AI Challenge 2011: gather food, fight in fog, raze the enemy's hills",
    players=(2, 10),
    engine=f"{_HERE}.engine:AntsEngine",
    client=f"{_HERE}.protocol:AntsClient",
    playback=f"{_HERE}.playback:AntsPlayback",
    bots={
        "idle": Builtin(f"{_HERE}.bots.simple:Idle", "never moves"),
        "random": Builtin(f"{_HERE}.bots.simple:Random", "walks at random, without collisions"),
        "greedy": Builtin(
            f"{_HERE}.bots.greedy:Greedy", "walks to the nearest food, hill or unseen land"
        ),
        "champion": Builtin(
            f"{_HERE}.bots.champion.bot:Champion",
            "GreenTea's jobs, with an exact battle search along whole fronts",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"turns": 40},
    map_kinds=("open", "maze"),
    map_suffix=".map",
    read_map=f"{_HERE}.maps:read_map",
    import_replay=f"{_HERE}.official.reading:import_replay",
    export_replay=f"{_HERE}.official.writing:export_replay",
    starters=f"{_HERE}.starters",
)
