"""The questions that a simple bot asks of a position, answered by one compiled call."""

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.forecast import FORECAST, foresee, turns_to_live
from botdojo.games.hypersonic.model import to_action, to_world
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.rules import blast, legal_moves, obstacles, remove_items, step
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS
from botdojo.games.hypersonic.state import CELLS, MOVES, WAIT, WORLD, cell_at
from botdojo.search.bitboard import EMPTY, count, first, load, rest
from botdojo.search.nodes import copy_record

SURVEY = record(
    forecast=FORECAST,
    world=WORLD,
    moves=("i8", MAX_PLAYERS),
    burns_in=("i8", CELLS),
    boxes_hit=("i8", CELLS),
    turns_to_live=("i8", MOVES),
    turns_unshielded=("i8", MOVES),  # the same, if no item stopped a blast
)
ILLEGAL = -1


@kernel
def try_moves(survey: Record, world: Record, player: int) -> None:
    """Fill in the turns that each move leaves to live, and the `forecast` of the world itself."""
    after, moves, legal = survey["world"], survey["moves"], legal_moves(world, player)
    forecast = survey["forecast"]
    moves[:] = WAIT
    for move in range(MOVES):
        survey["turns_to_live"][move] = ILLEGAL
        if legal >> move & 1:
            copy_record(after, world)
            moves[player] = move
            step(after, moves)
            foresee(forecast, after)
            survey["turns_to_live"][move] = turns_to_live(forecast, after["cell"][player])
            remove_items(after, ~EMPTY)
            foresee(forecast, after)
            survey["turns_unshielded"][move] = turns_to_live(forecast, after["cell"][player])
    foresee(forecast, world)


@entry
def _take(surveys: Array, worlds: Array, player: int) -> None:
    survey, world = surveys[0], worlds[0]
    try_moves(survey, world, player)
    forecast = survey["forecast"]
    for ahead in range(forecast["length"] - 1, -1, -1):
        flames = load(forecast["turns"][ahead]["flames"])
        while flames:
            survey["burns_in"][first(flames)] = ahead + 1
            flames = rest(flames)
    stops, boxes = obstacles(forecast["world"]), load(forecast["world"]["boxes"])
    for cell in range(CELLS):
        survey["boxes_hit"][cell] = count(blast(cell, world["range"][player], stops) & boxes)


class Survey:
    """A position as it will unfold if nobody else drops a bomb."""

    def __init__(self, seen: Observation) -> None:
        self._seen = seen
        self.worlds = to_world(seen)
        surveys = np.zeros(1, SURVEY)
        _take(surveys, self.worlds, seen.my_id)
        self._survey = surveys[0]
        self.settled: Record = self._survey["forecast"]["world"]
        """The world once every bomb has gone off, with the points that they will earn."""
        self.turns_to_live: Array = self._survey["turns_to_live"]
        """By move, how many more turns it lets us live: `FUSE` for all, or `ILLEGAL`."""

    def burns_in(self, x: int, y: int) -> int | None:
        """When a cell first burns, chains included. It counts like a timer: 1 is this turn."""
        return int(self._survey["burns_in"][cell_at(x, y)]) or None

    def boxes_hit(self, x: int, y: int) -> int:
        """How many boxes that are not doomed already our bomb would break from a cell."""
        return int(self._survey["boxes_hit"][cell_at(x, y)])

    def safe_actions(self) -> list[Action]:
        """The actions after which there is a way past every blast.

        An item stops a blast only until somebody takes it, if only on the way to hide behind it.
        So the actions that count on one are offered only when there is no other.
        """
        safe = self.turns_to_live == FUSE
        sure = safe & (self._survey["turns_unshielded"] == FUSE)
        moves = np.flatnonzero(sure if sure.any() else safe)
        return [to_action(self._seen, int(move)) for move in moves]

    def points_earned_now(self) -> list[int]:
        """By player, the boxes that this turn's blasts destroy."""
        points: list[int] = self._survey["forecast"]["turns"][0]["points"].tolist()
        return points if self._survey["forecast"]["turns"][0]["exploding"] else [0] * MAX_PLAYERS
