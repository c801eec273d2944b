"""The champion's turn, as a sequence of ideas. All of it but the drawing is compiled."""

from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.melee import ask_mcts, new_melee
from botdojo.games.hypersonic.bots.champion.outlook import MEMO, start_memo
from botdojo.games.hypersonic.bots.champion.overlays import draw_thoughts
from botdojo.games.hypersonic.bots.champion.planner import (
    MCTS,
    PLANNER,
    Searches,
    new_searches,
    plan_own_moves,
    predict_enemies,
    start_planner,
)
from botdojo.games.hypersonic.bots.champion.situation import SITUATION, take_stock
from botdojo.games.hypersonic.bots.champion.tactics import DEATH, TACTICS, price_first_moves
from botdojo.games.hypersonic.bots.kernel_bot import HypersonicKernelBot
from botdojo.games.hypersonic.bots.params import ChampionParams, OriginalParams
from botdojo.games.hypersonic.state import MOVES
from botdojo.rules.bot import Observation, Program
from botdojo.search.mcts import Tree

_THOUGHTS = record(now=SITUATION, memo=MEMO, tactics=TACTICS, planner=PLANNER)


class Memory(NamedTuple):
    thoughts: Array
    searches: Searches
    tree: Tree


@entry
def think(memory: Memory, params: Record, turn: Record, budget: Record) -> None:
    thoughts = memory.thoughts[0]
    now, memo = thoughts["now"], thoughts["memo"]
    tactics, planner = thoughts["tactics"], thoughts["planner"]
    first_moves = tactics["first_moves"]
    # 1. Count the box race, and decide whether to farm, fight or flee.
    take_stock(now, params, turn)
    # 2. Price each first move by the traps that it walks into and the traps that it sets.
    price_first_moves(tactics, params, now, memo, budget)
    if params["death_check"] or params["search"] == MCTS:
        ask_mcts(first_moves, planner["task"], params, now, memo, memory.tree, budget)
    # 3. Plan for each enemy from its seat.
    predict_enemies(planner, params, now, memo, memory.searches, budget)
    # 4. Plan our own moves against those plans.
    plan_own_moves(planner, first_moves, params, now, memo, memory.searches, budget)
    # 5. No plan ends in death, so where a death is unavoidable or wins, tactics alone decide.
    turn["moves"][now["me"]] = _choose(first_moves, planner["plans"][now["me"]])


@kernel
def _choose(first_moves: Array, plan: Record) -> int:
    best = 0
    for move in range(MOVES):
        if first_moves[move] > first_moves[best]:
            best = move
    planned: int = plan["moves"][0]
    follows_plan = plan["length"] > 0 and first_moves[planned] > first_moves[best] - DEATH / 2
    return planned if follows_plan else best


@entry
def set_up(memory: Memory, params: Record) -> None:
    thoughts = memory.thoughts[0]
    start_memo(thoughts["memo"], params["discount"] if params["urgency"] else 1.0, params["memo"])
    start_planner(thoughts["planner"], params)


class Champion(HypersonicKernelBot):
    Params = ChampionParams

    def program(self) -> Program:
        memory = Memory(np.zeros(1, _THOUGHTS), new_searches(self.params), new_melee(self.params))
        return Program(think, memory, set_up)

    def explain(self, observation: Observation) -> None:
        draw_thoughts(self.draw, self.memory.thoughts[0])


class Original(Champion):
    Params = OriginalParams
