"""A workbench for people who write bots for game-AI contests.

Each name below is imported on first use, so that `import botdojo` costs nothing.
"""

import importlib
import sys
from typing import TYPE_CHECKING

if sys.platform == "win32":
    sys.stderr.write(
        "botdojo: native Windows lacks the process control that botdojo needs. Run it in WSL 2: "
        "https://learn.microsoft.com/windows/wsl/install\n"
    )
    sys.exit(2)

if TYPE_CHECKING:
    from botdojo.arena.api import ablate as ablate
    from botdojo.arena.api import league as league
    from botdojo.arena.api import match as match
    from botdojo.arena.api import resume as resume
    from botdojo.arena.api import test as test
    from botdojo.arena.api import train as train
    from botdojo.arena.api import tune as tune
    from botdojo.arena.experiments.doctor import doctor as doctor
    from botdojo.arena.experiments.imported import import_games as import_games
    from botdojo.arena.pruning import prune as prune
    from botdojo.arena.reports import report as report
    from botdojo.arena.reports import runs as runs
    from botdojo.arena.stored_games import positions as positions
    from botdojo.arena.verifying import verify as verify
    from botdojo.core.bot import Bot as Bot
    from botdojo.core.budget import Budget as Budget
    from botdojo.core.errors import UserError as UserError
    from botdojo.core.game import BotParams as BotParams
    from botdojo.core.params import param as param
    from botdojo.core.replay import Replay as Replay
    from botdojo.play.bots.added import retire as retire
    from botdojo.play.bots.adding import add as add
    from botdojo.play.replays.positions import Position as Position
    from botdojo.play.single import play_game as play_game

_MODULES = {
    "Bot": "core.bot",
    "BotParams": "core.game",
    "Budget": "core.budget",
    "Position": "play.replays.positions",
    "Replay": "core.replay",
    "UserError": "core.errors",
    "param": "core.params",
    "play_game": "play.single",
    "ablate": "arena.api",
    "league": "arena.api",
    "match": "arena.api",
    "resume": "arena.api",
    "doctor": "arena.experiments.doctor",
    "add": "play.bots.adding",
    "retire": "play.bots.added",
    "test": "arena.api",
    "train": "arena.api",
    "positions": "arena.stored_games",
    "tune": "arena.api",
    "import_games": "arena.experiments.imported",
    "verify": "arena.verifying",
    "prune": "arena.pruning",
    "report": "arena.reports",
    "runs": "arena.reports",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'botdojo' has no attribute {name!r}")
    return getattr(importlib.import_module(f"botdojo.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
