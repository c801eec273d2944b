"""p_shiki37's Gold league bot: a dynamic programme over (turn, cell), one fuse deep.

It considers a bomb of its own on the first move only, and expects every enemy who holds one to
drop it now. The table holds values rather than "alive or not", which is what steers it.
"""

import numpy as np

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.params import SurvivorParams
from botdojo.games.hypersonic.forecast import FORECAST, foresee
from botdojo.games.hypersonic.model import to_action, to_world
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.rules import legal_moves, loose_items, open_cells, remove_items, step
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS, WOOD1
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.state import (
    BOMB,
    CELLS,
    DIRECTIONS,
    NEIGHBOURS,
    STAY,
    WAIT,
    WORLD,
    distance,
    distance_to,
)
from botdojo.search.bitboard import EMPTY, has, load
from botdojo.search.nodes import copy_record

_TURN_ALIVE = 1000.0
"""More than all else together."""

_TABLE = record(
    forecast=FORECAST,
    world=WORLD,
    moves=("i8", MAX_PLAYERS),
    appeal=("f8", CELLS),
    values=("f8", (FUSE + 1, CELLS)),  # of standing on a cell, so many turns after this one
)


@kernel
def _fill(table: Record, world: Record, me: int, params: Record) -> None:
    forecast, values, items = table["forecast"], table["values"], loose_items(world)
    start, boxes_left = world["cell"][me], load(forecast["world"]["boxes"])
    for cell in range(CELLS):
        values[FUSE, cell] = 0
        table["appeal"][cell] = _TURN_ALIVE - params["box_pull"] * distance_to(boxes_left, cell)
    for ahead in range(FUSE - 1, -1, -1):
        walkable, flames = open_cells(forecast["world"]), EMPTY
        if ahead < forecast["length"]:
            walkable = load(forecast["turns"][ahead]["open"])
            if world["league"] >= WOOD1:
                flames = load(forecast["turns"][ahead]["flames"])
        for cell in range(CELLS):
            best = values[ahead + 1, cell]
            for side in range(STAY):
                if has(walkable, NEIGHBOURS[cell, side]):
                    best = max(best, values[ahead + 1, NEIGHBOURS[cell, side]])
            # Only a walk straight away from the start is this far now, so no item counts twice.
            if has(items, cell) and distance(start, cell) == ahead + 1:
                best += params["item"]
            values[ahead, cell] = 0 if has(flames, cell) else best + table["appeal"][cell]


@entry
def _choose(tables: Array, worlds: Array, me: int, params: Array) -> int:
    table, world = tables[0], worlds[0]
    after, moves, legal = table["world"], table["moves"], legal_moves(world, me)
    best, best_move = (-1, 0, 0.0), WAIT
    for bomb in range(2):
        copy_record(after, world)
        moves[:] = WAIT + BOMB * params[0]["pessimism"]
        moves[me] = WAIT + bomb
        step(after, moves)
        remove_items(after, ~EMPTY)  # Any of them may be taken before it stops a blast.
        foresee(table["forecast"], after)
        _fill(table, world, me, params[0])
        boxes = int(table["forecast"]["world"]["points"][me])
        for direction in range(DIRECTIONS):
            value = table["values"][0, NEIGHBOURS[world["cell"][me], direction]]
            verdict = (round(value / _TURN_ALIVE), boxes, value - bomb)
            if legal >> 2 * direction + bomb & 1 and verdict > best:
                best, best_move = verdict, 2 * direction + bomb
    return best_move


class Survivor(Bot[Observation, Action]):
    Params = SurvivorParams

    def __init__(self) -> None:
        self._tables = np.zeros(1, _TABLE)
        self._params = self.params.record()

    @classmethod
    def warm_up(cls) -> None:
        cls.create().act(sketch("A"), Budget())

    def act(self, observation: Observation, budget: Budget) -> Action:
        move = _choose(self._tables, to_world(observation), observation.my_id, self._params)
        return to_action(observation, move)
