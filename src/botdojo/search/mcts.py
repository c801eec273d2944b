"""Monte Carlo tree search for games in which players move at the same time (decoupled UCT).

At each node every player runs a bandit of its own over its own moves, blind to the others' choice.
In a game of turns, the player who is not to move simply has no moves. The game is three kernels,
each of which gets the caller's `context` first:

| Hook                                | Does                                                       |
|-------------------------------------|------------------------------------------------------------|
| `moves_of(context, state, player)`  | returns a mask with a bit for each move; all 0 ends a game |
| `advance(context, state, moves)`    | plays a move, or `NO_MOVE`, for each player; has no chance |
| `evaluate(context, state, rewards)` | writes each player's reward, 0 to 1; may play `state` out  |

    tree = new_tree(STATE, nodes=50_000, players=2, moves=10, seed=bot.seed)

    @entry
    def think(context, tree, meter):
        mcts(moves_of, advance, evaluate, context, tree, 0.7, meter)

    tree.root[0] = ...
    think(context, tree, budget.meter())
    move = tree.nodes[0]["visits"][me].argmax()

Decoupled UCT plays well in practice, but need not converge to an equilibrium that mixes moves.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, generic, kernel, lowest_bit, spend
from botdojo.core.records import record
from botdojo.search.nodes import copy_record
from botdojo.search.zobrist import table_size

NO_MOVE = -1

_UNTRIED = 1e6
_JITTER = 1e-3
"""Breaks ties, which would otherwise make all players try their moves in lockstep."""
_DICE = 1 << 10
_SCATTER = 2_654_435_761


class Tree(NamedTuple):
    """A search's memory. Fill in `root[0]`; read `visits` and `total` of `nodes[0]`."""

    root: Array
    nodes: Array
    """Each has, by player and move, the `visits` and their `total` reward."""
    links: Array
    """A hash table from a parent and a joint move to the child; 0 is an empty slot."""
    state: Array
    rewards: Array
    dice: Array


def new_tree(state: np.dtype[Any], *, nodes: int, players: int, moves: int, seed: int = 0) -> Tree:
    """Memory for so many nodes. A full tree stops growing, but the search goes on."""
    if not (0 < moves < 64 and (moves + 1) ** players < 2**31):
        raise ValueError(f"{players} players with {moves} moves each are too many")
    node = record(
        parent="i8",
        joint="i8",  # the moves that led here, as one number
        passes="i8",
        legal=("i8", players),
        chosen=("i8", players),  # in the present iteration
        visits=("i4", (players, moves)),
        total=("f4", (players, moves)),
    )
    return Tree(
        root=np.zeros(1, state),
        nodes=np.zeros(nodes, node),
        links=np.zeros(table_size(nodes), np.int32),
        state=np.zeros(1, state),
        rewards=np.zeros(players),
        dice=_JITTER * np.random.default_rng(seed).random(_DICE),
    )


@generic
def mcts(
    moves_of: Callable[[Any, Record, int], int],
    advance: Callable[[Any, Record, Array], object],
    evaluate: Callable[[Any, Record, Array], object],
    context: Any,
    tree: Tree,
    exploration: float,
    meter: Meter,
) -> None:
    """Search until the meter, which is charged a node for each move played, runs out."""
    nodes, state = tree.nodes, tree.state[0]
    tree.links[:] = 0
    size = 0
    while True:
        copy_record(state, tree.root[0])
        # Select, down to a node that is new or that ends the game.
        index, played, parent, joint, slot = 0 if size else -1, 0, -1, 0, 0
        while index >= 0 and _choose(nodes[index], exploration, tree.dice, meter["spent"] + played):
            advance(context, state, nodes[index]["chosen"])
            parent, joint, played = index, _joint(nodes[index]), played + 1
            slot = _slot(tree, parent, joint)
            index = tree.links[slot] if tree.links[slot] else -1
        # Expand.
        if index < 0 and size < len(nodes):
            _reset(nodes[size], parent, joint)
            for player in range(len(tree.rewards)):
                nodes[size]["legal"][player] = moves_of(context, state, player)
            tree.links[slot] = size
            size += 1
        if not spend(meter, max(1, played)):
            break
        evaluate(context, state, tree.rewards)
        _back_up(nodes, parent, tree.rewards)


@kernel
def _choose(node: Record, exploration: float, dice: Array, roll: int) -> bool:
    """Let each player pick by UCB1. False if nobody can move."""
    anyone = False
    urge = exploration * math.sqrt(math.log(node["passes"] + 1))
    for player in range(len(node["legal"])):
        moves, best, node["chosen"][player] = node["legal"][player], -1.0, NO_MOVE
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            visits = node["visits"][player, move]
            bound = dice[roll * _SCATTER + 61 * player + move & _DICE - 1]
            if visits:
                bound += node["total"][player, move] / visits + urge / math.sqrt(visits)
            else:
                bound += _UNTRIED
            if bound > best:
                best, node["chosen"][player], anyone = bound, move, True
    return anyone


@kernel
def _joint(node: Record) -> int:
    joint = 0
    for player in range(len(node["chosen"])):
        joint = joint * (node["visits"].shape[1] + 1) + node["chosen"][player] - NO_MOVE
    return joint


@kernel
def _slot(tree: Tree, parent: int, joint: int) -> int:
    """Where a child is linked, or else the empty slot where it would be."""
    slot = parent * _SCATTER + joint
    while True:
        slot &= len(tree.links) - 1
        child = tree.nodes[tree.links[slot]]
        if not tree.links[slot] or (child["parent"] == parent and child["joint"] == joint):
            return slot
        slot += 1


@kernel
def _reset(node: Record, parent: int, joint: int) -> None:
    node["parent"], node["joint"], node["passes"] = parent, joint, 0
    for player in range(node["visits"].shape[0]):
        for move in range(node["visits"].shape[1]):
            node["visits"][player, move] = node["total"][player, move] = 0


@kernel
def _back_up(nodes: Array, index: int, rewards: Array) -> None:
    while index >= 0:
        node = nodes[index]
        node["passes"] += 1
        for player in range(len(rewards)):
            move = node["chosen"][player]
            if move != NO_MOVE:
                node["visits"][player, move] += 1
                node["total"][player, move] += rewards[player]
        index = node["parent"]
