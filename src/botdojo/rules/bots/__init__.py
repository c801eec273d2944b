"""The bots that every rules file gets. `rules.params` lists them without importing Numba."""

import functools
import pkgutil

from botdojo.core.game import BotParams
from botdojo.rules.bot import KernelBot
from botdojo.rules.contract import Rules

_CLASSES = {
    "idle": "simple:Idle",
    "random": "simple:Random",
    "greedy": "simple:Greedy",
    "mcts": "mcts:Mcts",
    "alphabeta": "alphabeta:AlphaBeta",
    "beam": "planners:BeamSearch",
    "evolution": "planners:Evolution",
    "champion": "mcts:Mcts",
}


@functools.cache
def bot_class(rules: Rules, name: str, params: type[BotParams] | None = None) -> type[KernelBot]:
    """A built-in bot for a game. `params` may be a subclass of its own, with other defaults."""
    base = pkgutil.resolve_name(f"{__name__}.{_CLASSES[name]}")
    return type(base.__name__, (base,), {"rules": rules, "Params": params or base.Params})
