"""The grid searches against SciPy's, on graphs built here from the definition of a move."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csgraph

from botdojo.search.grid import (
    FAR,
    NONE,
    UNREACHED,
    Graph,
    astar,
    bfs,
    dijkstra,
    grid_graph,
    new_routes,
    new_wave,
    path_to,
)

ROWS, COLS = 9, 13
KINDS = pytest.mark.parametrize(
    ("diagonal", "wrap"), list(itertools.product((False, True), repeat=2))
)


def move_costs(passable, tolls, diagonal, wrap):
    costs = np.zeros((passable.size, passable.size))
    for row, col, down, right in itertools.product(
        range(ROWS), range(COLS), (-1, 0, 1), (-1, 0, 1)
    ):
        inside = 0 <= row + down < ROWS and 0 <= col + right < COLS
        r, c = (row + down) % ROWS, (col + right) % COLS
        allowed = (wrap or inside) and (diagonal or not (down and right))
        if allowed and passable[[row, r, row, r], [col, c, c, col]].all():
            costs[row * COLS + col, r * COLS + c] = math.hypot(down, right) * tolls[r * COLS + c]
    return costs


def boards(count=12):
    rng = np.random.default_rng(1)
    for _ in range(count):
        passable = rng.random((ROWS, COLS)) > 0.3
        yield passable, 1 + 4 * rng.random(passable.size), rng.choice(np.flatnonzero(passable), 3)


@KINDS
def test_a_wave_counts_steps_from_the_nearest_source(diagonal, wrap):
    wave = new_wave(ROWS * COLS)
    for limit, (passable, tolls, sources) in enumerate(boards()):
        costs = move_costs(passable, tolls, diagonal, wrap)
        truth = csgraph.dijkstra(costs, indices=sources, unweighted=True, limit=limit)
        count = bfs(grid_graph(passable, diagonal=diagonal, wrap=wrap).links, wave, sources, limit)
        assert (wave.steps == np.minimum(truth.min(0), UNREACHED)).all()
        assert count == np.isfinite(truth.min(0)).sum()
        for node in wave.order[:count]:
            assert wave.origin[node] == truth[:, node].argmin()
            assert len(path_to(wave.parent, node)) == wave.steps[node] + 1


@KINDS
def test_dijkstra_and_astar_find_the_cheapest_routes(diagonal, wrap):
    routes = new_routes(ROWS * COLS)
    for passable, tolls, sources in boards():
        graph = grid_graph(passable, diagonal=diagonal, wrap=wrap)
        costs = move_costs(passable, tolls, diagonal, wrap)
        dijkstra(graph, tolls, routes, sources, 15.0)
        nearest = csgraph.dijkstra(costs, indices=sources, limit=15, min_only=True)
        assert routes.cost == pytest.approx(nearest)
        for goal, truth in enumerate(csgraph.dijkstra(costs, indices=sources[0])):
            assert astar(graph, tolls, routes, sources[0], goal) == pytest.approx(truth)
            if truth < FAR:
                path = path_to(routes.parent, goal)
                assert path[0] == sources[0]
                assert sum(costs[step] for step in itertools.pairwise(path)) == pytest.approx(truth)


def test_dijkstra_follows_one_way_links_and_avoids_barred_nodes():
    links = np.array([[1, 2], [2, NONE], [3, NONE], [NONE, NONE]], np.int32)
    graph = Graph(links, np.array([[1.0, 5], [1, 0], [2, 0], [0, 0]]))
    routes = new_routes(4)
    dijkstra(graph, np.ones(4), routes, np.array([1]), FAR)
    assert routes.cost.tolist() == [FAR, 0, 1, 3]
    dijkstra(graph, np.array([1, FAR, 1, 1]), routes, np.array([0]), FAR)
    assert routes.cost.tolist() == [0, FAR, 5, 7]
