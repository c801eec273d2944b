"""What the champion knows beyond this turn's sight. Every array is by cell index."""

import numpy as np

from botdojo.games.ants.geometry import Grid
from botdojo.games.ants.protocol import ME, Info, Observation
from botdojo.games.ants.settings import MAX_PLAYERS
from botdojo.search.grid import grid_graph

NEVER = -(10**6)
FOOD_MEMORY = 80
"""Turns for which food out of sight is believed in."""
DANGER_MEMORY = 60
"""An opponent is dangerous for this many turns after one of its ants was seen."""


class Memory:
    def __init__(self, info: Info) -> None:
        cells = info.rows * info.cols
        self.info = info
        self.open_graph = grid_graph(np.ones((info.rows, info.cols), bool), wrap=True)
        """The board's moves if there were no water."""
        self.turn = 0
        self.water = np.zeros(cells, bool)
        self.last_seen = np.full(cells, NEVER)
        self.food_until = np.full(cells, NEVER)
        self.new_food = np.zeros(0, np.int32)
        """The food that was seen to appear in the last turn."""
        self.enemy_seen = np.full(cells, NEVER)
        """When an enemy was there, if the cell has not been seen empty since."""
        self.own_hills = np.zeros(cells, bool)
        self.enemy_hills = np.zeros(cells, bool)
        """Every hill ever seen, standing or not."""
        self.razed = np.zeros(cells, bool)
        self.hive = 0
        """How many ants are waiting to spawn."""
        self._occupied = np.zeros(cells, np.int64)
        """When an ant of ours was last there."""
        self._met = np.full(MAX_PLAYERS, NEVER)
        self._ants = 0
        self._food_in_sight = np.zeros(0, np.int32)

    def update(self, seen: Observation) -> None:
        info, turn, visible = self.info, seen.turn, seen.visible.ravel()
        food = info.indices(seen.food)
        self._count_hive(seen)
        watched = self.last_seen[food] == self.turn
        self.new_food = food[watched & (self.food_until[food] < turn)]
        self._food_in_sight = food
        self.turn, self.water = turn, seen.water.ravel()
        self.last_seen[visible] = self._occupied[info.indices(seen.my_ants)] = turn
        self.food_until[visible] = self.enemy_seen[visible] = NEVER
        self.food_until[food] = turn + FOOD_MEMORY
        self.enemy_seen[info.indices(seen.enemy_ants)] = turn
        self._met[list(set(seen.enemy_ants.values()))] = turn
        self.razed |= visible & (self.own_hills | self.enemy_hills)
        for hills, standing in (
            (self.own_hills, seen.my_hills),
            (self.enemy_hills, seen.enemy_hills),
        ):
            hills[info.indices(standing)] = True
            self.razed[info.indices(standing)] = False

    @property
    def explored(self) -> Grid:
        return self.last_seen > NEVER

    @property
    def opponents(self) -> int:
        """How many have been met."""
        return int(np.count_nonzero(self._met != NEVER))

    @property
    def dangerous_opponents(self) -> int:
        return int(np.count_nonzero(self._met >= self.turn - DANGER_MEMORY))

    def next_to_spawn(self, hills: Grid) -> Grid:
        """Those of our hills that the hive will fill: the longest unused."""
        return np.asarray(hills[np.argsort(self._occupied[hills], kind="stable")[: self.hive]])

    def _count_hive(self, seen: Observation) -> None:
        ants = set(seen.my_ants)
        born = len(ants) - self._ants + sum(owner == ME for _, owner in seen.dead)
        # A hill without an ant on it would have spawned one, had the hive held any.
        self.hive = max(self.hive - born, 0) if ants.issuperset(seen.my_hills) else 0
        here = np.zeros(len(self.water), bool)
        here[self.info.indices(ants)] = True
        takers = here[self.info.around(self._food_in_sight, self.info.spawnradius2)]
        self.hive += int(takers.any(axis=1).sum())
        self._ants = len(ants)
