"""Visibility sets: for each tile, the tiles whose centres can be seen from its centre.

A ray is clear in both directions or in neither, so one set also tells who can see the tile.
"""

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.games.codeside.view import Level, Tile
from botdojo.search.rays import line_of_sight

EYES = 0.6
"""The part of its height from which a unit is taken to look, and at which it is seen."""


@entry
def _look(walls: Array, x: int, y: int, seen: Array) -> None:
    height, width = walls.shape
    for column in range(width):
        for row in range(height):
            clear = line_of_sight(walls, x + 0.5, y + 0.5, column + 0.5, row + 0.5)
            seen[column * height + row] = clear


class Sight:
    """Each set is cast when it is first asked for, and kept."""

    def __init__(self, level: Level) -> None:
        self._walls = np.ascontiguousarray(level.array().T == Tile.WALL)
        self._height = level.height
        self._sets: dict[int, Array] = {}

    def seen_from(self, cell: int) -> Array:
        """A flag for each cell."""
        if cell not in self._sets:
            self._sets[cell] = np.empty(self._walls.size, bool)
            _look(self._walls, *divmod(cell, self._height), self._sets[cell])
        return self._sets[cell]
