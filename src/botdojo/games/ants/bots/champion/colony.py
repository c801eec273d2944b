"""The position as the jobs see it, and the means by which they claim and steer ants.

A job does not move an ant. It adds to the ant's `wish` for each of its five moves, and the battle
search and the traffic rules then choose the moves that grant the most wishes.
"""

import numpy as np

from botdojo.games.ants.bots.champion import recruiting
from botdojo.games.ants.bots.champion.memory import Memory
from botdojo.games.ants.bots.champion.mirrors import Mirrors
from botdojo.games.ants.bots.champion.units import BOARD, FREE, UNIT
from botdojo.games.ants.bots.params import ChampionParams
from botdojo.games.ants.geometry import STAY, Grid
from botdojo.games.ants.protocol import Info, Observation
from botdojo.search.grid import NONE, UNREACHED, Graph, Wave, bfs, dijkstra, new_routes, new_wave

INERTIA = 1e-6
"""An ant with no reason to move stays."""


class Colony:
    """Lasts a game; `observe` brings it to a new turn. Cells are indices throughout."""

    ants: Grid
    enemies: Grid
    """`UNIT` records: our ants, and the enemy's that are in sight."""
    owners: Grid
    """Of the enemies."""
    links: Grid
    """The moves that water, seen or inferred, does not block."""
    food: Grid
    hills: Grid
    enemy_hills: Grid
    sightings: Grid
    """Where enemies are, or lately were."""

    def __init__(self, info: Info, params: ChampionParams) -> None:
        self.info, self.params = info, params
        self.size = info.rows * info.cols
        self.board = np.array([(info.rows, info.cols, info.attackradius2)], BOARD)[0]
        self.memory = Memory(info)
        self.mirrors = Mirrors(self.memory)
        self.ant_at = np.full(self.size, NONE, np.int32)
        self.from_us, self.from_them, self.from_home = (new_wave(self.size) for _ in range(3))
        """Waves from our ants, from the sightings, and from our hills."""
        self.wave = new_wave(self.size)
        """Scratch for the jobs."""
        self._routes = new_routes(self.size)
        self.jam = np.zeros(self.size)
        """By cell, how much of late it has lain in a fight or held an ant that stood still."""
        self.pressed = self.stormed = np.zeros(0, np.int32)
        """The enemy hills that spare ants march on, and those that are worth trading ants for."""
        self.visits = np.zeros(self.size)
        self.field: Grid | None = None
        """The priority field, if any ant needed it this turn."""

    def observe(self, seen: Observation) -> None:
        memory, params, info = self.memory, self.params, self.info
        memory.update(seen)
        if params.symmetry:
            self.mirrors.update(params.symmetry_evidence)
        water = memory.water | self.mirrors.water
        everywhere = memory.open_graph.links
        self.links = (
            np.where(water[everywhere], NONE, everywhere) if params.true_distances else everywhere
        )
        self.food = cells_of(memory.food_until >= seen.turn)
        self.hills = cells_of(memory.own_hills & ~memory.razed)
        self.enemy_hills = cells_of(memory.enemy_hills & ~memory.razed | self.mirrors.hills)
        self.sightings = cells_of(memory.enemy_seen >= seen.turn - params.enemy_memory)
        self.field = None

        blocked = memory.water.copy()
        blocked[info.indices(seen.food)] = True
        self.ants = self._units(info.indices(seen.my_ants), blocked)
        self.enemies = self._units(info.indices(seen.enemy_ants), blocked)
        self.owners = np.array(list(seen.enemy_ants.values()), np.int64)
        self.ant_at[:] = NONE
        self.ant_at[self.ants["cell"]] = np.arange(len(self.ants))
        self.spread(self.ants["cell"], into=self.from_us)
        self.spread(self.sightings, into=self.from_them)
        self.spread(self.hills, into=self.from_home)

    @property
    def in_crowd(self) -> bool:
        return self.memory.dangerous_opponents > 1

    def spread(self, sources: Grid, limit: int = UNREACHED, *, into: Wave | None = None) -> Grid:
        """By cell, the steps from the nearest source. The next wave writes over them."""
        wave = into or self.wave
        bfs(self.links, wave, np.ascontiguousarray(sources, np.int32), limit)
        return np.asarray(wave.steps)

    def route(self, sources: Grid, tolls: Grid, limit: float) -> Grid:
        """By cell, the cost from the nearest source, or `limit` if that is less."""
        graph = Graph(self.links, self.memory.open_graph.lengths)
        dijkstra(graph, tolls, self._routes, np.ascontiguousarray(sources, np.int32), limit)
        return np.asarray(np.minimum(self._routes.cost, limit))

    def having(self, *jobs: int) -> Grid:
        """The indices of the ants with any of these jobs."""
        return np.flatnonzero((1 << self.ants["job"]) & sum(1 << job for job in jobs))

    def recruit(
        self,
        job: int,
        targets: Grid,
        wanted: Grid | int,
        reach: int,
        pull: float,
        squads: Grid | None = None,
    ) -> None:
        """Claim the nearest free ants: `wanted` for each target, or else for each squad of them."""
        if len(targets) and (self.ants["job"] == FREE).any():
            squads = np.arange(len(targets)) if squads is None else squads.copy()
            wanted = np.zeros(len(targets), np.int64) + wanted
            scene = self.ants, self.ant_at, self.links, self.wave
            recruiting.recruit(
                *scene, targets.astype(np.int32), squads, wanted, reach, job, float(pull)
            )

    def squads(self, cells: Grid) -> tuple[Grid, Grid]:
        """Group nearby cells: the squad of each, and by squad its size."""
        squads = np.zeros(len(cells), np.int64)
        recruiting.form_squads(self.board, np.ascontiguousarray(cells, np.int32), squads)
        return squads, np.bincount(squads, minlength=len(cells))

    def steer(self, chosen: Grid, distance: Grid, pull: float, tolls: Grid | None = None) -> None:
        """Make some ants wish to lower a distance, which counts the `tolls` of their own cells."""
        cells, to = self.ants["cell"][chosen], self.ants["to"][chosen, :STAY]
        here = distance[cells] - (0 if tolls is None else tolls[cells] - 1)
        self.ants["wish"][chosen, :STAY] += pull * np.maximum(
            np.minimum(here[:, None] - distance[to], 1), -1
        )

    def unborn(self) -> Grid:
        """`UNIT` records of the ants that are about to spawn. The enemy's hive cannot be seen."""
        units = self._units(self.memory.next_to_spawn(self.hills), np.ones(self.size, bool))
        units["unborn"], units["price"] = True, self.params.price
        return units

    def _units(self, cells: Grid, blocked: Grid) -> Grid:
        units = np.zeros(len(cells), UNIT)
        beside = self.memory.open_graph.links[cells]
        units["to"][:, :STAY] = np.where(blocked[beside] | (beside == cells[:, None]), NONE, beside)
        units["cell"] = units["to"][:, STAY] = units["target"] = cells
        units["move"], units["price"], units["friends"], units["group"] = STAY, 1, 1, NONE
        units["wish"][:, STAY] = INERTIA
        return units


def cells_of(marked: Grid) -> Grid:
    return np.flatnonzero(marked).astype(np.int32)
