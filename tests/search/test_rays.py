import math

import numpy as np
import pytest

from botdojo.core.jit import entry
from botdojo.search.rays import first_hit, line_of_sight


@entry
def sees(blocked, x0, y0, x1, y1):
    return line_of_sight(blocked, x0, y0, x1, y1)


@entry
def hit(blocked, x, y, dx, dy, limit):
    return first_hit(blocked, x, y, dx, dy, limit)


def grid(*rows):
    return np.array([[cell == "#" for cell in row] for row in rows])


def hit_by_slabs(blocked, x, y, dx, dy):
    """The twin: intersect the ray with every blocked square, and with a ring of them outside."""
    rows, columns = np.nonzero(np.pad(blocked, 1, constant_values=True))
    across = np.sort([(columns - 1 - x) / dx, (columns - x) / dx], axis=0)
    down = np.sort([(rows - 1 - y) / dy, (rows - y) / dy], axis=0)
    enter, leave = np.maximum(across[0], down[0]), np.minimum(across[1], down[1])
    return max(enter[(enter < leave) & (leave > 0)].min(), 0) * math.hypot(dx, dy)


def test_random_rays_agree_with_intersecting_every_square():
    rng = np.random.default_rng(1)
    blocked = rng.random((12, 17)) < 0.12
    clear = 0
    for x0, y0, x1, y1 in rng.random((2000, 4)) * (17, 12, 17, 12):
        expected = hit_by_slabs(blocked, x0, y0, x1 - x0, y1 - y0)
        assert hit(blocked, x0, y0, x1 - x0, y1 - y0, 99.0) == pytest.approx(expected)
        assert sees(blocked, x0, y0, x1, y1) == (expected > math.hypot(x1 - x0, y1 - y0))
        clear += sees(blocked, x0, y0, x1, y1)
    assert 200 < clear < 1800


def test_sight_between_corners_and_centres_is_mutual():
    rng = np.random.default_rng(2)
    blocked = rng.random((8, 8)) < 0.2
    for x0, y0, x1, y1 in rng.integers(0, 16, (4000, 4)) / 2:
        assert sees(blocked, x0, y0, x1, y1) == sees(blocked, x1, y1, x0, y0)


def test_a_ray_grazes_one_corner_but_does_not_slip_between_two():
    assert sees(grid(".#", ".."), 0.5, 0.5, 1.5, 1.5)
    assert not sees(grid(".#", "#."), 0.5, 0.5, 1.5, 1.5)
    assert hit(grid(".#", ".."), 0.5, 0.5, 1.0, 1.0, 9.0) == pytest.approx(1.5 * math.sqrt(2))
    assert hit(grid(".#", "#."), 0.5, 0.5, 1.0, 1.0, 9.0) == pytest.approx(0.5 * math.sqrt(2))


def test_the_limit_the_border_and_degenerate_rays():
    corridor = grid("....#.")
    assert hit(corridor, 0.5, 0.5, 3.0, 0.0, 9.0) == 3.5
    assert hit(corridor, 0.5, 0.5, 3.0, 0.0, 2.0) == 2.0
    assert hit(corridor, 0.5, 0.25, 0.0, -1.0, 9.0) == 0.25
    assert hit(corridor, 4.5, 0.5, 1.0, 0.0, 9.0) == 0.0
    assert hit(corridor, 0.5, 0.5, 0.0, 0.0, 9.0) == 0.0
    assert sees(corridor, 0.5, 0.5, 0.5, 0.5)
    assert not sees(corridor, 0.5, 0.5, -0.5, 0.5)
