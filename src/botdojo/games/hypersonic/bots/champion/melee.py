"""Planning by Monte Carlo tree search, in which every player chooses at every turn.

It sees the enemies' replies, but only a few turns ahead, and plays worse than the beam.
"""

import math

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.farming import item_value
from botdojo.games.hypersonic.bots.champion.outlook import board_change, outlook_of
from botdojo.games.hypersonic.rules import is_alive, legal_moves, loose_items, step
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import (
    BOMB,
    DIRECTIONS,
    MOVES,
    NEIGHBOURS,
    WAIT,
    WORLD,
    distance_to,
)
from botdojo.search.bitboard import has, load
from botdojo.search.mcts import NO_MOVE, Tree, mcts, new_tree
from botdojo.search.nodes import copy_record
from botdojo.search.zobrist import Key

_MOST_NODES = 60_000
_EXPLORATION = 0.25
_CLEAR_LEAD = 3.0
"""The gain, in boxes, that takes a reward from a half to about three quarters."""
_DEATH = 30.0

_STATE = record(
    world=WORLD,
    board="u8",
    earned=("f8", MAX_PLAYERS),
    moves=("i8", MAX_PLAYERS),
)

Context = tuple[Record, Record]
"""The task, for its values and its working space, and the memo."""


def new_melee(seed: int) -> Tree:
    return new_tree(_STATE, nodes=_MOST_NODES, players=MAX_PLAYERS, moves=MOVES, seed=seed)


@kernel
def _try(state: Record, after: Record) -> Key:
    """Play `state["moves"]` into another world, and return its board's hash."""
    copy_record(after, state["world"])
    step(after, state["moves"])
    return state["board"] ^ board_change(state["world"], after)


@kernel
def _moves_of(context: Context, state: Record, player: int) -> int:
    """Those that leave an escape, if any do."""
    (task, memo), world = context, state["world"]
    if not is_alive(world, player) or not world["alive"] & world["alive"] - 1:
        return 0
    legal, safe = legal_moves(world, player), 0
    state["moves"][:] = WAIT
    for bomb in range(1 + (legal >> WAIT + BOMB & 1)):
        state["moves"][player] = WAIT + bomb
        refuge = load(outlook_of(memo, task["world"], _try(state, task["world"]))["safe"])
        for direction in range(DIRECTIONS):
            safe |= (
                has(refuge, NEIGHBOURS[world["cell"][player], direction]) << 2 * direction + bomb
            )
    return legal & safe or 1 << WAIT


@kernel
def _advance(context: Context, state: Record, moves: Array) -> None:
    task, before = context[0], state["world"]
    after, weight = task["world"], _weight(task, before)
    for player in range(MAX_PLAYERS):
        state["moves"][player] = WAIT if moves[player] == NO_MOVE else moves[player]
    state["board"] = _try(state, after)
    for player in range(MAX_PLAYERS):
        gain = float(after["points"][player] - before["points"][player])
        if is_alive(after, player) and has(loose_items(before), after["cell"][player]):
            gain += item_value(task, after, player, before["range"][player])
        state["earned"][player] += weight * gain
    copy_record(before, after)


@kernel
def _weight(task: Record, world: Record) -> float:
    return float(task["weight"][min(world["turn"] - task["first_turn"], len(task["weight"]) - 1)])


@kernel
def _evaluate(context: Context, state: Record, rewards: Array) -> None:
    """By how much each player has gained on the best of the others."""
    (task, memo), world = context, state["world"]
    outlook, best, second = outlook_of(memo, world, state["board"]), -_DEATH, -_DEATH
    for player in range(MAX_PLAYERS):
        cell = world["cell"][player]
        prospects = outlook["doomed"][player] - task["fuse_cost"] * outlook["ticks"][player]
        prospects -= task["box_pull"] * distance_to(load(outlook["boxes_left"]), cell)
        rewards[player] = state["earned"][player] + _weight(task, world) * prospects
        if not (is_alive(world, player) and has(load(outlook["safe"]), cell)):
            rewards[player] = -_DEATH
        best, second = max(best, rewards[player]), max(second, min(best, rewards[player]))
    for player in range(MAX_PLAYERS):
        lead = rewards[player] - (second if rewards[player] == best else best)
        rewards[player] = 1 / (1 + math.exp(-lead / _CLEAR_LEAD))


@entry
def by_mcts(tasks: Array, memos: Array, tree: Tree, meter: Meter) -> None:
    mcts(_moves_of, _advance, _evaluate, (tasks[0], memos[0]), tree, _EXPLORATION, meter)
