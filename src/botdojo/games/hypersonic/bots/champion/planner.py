"""Plans: each enemy's first, from its own seat, and then ours against those."""

from typing import NamedTuple

from botdojo.core.jit import Array, Record, generic, kernel, next_meter
from botdojo.core.records import record, wide
from botdojo.games.hypersonic.bots.champion.farming import (
    MAX_DEPTH,
    NODE,
    OFF_SCRIPT,
    TASK,
    expand,
)
from botdojo.games.hypersonic.bots.champion.race import is_enemy
from botdojo.games.hypersonic.bots.champion.situation import enemy_count
from botdojo.games.hypersonic.bots.champion.values import add_own_aims, set_farming_values
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import BOMB, CELLS, MOVES, NEIGHBOURS
from botdojo.search.beam import Beam, beam_search, new_beam
from botdojo.search.chokudai import Queues, chokudai_search, new_queues
from botdojo.search.nodes import copy_record

BEAM, CHOKUDAI, MCTS = range(3)
"""The parameter `search`, as compiled code sees it."""

_NO_TURNS = wide(0)
_WIDEST = 6000
_CHOKUDAI_EXPANSIONS = 100_000
_CLOCK_STRIDE = 128
_NODES_A_TURN = 500_000
"""A first guess at what a whole turn of the clock buys."""
_GROWTH, _MARGIN, _STEEPEST_FALL = 1.04, 0.95, 0.6

_PLAN = record(
    length="i8",
    moves=("i8", MAX_DEPTH),
    cells=("i8", MAX_DEPTH + 1),  # where the player stands before each move, and after the last
    last=NODE,  # with the terms of its score
)
PLANNER = record(
    plans=(_PLAN, MAX_PLAYERS),
    task=TASK,
    nodes_a_turn="f8",
    finished="?",  # whether the last search reached its full depth
)


class Searches(NamedTuple):
    """The memory of both searches. That of the one not chosen is as small as can be."""

    beam: Beam
    queues: Queues


def new_searches(params: ChampionParams) -> Searches:
    depth = max(params.depth + params.escape, params.predict_depth)
    width = _WIDEST if params.search == "beam" else 1
    passes = _CHOKUDAI_EXPANSIONS // depth if params.search == "chokudai" else 1
    return Searches(
        new_beam(NODE, width=width, depth=depth, branching=MOVES, niches=CELLS),
        new_queues(NODE, passes=passes, depth=depth, branching=MOVES),
    )


@kernel
def start_planner(planner: Record, params: Record) -> None:
    task = planner["task"]
    task["dedupe"], task["errands"] = params["dedupe"], params["errands"]
    task["by_walks"] = params["walks"]
    planner["nodes_a_turn"] = _NODES_A_TURN * params["clock"]
    if params["nodes"]:
        planner["nodes_a_turn"] = params["nodes"]


@generic
def predict_enemies(
    planner: Record, params: Record, now: Record, memo: Record, searches: Searches, budget: Record
) -> None:
    """The start of what each enemy would do if everyone else stood still."""
    each, done = params["predict_share"] / max(1, enemy_count(now)), 0
    for player in range(MAX_PLAYERS):
        script = planner["plans"][player]
        script["length"] = 0
        if params["predict"] and params["search"] != MCTS and is_enemy(now["race"], player):
            set_farming_values(planner["task"], params, now, player)
            set_horizon(
                planner["task"], params["predict_depth"], _NO_TURNS, params["predict_discount"]
            )
            _search(planner, params, now, memo, searches, budget, each / (1 - done * each))
            script["length"], done = min(script["length"], params["trust"]), done + 1


@generic
def plan_own_moves(
    planner: Record,
    first_moves: Array,
    params: Record,
    now: Record,
    memo: Record,
    searches: Searches,
    budget: Record,
) -> None:
    """Our best line, given a value for each first move and what the enemies will do."""
    if params["search"] != MCTS:
        _set_own_task(planner, params, now, first_moves, memo["discount"])
        _search(planner, params, now, memo, searches, budget, 1.0)
    if not params["nodes"]:
        _adjust_pace(planner, _nodes_spent(budget))


@kernel
def _set_own_task(
    planner: Record, params: Record, now: Record, first_moves: Array, discount: float
) -> None:
    task = planner["task"]
    set_farming_values(task, params, now, now["me"])
    add_own_aims(task, params, now)
    set_horizon(task, params["depth"], params["escape"], discount)
    for move in range(MOVES):
        task["first_move"][move] = first_moves[move]
    for enemy in range(MAX_PLAYERS):
        script = planner["plans"][enemy]
        for ahead in range(script["length"]):
            task["script_cell"][ahead, enemy] = script["cells"][ahead]
            task["script_bomb"][ahead, enemy] = script["moves"][ahead] & BOMB


@kernel
def set_horizon(task: Record, bomb_turns: int, escape_turns: int, discount: float) -> None:
    task["bomb_turns"], task["turns"] = bomb_turns, bomb_turns + escape_turns
    weight = 1.0
    for ahead in range(MAX_DEPTH):
        task["weight"][ahead], weight = weight, weight * discount
        for player in range(MAX_PLAYERS):
            task["script_cell"][ahead, player] = OFF_SCRIPT


@kernel
def _search(
    planner: Record,
    params: Record,
    now: Record,
    memo: Record,
    searches: Searches,
    budget: Record,
    share: float,
) -> None:
    """Solve the task on a share of what is left of the budget, and note its player's plan."""
    task, beam, queues = planner["task"], searches.beam, searches.queues
    context, plan, turns = (task, memo), planner["plans"][task["player"]], task["turns"]
    pace = int(share * (planner["nodes_a_turn"] - _nodes_spent(budget)))
    meter = next_meter(budget, share, _CLOCK_STRIDE)
    if params["search"] == CHOKUDAI:
        _set_root(queues.root[0], now)
        length, finished = chokudai_search(expand, context, queues, turns, meter)
        _note_plan(plan, now["world"]["cell"][task["player"]], queues.plan, length, queues.best[0])
    else:
        _set_root(beam.root[0], now)
        crowding = params["crowding"] if params["cell_cap"] else 1.0
        length, finished = beam_search(expand, context, beam, turns, crowding, pace, meter)
        _note_plan(plan, now["world"]["cell"][task["player"]], beam.plan, length, beam.best[0])
    planner["finished"] = finished


@kernel
def _set_root(root: Record, now: Record) -> None:
    copy_record(root["world"], now["world"])
    root["board"] = now["board"]


@kernel
def _note_plan(plan: Record, start: int, moves: Array, length: int, last: Record) -> None:
    plan["length"], plan["cells"][0] = length, start
    copy_record(plan["last"], last)
    for ahead in range(length):
        plan["moves"][ahead] = moves[ahead]
        plan["cells"][ahead + 1] = NEIGHBOURS[plan["cells"][ahead], moves[ahead] >> 1]


@kernel
def _nodes_spent(budget: Record) -> int:
    spent = 0
    for meter in range(budget["used"]):
        spent += budget["meters"][meter]["spent"]
    return spent


@kernel
def _adjust_pace(planner: Record, spent: int) -> None:
    """Learn how many nodes a turn buys from the counts, as a bot must not read the clock."""
    if planner["finished"] and spent > _MARGIN * planner["nodes_a_turn"]:
        planner["nodes_a_turn"] *= _GROWTH
    elif not planner["finished"] and spent:
        planner["nodes_a_turn"] = max(_MARGIN * spent, _STEEPEST_FALL * planner["nodes_a_turn"])
