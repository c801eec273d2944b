"""The kernels that follow from a rules file's own, and those that stand in for optional ones.

Each is a closure over the `Rules`, whose attributes are read only when it is compiled.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from botdojo.core.jit import Array, Record, bytes_of, entry, inlined, kernel, local
from botdojo.core.records import wide
from botdojo.core.rng import below, mix
from botdojo.search.model import NO_MOVE
from botdojo.search.nodes import copy_record

if TYPE_CHECKING:
    from botdojo.rules.contract import Rules

Kernels = dict[str, Callable[..., Any]]


def kernels(rules: Rules) -> Kernels:
    return _seats(rules) | _moves(rules) | _values(rules) | _bytes(rules)


def without_dice(rule: Callable[[Record, Any], None]) -> Callable[[Record, Any, Record], None]:
    """A `step` that has no chance, in the shape of one that has."""

    @inlined
    def step(state: Record, move: Any, rng: Record) -> None:
        rule(state, move)

    return step


def _seats(rules: Rules) -> Kernels:
    varying = rules.MIN_PLAYERS < rules.MAX_PLAYERS

    @inlined
    def players(state: Record) -> int:
        return wide(state["players"]) if varying else rules.MAX_PLAYERS

    @kernel
    def new_game(state: Record, players: int, rng: Record) -> None:
        copy_record(state, local(rules.STATE))
        if varying:
            state["players"] = players
        rules.start(state, rng)

    @inlined
    def to_move(state: Record) -> int:
        return wide(0)

    return {"players": players, "new_game": new_game, "to_move": to_move}


def _moves(rules: Rules) -> Kernels:
    simultaneous = rules.SIMULTANEOUS

    @kernel
    def moves_of(state: Record, unit: int, moves: Array) -> int:
        if rules.is_over(state) or unit >= rules.players(state) * rules.UNITS:
            return 0
        if not simultaneous and unit != rules.to_move(state):
            return 0
        return wide(rules.legal_moves(state, unit, moves))

    @entry
    def list_moves(state: Record, unit: int, moves: Array) -> int:
        return rules.moves_of(state, unit, moves)

    @kernel
    def advance(state: Record, moves: Array, rng: Record) -> None:
        if simultaneous:
            rules.step(state, moves, rng)
        else:
            rules.step(state, moves[rules.to_move(state)], rng)

    @kernel
    def playout(state: Record, rng: Record) -> None:
        """Random candidate moves, to the end."""
        space = local(rules.MOVE_LIST)
        moves, chosen = space["moves"], space["chosen"]
        chosen[:] = NO_MOVE
        for _ in range(rules.MAX_TURNS):
            if rules.is_over(state):
                break
            if simultaneous:
                for unit in range(rules.players(state) * rules.UNITS):
                    count = rules.candidate_moves(state, unit, moves)
                    chosen[unit] = moves[below(rng, count)] if count else NO_MOVE
                rules.step(state, chosen, rng)
            else:
                count = rules.candidate_moves(state, wide(rules.to_move(state)), moves)
                rules.step(state, moves[below(rng, count)], rng)

    return {
        "moves_of": moves_of,
        "list_moves": list_moves,
        "advance": advance,
        "playout": playout,
        "candidate_moves": rules.file.legal_moves,
    }


def _values(rules: Rules) -> Kernels:
    @kernel
    def result(state: Record, player: int) -> float:
        """The share of rivals beaten, less the share lost to."""
        players, own = rules.players(state), rules.score(state, player)
        if players == 1:
            return np.float64(own)
        balance = 0
        for rival in range(players):
            score = rules.score(state, rival)
            balance += wide(own > score) - wide(own < score)
        return balance / (players - 1)

    @kernel
    def evaluate(state: Record, player: int) -> float:
        """The lead in score over the best rival, squeezed between -1 and 1."""
        if rules.players(state) == 1:
            return np.float64(rules.score(state, player))
        best = -np.inf
        for rival in range(rules.players(state)):
            if rival != player:
                best = max(best, rules.score(state, rival))
        lead = rules.score(state, player) - best
        return lead / (abs(lead) + 2)

    @kernel
    def value(state: Record, player: int) -> float:
        if rules.is_over(state):
            return rules.result(state, player)
        return np.float64(rules.evaluate(state, player))

    return {"result": result, "evaluate": evaluate, "value": value}


def _bytes(rules: Rules) -> Kernels:
    size = rules.STATE.itemsize

    @kernel
    def key(state: Record) -> Any:
        """A hash of all the state's bytes."""
        data, total = bytes_of(state), np.uint64(0)
        for start in range(0, size, 8):
            word = np.uint64(0)
            for byte in range(8):
                if start + byte < size:
                    word |= np.uint64(data[start + byte]) << np.uint64(8 * byte)
            total = mix(total ^ word)
        return total

    return {"key": key}
