"""A rules file's game as an environment for reinforcement learning. See docs/environments.md."""

from pathlib import Path
from types import ModuleType
from typing import Any

from botdojo.core.errors import UserError
from botdojo.rules.envs.batch import Batch, BatchEnv
from botdojo.rules.loading import load_rules

__all__ = ["Batch", "BatchEnv", "env", "parallel_env"]


def env(game: str | Path, *, players: int | None = None) -> Any:
    """PettingZoo's `AECEnv` for a GAME, in which agents act one after another."""
    return _pettingzoo().aec_env(load_rules(game), players)


def parallel_env(game: str | Path, *, players: int | None = None) -> Any:
    """PettingZoo's `ParallelEnv` for a GAME. The action of an agent with no move is ignored."""
    return _pettingzoo().RulesParallelEnv(load_rules(game), players)


def _pettingzoo() -> ModuleType:
    try:
        from botdojo.rules.envs import zoo
    except ModuleNotFoundError:
        raise UserError("This needs PettingZoo: pip install 'botdojo[pettingzoo]'") from None
    return zoo
