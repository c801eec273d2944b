"""A Python bot's end of a rules file's protocol."""

import contextlib
import functools
from typing import BinaryIO, ClassVar, Self

import numpy as np

from botdojo.core.bot import Client, Mind
from botdojo.core.errors import ProtocolError
from botdojo.core.text import new_text, read_from, take_text
from botdojo.rules.bot import Action, Observation, first_observation
from botdojo.rules.contract import Rules
from botdojo.rules.simulator import simulator_of
from botdojo.search.model import NO_MOVE


class RulesClient(Client):
    rules: ClassVar[Rules]

    @classmethod
    @functools.cache
    def for_rules(cls, rules: Rules) -> type[Self]:
        """The class for a game, with all that it and an `Observation` call compiled or loaded."""
        text, turn = new_text(), np.zeros(1, rules.TURN)[0]
        with contextlib.suppress(EOFError):
            rules.read_turn(text, turn)
        turn["moves"] = NO_MOVE
        rules.write_turn(text, turn)
        rules.legal(first_observation(rules).after({}).state, 0)
        return type(cls.__name__, (cls,), {"rules": rules})

    def __init__(self, mind: Mind, token: str = "") -> None:
        super().__init__(mind, token)
        self._input, self._reply = new_text(), new_text()
        self._turn = np.zeros(1, self.rules.TURN)[0]
        self._asked_about = b""

    def turn_seconds(self) -> float:
        is_first = self._turn["count"] == 1
        return self.rules.FIRST_TURN_SECONDS if is_first else self.rules.TURN_SECONDS

    def answer(self, stream: BinaryIO) -> bytes:
        rules, turn = self.rules, self._turn
        read_from(stream, self._input, lambda: rules.read_turn(self._input, turn))
        player, self._asked_about = int(turn["player"]), turn["state"].tobytes()
        if not 0 <= player < rules.MAX_PLAYERS:
            raise ProtocolError(f"there is no player {player}")
        state = np.frombuffer(bytearray(self._asked_about), rules.STATE)[0]
        self._choose(player, self.mind.act(Observation(rules, state, player), self.turn_seconds()))
        rules.write_turn(self._reply, turn)
        return take_text(self._reply)

    def overrule(self, reply: bytes) -> None:
        rules, turn = self.rules, self._turn
        if "read_input" not in rules.given:
            return
        simulator = simulator_of(rules)
        asked = simulator.survey(simulator.state_from(self._asked_about))
        turn["state"], turn["moves"] = asked.state, NO_MOVE
        for unit, line in zip(asked.moving_units(turn["player"]), reply.split(b"\n"), strict=False):
            move = simulator.move_named(asked, unit, line)
            turn["moves"][unit] = NO_MOVE if move is None else move
        rules.write_turn(self._reply, turn)
        take_text(self._reply)

    def _choose(self, player: int, action: Action) -> None:
        """Kernels trust their moves, so a bot's are checked first."""
        units, moves = self.rules.units_of(player), np.atleast_1d(action).tolist()
        if len(moves) != len(units):
            raise ValueError(f"act returned {action!r}, not a move for each of {len(units)} units")
        for unit, move in zip(units, moves, strict=True):
            if legal := self.rules.legal(self._turn["state"], unit):
                if move not in legal:
                    raise ValueError(f"act returned {move!r}, which is not among {legal}")
                self._turn["moves"][unit] = move
