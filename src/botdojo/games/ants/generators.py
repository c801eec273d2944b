"""Seeded, symmetric maps at the contest's sizes: open country and mazes."""

import math

import numpy as np

from botdojo.games.ants.geometry import Grid, Torus
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.search.grid import UNREACHED, bfs, grid_graph, new_wave

_AREA_PER_PLAYER = (1400, 3200)
_LARGEST_AREA = 22_000
_SMALLEST_SIDE = 40
_LEAST_LAND = 0.55
_HILL_GAP2 = 20**2
"""The least squared distance between hills of different players."""
_LONGEST_MARCH = 150
"""The most steps from a player's hills to the nearest enemy's."""
_HILL_CLEARING2 = 2
_HILL_TRIES = 30
_ROOM_AREA = (45, 90)
_EXTRA_DOORS = (0.15, 0.4)
"""The share of a maze's walls that are opened although there is another way round."""
_LAKE_SHARE = (0.05, 0.16)
_LAKE_SIZE = (1.2, 2.4)


def generate(kind: str, players: int, rng: np.random.Generator) -> Layout:
    """An `open` map or a `maze`, whose land is all of one piece."""
    while True:
        torus = _size(players, rng)
        images = _symmetry(torus, players, rng)
        drawn = (_maze if kind == "maze" else _lakes)(torus, images, rng)
        water = np.asarray(drawn[images].any(axis=0))
        hills_each = int(rng.choice([1, 1, 2, 3])) if kind == "maze" else 1
        if layout := _settle(torus, images, water, hills_each, rng):
            return layout


def _size(players: int, rng: np.random.Generator) -> Torus:
    area = min(players * rng.uniform(*_AREA_PER_PLAYER), _LARGEST_AREA)
    rows = max(math.sqrt(area / rng.uniform(1, 1.6)), _SMALLEST_SIDE)
    return Torus(players * round(rows / players), players * round(area / rows / players))


def _symmetry(torus: Torus, players: int, rng: np.random.Generator) -> Grid:
    """`images[player, cell]`: a row of shifts, and for an even count perhaps their reflections."""
    turns = [0]
    if players % 2 == 0 and rng.random() < 2 / 3:
        turns.append(int(rng.choice([1, 2, 3])) if players == 2 else 3)
    shifts = players // len(turns)
    slant = int(rng.integers(1, max(shifts, 2)))
    return np.stack(
        [
            torus.images(
                (0, 0),
                (
                    k * slant * torus.rows // shifts - (turn & 1),
                    k * torus.cols // shifts - turn // 2,
                ),
                turn,
            )
            for turn in turns
            for k in range(shifts)
        ]
    )


def _lakes(torus: Torus, images: Grid, rng: np.random.Generator) -> Grid:
    """The peaks of blurred noise."""
    noise = (
        rng.standard_normal((images.shape[1],))[images].sum(axis=0).reshape(torus.rows, torus.cols)
    )
    frequency2 = np.fft.fftfreq(torus.rows)[:, None] ** 2 + np.fft.rfftfreq(torus.cols) ** 2
    blur = np.exp(-2 * (math.pi * rng.uniform(*_LAKE_SIZE)) ** 2 * frequency2)
    height = np.fft.irfft2(np.fft.rfft2(noise) * blur, noise.shape).ravel()
    return np.asarray(height > np.quantile(height, 1 - rng.uniform(*_LAKE_SHARE)))


def _maze(torus: Torus, images: Grid, rng: np.random.Generator) -> Grid:
    """Rooms grown from random centres, with walls taken down until all are joined."""
    cells = images.shape[1]
    count = round(cells / len(images) / rng.uniform(*_ROOM_AREA))
    centres = np.unique(images[:, rng.choice(cells, count)]).astype(np.int32)
    links = grid_graph(np.ones((torus.rows, torus.cols), bool), diagonal=True, wrap=True).links
    wave = new_wave(cells)
    bfs(np.ascontiguousarray(links[:, :4]), wave, centres, UNREACHED)
    own, beside = wave.origin[:, None].astype(np.int64), wave.origin[links]
    walls = np.minimum(own, beside) * len(centres) + np.maximum(own, beside)
    names, lengths = np.unique(walls[own != beside], return_counts=True)
    wide = names[lengths >= np.median(lengths)]
    narrow = names[lengths < np.median(lengths)]
    twins = wave.origin[images[:, centres]]
    doors = np.eye(len(centres), dtype=bool)
    judged = doors.copy()
    region = np.arange(len(centres))
    extra = rng.uniform(*_EXTRA_DOORS)
    for wall in [*rng.permutation(wide), *rng.permutation(narrow)]:
        pair = list(divmod(wall, len(centres)))
        if judged[*pair]:
            continue
        wanted = region[pair[0]] != region[pair[1]] or rng.random() < extra
        for one, other in twins[:, pair]:
            judged[one, other] = judged[other, one] = True
            if wanted:
                doors[one, other] = doors[other, one] = True
                region[region == region[one]] = region[other]
    return np.asarray(~doors[own, beside][:, :4].all(axis=1))


def _settle(
    torus: Torus, images: Grid, water: Grid, hills_each: int, rng: np.random.Generator
) -> Layout | None:
    """Place hills and flood the land that they cannot reach; None if that makes a poor map."""
    hills = np.full(water.size, NOBODY, np.int8)
    for cell in rng.choice(water.size, _HILL_TRIES):
        trial = hills.copy()
        trial[images[:, cell]] = np.arange(len(images))
        own, others = np.flatnonzero(trial == 0), np.flatnonzero(trial > 0)
        if (
            len(own) == np.count_nonzero(hills == 0) + 1 <= hills_each
            and len(others) == len(own) * (len(images) - 1)
            and not water[torus.around(own, _HILL_CLEARING2)].any()
            and not torus.within(own, _HILL_GAP2).ravel()[others].any()
        ):
            hills = trial
    if not (hills == 0).any():
        return None
    shape = torus.rows, torus.cols
    wave = new_wave(water.size)
    start = np.flatnonzero(hills == 0)[:1].astype(np.int32)
    land = bfs(grid_graph(~water.reshape(shape), wrap=True).links, wave, start, UNREACHED)
    if (
        land < _LEAST_LAND * water.size
        or wave.steps[hills != NOBODY].max() == UNREACHED
        or wave.steps[hills > 0].min() > _LONGEST_MARCH
    ):
        return None
    flooded = (wave.steps == UNREACHED).reshape(shape)
    empty = np.full(shape, NOBODY, np.int8)
    return Layout(len(images), flooded, np.zeros(shape, bool), hills.reshape(shape), empty)
