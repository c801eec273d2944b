"""Monte Carlo tree search, in which every player chooses at every turn.

It sees the replies of all enemies at once, which the trap search does not, but only a few turns
ahead. So it is a check against dying beside the planner, or with `search=mcts` replaces it.
"""

import math

from botdojo.core.jit import Array, Record, kernel, next_meter
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.farming import item_value
from botdojo.games.hypersonic.bots.champion.outlook import board_change, outlook_of
from botdojo.games.hypersonic.bots.champion.planner import MCTS, set_horizon
from botdojo.games.hypersonic.bots.champion.race import life_worth
from botdojo.games.hypersonic.bots.champion.tactics import CHEAPEST_LIFE, DEATH
from botdojo.games.hypersonic.bots.champion.values import set_farming_values
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.rules import is_alive, legal_moves, loose_items, step, steps_onto
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import (
    BOMB,
    MOVES,
    WAIT,
    WORLD,
    distance_to,
)
from botdojo.search.bitboard import has, load
from botdojo.search.mcts import NO_MOVE, Tree, mcts, new_tree
from botdojo.search.nodes import copy_record
from botdojo.search.zobrist import Key

_MOST_NODES = 60_000
_EXPLORATION, _CHECK_EXPLORATION = 0.25, 0.7
_CHECK_SHARE = 0.25
_CLOCK_STRIDE = 128
_CLEAR_LEAD = 3.0
"""The gain, in boxes, that takes a reward from a half to about three quarters."""
_LIFE = 30.0

_STATE = record(
    world=WORLD,
    board="u8",
    earned=("f8", MAX_PLAYERS),
    moves=("i8", MAX_PLAYERS),
)

Context = tuple[Record, Record]
"""The task, for its values and its working space, and the memo."""


def new_melee(params: ChampionParams) -> Tree:
    nodes = _MOST_NODES if params.death_check or params.search == "mcts" else 1
    return new_tree(_STATE, nodes=nodes, players=MAX_PLAYERS, moves=MOVES)


@kernel
def _try(memo: Record, state: Record, after: Record) -> Key:
    """Play `state["moves"]` into another world, and return its board's hash."""
    copy_record(after, state["world"])
    step(after, state["moves"])
    return state["board"] ^ board_change(memo, state["world"], after)


@kernel
def _moves_of(context: Context, state: Record, player: int) -> int:
    """Those that leave an escape, if any do."""
    task, memo = context
    world = state["world"]
    if not is_alive(world, player) or not world["alive"] & world["alive"] - 1:
        return 0
    legal, safe = legal_moves(world, player), 0
    state["moves"][:] = WAIT
    for bomb in range(1 + (legal >> WAIT + BOMB & 1)):
        state["moves"][player] = WAIT + bomb
        board = _try(memo, state, task["world"])
        refuge = load(outlook_of(memo, task["world"], board)["safe"])
        safe |= steps_onto(world, player, refuge) << bomb
    return legal & safe if legal & safe else 1 << WAIT


@kernel
def _advance(context: Context, state: Record, moves: Array) -> None:
    task, memo = context
    before = state["world"]
    after, weight = task["world"], _weight(task, before)
    for player in range(MAX_PLAYERS):
        state["moves"][player] = WAIT if moves[player] == NO_MOVE else moves[player]
    state["board"] = _try(memo, state, after)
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
    task, memo = context
    outlook = outlook_of(memo, state["world"], state["board"])
    if task["lives_only"]:
        _reward_lives(task["player"], state["world"], outlook, rewards)
    else:
        _reward_gains(task, state, outlook, rewards)


@kernel
def _survives(world: Record, outlook: Record, player: int) -> bool:
    return is_alive(world, player) and has(load(outlook["safe"]), world["cell"][player])


@kernel
def _reward_lives(me: int, world: Record, outlook: Record, rewards: Array) -> None:
    """We want only to live. Each enemy wants to live too, and to see us dead."""
    we_live = _survives(world, outlook, me)
    for player in range(MAX_PLAYERS):
        lives = _survives(world, outlook, player)
        rewards[player] = lives * (0.5 if we_live and player != me else 1.0)


@kernel
def _reward_gains(task: Record, state: Record, outlook: Record, rewards: Array) -> None:
    """By how much each player has gained on the best of the others."""
    world, best, second = state["world"], -_LIFE, -_LIFE
    for player in range(MAX_PLAYERS):
        cell = world["cell"][player]
        prospects = outlook["doomed"][player] - task["fuse_cost"] * outlook["ticks"][player]
        prospects -= task["box_pull"] * distance_to(load(outlook["boxes_left"]), cell)
        rewards[player] = state["earned"][player] + _weight(task, world) * prospects
        if not _survives(world, outlook, player):
            rewards[player] = -_LIFE
        best, second = max(best, rewards[player]), max(second, min(best, rewards[player]))
    for player in range(MAX_PLAYERS):
        lead = rewards[player] - (second if rewards[player] == best else best)
        rewards[player] = 1 / (1 + math.exp(-lead / _CLEAR_LEAD))


@kernel
def ask_mcts(
    first_moves: Array,
    task: Record,
    params: Record,
    now: Record,
    memo: Record,
    tree: Tree,
    budget: Record,
) -> None:
    """Add the verdict of the check, or of `search=mcts`, to the value of each first move."""
    checking, me, root = params["search"] != MCTS, now["me"], tree.nodes[0]
    set_farming_values(task, params, now, me)
    set_horizon(task, params["depth"], params["escape"], memo["discount"])
    task["lives_only"] = checking
    copy_record(tree.root[0]["world"], now["world"])
    tree.root[0]["board"] = now["board"]
    meter = next_meter(budget, _CHECK_SHARE if checking else 1.0, _CLOCK_STRIDE)
    exploration = _CHECK_EXPLORATION if checking else _EXPLORATION
    mcts(_moves_of, _advance, _evaluate, (task, memo), tree, exploration, meter)
    life = params["death_check_cost"] * max(life_worth(now["race"]), CHEAPEST_LIFE)
    for move in range(MOVES):
        visits = root["visits"][me, move]
        if visits and checking:
            first_moves[move] -= min(DEATH / 2, life * (1 - root["total"][me, move] / visits))
        elif visits:
            first_moves[move] += visits / root["passes"]
