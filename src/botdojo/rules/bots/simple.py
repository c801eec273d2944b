"""The bots that do not search."""

import functools
from collections.abc import Callable

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel, local
from botdojo.core.rng import below
from botdojo.rules.bot import KernelBot, Program
from botdojo.rules.contract import Rules
from botdojo.search.model import NO_MOVE
from botdojo.search.nodes import copy_record

Policy = Callable[[Record, int, Record], int]
"""`(state, unit, rng)` gives a unit's move, or `NO_MOVE` if it has none."""


class Idle(KernelBot):
    def program(self) -> Program:
        return _program_of(self.rules, idle_policy(self.rules))


class Random(KernelBot):
    def program(self) -> Program:
        return _program_of(self.rules, random_policy(self.rules))


class Greedy(KernelBot):
    def program(self) -> Program:
        return _program_of(self.rules, greedy_policy(self.rules))


@functools.cache
def _program_of(rules: Rules, policy: Policy) -> Program:
    @entry
    def think(memory: int, params: Record, turn: Record, budget: Record) -> None:
        for unit in range(turn["player"] * rules.UNITS, (turn["player"] + 1) * rules.UNITS):
            turn["moves"][unit] = policy(turn["state"], unit, turn["rng"])

    return Program(think)


@functools.cache
def idle_policy(rules: Rules) -> Policy:
    @kernel
    def first_move(state: Record, unit: int, rng: Record) -> int:
        moves = local(rules.MOVE_LIST)["moves"]
        return int(moves[0]) if rules.moves_of(state, unit, moves) else NO_MOVE

    return first_move


@functools.cache
def random_policy(rules: Rules) -> Policy:
    @kernel
    def random_move(state: Record, unit: int, rng: Record) -> int:
        moves = local(rules.MOVE_LIST)["moves"]
        count = rules.moves_of(state, unit, moves)
        return int(moves[below(rng, count)]) if count else NO_MOVE

    return random_move


@functools.cache
def greedy_policy(rules: Rules) -> Policy:
    random_move, simultaneous = random_policy(rules), rules.SIMULTANEOUS

    @kernel
    def greedy_move(state: Record, unit: int, rng: Record) -> int:
        """The best after one step, in which all other units move at random."""
        space, after = local(rules.MOVE_LIST), local(rules.STATE)
        moves: Array = space["moves"]
        chosen: Array = space["chosen"]
        count = rules.moves_of(state, unit, moves)
        if simultaneous:
            for other in range(rules.ALL_UNITS):
                chosen[other] = random_move(state, other, rng)
        best, best_value, ties = NO_MOVE, -np.inf, 0
        for index in range(count):
            copy_record(after, state)
            chosen[unit] = moves[index]
            rules.advance(after, chosen, rng)
            value = rules.value(after, unit // rules.UNITS)
            if value > best_value:
                best_value, ties = value, 0
            if value == best_value:
                ties += 1
                best = best if below(rng, ties) else moves[index]
        return best

    return greedy_move
