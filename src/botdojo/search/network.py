"""A small quantised network that gives a state's value and its moves' priors.

    features ──► first layer ──► second layer
                      └───────────────┴──────► value, and a logit for each move

As in NNUE (Yu Nasu, 2018), the inputs are sparse, and the first layer's sums are updated by the
features that differ from the last state's. Weights are bytes and sums are integers, so the loops
vectorise, and give the same result on every machine. `learn.model` is the same network in JAX.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel, local
from botdojo.core.records import record, wide
from botdojo.search.model import Evaluator, Model, two_take_turns

SECOND = 32
"""The width of the second layer."""
UNIT_BITS = 6
UNIT, OUTPUT_UNIT, MOST = 1 << UNIT_BITS, 128, 127
"""What stands for 1 in the layers and in the output weights, and the largest byte."""

_SQUARINGS = 6


class Network(NamedTuple):
    weights: Record
    work: Record


def weights_type(model: Model, width: int) -> np.dtype[np.void]:
    """Output 0 is the value. Then come the moves of each of a player's units."""
    outputs = 1 + model.UNITS * model.MOVES
    return record(
        first=("i1", (model.FEATURES, width)),
        first_bias=("i2", (width,)),
        second=("i1", (SECOND, width)),
        second_bias=("i4", (SECOND,)),
        output=("i1", (outputs, width + SECOND)),
        output_bias=("i4", (outputs,)),
        hint="f4",  # the weight of the game's own evaluation in the value
    )


def width_of(weights: Record) -> int:
    return len(weights["first_bias"])


def new_network(model: Model, weights: Record) -> Network:
    width = width_of(weights)
    view = record(  # The state that a player's features were last read from.
        sums=("i2", (width,)),
        stamp="i8",
        count="i8",
        stamps=("i8", (model.FEATURES,)),  # when each feature was last seen
        active=("i8", (2, model.FEATURES)),  # then, and the time before
    )
    work = record(
        views=(view, (model.MAX_PLAYERS,)),
        changed=("i8", (2, model.FEATURES)),
        hidden=("i1", (width + SECOND,)),
    )
    return Network(weights, np.zeros(1, work)[0])


@functools.cache
def network_evaluator(model: Model, width: int) -> Evaluator:
    """The context is a `Network`."""
    forward, output = _forward(model, width), _output(width + SECOND)
    only_mover = two_take_turns(model)

    @kernel
    def value_for(network: Network, state: Record, player: int) -> float:
        forward(network, state, player)
        hint = network.weights["hint"] * np.float64(model.evaluate(state, player))
        logit = hint + output(network, 0)
        return float(logit / math.sqrt(1 + logit * logit))

    @inlined
    def values(network: Network, state: Record, rng: Record, values: Array) -> None:
        if only_mover:
            player = wide(model.to_move(state))
            value = value_for(network, state, player)
            values[player], values[1 - player] = value, -value
        else:
            players, total = model.players(state), 0.0
            for player in range(players):
                values[player] = value_for(network, state, player)
                total += values[player]
            for player in range(players):  # Results sum to zero, so the errors partly cancel.
                values[player] -= total / players if players > 1 else 0.0

    @kernel
    def priors(
        network: Network, state: Record, unit: int, moves: Array, count: int, priors: Array
    ) -> None:
        priors[0] = 1
        if count > 1:
            forward(network, state, unit // model.UNITS)
            for index in range(count):
                priors[index] = output(network, 1 + unit % model.UNITS * model.MOVES + moves[index])
            _exponentiate(priors, count)

    return Evaluator(values, priors, is_learnt=True)


def _forward(model: Model, width: int) -> Callable[[Network, Record, int], None]:
    layers = record(sums=("i2", (width,)), totals=("i4", (SECOND,)))

    @kernel
    def forward(network: Network, state: Record, player: int) -> None:
        """Work out `hidden`, for a state as a player sees it."""
        weights, work = network
        view, hidden, changed = work["views"][player], work["hidden"], work["changed"]
        count = wide(model.features(state, player, view["active"][view["stamp"] & 1]))
        gained, lost = _compare(view, count, changed)
        space = local(layers)  # On the stack, the sums can stay in registers.
        sums, totals = space["sums"], space["totals"]
        for at in range(width):
            sums[at] = view["sums"][at]
        for index in range(gained):
            row = weights["first"][changed[0, index]]
            for at in range(width):
                sums[at] += row[at]
        for index in range(lost):
            row = weights["first"][changed[1, index]]
            for at in range(width):
                sums[at] -= row[at]
        for at in range(width):
            view["sums"][at] = sums[at]
        for at in range(width):
            hidden[at] = _squared(np.int16(sums[at] + weights["first_bias"][at]))
        for neuron in range(SECOND):
            total = np.int32(0)
            for at in range(width):
                total = np.int32(total + hidden[at] * weights["second"][neuron, at])
            totals[neuron] = total
        for neuron in range(SECOND):
            total = np.int32(totals[neuron] + weights["second_bias"][neuron] + UNIT // 2)
            hidden[width + neuron] = _clipped(total >> UNIT_BITS)

    return forward


def _output(size: int) -> Callable[[Network, int], float]:
    @inlined
    def output(network: Network, index: int) -> float:
        weights, hidden = network.weights, network.work["hidden"]
        total = np.int32(weights["output_bias"][index])
        for at in range(size):
            total = np.int32(total + hidden[at] * weights["output"][index, at])
        return float(total / (UNIT * OUTPUT_UNIT))

    return output


@inlined
def _clipped(total: Any) -> Any:
    return min(max(total, 0), MOST)


@inlined
def _squared(total: Any) -> Any:
    """Half the square, which lets one neuron notice two features together."""
    clipped = np.int16(_clipped(total))
    return np.int16(clipped * clipped + UNIT) >> UNIT_BITS + 1


@inlined
def _compare(view: Record, count: int, changed: Array) -> tuple[int, int]:
    """List the features gained, and those lost, since a view's last state. Returns how many."""
    active, before = view["active"][view["stamp"] & 1], view["active"][1 - (view["stamp"] & 1)]
    then, gained, lost = view["stamp"] + 1, 0, 0
    for index in range(count):
        changed[0, gained] = active[index]
        gained += view["stamps"][active[index]] != then
        view["stamps"][active[index]] = then + 1
    for index in range(view["count"]):
        changed[1, lost] = before[index]
        lost += view["stamps"][before[index]] == then
    view["stamp"], view["count"] = then, count
    return gained, lost


@inlined
def _exponentiate(logits: Array, count: int) -> None:
    """In proportion to e ** logit, as (1 + x / n) ** n, which every machine rounds alike."""
    top = logits[0]
    for index in range(count):
        top = max(top, logits[index])
    for index in range(count):
        power = max(1 + np.float64(logits[index] - top) / (1 << _SQUARINGS), 0.8)
        for _ in range(_SQUARINGS):
            power *= power
        logits[index] = power
