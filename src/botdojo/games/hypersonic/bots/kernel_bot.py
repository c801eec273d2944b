"""What joins a bot whose turn is kernels to Hypersonic's own observations and actions."""

from typing import Any

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.jit import Array, entry
from botdojo.games.hypersonic import rules_file
from botdojo.games.hypersonic.model import to_action, to_world
from botdojo.games.hypersonic.rules_file import STATE, follow
from botdojo.games.hypersonic.sketch import sketch
from botdojo.rules.bot import KernelBot, Observation
from botdojo.rules.contract import rules_of

RULES = rules_of(rules_file)


@entry
def _follow(states: Array, worlds: Array) -> None:
    follow(states[0], worlds[0])


class HypersonicKernelBot(KernelBot):
    rules = RULES

    def __init__(self) -> None:
        super().__init__()
        self._states = np.zeros(1, STATE)

    @classmethod
    def warm_up_with(cls, **params: Any) -> None:
        cls.create(draw=True, **params).act(sketch("A.B"), Budget(nodes=10))

    def act(self, observation: Any, budget: Budget) -> Any:
        """Takes the `Observation` of `protocol`, and returns its `Action`."""
        _follow(self._states, to_world(observation))
        moves: Any = super().act(Observation(RULES, self._states[0], observation.my_id), budget)
        return to_action(observation, moves[0])
