"""What guides `mcts` and `alphabeta`: a network, or else the rules file's own kernels."""

import functools
from pathlib import Path
from typing import Any

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.rules.contract import Rules
from botdojo.rules.weights import read_weights
from botdojo.search.model import Evaluator
from botdojo.search.network import network_evaluator, new_network, width_of


def guidance(rules: Rules, net: str | Path | None, playouts: float | None) -> tuple[Evaluator, Any]:
    """An evaluator and its context. `playouts` is their share in a value, if a search has any."""
    if net:
        weights = read_weights(rules, net)
        return network_evaluator(rules, width_of(weights)), new_network(rules, weights)
    if playouts is None:
        return static_evaluator(rules), 0.0
    return playout_evaluator(rules), playouts


@functools.cache
def playout_evaluator(rules: Rules) -> Evaluator:
    """A rules file's own playout, evaluation and priors. The context is the playout's share."""

    @inlined
    def values(share: float, state: Record, rng: Record, values: Array) -> None:
        players = rules.players(state)
        for player in range(players):
            values[player] = (1 - share) * rules.value(state, player) if share < 1 else 0.0
        if share > 0:
            rules.playout(state, rng)
            for player in range(players):
                values[player] += share * rules.value(state, player)

    @kernel
    def priors(
        share: float, state: Record, unit: int, moves: Array, count: int, priors: Array
    ) -> None:
        for index in range(count):
            priors[index] = rules.prior(state, unit, moves[index])  # type: ignore[misc]

    return Evaluator(values, priors if rules.prior else None)


@functools.cache
def static_evaluator(rules: Rules) -> Evaluator:
    """A rules file's own evaluation, for the player to move, and its priors."""

    @inlined
    def values(context: float, state: Record, rng: Record, values: Array) -> None:
        player = rules.to_move(state)
        values[player] = rules.evaluate(state, player)

    return Evaluator(values, playout_evaluator(rules).priors)
