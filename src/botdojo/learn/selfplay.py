"""Games of `mcts` with a network against itself, written down as examples.

The policy to learn is the search's visits, as in AlphaZero (Silver et al., 2017). The value is
TD(λ) over the search's own values, which is far less noisy than the result of the game. It stops
at a move made only to explore (Watkins, 1989), so games can be varied without teaching nonsense.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import METER, UNLIMITED
from botdojo.core.jit import Array, Record, kernel, local, threaded
from botdojo.core.records import record, wide
from botdojo.core.rng import below, new_rng, uniform
from botdojo.learn.examples import SHARES, describing, example_type
from botdojo.rules.bots.mcts import tree_search
from botdojo.rules.contract import Rules
from botdojo.rules.params import MctsParams
from botdojo.search.model import NO_MOVE, two_take_turns
from botdojo.search.network import Network, network_evaluator, new_network, width_of
from botdojo.search.tree import Tree, new_tree

_LAMBDA = 0.75
_LONGEST_OPENING = 8
"""A game starts with up to so many steps at random."""
_EXPLORING = 0.3
"""The share of later moves that are drawn by their visits, rather than chosen as the bot would."""
_FLATTENING = 0.75
_PARAMS = MctsParams(reuse=False, puct=0.6, minimax=0).record()

_NOTE = record(player="i8", searched="i8", explored="i8")
"""Beside each example until its game ends. If `searched`, its `value` is the search's."""


class Batch(NamedTuple):
    examples: Array
    games: int


class _Memory(NamedTuple):
    tree: Tree
    network: Network
    examples: Array
    notes: Array


def self_play(rules: Rules, weights: Record, *, examples: int, nodes: int, seed: int) -> Batch:
    """Whole games, until they have given so many examples. Threads may run this side by side."""
    room = examples + rules.MAX_TURNS * rules.MAX_PLAYERS
    memory = _Memory(
        new_tree(rules),
        new_network(rules, weights),
        np.zeros(room, example_type(rules)),
        np.zeros(room, _NOTE),
    )
    play = _playing(rules, width_of(weights))
    size, games = play(memory, _PARAMS[0], examples, nodes, new_rng(seed))
    return Batch(memory.examples[:size], games)


@functools.cache
def _playing(rules: Rules, width: int) -> Callable[..., tuple[int, int]]:
    begin, run, choose = tree_search(rules, network_evaluator(rules, width))
    write_down, settle = _writing(rules), _settling(rules)
    fewest = max(rules.MIN_PLAYERS, 2)

    @threaded
    def play(
        memory: _Memory, params: Record, wanted: int, nodes: int, rng: Record
    ) -> tuple[int, int]:
        tree, state, chosen = memory.tree, local(rules.STATE), local(rules.MOVE_LIST)["chosen"]
        size = games = 0
        while size < wanted:
            rules.new_game(state, fewest + below(rng, rules.MAX_PLAYERS - fewest + 1), rng)
            first, opening = size, below(rng, _LONGEST_OPENING + 1)
            for turn in range(rules.MAX_TURNS):
                if rules.is_over(state):
                    break
                begin(tree, memory.network, params, state, rng)
                meter = local(METER)
                meter["next_look"] = UNLIMITED
                for unit in range(rules.ALL_UNITS):
                    _unsettle_priors(tree.nodes, tree.nodes[unit], rng)
                    # Each move of the root is tried once before the search chooses among them.
                    meter["limit"] = max(meter["limit"], tree.nodes[unit]["count"] + nodes)
                run(tree, memory.network, params, rng, meter)
                for unit in range(rules.ALL_UNITS):
                    root, chosen[unit] = tree.nodes[unit], NO_MOVE
                    if root["count"] and (turn < opening or uniform(rng) < _EXPLORING):
                        chosen[unit] = _any_move(tree.nodes, root, turn >= opening, rng)
                    elif root["count"]:
                        chosen[unit] = choose(tree, unit, rng)
                size = write_down(memory, size, state, chosen)
                rules.advance(state, chosen, rng)
            settle(memory, first, size, state)
            games += 1
        return size, games

    return play


@kernel
def _unsettle_priors(nodes: Array, root: Record, rng: Record) -> None:
    """Flatten a root's priors and add noise, so that the search can find the network wrong."""
    total = 0.0
    for index in range(root["first"], root["first"] + root["count"]):
        prior = np.float64(nodes[index]["prior"])
        nodes[index]["prior"] = prior**_FLATTENING + uniform(rng) ** 4 / root["count"]
        total += nodes[index]["prior"]
    for index in range(root["first"], root["first"] + root["count"]):
        nodes[index]["prior"] = nodes[index]["bonus"] = nodes[index]["prior"] / total


@kernel
def _any_move(nodes: Array, root: Record, by_visits: bool, rng: Record) -> int:
    move, total = wide(nodes[root["first"]]["move"]), 0
    for index in range(root["first"], root["first"] + root["count"]):
        weight = wide(nodes[index]["visits"]) if by_visits else 1
        total += weight
        move = nodes[index]["move"] if below(rng, total) < weight else move
    return move


@kernel
def _merit(root: Record, node: Record) -> int:
    """A move's visits, less the one that every move gets, unless a proof says more."""
    if root["proven"] and root["mean"] > -1:
        return wide(node["proven"] and node["mean"] == root["mean"])
    if node["proven"] and node["mean"] == -1 and not root["proven"]:
        return 0
    return max(node["visits"] - 1, 0)


@kernel
def _write_policy(nodes: Array, root: Record, policy: Array) -> int:
    """Returns the node of the best move."""
    best, total = wide(root["first"]), 0
    for index in range(root["first"], root["first"] + root["count"]):
        total += _merit(root, nodes[index])
        best = index if _merit(root, nodes[index]) > _merit(root, nodes[best]) else best
    for index in range(root["first"], root["first"] + root["count"]):
        policy[nodes[index]["move"]] = 1 + SHARES * _merit(root, nodes[index]) // max(total, 1)
    return best


def _writing(rules: Rules) -> Callable[[_Memory, int, Record, Array], int]:
    describe, only_mover, turns = describing(rules), two_take_turns(rules), not rules.SIMULTANEOUS

    @kernel
    def write_down(memory: _Memory, size: int, state: Record, chosen: Array) -> int:
        """Add the examples of a state that has been searched, and return the new size."""
        nodes = memory.tree.nodes
        for player in range(rules.players(state)):
            if only_mover and player != rules.to_move(state):
                continue
            example, note = memory.examples[size], memory.notes[size]
            describe(example, state, player)
            note["player"], size = player, size + 1
            for own in range(rules.UNITS):
                root = nodes[player * rules.UNITS + own]
                if root["count"]:
                    best = nodes[_write_policy(nodes, root, example["policy"][own])]
                    example["value"] = best["mean"]
                    note["searched"] = best["visits"] > 0
                    note["explored"] = turns and (root["proven"] or chosen[player] != best["move"])
        return size

    return write_down


def _settling(rules: Rules) -> Callable[[_Memory, int, int, Record], None]:
    only_mover = two_take_turns(rules)

    @kernel
    def settle(memory: _Memory, first: int, end: int, last: Record) -> None:
        """Work a game's values out, backwards from its last state."""
        later: Any = memory.tree.work["values"]
        for player in range(rules.players(last)):
            later[player] = rules.value(last, player)
        for index in range(end - 1, first - 1, -1):
            example, note = memory.examples[index], memory.notes[index]
            player, share = note["player"], 0.0 if note["explored"] else _LAMBDA
            if note["searched"]:
                later[player] = share * later[player] + (1 - share) * example["value"]
            if only_mover:
                later[1 - player] = -later[player]
            example["value"] = later[player]

    return settle
