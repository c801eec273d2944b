"""The `alphabeta` bot."""

import functools
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.jit import Record, entry, next_meter
from botdojo.rules.bot import Observation, Program
from botdojo.rules.bots.evaluators import guidance
from botdojo.rules.bots.overlays import Choice, SearchBot, advance_entry
from botdojo.rules.contract import Rules
from botdojo.rules.params import AlphaBetaParams
from botdojo.search.alphabeta import SCALE, Stack, alphabeta, new_stack
from botdojo.search.model import Evaluator

_CLOCK_STRIDE = 32


class Memory(NamedTuple):
    stack: Stack
    context: Any
    """The evaluator's."""


class AlphaBeta(SearchBot):
    Params = AlphaBetaParams

    def program(self) -> Program:
        evaluator, context = guidance(self.rules, self.params.net, playouts=None)
        return Program(_think(self.rules, evaluator), Memory(new_stack(self.rules), context))

    def explain(self, observation: Observation) -> None:
        work = self.memory.stack.work
        value = max(-1, min(1, work["score"] / SCALE))
        choice = Choice(work["move"], value, proven=work["exact"])
        self.draw_choices(observation, observation.player, [choice])
        self.draw.terms(depth=work["depth"])
        self.draw_lines(observation, {observation.player: self._line(observation)})

    def _line(self, observation: Observation) -> list[int]:
        """The move played, and then the table's move for each state that follows."""
        rules, (_, table, work) = self.rules, self.memory.stack
        state, line = np.array([observation.state])[0], [int(work["move"])]
        while True:
            moves = np.full(rules.ALL_UNITS, line[-1])
            key = advance_entry(rules)(state, moves, np.array([self.turn["rng"]])[0])
            found = table[key % len(table)]
            legal = rules.legal(state, 0) + rules.legal(state, 1)
            if found["key"] != key or found["move"] not in legal or len(line) >= work["depth"]:
                return line
            line.append(int(found["move"]))


@functools.cache
def _think(rules: Rules, evaluator: Evaluator) -> Any:
    search = alphabeta(rules, evaluator)

    @entry
    def think(memory: Memory, params: Record, turn: Record, budget: Record) -> None:
        meter = next_meter(budget, 1.0, _CLOCK_STRIDE)
        move = search(memory.stack, memory.context, params, turn["state"], turn["rng"], meter)
        turn["moves"][turn["player"]] = move

    return think
