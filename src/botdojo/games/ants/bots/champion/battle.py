"""From wishes to moves: estimate the fights, search them, and fit the other ants around them."""

import numpy as np

from botdojo.core.budget import Meter
from botdojo.games.ants.bots.champion import influence, stakes, traffic, windows
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.fight import FIGHT
from botdojo.games.ants.bots.champion.habits import Habits
from botdojo.games.ants.bots.champion.units import EVEN, LOSING, MOVES
from botdojo.games.ants.geometry import STAY, Grid
from botdojo.games.ants.protocol import ME, Observation
from botdojo.search.grid import NONE

REPLY_LIMIT = 600
"""With more replies than this, the enemy's best is climbed to rather than proved."""
RASHNESS = 0.15
"""Before any search, what stepping into an even fight is thought to cost over standing in one."""
RETREAT_PULL = 0.05
ELBOW_ROOM = 0.004
"""For a fighter, the worth of each way out of a cell."""
PINNED = 3.0
"""How much more a searched move counts in traffic than any wish."""
TIE_BREAK = 1e-4
"""With `safest_first`, the weight of all but the worst case: likely kills, and wishes."""


class Battle:
    def __init__(self, colony: Colony, seed: int) -> None:
        self._colony = colony
        self._disc = colony.info.disc(colony.info.attackradius2)
        self._habits = Habits(colony.size, seed)
        self._fight = np.zeros(1, FIGHT)[0]
        self._fight["skip_repeats"] = colony.params.skip_repeats
        self._fight["reply_limit"] = REPLY_LIMIT
        self._ours = np.zeros(0, influence.INFLUENCE)

    def survey(self, seen: Observation) -> None:
        """Learn from the last turn, and find out who can meet whom in this one."""
        colony = self._colony
        ants, enemies, arena = colony.ants, colony.enemies, (colony.board, self._disc)
        if colony.params.habits:
            dead = colony.info.indices(cell for cell, owner in seen.dead if owner != ME)
            self._habits.learn(enemies["cell"], dead)
        if len(enemies):
            self._ours, theirs = np.zeros((2, colony.size), influence.INFLUENCE)
            influence.project(*arena, ants, self._ours)
            influence.project(*arena, enemies, theirs)
            influence.assess(*arena, ants, enemies, self._ours, theirs)
            influence.assess(*arena, enemies, ants, theirs, self._ours)

    def choose_moves(self, meter: Meter) -> None:
        colony, params = self._colony, self._colony.params
        ants = colony.ants
        stakes.set_stakes(colony)
        fighters = np.flatnonzero(ants["fighting"])
        values = ants["wish"] + ants["prize"]
        if len(fighters) and params.holding_line:
            self._keep_together(fighters)
            values = ants["wish"] + ants["prize"] - _risks(ants)
        traffic.settle(ants, values, colony.size)
        if len(fighters) and params.calculator:
            searched = self._search(ants[fighters], meter)[: len(fighters)]
            ants["move"][fighters], ants["group"][fighters] = searched["move"], searched["group"]
            values[fighters, ants["move"][fighters]] = values[fighters].max(axis=1) + PINNED
            traffic.settle(ants, values, colony.size)

    def _keep_together(self, fighters: Grid) -> None:
        """An ant that must give way does so towards home, and keeps out of corners."""
        colony, ants = self._colony, self._colony.ants
        pressed = fighters[ants["outlook"][fighters, STAY] == LOSING]
        colony.steer(pressed, colony.from_home.steps, RETREAT_PULL)
        exits = (colony.links[ants["to"][fighters]] != NONE).sum(axis=2)
        ants["wish"][fighters] += ELBOW_ROOM * exits

    def _search(self, fighters: Grid, meter: Meter) -> Grid:
        colony, params = self._colony, self._colony.params
        enemies = colony.enemies
        samples = self._habits.guess(
            enemies, colony.owners, self._ours["covered"], colony.from_us.steps
        )
        self._fight["caution"] = stakes.caution(colony)
        if params.safest_first:
            self._fight["caution"] = 1 - TIE_BREAK
            fighters["wish"] *= TIE_BREAK
        if params.spawns:
            fighters = np.concatenate([fighters, colony.unborn()], dtype=fighters.dtype)
        scene = colony.board, self._fight, fighters, enemies[enemies["fighting"]], samples
        progress = np.zeros(len(fighters), np.int64)
        for size in range(min(params.window, 2 + params.window % 2), params.window + 1, 2):
            progress[progress == windows.COVERED] = windows.WAITING
            windows.sweep(*scene, progress, size, params.front_search, meter)
        return fighters


def _risks(ants: Grid) -> Grid:
    """By ant and move, the loss to expect if everyone who can join in does."""
    price, moving = ants["price"][:, None], np.arange(MOVES) != STAY
    even = np.maximum(price - 1, 0) + RASHNESS * moving
    return np.asarray((ants["outlook"] == LOSING) * price + (ants["outlook"] == EVEN) * even)
