"""The tree that `search.uct` and `search.smitsimax` grow, and the bandit at each of its nodes.

A node's children lie side by side in one pool. Each holds its `mean` and its exploration `bonus`
ready made, so choosing among them is a multiplication and an addition apiece. The rule is UCB1
(Auer et al., 2002) or, where moves have priors, PUCT (Rosin, 2011; Silver et al., 2017).
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.core.records import record, wide
from botdojo.core.rng import uniform
from botdojo.search.model import Evaluator, Model
from botdojo.search.nodes import copy_record
from botdojo.search.tables import tabulate

NODE = record(
    mean="f4",  # of the results, for the player who chose this node
    bonus="f4",
    prior="f4",
    visits="i4",
    first="i4",  # child
    count="i2",  # of children
    player="i1",  # who chose this node
    proven="i1",  # whether `mean` is exact
    move="i8",  # or, for an outcome of chance, the key of its state
)

MAX_DEPTH = 128
NO_NODE = wide(-1)

_UNTRIED = 1e4
"""The mean of a move that must be tried before any is tried twice."""
_UNTRIED_PENALTY = 0.2
"""With priors, how much worse than its parent a move is taken to be until it is tried."""
_LONE_SCALE = 1.25
"""Of the range of a lone player's scores. With no rival, one lucky line outweighs a poor mean."""
_MOST_NODES, _MOST_KEPT = 1 << 22, 1 << 18
_TABULATED, _SHIFT = 1 << 10, 7


class Tree(NamedTuple):
    """A search's memory. A full tree stops growing, but the search goes on."""

    nodes: Array
    spare: Array
    """Room for the nodes that are kept for the next turn."""
    work: Record


class TreeSearch(NamedTuple):
    """A search's kernels. `params` has the fields of `rules.params.MctsParams`."""

    begin: Callable[[Tree, Any, Record, Record, Record], None]
    """`(tree, context, params, state, rng)` makes `state`, which is not over, the root."""
    run: Callable[[Tree, Any, Record, Record, Meter], None]
    """`(tree, context, params, rng, meter)` searches on. Each simulation is charged one node."""
    choose: Callable[[Tree, int, Record], int]
    """`(tree, unit, rng)` gives the move to play. A unit's root is `tree.nodes[unit]`."""


def new_tree(model: Model) -> Tree:
    work = record(
        root=model.STATE,
        state=model.STATE,
        size="i8",  # nodes in use
        lowest="f8",  # of a lone player's results so far
        highest="f8",
        values=("f8", (model.MAX_PLAYERS,)),
        moves=("i8", (model.MOVES,)),
        priors=("f4", (model.MOVES,)),
        offered=("i1", (model.MOVES,)),
        chosen=("i8", (model.ALL_UNITS,)),
        depths=("i8", (model.ALL_UNITS,)),
        paths=("i4", (model.ALL_UNITS, MAX_DEPTH + 2)),
    )
    return Tree(np.zeros(_MOST_NODES, NODE), np.zeros(_MOST_KEPT, NODE), np.zeros(1, work)[0])


@inlined
def reset(node: Record, move: int, player: int, prior: float, mean: float) -> None:
    node["mean"], node["bonus"], node["prior"] = mean, prior, prior
    node["visits"], node["first"], node["count"] = 0, 0, 0
    node["player"], node["proven"], node["move"] = player, 0, move


@kernel
def clear(tree: Tree, roots: int) -> None:
    for root in range(roots):
        reset(tree.nodes[root], 0, 0, 1.0, 0.0)
    tree.work["size"], tree.work["lowest"], tree.work["highest"] = roots, np.inf, -np.inf


@inlined
def add_children(tree: Tree, node: Record, count: int) -> int:
    """Make room for more children, and return where they begin, or `NO_NODE` in a full tree."""
    start, known = tree.work["size"], wide(node["count"])
    if start + known + count > len(tree.nodes):
        return NO_NODE
    for child in range(known):
        copy_record(tree.nodes[start + child], tree.nodes[node["first"] + child])
    node["first"], node["count"], tree.work["size"] = start, known + count, start + known + count
    return wide(start + known)


@kernel
def keep_subtree(tree: Tree, index: int, root: int) -> None:
    """Drop all but a node and its nearest descendants, and move that node to `root`."""
    spare, size, scanned = tree.spare, len(tree.work["chosen"]), root
    copy_record(spare[root], tree.nodes[index])
    while scanned < size:
        node = spare[scanned]
        if size + node["count"] > len(spare):
            node["count"] = 0
        for child in range(node["count"]):
            copy_record(spare[size + child], tree.nodes[node["first"] + child])
        node["first"], size = size, size + node["count"]
        scanned = max(scanned + 1, len(tree.work["chosen"]))
    for kept in range(size):
        copy_record(tree.nodes[kept], spare[kept])
    tree.work["size"] = size


@kernel
def _root_log_of(shifts: int, top: int) -> float:
    return math.sqrt(math.log((top << _SHIFT * shifts) + 1))


_ROOT_LOG = tabulate(_root_log_of, "f4", 4, _TABULATED)


@inlined
def _root_log(visits: int) -> Any:
    """The square root of the logarithm, to within 1%, from the count's highest bits."""
    shifts = 0
    while visits >= _TABULATED:
        visits, shifts = visits >> _SHIFT, shifts + 1
    return _ROOT_LOG[shifts, visits]


class Bandit(NamedTuple):
    """What both searches do at a node, for one game and one evaluator."""

    expand: Callable[[Tree, Any, Record, int, int, Record], None]
    """`(tree, context, node, unit, count, rng)` adds a child for each of `work["moves"]`."""
    urge: Callable[[Record, Record, Record], Any]
    """`(work, params, node)` is what the children's `bonus` is multiplied by."""
    update: Callable[[Record, float], None]
    """`(node, value)` counts a visit."""
    judge: Callable[[Record, Any, Record], None]
    """`(work, context, rng)` writes the `values` of `work["state"]`."""


def bandit(model: Model, evaluator: Evaluator) -> Bandit:
    guided, priors = evaluator.priors is not None, evaluator.priors
    shuffled, may_be_alone = model.SIMULTANEOUS, model.MIN_PLAYERS == 1

    @inlined
    def spread(work: Record) -> float:
        """The scale of the results: a lone player's are scores of any size."""
        if may_be_alone and model.players(work["root"]) == 1 and work["highest"] > work["lowest"]:
            return np.float64(work["highest"] - work["lowest"]) * _LONE_SCALE
        return 1.0

    @kernel
    def expand(tree: Tree, context: Any, node: Record, unit: int, count: int, rng: Record) -> None:
        work, player, start = tree.work, unit // model.UNITS, add_children(tree, node, count)
        if start == NO_NODE:
            return
        mean, scale = _UNTRIED * spread(work) + max(work["highest"], 0.0), 0.0
        if guided:
            priors(context, work["state"], unit, work["moves"], count, work["priors"])  # type: ignore[misc]
            for index in range(count):
                scale += work["priors"][index]
            scale = count / node["count"] / scale
            if node["visits"]:  # Results sum to zero, so one player's gives a guess at another's.
                rivals = model.players(work["state"]) - 1
                mean = node["mean"] if node["player"] == player else -node["mean"] / rivals
                mean -= _UNTRIED_PENALTY * spread(work)
        for index in range(count):
            prior = work["priors"][index] * scale if guided else 1.0
            # Units that all tried their moves in one order would only ever meet in lockstep.
            jitter = mean * uniform(rng) if shuffled and not (guided and node["visits"]) else 0.0
            reset(tree.nodes[start + index], work["moves"][index], player, prior, mean + jitter)

    @inlined
    def urge(work: Record, params: Record, node: Record) -> Any:
        visits = node["visits"]
        if guided:
            return np.float32(params["puct"] * spread(work) * math.sqrt(visits + 1))
        return np.float32(params["exploration"] * spread(work) * _root_log(wide(visits)))

    @inlined
    def update(node: Record, value: float) -> None:
        node["visits"] += 1
        if not node["proven"]:
            share = np.float32(1) / np.float32(node["visits"])
            mean = node["mean"] if node["visits"] > 1 else np.float32(0)
            node["mean"] = mean + (np.float32(value) - mean) * share
            fading = np.float32(1) / np.float32(node["visits"] + 1) if guided else np.sqrt(share)
            node["bonus"] = node["prior"] * fading

    return Bandit(expand, urge, update, _judging(model, evaluator))


def _judging(model: Model, evaluator: Evaluator) -> Callable[[Record, Any, Record], None]:
    values, may_be_alone = evaluator.values, model.MIN_PLAYERS == 1

    @inlined
    def judge(work: Record, context: Any, rng: Record) -> None:
        state = work["state"]
        if model.is_over(state):
            for player in range(model.players(state)):
                work["values"][player] = model.result(state, player)
        else:
            values(context, state, rng, work["values"])
        if may_be_alone:
            work["lowest"] = min(work["lowest"], work["values"][0])
            work["highest"] = max(work["highest"], work["values"][0])

    return judge
