"""The torus: steps, distances, discs and mirror images. A cell's index is `row * cols + col`."""

import functools
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
"""(row, column)"""
Direction = Literal["n", "e", "s", "w"]
Grid = NDArray[Any]

STEPS: dict[Direction, Cell] = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}
DIRECTIONS = tuple(STEPS)
STAY = 4
"""A move is the index of a direction, or this."""
BORN = 5
"""Stands for the last move of an ant that has made none."""
DOWN = np.array([-1, 0, 1, 0, 0, 0])
RIGHT = np.array([0, 1, 0, -1, 0, 0])
"""What each move adds to the row, and to the column."""

ORIENTATIONS = range(8)


@dataclass(frozen=True)
class Torus:
    rows: int
    cols: int

    def step(self, cell: Cell, direction: Direction) -> Cell:
        down, right = STEPS[direction]
        return (cell[0] + down) % self.rows, (cell[1] + right) % self.cols

    def distance2(self, a: Cell, b: Cell) -> int:
        """The squared distance as the crow flies, which is what all radii measure."""
        down, right = self.offset(a, b)
        return int(down * down + right * right)

    def offset(self, start: Any, end: Any) -> Any:
        """The short way from one (row, col) to another. Rows and columns may be arrays."""
        down = (end[0] - start[0] + self.rows // 2) % self.rows - self.rows // 2
        return down, (end[1] - start[1] + self.cols // 2) % self.cols - self.cols // 2

    def index(self, row: Any, col: Any) -> Any:
        """The index of a cell, or of many, after wrapping."""
        return row % self.rows * self.cols + col % self.cols

    def disc(self, radius2: int) -> Grid:
        """The (down, right) offsets within a radius: each cell once, however small the board."""
        return _disc(self.rows, self.cols, radius2)

    def around(self, cells: Grid, radius2: int) -> Grid:
        """For each cell index, a row with the indices of its disc."""
        row, col = np.divmod(cells[:, None], self.cols)
        down, right = self.disc(radius2).T
        return np.asarray(self.index(row + down, col + right))

    def within(self, cells: Grid, radius2: int) -> Grid:
        """By row and column, whether a cell is within a radius of any of some cell indices."""
        marked = np.zeros((self.rows, self.cols), bool)
        marked.ravel()[cells] = True
        reach = math.isqrt(radius2)
        wrapped = marked[np.arange(-reach, self.rows + reach) % self.rows]
        wrapped = wrapped[:, np.arange(-reach, self.cols + reach) % self.cols]
        # The disc is a stack of rows: widen a band for each, from the poles to the equator.
        band, width = wrapped[:, reach : reach + self.cols].copy(), 0
        for down in range(reach, -1, -1):
            while (width + 1) ** 2 + down**2 <= radius2:
                width += 1
                band |= wrapped[:, reach - width : reach - width + self.cols]
                band |= wrapped[:, reach + width : reach + width + self.cols]
            marked |= band[reach - down : reach - down + self.rows]
            marked |= band[reach + down : reach + down + self.rows]
        return marked

    def images(self, origin: Cell, anchor: Cell, orientation: int) -> Grid:
        """By index, where each cell goes when the board is turned about `origin` onto `anchor`."""
        row, col = np.divmod(np.arange(self.rows * self.cols), self.cols)
        down, right = orient(row - origin[0], col - origin[1], orientation)
        return np.asarray(self.index(anchor[0] + down, anchor[1] + right))


def orient(down: Any, right: Any, orientation: int) -> Any:
    """An offset in one of the contest's eight orientations."""
    if orientation & 4:
        down, right = right, down
    return -down if orientation & 1 else down, -right if orientation & 2 else right


@functools.lru_cache(64)
def _disc(rows: int, cols: int, radius2: int) -> Grid:
    down, right = np.mgrid[-(rows // 2) : (rows + 1) // 2, -(cols // 2) : (cols + 1) // 2]
    inside = down**2 + right**2 <= radius2
    return np.stack([down[inside], right[inside]], axis=1)
