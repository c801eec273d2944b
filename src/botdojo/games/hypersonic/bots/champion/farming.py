"""The problem that the planner solves: one player's moves, and what a line of them is worth.

Enemies follow scripts, whatever we do. A move that leaves no escape has no child.
"""

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel, lowest_bit, popcount
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.outlook import (
    board_change,
    bomb_key,
    outlook_of,
    player_key,
)
from botdojo.games.hypersonic.bots.champion.walks import WALKS, choose_goals, steps_towards
from botdojo.games.hypersonic.rules import (
    burn,
    can_drop,
    drop_bomb,
    enter,
    legal_moves,
    remove_items,
    trace,
)
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import (
    BOMB,
    CELLS,
    MOVES,
    NEIGHBOURS,
    SLOTS_OF_PLAYER_0,
    STAY,
    WAIT,
    WORLD,
    distance_to,
)
from botdojo.search.bitboard import BITBOARD, EMPTY, has, load, only, store
from botdojo.search.nodes import copy_record, node_type
from botdojo.search.zobrist import key_of_cells

MAX_DEPTH = 64
MOST_ITEMS = 16
"""Items beyond this many bombs, or this range, are all worth the same."""
OFF_SCRIPT = -1

_WITHOUT_BOMBS = sum(1 << move for move in range(0, MOVES, 2))
_ALL_MOVES = (1 << MOVES) - 1
_BOMB_COST = 0.01
"""Of two equal plans, the one without a needless bomb is better."""
_SERIAL_SALT = np.uint64(0x9E37_79B9)

NODE = node_type(
    world=WORLD,
    board="u8",  # the hash of the board, without the players
    # What the line has earned so far. The score adds the prospects of its last state.
    first_move="f4",
    boxes="f4",
    items="f4",
    placement="f4",
    ambushes="f4",
    eventful="?",  # whether the last turn gave a reason to turn back
    goals=BITBOARD,  # in plans made of walks, where this one may yet end
)

TASK = record(
    player="i8",
    first_turn="i8",
    turns="i8",
    bomb_turns="i8",  # the first of them, in which it may drop bombs
    dedupe="?",
    errands="?",
    by_walks="?",
    lives_only="?",  # for MCTS
    # Values, in boxes
    box=("f8", MAX_PLAYERS),  # by who gets it
    ambush=("f8", MAX_PLAYERS),  # of a bomb that would catch an enemy on its script
    fuse_cost="f8",
    box_pull="f8",
    bomb_item=("f8", MOST_ITEMS),  # by the bombs owned with it
    range_item=("f8", MOST_ITEMS),  # by the range with it
    first_move=("f8", MOVES),
    placement=("f8", CELLS),  # of each turn spent on a cell
    weight=("f8", MAX_DEPTH),  # of whatever is gained at a depth
    # By depth, where each enemy is as the turn begins, and whether it drops a bomb there
    script_cell=("i2", (MAX_DEPTH, MAX_PLAYERS)),
    script_bomb=("i1", (MAX_DEPTH, MAX_PLAYERS)),
    # Working space
    world=WORLD,
    walks=WALKS,
    serial="u8",
)


@inlined
def _play_enemies_and_blasts(task: Record, world: Record, depth: int) -> int:
    """Play all of a turn that does not depend on our move, and return the bombs that exploded."""
    dropping = 0
    for enemy in range(MAX_PLAYERS):
        cell = task["script_cell"][depth, enemy]
        if cell != OFF_SCRIPT and not has(load(world["boxes"]), cell):
            if enter(world, enemy, cell):
                remove_items(world, only(cell))
            if task["script_bomb"][depth, enemy] and can_drop(world, enemy):
                dropping |= 1 << enemy
    exploding, flames = trace(world)
    if exploding:
        burn(world, exploding, flames)
    while dropping:
        drop_bomb(world, lowest_bit(dropping))
        dropping &= dropping - 1
    return exploding


@inlined
def _moves_to_try(task: Record, parent: Record, depth: int) -> int:
    moves = legal_moves(parent["world"], task["player"])
    if depth >= task["bomb_turns"]:
        moves &= _WITHOUT_BOMBS
    came = parent["move"] >> 1
    if task["errands"] and depth > 0 and came != STAY and not parent["eventful"]:
        moves &= ~(1 << 2 * (came ^ 1))
    return moves


@kernel
def _moves_of_walks(task: Record, memo: Record, parent: Record, depth: int) -> int:
    """The next steps of a walk. Only between walks may a line wait, bomb or choose new goals."""
    walks, world, me = task["walks"], parent["world"], task["player"]
    cell, goals = world["cell"][me], load(parent["goals"])
    steps = 0 if has(goals, cell) else steps_towards(walks, world, cell, goals)
    if steps:
        return steps
    boxes = load(outlook_of(memo, world, parent["board"])["boxes_left"])
    steps = steps_towards(walks, world, cell, choose_goals(walks, world, me, boxes))
    return steps | 1 << WAIT | ~_WITHOUT_BOMBS if depth else _ALL_MOVES


@inlined
def item_value(task: Record, world: Record, player: int, range_before: int) -> float:
    """Of the item that a player has just picked up."""
    if world["range"][player] > range_before:
        value = task["range_item"][min(world["range"][player], MOST_ITEMS - 1)]
    else:
        ticking = popcount(np.uint64(world["bombs"] & SLOTS_OF_PLAYER_0 << player))
        value = task["bomb_item"][min(world["stock"][player] + ticking, MOST_ITEMS - 1)]
    return float(value)


@inlined
def _prospects(task: Record, outlook: Record, cell: int) -> float:
    """Doomed boxes count at once, which bridges the fuse; a ticking bomb is one not in hand."""
    value = -task["fuse_cost"] * outlook["ticks"][task["player"]]
    for player in range(MAX_PLAYERS):
        value += task["box"][player] * outlook["doomed"][player]
    value -= task["box_pull"] * distance_to(load(outlook["boxes_left"]), cell)
    return float(value)


@inlined
def _ambushes(task: Record, outlook: Record, depth: int) -> float:
    """For each enemy that a new bomb leaves no escape. It either dies, or gives up its plan."""
    value = 0.0
    for enemy in range(MAX_PLAYERS):
        cell = task["script_cell"][depth + 1, enemy]
        if cell != OFF_SCRIPT and not has(load(outlook["safe"]), cell):
            value += task["ambush"][enemy]
    return value


@kernel
def expand(context: tuple[Record, Record], parent: Record, nodes: Array, end: int) -> int:
    task, memo = context
    me, before, shared = task["player"], parent["world"], task["world"]
    depth = before["turn"] - task["first_turn"]
    weight, moves = task["weight"][depth], _moves_to_try(task, parent, depth)
    if task["by_walks"]:
        moves &= _moves_of_walks(task, memo, parent, depth)
    copy_record(shared, before)
    exploding = _play_enemies_and_blasts(task, shared, depth)
    shared_board = parent["board"] ^ board_change(memo, before, shared)
    boxes = parent["boxes"]
    for player in range(MAX_PLAYERS if exploding else 0):
        boxes += (
            weight * task["box"][player] * (shared["points"][player] - before["points"][player])
        )
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        child = nodes[end]
        world, board, items = child["world"], shared_board, parent["items"]
        copy_record(world, shared)
        if move & BOMB:
            board ^= bomb_key(memo, world, drop_bomb(world, me))
        cell = NEIGHBOURS[before["cell"][me], move >> 1]
        found_item = enter(world, me, cell)
        if found_item:
            remove_items(world, only(cell))
            board ^= memo["item_keys"][cell]
            items += weight * item_value(task, world, me, before["range"][me])
        world["turn"] += 1
        outlook = outlook_of(memo, world, board)
        if not has(load(outlook["safe"]), cell):
            continue
        child["first_move"] = parent["first_move"] if depth else task["first_move"][move]
        child["boxes"], child["items"] = boxes - weight * _BOMB_COST * (move & BOMB), items
        child["placement"] = parent["placement"] + weight * task["placement"][cell]
        child["ambushes"] = parent["ambushes"]
        if move & BOMB:
            child["ambushes"] += weight * _ambushes(task, outlook, depth)
        earned = child["first_move"] + child["boxes"] + child["items"]
        earned += child["placement"] + child["ambushes"]
        child["score"] = earned + weight * _prospects(task, outlook, cell)
        child["board"], child["key"] = board, board ^ player_key(memo, world, me)
        if task["by_walks"]:
            goals = EMPTY if move & BOMB else load(task["walks"]["goals"][move >> 1])
            store(child["goals"], goals)
            child["key"] ^= key_of_cells(memo["goal_keys"], goals)
        if not task["dedupe"]:
            task["serial"] += _SERIAL_SALT
            child["key"] = task["serial"]
        child["move"], child["niche"] = move, cell
        child["eventful"] = found_item or move & BOMB or exploding
        end += 1
    return end
