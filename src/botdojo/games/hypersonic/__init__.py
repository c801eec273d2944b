"""Hypersonic (CodinGame, 2016): Bomberman for two to four players. See docs/games/hypersonic.md."""

from botdojo.core.game import Builtin, Game
from botdojo.games.hypersonic.bots.params import (
    ChampionParams,
    MctsParams,
    OriginalParams,
    RandomParams,
    SurvivorParams,
)
from botdojo.games.hypersonic.settings import Settings

GAME = Game(
    name="hypersonic",
    summary="Bomberman on a 13 by 11 grid (CodinGame, 2016)",
    players=(2, 4),
    engine=f"{__name__}.engine:HypersonicEngine",
    client=f"{__name__}.protocol:HypersonicClient",
    playback=f"{__name__}.playback:HypersonicPlayback",
    bots={
        "idle": Builtin(f"{__name__}.bots.simple:Idle", "stands still"),
        "random": Builtin(
            f"{__name__}.bots.simple:Random", "steps and bombs at random", RandomParams
        ),
        "greedy": Builtin(
            f"{__name__}.bots.greedy:Greedy", "bombs the cell that breaks most boxes"
        ),
        "survivor": Builtin(
            f"{__name__}.bots.survivor:Survivor",
            "works out every escape, one fuse ahead",
            SurvivorParams,
        ),
        "mcts": Builtin(
            f"{__name__}.bots.mcts:Mcts", "Monte Carlo tree search over the bare rules", MctsParams
        ),
        "original": Builtin(
            f"{__name__}.bots.champion.bot:Original",
            "the write-up's own bot: chokudai search, five turns with bombs and nine without",
            OriginalParams,
        ),
        "champion": Builtin(
            f"{__name__}.bots.champion.bot:Champion",
            "beam search against predicted enemies, with an exact search for traps",
            ChampionParams,
        ),
    },
    settings=Settings,
    short_game={"turns": 30},
    demo=("champion:nodes=30000", "survivor"),
    starters=f"{__name__}.starters",
    rules=f"botdojo.rules.parts:checked_rules {__name__}.rules_file",
)
