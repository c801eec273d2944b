"""What a bot for a rules file is given, and the one shape of a bot whose turn is kernels.

    @entry
    def think(memory, params, turn, budget):
        meter = next_meter(budget, 1.0, 16)
        ...
        turn["moves"][turn["player"]] = best

    class MyBot(KernelBot):
        rules = RULES

        def program(self):
            return Program(think, memory=np.zeros(1, MEMORY)[0])

Such a bot can be exported: `rules.wire` shows the loop that then runs it.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.jit import Record
from botdojo.core.rng import new_rng
from botdojo.rules.contract import Rules
from botdojo.rules.simulator import simulator_of
from botdojo.search.model import NO_MOVE

Action = int | Sequence[int]
"""A move, or one for each of the player's units, with `NO_MOVE` for a unit that has none."""


@dataclass(frozen=True)
class Observation:
    rules: Rules
    state: Record
    player: int

    @property
    def moves(self) -> list[int]:
        """The legal moves of a player that has one unit."""
        return self.moves_by_unit[0]

    @property
    def moves_by_unit(self) -> list[list[int]]:
        return self.rules.legal_by_unit(self.state, self.player)

    @property
    def units(self) -> range:
        return self.rules.units_of(self.player)

    @property
    def scores(self) -> Sequence[float]:
        """By player."""
        return simulator_of(self.rules).survey(self.state).scores

    def after(self, moves: Mapping[int, int], seed: int = 0) -> Observation:
        """One step on, given moves by unit. Any other unit that must move makes its first."""
        simulator = simulator_of(self.rules)
        now = simulator.survey(self.state)
        if illegal := [f"{u}: {move}" for u, move in moves.items() if move not in now.legal[u]]:
            raise ValueError(f"these moves are not legal: {', '.join(illegal)}")
        after = simulator.after(now, now.first_moves() | dict(moves), new_rng(seed))
        return Observation(self.rules, after.state, self.player)


class Program(NamedTuple):
    """A bot's entries and what they remember. `params` is `Params.record()[0]`."""

    think: Callable[[Any, Record, Record, Record], None]
    """`(memory, params, turn, budget)` fills in `turn["moves"]` for the player's own units."""
    memory: Any = 0
    """A number, a record, an array, or a `NamedTuple` of these, kept from turn to turn. An export
    embeds what is not zero in it, so leave that to weights, and fill tables in `setup`."""
    setup: Callable[[Any, Record], None] | None = None
    """`(memory, params)`, once before the first turn."""


class KernelBot(Bot[Observation, Action]):
    """A bot whose turn is kernels. Only drawing is left to Python."""

    rules: ClassVar[Rules]

    @abstractmethod
    def program(self) -> Program:
        """The entries, and new memory, for `self.params`."""

    def explain(self, observation: Observation) -> None:
        """Draw what `self.memory` holds after a turn. Called only while drawing is on."""

    def __init__(self) -> None:
        self.think, self.memory, setup = self.program()
        self.numbers = self.params.record()[0]
        self.turn = np.zeros(1, self.rules.TURN)[0]
        self.turn["rng"] = new_rng(self.seed)
        if setup:
            setup(self.memory, self.numbers)

    @classmethod
    def warm_up(cls) -> None:
        cls.warm_up_with()

    @classmethod
    def warm_up_with(cls, **params: Any) -> None:
        cls.create(draw=True, **params).act(first_observation(cls.rules), Budget(nodes=1))

    def act(self, observation: Observation, budget: Budget) -> Action:
        turn = self.turn
        turn["state"], turn["player"], turn["moves"] = (
            observation.state,
            observation.player,
            NO_MOVE,
        )
        turn["count"] += 1
        with budget.as_record() as allowance:
            self.think(self.memory, self.numbers, turn, allowance)
        if self.draw:
            self.explain(observation)
        return [int(turn["moves"][unit]) for unit in self.rules.units_of(observation.player)]


def first_observation(rules: Rules, seed: int = 0, players: int = 0) -> Observation:
    """The start of a game, as the first player to move sees it."""
    start = simulator_of(rules).start(players or rules.MIN_PLAYERS, new_rng(seed))
    return Observation(rules, start.state, start.moving_units()[0] // rules.UNITS)
