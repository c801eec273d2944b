"""A Hypersonic bot with a compiled search of its own, on botdojo's rules and beam search.

Try: botdojo play hypersonic beam_bot.py:BeamBot greedy --view
"""

import numpy as np

from botdojo import Bot, BotParams, Budget, param
from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.forecast import FORECAST, foresee, turns_to_live
from botdojo.games.hypersonic.model import to_action, to_world
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.rules import legal_moves, step
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.state import CELLS, MOVES, WAIT, WORLD
from botdojo.search.beam import Beam, beam_search, new_beam
from botdojo.search.bitboard import load
from botdojo.search.nodes import copy_record, node_type
from botdojo.search.zobrist import key_of_cells, random_keys

NODE = node_type(world=WORLD)
TASK = record(me="i8", stock_value="f8", moves=("i8", MAX_PLAYERS), forecast=FORECAST)
BOMB_KEYS, CELL_KEYS = random_keys("bombs", CELLS), random_keys("cells", CELLS)
DEPTH, WIDTH, CROWDING, NODES = 16, 500, 0.1, 20_000


@kernel
def expand(task: Record, parent: Record, nodes: Array, end: int) -> int:
    """A child for each move that leaves us an escape, while everyone else stands still."""
    me, forecast = task["me"], task["forecast"]
    for move in range(MOVES):
        if not legal_moves(parent["world"], me) >> move & 1:
            continue
        child, world, task["moves"][me] = nodes[end], nodes[end]["world"], move
        copy_record(world, parent["world"])
        step(world, task["moves"])
        foresee(forecast, world)
        cell = world["cell"][me]
        if turns_to_live(forecast, cell) == FUSE:
            # A plan earns its boxes, doomed ones too, anew in every turn, so sooner is better.
            earned = forecast["world"]["points"][me] + task["stock_value"] * world["stock"][me]
            child["score"], child["move"], child["niche"] = parent["score"] + earned, move, cell
            child["key"] = key_of_cells(BOMB_KEYS, load(world["bomb_cells"])) ^ CELL_KEYS[cell]
            end += 1
    return end


@entry
def think(tasks: Array, beam: Beam, pace: int, meter: Meter) -> int:
    return beam_search(expand, tasks[0], beam, DEPTH, CROWDING, pace, meter)[0]


class BeamBot(Bot[Observation, Action]):
    class Params(BotParams):
        stock_value: float = param(0.4, 0, 1, "what a bomb in hand is worth, in boxes")

    params: Params

    def __init__(self) -> None:
        self.beam = new_beam(NODE, width=WIDTH, depth=DEPTH, branching=MOVES, niches=CELLS)
        self.tasks = np.zeros(1, TASK)
        self.tasks["stock_value"] = self.params.stock_value

    @classmethod
    def warm_up(cls) -> None:
        cls.create().act(sketch("A.B"), Budget(nodes=10))

    def act(self, observation: Observation, budget: Budget) -> Action:
        self.beam.root[0]["world"] = to_world(observation)[0]
        self.tasks["me"], self.tasks["moves"] = observation.my_id, WAIT
        length = think(self.tasks, self.beam, self.params.nodes or NODES, budget.meter(stride=64))
        return to_action(observation, int(self.beam.plan[0]) if length else WAIT)
