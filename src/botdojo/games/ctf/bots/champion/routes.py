"""Ways across the risk map, as few straight legs as stay about as safe as the cells' own path."""

import math

import numpy as np

from botdojo.core.jit import Array, entry, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.bots.champion.atlas import Atlas
from botdojo.games.ctf.bots.champion.belief import centre
from botdojo.games.ctf.bots.champion.plans import MAX_POINTS
from botdojo.games.ctf.level import Point
from botdojo.games.ctf.rules.ground import walkable
from botdojo.search.grid import FAR, NONE, astar, dijkstra

_LONGEST_LEG = 14
_SLACK = 0.5
"""The cost that a straight leg may add."""


class Router:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._points = np.zeros((atlas.walkable.size, 2))

    def way(self, start: Point, goal: Point, tolls: Array) -> list[Point]:
        atlas, end = self._atlas, self._atlas.cell(goal)
        astar(atlas.ground.graph, tolls, atlas.routes, atlas.cell(start), end)
        return self.way_to(end, tolls)

    def costs(self, start: Point, tolls: Array) -> Array:
        """The cost of reaching every cell. It holds, and `way_to` works, until the next search."""
        atlas = self._atlas
        dijkstra(atlas.ground.graph, tolls, atlas.routes, np.array([atlas.cell(start)]), FAR)
        return atlas.routes.cost

    def way_to(self, cell: int, tolls: Array) -> list[Point]:
        atlas, routes = self._atlas, self._atlas.routes
        count = _pull_tight(
            atlas.ground.tight, tolls, routes.cost, routes.parent, cell, atlas.width, self._points
        )
        return [(x, y) for x, y in self._points[:count][::-1][: MAX_POINTS - 1].tolist()]


def shorten(start: Point, way: list[Point], by: float) -> list[Point]:
    """The way, ending `by` metres early. At least one point remains."""
    points = [start, *way]
    while len(points) > 1:
        (x0, y0), (x1, y1) = points[-2:]
        leg = math.hypot(x1 - x0, y1 - y0)
        if leg > by:
            return [*points[1:-1], (x1 + (x0 - x1) * by / leg, y1 + (y0 - y1) * by / leg)]
        by -= leg
        points.pop()
    return [start]


@entry
def _pull_tight(
    tight: Array, tolls: Array, cost: Array, parent: Array, goal: int, width: int, points: Array
) -> int:
    """Write the corners of the way to `goal`, last first, without its start. Returns how many."""
    count, anchor = 0, goal
    while count == 0 or parent[anchor] != NONE:
        x0, y0 = centre(anchor, width)
        points[count, 0], points[count, 1] = x0, y0
        count += 1
        cell = reached = anchor
        for length in range(_LONGEST_LEG):
            cell = wide(parent[cell])
            if cell == NONE:
                break
            x1, y1 = centre(cell, width)
            if length == 0 or (
                _line_cost(tolls, width, (x1, y1, x0, y0)) <= cost[anchor] - cost[cell] + _SLACK
                and walkable(tight, x0, y0, x1, y1)
            ):
                reached = cell
        anchor = reached
    return count


@kernel
def _line_cost(tolls: Array, width: int, line: tuple[float, float, float, float]) -> float:
    x0, y0, x1, y1 = line
    length = math.hypot(x1 - x0, y1 - y0)
    samples, total = math.ceil(2 * length), 0.0
    for i in range(1, samples + 1):
        share = i / samples
        total += tolls[int(y0 + (y1 - y0) * share) * width + int(x0 + (x1 - x0) * share)]
    return total * length / samples
