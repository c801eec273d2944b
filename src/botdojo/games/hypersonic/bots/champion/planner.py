"""Plans: each enemy's first, from its own seat, and then ours against those."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.jit import Array
from botdojo.games.hypersonic.bots.champion.farming import MAX_DEPTH, NODE, OFF_SCRIPT, TASK
from botdojo.games.hypersonic.bots.champion.melee import by_mcts, new_melee
from botdojo.games.hypersonic.bots.champion.searches import by_beam, by_chokudai
from botdojo.games.hypersonic.bots.champion.situation import Situation
from botdojo.games.hypersonic.bots.champion.values import add_own_aims, set_farming_values
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.state import BOMB, CELLS, MOVES, NEIGHBOURS
from botdojo.search.beam import Beam, new_beam
from botdojo.search.chokudai import Queues, new_queues
from botdojo.search.mcts import Tree

_WIDEST = 6000
_CHOKUDAI_EXPANSIONS = 100_000
_CLOCK_STRIDE = 128
_NODES_A_TURN = 500_000
"""A first guess at what a whole turn of the clock buys."""
_GROWTH, _MARGIN, _STEEPEST_FALL = 1.04, 0.95, 0.6
_TERMS = ("first_move", "boxes", "items", "placement", "ambushes")


@dataclass(frozen=True)
class Plan:
    moves: list[int]
    cells: list[int]
    """Where the player stands before each move, and after the last."""
    terms: dict[str, float]
    """The parts of its score."""

    @classmethod
    def of(cls, now: Situation, player: int, moves: list[int], terms: dict[str, float]) -> Self:
        cells = [int(now.worlds[0]["cell"][player])]
        for move in moves:
            cells.append(int(NEIGHBOURS[cells[-1], move >> 1]))
        return cls(moves, cells, terms)


class Planner:
    def __init__(self, params: ChampionParams, memos: Array, seed: int) -> None:
        self._params = params
        self._memos = memos
        self._tasks = np.zeros(1, TASK)
        self._task = self._tasks[0]
        self._task["dedupe"], self._task["errands"] = params.dedupe, params.errands
        self._weights = memos[0]["discount"] ** np.arange(MAX_DEPTH)
        self._enemy_weights = params.predict_discount ** np.arange(MAX_DEPTH)
        self._space = _new_space(params, seed)
        self._nodes_a_turn = float(params.nodes or _NODES_A_TURN * params.clock)
        self._finished = True

    def predict(self, now: Situation, budget: Budget) -> dict[int, Plan]:
        """The start of what each enemy would do if everyone else stood still."""
        params, enemies = self._params, now.seen.enemies
        if not params.predict or isinstance(self._space, Tree):
            return {}
        each = params.predict_share / max(1, len(enemies))
        self._task["script_cell"], self._task["bomb_turns"] = OFF_SCRIPT, params.predict_depth
        self._task["weight"] = self._enemy_weights
        scripts = {}
        for done, enemy in enumerate(enemies):
            set_farming_values(self._task, params, now, enemy.id)
            plan = self._search(now, params.predict_depth, budget, each / (1 - done * each))
            scripts[enemy.id] = Plan.of(now, enemy.id, plan.moves[: params.trust], plan.terms)
        return scripts

    def plan(
        self, now: Situation, first_moves: Array, scripts: Mapping[int, Plan], budget: Budget
    ) -> Plan:
        """Our best line, given a value for each first move and what the enemies will do."""
        params, task = self._params, self._task
        set_farming_values(task, params, now, now.seen.my_id)
        add_own_aims(task, params, now)
        task["first_move"], task["bomb_turns"] = first_moves, params.depth
        task["script_cell"], task["weight"] = OFF_SCRIPT, self._weights
        for enemy, script in scripts.items():
            turns = len(script.moves)
            task["script_cell"][:turns, enemy] = script.cells[:turns]
            task["script_bomb"][:turns, enemy] = [move & BOMB for move in script.moves]
        plan = self._search(now, params.depth + params.escape, budget, 1.0)
        if not params.nodes:
            self._adjust_pace(sum(budget.counts))
        return plan

    def _search(self, now: Situation, depth: int, budget: Budget, share: float) -> Plan:
        params, space, player = self._params, self._space, int(self._task["player"])
        space.root[0]["world"], space.root[0]["board"] = now.worlds[0], now.board
        pace = int(share * (self._nodes_a_turn - sum(budget.counts)))
        meter = budget.meter(share, stride=_CLOCK_STRIDE)
        if isinstance(space, Tree):
            by_mcts(self._tasks, self._memos, space, meter)
            visits = space.nodes[0]["visits"][player]
            values = visits / max(1, visits.sum()) + self._task["first_move"]
            return Plan.of(now, player, [int(values.argmax())], {"choice": values.max()})
        if isinstance(space, Beam):
            crowding = params.crowding if params.cell_cap else 1.0
            found = by_beam(self._tasks, self._memos, space, depth, crowding, pace, meter)
        else:
            found = by_chokudai(self._tasks, self._memos, space, depth, meter)
        length, self._finished = found
        terms = {name: float(space.best[0][name]) for name in _TERMS}
        terms["prospects"] = float(space.best[0]["score"]) - sum(terms.values())
        return Plan.of(now, player, space.plan[:length].tolist(), terms)

    def _adjust_pace(self, spent: int) -> None:
        """Learn how many nodes a turn buys from the counts, as a bot must not read the clock."""
        if self._finished and spent > _MARGIN * self._nodes_a_turn:
            self._nodes_a_turn *= _GROWTH
        elif not self._finished and spent:
            self._nodes_a_turn = max(_MARGIN * spent, _STEEPEST_FALL * self._nodes_a_turn)


def _new_space(params: ChampionParams, seed: int) -> Beam | Queues | Tree:
    """The memory of the chosen search. Its pages cost nothing until they are used."""
    depth = max(params.depth + params.escape, params.predict_depth)
    if params.search == "mcts":
        return new_melee(seed)
    if params.search == "chokudai":
        return new_queues(NODE, passes=_CHOKUDAI_EXPANSIONS // depth, depth=depth, branching=MOVES)
    return new_beam(NODE, width=_WIDEST, depth=depth, branching=MOVES, niches=CELLS)
