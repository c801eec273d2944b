"""A Python bot's end of a rules file's protocol."""

import contextlib
import functools
from typing import BinaryIO

import numpy as np

from botdojo.core.bot import Client, Mind
from botdojo.core.errors import ProtocolError
from botdojo.core.text import new_text, read_from, take_text
from botdojo.rules.bot import Action, Observation, first_observation
from botdojo.rules.contract import Rules
from botdojo.rules.simulator import simulator_of
from botdojo.search.model import NO_MOVE


@functools.cache
def compile_protocol(rules: Rules) -> None:
    """Compile, or load, all that a `RulesClient` calls."""
    text, turn = new_text(), np.zeros(1, rules.TURN)[0]
    with contextlib.suppress(EOFError):
        rules.read_turn(text, turn)
    turn["moves"] = NO_MOVE
    rules.write_turn(text, turn)
    first_observation(rules).after({}).moves_by_unit  # noqa: B018


class RulesClient(Client):
    def __init__(self, rules: Rules, mind: Mind, token: str = "") -> None:
        super().__init__(mind, token)
        self._rules, self._input, self._reply = rules, new_text(), new_text()
        self._turn = np.zeros(1, rules.TURN)[0]
        self._asked_about = b""

    def answer(self, stream: BinaryIO) -> bytes:
        rules, turn = self._rules, self._turn
        read_from(stream, self._input, lambda: rules.read_turn(self._input, turn))
        player, self._asked_about = int(turn["player"]), turn["state"].tobytes()
        if not 0 <= player < rules.MAX_PLAYERS:
            raise ProtocolError(f"there is no player {player}")
        state = np.frombuffer(bytearray(self._asked_about), rules.STATE)[0]
        seconds = rules.FIRST_TURN_SECONDS if turn["count"] == 1 else rules.TURN_SECONDS
        self._choose(player, self.mind.act(Observation(rules, state, player), seconds))
        rules.write_turn(self._reply, turn)
        return take_text(self._reply)

    def overrule(self, reply: bytes) -> None:
        rules, turn = self._rules, self._turn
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
        units, moves = self._rules.units_of(player), np.atleast_1d(action).tolist()
        if len(moves) != len(units):
            raise ValueError(f"act returned {action!r}, not a move for each of {len(units)} units")
        for unit, move in zip(units, moves, strict=True):
            if legal := self._rules.legal(self._turn["state"], unit):
                if move not in legal:
                    raise ValueError(f"act returned {move!r}, which is not among {legal}")
                self._turn["moves"][unit] = move
