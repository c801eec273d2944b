"""Fair levels from a seed. Blue's half is Red's, turned half round or seen in a mirror."""

import itertools
import math
import random
from typing import Any

import numpy as np
from scipy import ndimage

from botdojo.games.ctf.constants import LOW
from botdojo.games.ctf.level import Level, Point, Side, rows_of
from botdojo.games.ctf.maps import raise_towers

WIDTH, HEIGHT = 88, 50
_TEAM_SIZES = range(5, 16)
_RESPAWNS = (5, 10, 15, 20, 30, 45)
_COVERAGE = (0.12, 0.24)
"""The least and greatest share of the ground under blocks."""
_BLOCKS = (
    (4, 4, 2),
    (4, 4, 2),
    (2, 2, 2),
    (2, 4, 2),
    (2, 7, 2),
    (3, 5, 2),
    (1, 3, LOW),
    (2, 2, LOW),
)
"""Two sides and a height."""
_ALLEY = 2
"""The gap that most blocks keep from the others."""
_BASE = 6
_CLEARING = 2
_LEAST_RUN = 35
"""From a base to the enemy's flag, and from there to the score location."""
_LEAST_GAP = 20
"""Between a place of one team and a place of the other."""


def generate(kind: str, rng: random.Random) -> Level:
    """A level of the kind `rotated` or `mirrored`."""
    while True:
        red, blue = _sides(kind, rng)
        heights = _scatter_blocks(kind, rng, _clearings(red) | _clearings(blue))
        regions = ndimage.label(heights == 0)[0]
        places = [p for side in (red, blue) for p in (side.flag, side.score, side.base_centre)]
        found = {regions[int(y), int(x)] for x, y in places}
        if len(found) == 1:
            heights[(heights == 0) & (regions != found.pop())] = 2
            rows = rows_of(raise_towers(heights))
            return Level(rows, (red, blue), respawn=float(rng.choice(_RESPAWNS)))


def _twin(kind: str, point: Point) -> Point:
    return WIDTH - point[0], HEIGHT - point[1] if kind == "rotated" else point[1]


def _twin_cells(kind: str, cells: Any) -> Any:
    return cells[::-1, ::-1] if kind == "rotated" else cells[:, ::-1]


def _sides(kind: str, rng: random.Random) -> tuple[Side, Side]:
    bots, half = rng.choice(_TEAM_SIZES), _BASE / 2
    while True:
        base, flag, score = ours = [
            (float(rng.randint(4, WIDTH // 2 - 4)), float(rng.randint(4, HEIGHT - 4)))
            for _ in range(3)
        ]
        theirs = [_twin(kind, place) for place in ours]
        prize = _twin(kind, flag)
        if (
            min(math.dist(base, prize), math.dist(prize, score)) >= _LEAST_RUN
            and min(math.dist(base, flag), math.dist(base, score)) >= 2 * _BASE
            and min(itertools.starmap(math.dist, itertools.product(ours, theirs))) >= _LEAST_GAP
        ):
            red, blue = (
                Side(bots, flag, score, ((x - half, y - half), (x + half, y + half)))
                for (x, y), flag, score in (ours, theirs)
            )
            return red, blue


def _clearings(side: Side) -> Any:
    clear = np.zeros((HEIGHT, WIDTH), bool)
    for (x, y), half in (
        (side.base_centre, _BASE // 2),
        (side.flag, _CLEARING),
        (side.score, _CLEARING),
    ):
        clear[int(y) - half : int(y) + half, int(x) - half : int(x) + half] = True
    return clear


def _scatter_blocks(kind: str, rng: random.Random, clear: Any) -> Any:
    heights = np.zeros((HEIGHT, WIDTH), np.int8)
    wanted = rng.uniform(*_COVERAGE) * heights.size
    while np.count_nonzero(heights) < wanted:
        *sides, height = rng.choice(_BLOCKS)
        rng.shuffle(sides)
        x, y = rng.randint(0, WIDTH - sides[0]), rng.randint(0, HEIGHT - sides[1])
        block = np.s_[y : y + sides[1], x : x + sides[0]]
        around = np.s_[
            max(y - _ALLEY, 0) : y + sides[1] + _ALLEY, max(x - _ALLEY, 0) : x + sides[0] + _ALLEY
        ]
        may_touch = rng.random() < 0.1  # Some blocks grow together into walls and corners.
        if not (clear[block].any() or heights[block if may_touch else around].any()):
            heights[block] = height
            heights = np.maximum(heights, _twin_cells(kind, heights))
    return heights
