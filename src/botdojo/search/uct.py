"""Monte Carlo tree search for games of turns (Kocsis and Szepesvári, 2006).

- With two players and no chance it proves wins, draws and losses (Winands et al., 2008).
- With chance, each move has a child for each outcome that it has met often enough to store.
- With no chance, it finds the new state in the last turn's tree, and keeps what lies below.
- With a network and no chance, a move that was only explored counts little against its player.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, bytes_of, inlined, kernel, local, spend
from botdojo.core.records import record, wide
from botdojo.search.model import Evaluator, Model
from botdojo.search.nodes import copy_record
from botdojo.search.tree import (
    MAX_DEPTH,
    NO_NODE,
    Bandit,
    Tree,
    TreeSearch,
    add_children,
    bandit,
    clear,
    keep_subtree,
    reset,
)

_MOST_OUTCOMES = 64
_REUSE_DEPTH = 6
"""The most steps between two turns of ours for the tree to be kept."""


def uct(model: Model, evaluator: Evaluator) -> TreeSearch:
    expand, _, _, judge = rule = bandit(model, evaluator)
    chance, descend, reuse = model.CHANCE, _descending(model, rule), _reusing(model)
    back_up = _backing_up(model, rule, evaluator.is_learnt and not chance)

    @kernel
    def begin(tree: Tree, context: Any, params: Record, state: Record, rng: Record) -> None:
        work, player = tree.work, wide(model.to_move(state))
        if chance or not (params["reuse"] and reuse(tree, state, rng)):
            clear(tree, model.ALL_UNITS)
            copy_record(work["state"], state)
            count = wide(model.candidate_moves(state, player, work["moves"]))
            expand(tree, context, tree.nodes[player], player, count, rng)
            tree.nodes[player]["player"] = player
        copy_record(work["root"], state)

    @kernel
    def run(tree: Tree, context: Any, params: Record, rng: Record, meter: Meter) -> None:
        nodes, work = tree.nodes, tree.work
        values, path, root = work["values"], work["paths"][0], nodes[model.to_move(work["root"])]
        solving = params["solver"] and not chance and model.players(work["root"]) == 2
        while not root["proven"] and spend(meter, 1):
            depth = descend(tree, context, params, rng)
            leaf, over = nodes[path[depth]], model.is_over(work["state"])
            if leaf["proven"]:
                values[leaf["player"]], values[1 - leaf["player"]] = leaf["mean"], -leaf["mean"]
            else:
                judge(work, context, rng)
                if solving and over:
                    _prove(nodes, path, depth, values[leaf["player"]])
            back_up(tree, params, depth)

    return TreeSearch(begin, run, _choose)


def _descending(model: Model, rule: Bandit) -> Callable[[Tree, Any, Record, Record], int]:
    chance, expand, urge = model.CHANCE, rule.expand, rule.urge

    @inlined
    def descend(tree: Tree, context: Any, params: Record, rng: Record) -> int:
        """Play down to a node that is new, proven or the end. Returns its depth in the path."""
        nodes, work = tree.nodes, tree.work
        state, path, depth = work["state"], work["paths"][0], 0
        copy_record(state, work["root"])
        index = path[0] = wide(model.to_move(state))
        while depth < MAX_DEPTH:
            node = nodes[index]
            if not node["count"]:
                player = wide(model.to_move(state))
                count = wide(model.candidate_moves(state, player, work["moves"]))
                expand(tree, context, node, player, count, rng)
                if not node["count"]:
                    break
            index = _most_promising(nodes, node, urge(work, params, node))
            model.step(state, nodes[index]["move"], rng)
            depth += 1
            path[depth] = index
            if chance:
                index = _outcome(tree, nodes[index], wide(model.key(state)))
                if index == NO_NODE:
                    break
                depth += 1
                path[depth] = index
            if not nodes[index]["visits"] or nodes[index]["proven"] or model.is_over(state):
                break
        return depth

    return descend


def _backing_up(model: Model, rule: Bandit, refunds: bool) -> Callable[[Tree, Record, int], None]:
    update = rule.update

    @inlined
    def back_up(tree: Tree, params: Record, depth: int) -> None:
        """Count `work["values"]` at each node of the path, from the leaf to the root.

        A refund of regret moves the means towards minimax. Playouts are too noisy for that.
        """
        nodes, values, path = tree.nodes, tree.work["values"], tree.work["paths"][0]
        players = model.players(tree.work["root"])
        for step in range(depth, 0, -1):
            node, parent = nodes[path[step]], nodes[path[step - 1]]
            update(node, values[node["player"]])
            if refunds and 2 * node["visits"] < parent["visits"]:  # Else it is likely the best.
                refund = params["minimax"] * _regret(nodes, parent, node)
                cost = refund / max(players - 1, 1)
                for player in range(players):
                    values[player] += refund if player == node["player"] else -cost
        update(nodes[path[0]], values[nodes[path[0]]["player"]])

    return back_up


@inlined
def _regret(nodes: Array, parent: Record, node: Record) -> Any:
    """How much better the best of the moves tried looks than this one."""
    best = node["mean"]
    for index in range(parent["first"], parent["first"] + parent["count"]):
        best = max(best, nodes[index]["mean"] if nodes[index]["visits"] else best)
    return best - node["mean"]


@inlined
def _most_promising(nodes: Array, node: Record, urge: Any) -> int:
    best, best_bound = wide(node["first"]), np.float32(-np.inf)
    for index in range(node["first"], node["first"] + node["count"]):
        bound = nodes[index]["mean"] + urge * nodes[index]["bonus"]
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@kernel
def _outcome(tree: Tree, node: Record, key: int) -> int:
    """The child for an outcome of chance. A move gains them slowly, in case they never repeat."""
    for index in range(node["first"], node["first"] + node["count"]):
        if tree.nodes[index]["move"] == key:
            return index
    if node["count"] == _MOST_OUTCOMES or node["count"] * node["count"] > 4 * node["visits"]:
        return NO_NODE
    index = add_children(tree, node, 1)
    if index != NO_NODE:
        reset(tree.nodes[index], key, wide(node["player"]), 1.0, 0.0)
    return index


@kernel
def _prove(nodes: Array, path: Array, depth: int, value: float) -> None:
    """Give a node its exact value, and then each ancestor that has a win or no open move left."""
    while True:
        node = nodes[path[depth]]
        node["mean"], node["bonus"], node["proven"] = value, 0, 1
        if depth == 0:
            return
        depth -= 1
        parent = nodes[path[depth]]
        if value < 1:
            for index in range(parent["first"], parent["first"] + parent["count"]):
                if not nodes[index]["proven"]:
                    return
                value = max(value, nodes[index]["mean"])
        value = value if parent["player"] == node["player"] else -value


@kernel
def _choose(tree: Tree, unit: int, rng: Record) -> int:
    """The most visited move that is not proven lost, unless a proof decides."""
    root, move, best = tree.nodes[unit], 0, -np.inf
    for index in range(root["first"], root["first"] + root["count"]):
        node = tree.nodes[index]
        merit = node["visits"] + np.float64(node["prior"]) / 2
        if node["proven"] and node["mean"] == 1:
            merit = 2.0**32 - merit  # The shortest proof is likely the quickest win.
        elif node["proven"] and node["mean"] == -1:
            merit -= 2.0**32
        if merit > best:
            move, best = node["move"], merit
    return move


def _reusing(model: Model) -> Callable[[Tree, Record, Record], bool]:
    size = model.STATE.itemsize
    frame = record(state=model.STATE, child="i8", end="i8")
    stack = record(frames=(frame, (_REUSE_DEPTH + 1,)))

    @inlined
    def same(state: Record, other: Record) -> bool:
        ours, theirs, differences = bytes_of(state), bytes_of(other), 0
        for byte in range(size):
            differences += ours[byte] != theirs[byte]
        return differences == 0

    @kernel
    def reuse(tree: Tree, state: Record, rng: Record) -> bool:
        """Look for a state among the next turns of its player, and make its node the root."""
        frames, player, depth = local(stack)["frames"], wide(model.to_move(state)), 0
        copy_record(frames[0]["state"], tree.work["root"])
        root = tree.nodes[model.to_move(tree.work["root"])]
        frames[0]["child"], frames[0]["end"] = root["first"], root["first"] + root["count"]
        while depth >= 0:
            here, below = frames[depth], frames[depth + 1]
            if here["child"] == here["end"]:
                depth -= 1
                continue
            node = tree.nodes[here["child"]]
            here["child"] += 1
            if not node["count"]:
                continue
            copy_record(below["state"], here["state"])
            model.step(below["state"], node["move"], rng)
            if same(below["state"], state):
                keep_subtree(tree, here["child"] - 1, player)
                return True
            if model.to_move(below["state"]) != player and depth + 1 < _REUSE_DEPTH:
                below["child"], below["end"] = node["first"], node["first"] + node["count"]
                depth += 1
        return False

    return reuse
