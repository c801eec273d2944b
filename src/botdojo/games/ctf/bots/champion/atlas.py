"""All that can be worked out from the map alone: sight, distances, and the enemy's likely ways."""

import functools
from enum import IntEnum

import numpy as np
from scipy import ndimage

from botdojo.core.jit import Array
from botdojo.games.ctf.bots.champion.visibility import OFFSETS, exposure, list_views, sight_table
from botdojo.games.ctf.level import Level, Point
from botdojo.games.ctf.rules.ground import lay_ground
from botdojo.search.grid import FAR, dijkstra, new_routes, path_to

_VARIANTS = 6
"""Flows to each aim. The first is the shortest way; the others shun open ground, and wander."""
_WANDER = 0.6
_WANDER_SCALE = 4.0
_SHYNESS = 3.0
_LANE_WIDTH = 1.5


class Aim(IntEnum):
    """Where an enemy may be going."""

    OUR_FLAG = 0
    THEIR_SCORE = 1
    THEIR_FLAG = 2
    OUR_SCORE = 3
    ANYWHERE = 4


class Atlas:
    """A cell is the number `y * width + x`, and a map of anything is a flat array by cell."""

    def __init__(self, level: Level, team: int, rng: np.random.Generator) -> None:
        self.width, self.height = level.width, level.height
        self.ours, self.theirs = level.sides[team], level.sides[1 - team]
        self.ground = lay_ground(level.heights)
        self.routes = new_routes(level.heights.size)
        table = sight_table(level.heights)
        self.views = list_views(table)
        self.exposure = exposure(table).ravel() / len(OFFSETS)

        x, y = next(level.spawn_cells(self.ours))
        walkable = self.ground.region == self.ground.region[int(y), int(x)]
        self.walkable = walkable.ravel()
        rows, columns = ndimage.distance_transform_edt(~walkable, return_indices=True)[1]
        self._nearest = (rows * self.width + columns).ravel().tolist()
        self.y, self.x = np.indices(walkable.shape).reshape(2, -1) + 0.5
        self.distances = functools.lru_cache(maxsize=64)(self._distances)

        self.flows = self._trace_flows(rng)
        """`[flow, cell]`: the next cell on one way to an aim, or NONE at its end."""
        self.flow_aims = np.arange(len(Aim)).repeat(_VARIANTS)
        self.lanes = self._predict_lanes()
        """From 0 to 1: how likely the enemy's routes are to pass each cell."""

    def cell(self, point: Point) -> int:
        """The nearest cell that our bots can walk to."""
        x, y = min(int(point[0]), self.width - 1), min(int(point[1]), self.height - 1)
        return int(self._nearest[y * self.width + x])

    def centre(self, cell: int) -> Point:
        return cell % self.width + 0.5, cell // self.width + 0.5

    def distance(self, start: Point, goal: Point) -> float:
        """The length of the way. Answers for one goal are remembered."""
        return float(self.distances(self.cell(goal))[self.cell(start)])

    def within(self, point: Point, radius: float) -> Array:
        return (self.x - point[0]) ** 2 + (self.y - point[1]) ** 2 < radius**2

    def seen_from(self, cell: int) -> Array:
        return self.views.cell[self.views.first[cell] : self.views.first[cell + 1]]

    def shortest_way(self, start: Point, aim: Aim) -> list[int]:
        return path_to(self.flows[aim * _VARIANTS], self.cell(start))[::-1]

    def grid(self, values: Array) -> Array:
        return values.reshape(self.height, self.width)

    def blur(self, values: Array, width: float) -> Array:
        return ndimage.gaussian_filter(self.grid(values), width).ravel()

    def _distances(self, cell: int) -> Array:
        dijkstra(self.ground.graph, self.ground.tolls, self.routes, np.array([cell]), FAR)
        return self.routes.cost.copy()

    def _trace_flows(self, rng: np.random.Generator) -> Array:
        places = self.ours.flag, self.theirs.score, self.theirs.flag, self.ours.score
        goals = [self.cell(place) for place in places for _ in range(_VARIANTS)]
        goals += rng.choice(np.flatnonzero(self.walkable), _VARIANTS).tolist()
        flows = np.empty((len(goals), self.walkable.size), np.int32)
        for index, goal in enumerate(goals):
            tolls = self.ground.tolls
            if index % _VARIANTS:
                noise = self.blur(rng.standard_normal(tolls.size), _WANDER_SCALE)
                wander = np.exp(_WANDER * (noise - noise.mean()) / (noise.std() or 1))
                tolls = (1 + _SHYNESS * rng.random() * self.exposure) * wander
            dijkstra(self.ground.graph, tolls, self.routes, np.array([goal]), FAR)
            flows[index] = np.where(self.routes.cost < FAR, self.routes.parent, -1)
        return flows

    def _predict_lanes(self) -> Array:
        base = self.theirs.base_centre
        journeys = (
            (base, Aim.OUR_FLAG, 1.0),
            (self.ours.flag, Aim.THEIR_SCORE, 0.5),
            (self.theirs.score, Aim.OUR_FLAG, 0.3),
            (base, Aim.THEIR_FLAG, 0.7),
            (base, Aim.OUR_SCORE, 0.3),
        )
        traffic = np.zeros(self.walkable.size)
        for start, aim, weight in journeys:
            for flow in self.flows[self.flow_aims == aim]:
                traffic[path_to(flow, self.cell(start))] += weight
        return self.as_lanes(traffic)

    def as_lanes(self, traffic: Array) -> Array:
        """Counts of passers-by as a map from 0 to 1."""
        spread = np.sqrt(self.blur(traffic, _LANE_WIDTH))
        return spread / (spread.max() or 1)
