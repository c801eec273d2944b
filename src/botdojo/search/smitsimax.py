"""Monte Carlo tree search for simultaneous moves, with a tree for each unit.

This is Smitsimax, named after MSmits, who described it for CodinGame's Coders Strike Back. A unit's
tree holds only its own moves, so the trees do not multiply with the number of units. To each, what
the others do is noise, as chance is; as their trees learn, that noise turns into good play.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Record, inlined, kernel, spend
from botdojo.core.records import wide
from botdojo.core.rng import below, uniform
from botdojo.search.model import NO_MOVE, Evaluator, Model
from botdojo.search.nodes import copy_record
from botdojo.search.tree import NO_NODE, Bandit, Tree, TreeSearch, bandit, clear

_NEW, _KNOWN = 1, 2
"""Marks in `work["offered"]`, for the moves that a unit has in this simulation."""
_RIVAL_SHARE, _RIVAL_MARGIN = 0.2, 0.02
"""A move with this share of the best one's visits, and a mean this close, counts as good."""


def smitsimax(model: Model, evaluator: Evaluator) -> TreeSearch:
    expand, _, update, judge = rule = bandit(model, evaluator)
    pick = _picking(model, rule)

    @kernel
    def begin(tree: Tree, context: Any, params: Record, state: Record, rng: Record) -> None:
        work = tree.work
        clear(tree, model.ALL_UNITS)
        copy_record(work["root"], state)
        copy_record(work["state"], state)
        work["chosen"][:] = NO_MOVE
        for unit in range(model.players(state) * model.UNITS):
            count = wide(model.candidate_moves(state, unit, work["moves"]))
            tree.nodes[unit]["player"], work["paths"][unit, 0] = unit // model.UNITS, unit
            if count:
                expand(tree, context, tree.nodes[unit], unit, count, rng)

    @kernel
    def run(tree: Tree, context: Any, params: Record, rng: Record, meter: Meter) -> None:
        work, units = tree.work, model.players(tree.work["root"]) * model.UNITS
        while spend(meter, 1):
            copy_record(work["state"], work["root"])
            work["depths"][:] = 0
            for _ in range(params["depth"]):
                in_trees = 0
                for unit in range(units):
                    in_trees += pick(tree, context, params, unit, rng)
                model.step(work["state"], work["chosen"], rng)
                if not in_trees or model.is_over(work["state"]):
                    break
            judge(work, context, rng)
            for unit in range(units):
                value = work["values"][unit // model.UNITS]
                for depth in range(work["depths"][unit] + 1):
                    update(tree.nodes[work["paths"][unit, depth]], value)

    return TreeSearch(begin, run, _choose)


def _picking(model: Model, rule: Bandit) -> Callable[[Tree, Any, Record, int, Record], bool]:
    expand, urge = rule.expand, rule.urge

    @inlined
    def pick(tree: Tree, context: Any, params: Record, unit: int, rng: Record) -> bool:
        """Choose a unit's move, at random once it has left its tree. Says if it is still in it."""
        work, depth = tree.work, tree.work["depths"][unit]
        count = wide(model.candidate_moves(work["state"], unit, work["moves"]))
        node = tree.nodes[work["paths"][unit, depth]]
        work["chosen"][unit] = work["moves"][below(rng, count)] if count else NO_MOVE
        if not count or not (node["visits"] if depth else node["count"]):
            return False
        new = _mark_offered(tree, node, count)
        if new:
            expand(tree, context, node, unit, new, rng)
        # Units with the same results would explore at the same moments, and learn only in pairs.
        index = _most_promising(tree, node, urge(work, params, node) * (0.75 + uniform(rng) / 2))
        for unstored in range(new):  # Only a full tree has any.
            work["offered"][work["moves"][unstored]] = 0
        if index == NO_NODE:
            return False
        work["chosen"][unit], work["depths"][unit] = tree.nodes[index]["move"], depth + 1
        work["paths"][unit, depth + 1] = index
        return bool(tree.nodes[index]["visits"])

    return pick


@kernel
def _mark_offered(tree: Tree, node: Record, count: int) -> int:
    """Mark `work["moves"]`, and leave in it only those that have no child. Returns how many."""
    moves, offered, new = tree.work["moves"], tree.work["offered"], 0
    for index in range(count):
        offered[moves[index]] = _NEW
    for index in range(node["first"], node["first"] + node["count"]):
        offered[tree.nodes[index]["move"]] *= _KNOWN
    for index in range(count):
        moves[new] = moves[index]
        new += offered[moves[index]] == _NEW
    return new


@kernel
def _most_promising(tree: Tree, node: Record, urge: Any) -> int:
    """Of the children whose moves are marked. Takes the marks away."""
    best, best_bound = NO_NODE, -np.inf
    for index in range(node["first"], node["first"] + node["count"]):
        child = tree.nodes[index]
        bound = child["mean"] + urge * child["bonus"]
        if tree.work["offered"][child["move"]] and bound > best_bound:
            best, best_bound = index, bound
        tree.work["offered"][child["move"]] = 0
    return best


@kernel
def _choose(tree: Tree, unit: int, rng: Record) -> int:
    """The most visited move or, as often as it was visited, one as good: equilibria mix moves."""
    nodes, root = tree.nodes, tree.nodes[unit]
    if not root["count"]:
        return NO_MOVE
    top = wide(root["first"])
    for index in range(root["first"], root["first"] + root["count"]):
        top = index if nodes[index]["visits"] > nodes[top]["visits"] else top
    move, total = wide(nodes[top]["move"]), 0
    for index in range(root["first"], root["first"] + root["count"]):
        node = nodes[index]
        close = node["mean"] >= nodes[top]["mean"] - _RIVAL_MARGIN
        if close and node["visits"] > _RIVAL_SHARE * nodes[top]["visits"]:
            total += node["visits"]
            move = node["move"] if below(rng, total) < node["visits"] else move
    return move
