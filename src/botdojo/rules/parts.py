"""What the `Game` of a rules file names. Each takes the file's module name or its path."""

import functools
import importlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from botdojo.core.bot import Client
from botdojo.core.engine import Engine
from botdojo.core.jit_digest import is_ours
from botdojo.core.playback import Playback
from botdojo.core.registry import is_rules_file
from botdojo.rules.bot import KernelBot
from botdojo.rules.bots import bot_class
from botdojo.rules.check import check
from botdojo.rules.client import RulesClient
from botdojo.rules.contract import Rules, rules_of
from botdojo.rules.engine import RulesEngine
from botdojo.rules.kaggle_client import KaggleClient
from botdojo.rules.loading import import_file
from botdojo.rules.openings import choose_openings
from botdojo.rules.playback import RulesPlayback
from botdojo.rules.simulator import simulator_of


def rules_in(source: str) -> Rules:
    """Not checked yet, so none of its kernels may run but through a `Simulator`."""
    is_file = is_rules_file(source)
    return rules_of(import_file(Path(source)) if is_file else importlib.import_module(source))


def checked_rules(source: str) -> Rules:
    rules = rules_in(source)
    if not is_ours(rules.__name__):  # The tests check those.
        check(rules)
    return rules


def engine(source: str) -> Callable[..., Engine]:
    return functools.partial(RulesEngine, simulator_of(checked_rules(source)))


def client(source: str) -> type[Client]:
    return RulesClient.for_rules(checked_rules(source))


def kaggle_client(source: str) -> type[Client]:
    return KaggleClient.for_rules(checked_rules(source))


def playback(source: str) -> Callable[..., Playback[Any, Any]]:
    return functools.partial(RulesPlayback, simulator_of(rules_in(source)))


def openings(source: str) -> Callable[[Sequence[str]], list[str]]:
    return functools.partial(choose_openings, simulator_of(checked_rules(source)))


def bot(source: str, name: str) -> type[KernelBot]:
    return bot_class(checked_rules(source), name)


@functools.cache
def trained_bot(source: str, network: str) -> type[KernelBot]:
    """`mcts` with a network whose file lies beside the rules file."""
    mcts = bot(source, "mcts")
    path = Path(mcts.rules.file.__file__ or "").with_name(network)
    return type("Champion", (mcts,), {"network": path})
