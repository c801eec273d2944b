"""A game as one player's puzzle, for searches that plan alone: the rivals just play greedily.

A decision is one move of one of the player's units. When each has its move, the game steps on
until the player must decide again.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record, kernel, local
from botdojo.core.records import record, wide
from botdojo.rules.bots.simple import greedy_policy
from botdojo.rules.contract import Rules
from botdojo.search.model import NO_MOVE
from botdojo.search.nodes import copy_record


class Solo(NamedTuple):
    POSITION: np.dtype[np.void]
    """The `state`, the `player`, the `unit` to decide for, and the moves `chosen` before it."""
    begin: Callable[[Record, Record], None]
    """`(position, turn)`"""
    options: Callable[[Record, Array], int]
    """`(position, moves)` writes the candidates for the next decision: none if the game is over."""
    decide: Callable[[Record, int, Record], None]
    """`(position, move, rng)`"""


@functools.cache
def solo(rules: Rules) -> Solo:
    greedy_move = greedy_policy(rules)
    position_type = record(
        state=rules.STATE, player="i8", unit="i8", chosen=("i8", (rules.ALL_UNITS,))
    )

    @kernel
    def next_unit(position: Record, first: int) -> bool:
        """Find the player's next unit that has a move, if there is one."""
        moves = local(rules.MOVE_LIST)["moves"]
        for unit in range(first, (position["player"] + 1) * rules.UNITS):
            position["unit"], position["chosen"][unit] = unit, NO_MOVE
            if rules.moves_of(position["state"], unit, moves):
                return True
        position["unit"] = -1
        return False

    @kernel
    def begin(position: Record, turn: Record) -> None:
        copy_record(position["state"], turn["state"])
        position["player"] = turn["player"]
        next_unit(position, turn["player"] * rules.UNITS)

    @kernel
    def options(position: Record, moves: Array) -> int:
        if position["unit"] < 0:
            return 0
        return wide(rules.candidate_moves(position["state"], position["unit"], moves))

    @kernel
    def decide(position: Record, move: int, rng: Record) -> None:
        state, player = position["state"], position["player"]
        position["chosen"][position["unit"]] = move
        if next_unit(position, position["unit"] + 1):
            return
        for _ in range(rules.MAX_TURNS):
            for unit in range(rules.ALL_UNITS):
                if unit // rules.UNITS != player:
                    position["chosen"][unit] = greedy_move(state, unit, rng)
            rules.advance(state, position["chosen"], rng)
            if next_unit(position, player * rules.UNITS) or rules.is_over(state):
                return

    return Solo(position_type, begin, options, decide)
