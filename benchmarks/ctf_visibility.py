"""The champion's visibility map against plain NumPy, which must give the same numbers.

    python benchmarks/ctf_visibility.py [MAP.ini ...]

The map says, for every cell, from how many cells within firing range it can be shot. The NumPy
version is the vectorised one that a NumPy user would write: no loop over cells, and one operation
on the whole grid for each step of each ray. Its rays are traced beforehand, off the clock.
"""

import random
import statistics
import sys
import time
from fractions import Fraction
from pathlib import Path

import numpy as np

from botdojo.games.ctf.bots.champion.visibility import OFFSETS, exposure, sight_table
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.maps import read_level

MARGIN = 15
ROUNDS = 7


def trace(dx: int, dy: int) -> list[list[tuple[int, int]]]:
    """A ray's steps. Each is one cell, or at a corner the two of which one must be clear."""
    across = {Fraction(2 * i + 1, abs(dx)) for i in range(abs(dx))}
    down = {Fraction(2 * i + 1, abs(dy)) for i in range(abs(dy))}
    x, y, steps = 0, 0, []
    for crossing in sorted(across | down):
        step_x, step_y = np.sign(dx) * (crossing in across), np.sign(dy) * (crossing in down)
        if step_x and step_y:
            steps.append([(x + step_x, y), (x, y + step_y)])
        x, y = int(x + step_x), int(y + step_y)
        steps.append([(x, y)])
    return steps


RAYS = {(dx, dy): trace(dx, dy) for dx, dy in OFFSETS.tolist()}


def exposure_in_numpy(heights: np.ndarray) -> np.ndarray:
    height, width = heights.shape
    clear, free = np.pad(heights <= 1, MARGIN), np.pad(heights == 0, MARGIN)

    def shifted(grid: np.ndarray, dx: int, dy: int) -> np.ndarray:
        return grid[MARGIN + dy : MARGIN + dy + height, MARGIN + dx : MARGIN + dx + width]

    total = np.zeros(heights.shape, np.uint16)
    for offset, steps in RAYS.items():
        seen = shifted(free, 0, 0) & shifted(free, *offset)
        for one, *other in steps:
            seen &= (
                shifted(clear, *one) | shifted(clear, *other[0]) if other else shifted(clear, *one)
            )
        total += seen
    return total


def exposure_compiled(heights: np.ndarray) -> np.ndarray:
    return exposure(sight_table(heights))


def main() -> None:
    levels = [read_level(Path(name)) for name in sys.argv[1:]]
    levels = levels or [generate("rotated", random.Random(seed)) for seed in range(5)]
    times = {exposure_compiled: [], exposure_in_numpy: []}
    for level in levels:
        assert (exposure_compiled(level.heights) == exposure_in_numpy(level.heights)).all()
        for _ in range(ROUNDS):
            for version, taken in times.items():
                start = time.process_time()
                version(level.heights)
                taken.append(1000 * (time.process_time() - start))
    ours, plain = map(statistics.median, times.values())
    print(f"ours {ours:.2f} ms, NumPy {plain:.1f} ms: {plain / ours:.1f} times faster")


if __name__ == "__main__":
    main()
