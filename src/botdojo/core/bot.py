"""The bot's side of a game: the `Bot` that thinks and the `Client` that speaks for it."""

import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, BinaryIO, ClassVar, Self

from botdojo.core.budget import Budget, now_ns
from botdojo.core.game import BotParams
from botdojo.core.overlay import Canvas


class Bot[ObservationT, ActionT](ABC):
    """A Python bot. One instance plays one game.

    `params`, `seed`, `rng` and `draw` are there before `__init__`, which takes no arguments.
    """

    Params: ClassVar[type[BotParams]] = BotParams
    params: Any
    seed: int
    rng: random.Random
    """The only randomness a bot should use, so that its games can be repeated."""
    draw: Canvas

    @classmethod
    def create(cls, *, seed: int = 0, draw: bool = False, **params: object) -> Self:
        """A new bot: `Champion.create(nodes=5000, traps=False)`."""
        bot = cls.__new__(cls)
        bot.params = cls.Params.parse(params)
        bot.seed, bot.rng, bot.draw = seed, random.Random(seed), Canvas(on=draw)
        bot.__init__()  # type: ignore[misc]
        # It may have set a global that its kernels read. Bots without any never import Numba.
        if cache := sys.modules.get("botdojo.core.jit_cache"):
            cache.refresh()
        return bot

    @classmethod
    def warm_up(cls) -> None:
        """Call each compiled entry once. Runs before any game, off the clock."""

    @classmethod
    def warm_up_with(cls, **params: object) -> None:
        """The same for parameters that name files, such as a network. It may refuse them."""
        cls.create(**params)  # type: ignore[arg-type]

    def prepare(self, info: Any, budget: Budget) -> None:
        """Use the time before the first turn, in games that give some."""

    @abstractmethod
    def act(self, observation: ObservationT, budget: Budget) -> ActionT:
        """Choose this turn's action."""


class Mind:
    """A bot with its clock: gives each call the budget that the bot's parameters ask for."""

    def __init__(self, bot: Bot[Any, Any]) -> None:
        self.bot = bot
        self.begin_turn()

    def begin_turn(self, script: Sequence[int] | None = None) -> None:
        """Start the clock; or, given a recorded turn's node counts, use those instead."""
        self._began = now_ns()
        self._script = script
        self._budget: Budget | None = None

    @property
    def counts(self) -> list[int]:
        """The nodes that each of this turn's searches spent."""
        return self._budget.counts if self._budget else []

    def prepare(self, info: object, seconds: float) -> None:
        self.bot.prepare(info, self._new_budget(seconds))

    def act(self, observation: object, seconds: float) -> Any:
        """`seconds` is the time that the contest gives for the turn."""
        return self.bot.act(observation, self._new_budget(seconds))

    def _new_budget(self, seconds: float) -> Budget:
        if self._script is not None:
            self._budget = Budget(script=self._script)
        elif self.bot.params.nodes:
            self._budget = Budget(nodes=self.bot.params.nodes)
        else:
            used = (now_ns() - self._began) / 1e9
            self._budget = Budget(seconds=seconds * self.bot.params.clock - used)
        return self._budget


class Client(ABC):
    """A game's protocol from the bot's end. It works under the contest's own referee too."""

    def __init__(self, mind: Mind, token: str = "") -> None:
        self.mind = mind
        self.token = token

    def greeting(self) -> bytes:
        """What the bot says unasked on connecting: the reply to a `Request` with no data."""
        return b""

    @abstractmethod
    def answer(self, stream: BinaryIO) -> bytes | None:
        """Read one request and return the reply, or None on reading the game's farewell.

        At least one byte is waiting. Raises `ProtocolError` for input that makes no sense.
        """

    def overrule(self, reply: bytes) -> None:
        """The input goes on as if this had been the last reply, as it does in a rerun.

        It matters where a protocol leaves a bot to keep track of its own moves.
        """
