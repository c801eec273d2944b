"""Shortest paths: multi-source breadth-first search, Dijkstra and A*.

A graph is a table of links: `links[node, k]` is the node that move `k` leads to, or `NONE`. So
moves may be one-way, and a bot may close a link in place when it learns of a wall. `grid_graph`
makes the table of a grid, whose cell (row, col) is the node `row * cols + col`.

The searches can be called from Python and from compiled code. They allocate nothing: each writes
to scratch that the caller made once, and takes time only for the nodes that it reaches.

    graph = grid_graph(passable, diagonal=True)
    routes = new_routes(passable.size)
    if astar(graph, 1 + risk.ravel(), routes, start, goal) < FAR:
        path = path_to(routes.parent, goal)

Nothing checks bounds: sources and links must be nodes of the graph.
"""

import math
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, entry, inlined, kernel
from botdojo.core.records import wide

NONE = -1
"""No link, and the parent of a source."""
UNREACHED = 2**30
"""The steps to a node that a wave did not reach."""
FAR = math.inf
"""The cost of a node that no route reached."""

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))
"""A grid's moves as (rows down, columns right), in the order of its links."""
_DIAGONAL = math.sqrt(2)


class Graph(NamedTuple):
    """Links with lengths. Only A* needs the rest, so `Graph(links, lengths)` will do elsewhere."""

    links: Array
    """`int32[node, move]`."""
    lengths: Array
    """`float64[node, move]`, none negative."""
    cols: int = 0
    wrap: bool = False


class Wave(NamedTuple):
    """What a breadth-first search found, by node. `parent` and `origin` hold where it reached."""

    steps: Array
    parent: Array
    """The node before this one on a shortest path."""
    origin: Array
    """The index in `sources` of the nearest source; of several, the first."""
    order: Array
    """The nodes reached, nearest first: `order[:size[0]]`."""
    size: Array


class Routes(NamedTuple):
    """What Dijkstra or A* found, by node. The fields after `parent` are the search's own."""

    cost: Array
    parent: Array
    priority: Array
    heap: Array
    place: Array
    touched: Array
    size: Array


def grid_graph(passable: Array, *, diagonal: bool = False, wrap: bool = False) -> Graph:
    """The moves between the true cells of `passable[row, col]`. Diagonals cut no corners."""
    passable = np.asarray(passable, bool)
    nodes = np.where(passable, np.arange(passable.size).reshape(passable.shape), NONE)
    padded = np.pad(nodes, 1, "wrap") if wrap else np.pad(nodes, 1, constant_values=NONE)
    rows, cols = passable.shape

    def beside(down: int, right: int) -> Array:
        return padded[1 + down : 1 + down + rows, 1 + right : 1 + right + cols]

    moves = MOVES if diagonal else MOVES[:4]
    links = np.empty((passable.size, len(moves)), np.int32)
    for k, (down, right) in enumerate(moves):
        clear = passable & (beside(down, 0) != NONE) & (beside(0, right) != NONE)
        links[:, k] = np.where(clear, beside(down, right), NONE).ravel()
    lengths = np.tile([math.hypot(*move) for move in moves], (passable.size, 1))
    return Graph(links, lengths, cols, wrap)


def new_wave(nodes: int) -> Wave:
    parent, origin, order = np.zeros((3, nodes), np.int32)
    return Wave(np.full(nodes, UNREACHED, np.int32), parent, origin, order, np.zeros(1, np.int64))


def new_routes(nodes: int) -> Routes:
    parent, heap, place, touched = np.full((4, nodes), NONE, np.int32)
    cost, priority = np.full((2, nodes), FAR)
    return Routes(cost, parent, priority, heap, place, touched, np.zeros(1, np.int64))


def path_to(parent: Array, node: int) -> list[int]:
    """The nodes from a source to one that the last search reached, both included."""
    path = [int(node)]
    while parent[path[-1]] != NONE:
        path.append(int(parent[path[-1]]))
    return path[::-1]


@entry
def bfs(links: Array, wave: Wave, sources: Array, limit: int) -> int:
    """Spread from all sources at once, for at most `limit` steps. Returns the count reached."""
    steps, order = wave.steps, wave.order
    for i in range(wave.size[0]):
        steps[order[i]] = UNREACHED
    size = 0
    for i in range(len(sources)):
        node = sources[i]
        if steps[node] == UNREACHED:
            steps[node], wave.parent[node], wave.origin[node], order[size] = 0, NONE, i, node
            size += 1
    done = 0
    while done < size and steps[order[done]] < limit:
        here = order[done]
        done += 1
        for move in range(links.shape[1]):
            there = links[here, move]
            if there != NONE and steps[there] == UNREACHED:
                steps[there] = steps[here] + 1
                wave.parent[there], wave.origin[there] = here, wave.origin[here]
                order[size] = there
                size += 1
    wave.size[0] = size
    return size


@entry
def dijkstra(graph: Graph, tolls: Array, routes: Routes, sources: Array, limit: float) -> None:
    """The cheapest routes from any source to every node that costs at most `limit` (or `FAR`).

    A move costs its length times the toll of the node that it enters; a toll of `FAR` bars it.
    """
    _search(graph, tolls, routes, sources, limit, wide(NONE))


@entry
def astar(graph: Graph, tolls: Array, routes: Routes, start: int, goal: int) -> float:
    """The cost of the cheapest route on a `grid_graph`, or `FAR`. Tolls must be at least 1."""
    _search(graph, tolls, routes, (start,), FAR, goal)
    return float(routes.cost[goal])


@kernel
def _search(
    graph: Graph, tolls: Array, routes: Routes, sources: Array, limit: float, goal: int
) -> None:
    cost = routes.cost
    for i in range(routes.size[0]):
        cost[routes.touched[i]], routes.place[routes.touched[i]] = FAR, NONE
    routes.size[0] = 0
    waiting = wide(0)
    for source in sources:
        routes.parent[source] = NONE
        waiting = _improve(routes, waiting, source, 0.0, 0.0)
    while waiting > 0 and routes.heap[0] != goal:
        here = routes.heap[0]
        waiting -= 1
        _sink(routes, waiting)
        routes.place[here] = NONE
        for move in range(graph.links.shape[1]):
            there = graph.links[here, move]
            if there == NONE:
                continue
            total = cost[here] + graph.lengths[here, move] * tolls[there]
            if total < cost[there] and total <= limit:
                routes.parent[there] = here
                rest = 0.0 if goal == NONE else _least_cost(graph, there, goal)
                waiting = _improve(routes, waiting, there, total, total + rest)


@inlined
def _least_cost(graph: Graph, node: int, goal: int) -> float:
    """The length of the way across a grid with no walls."""
    down = abs(node // graph.cols - goal // graph.cols)
    across = abs(node % graph.cols - goal % graph.cols)
    if graph.wrap:
        down = min(down, len(graph.links) // graph.cols - down)
        across = min(across, graph.cols - across)
    if graph.links.shape[1] == len(MOVES):
        return max(down, across) + (_DIAGONAL - 1) * min(down, across)
    return float(down + across)


@inlined
def _improve(routes: Routes, waiting: int, node: int, cost: float, priority: float) -> int:
    """Give a node a lower cost and its place in the heap. Returns the heap's new size."""
    if routes.cost[node] == FAR:
        routes.touched[routes.size[0]] = node
        routes.size[0] += 1
    routes.cost[node], routes.priority[node] = cost, priority
    at = wide(routes.place[node])
    if at == NONE:
        at = wide(waiting)
        waiting += 1
    while at > 0 and routes.priority[routes.heap[(at - 1) >> 1]] > priority:
        above = routes.heap[(at - 1) >> 1]
        routes.heap[at], routes.place[above] = above, at
        at = (at - 1) >> 1
    routes.heap[at], routes.place[node] = node, at
    return waiting


@inlined
def _sink(routes: Routes, waiting: int) -> None:
    """Fill the heap's empty top with the node that lies just past its end."""
    heap, priority = routes.heap, routes.priority
    node, at = heap[waiting], 0
    while 2 * at + 1 < waiting:
        child = 2 * at + 1
        if child + 1 < waiting and priority[heap[child + 1]] < priority[heap[child]]:
            child += 1
        if priority[heap[child]] >= priority[node]:
            break
        heap[at] = heap[child]
        routes.place[heap[at]] = at
        at = child
    heap[at], routes.place[node] = node, at
