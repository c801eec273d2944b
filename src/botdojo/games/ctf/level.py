"""A level: blocks, bases, flags and clocks. It is checked when made, however it arrives."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from botdojo.games.ctf.constants import (
    MAX_DURATION,
    MAX_SIDE,
    MAX_TEAM,
    MIN_RESPAWN,
    SPAWN_CLEARANCE,
    TEAMS,
)

Point = tuple[float, float]
_HEIGHTS = {".": 0, "1": 1, "2": 2, "4": 4}
_SYMBOLS = {height: symbol for symbol, height in _HEIGHTS.items()}


class Side(msgspec.Struct, frozen=True):
    """One team's part of a level."""

    bots: int
    flag: Point
    """The home of its own flag."""
    score: Point
    """Where it delivers the enemy's flag."""
    base: tuple[Point, Point]
    """The least and the greatest corner of the rectangle where its bots spawn."""

    @property
    def base_centre(self) -> Point:
        (left, top), (right, bottom) = self.base
        return (left + right) / 2, (top + bottom) / 2


class Level(msgspec.Struct, frozen=True, dict=True):
    """Raises `ValueError`, naming the cause, if it cannot be played."""

    rows: tuple[str, ...]
    """`rows[y][x]` is `.` for free ground, or the block's height: `1`, `2` or `4`."""
    sides: tuple[Side, Side]
    """Red's, then Blue's."""
    duration: float = 300.0
    respawn: float = 30.0
    initialization: float = 15.0

    def __post_init__(self) -> None:
        if not (self.rows and 0 < self.width <= MAX_SIDE and self.height <= MAX_SIDE):
            raise ValueError(f"a level has from 1 to {MAX_SIDE} cells each way")
        if any(len(row) != self.width or set(row) - _HEIGHTS.keys() for row in self.rows):
            raise ValueError("the rows must be equally long, and made of . 1 2 4")
        for name, least in ("duration", 1), ("respawn", MIN_RESPAWN), ("initialization", 0):
            if not least <= getattr(self, name) <= MAX_DURATION:
                raise ValueError(f"{name} must be from {least} to {MAX_DURATION} seconds")
        for team, side in zip(TEAMS, self.sides, strict=True):
            self._check_side(team, side)

    def _check_side(self, team: str, side: Side) -> None:
        if not 1 <= side.bots <= MAX_TEAM:
            raise ValueError(f"{team} must have from 1 to {MAX_TEAM} bots")
        places = [("flag", side.flag), ("score", side.score), *(("base", p) for p in side.base)]
        for name, (x, y) in places:
            if not (0 <= x <= self.width and 0 <= y <= self.height):
                raise ValueError(
                    f"{team}'s {name} is outside the {self.width} by {self.height} level"
                )
        if next(self.spawn_cells(side), None) is None:
            raise ValueError(f"{team}'s base holds no centre of a free cell")

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def heights(self) -> Any:
        """The blocks' heights as an array `[y, x]`."""
        return np.array([[_HEIGHTS[cell] for cell in row] for row in self.rows], np.int8)

    def is_free(self, point: Point, margin: float = 0.0) -> bool:
        """Whether a point, with a margin under half a cell around it, is on open ground."""
        x, y = point
        return (
            margin <= x < self.width - margin
            and margin <= y < self.height - margin
            and all(
                self.rows[int(y + dy)][int(x + dx)] == "."
                for dx in (-margin, margin)
                for dy in (-margin, margin)
            )
        )

    def spawn_cells(self, side: Side) -> Iterator[Point]:
        """The centres of the free cells in a base."""
        (left, top), (right, bottom) = side.base
        for y in range(math.ceil(top - 0.5), math.floor(bottom + 0.5)):
            for x in range(math.ceil(left - 0.5), math.floor(right + 0.5)):
                if self.is_free((x + 0.5, y + 0.5), SPAWN_CLEARANCE):
                    yield x + 0.5, y + 0.5


def rows_of(heights: Any) -> tuple[str, ...]:
    """The inverse of `Level.heights`. An unknown height becomes a `?`, which no level accepts."""
    return tuple("".join(_SYMBOLS.get(height, "?") for height in row) for row in heights)
