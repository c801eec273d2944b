"""A state as shapes: the whole truth, or what one player could see."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from botdojo.core.playback import Stage
from botdojo.core.shapes import Box, Circle, Dots, Line, Point, Shape, Text, Tiles, seat_color
from botdojo.games.ants.geometry import DOWN, RIGHT, Grid
from botdojo.games.ants.snapshot import Board, State, cells, things

_ANT_RADIUS = 0.5
_FOOD_RADIUS = 0.36
_HILL_RADIUS = 1.3
_CROSS_RADIUS = 0.6
_FOOD_COLOR = "#f3e9c6"
_NEVER_SEEN_COLOR = "#000000"
_POINTER = "row {row}, col {col}"


class View(NamedTuple):
    """What a seat knows of the board, by row and column."""

    seat: int
    in_sight: Grid
    explored: Grid


class Painter:
    def __init__(self, board: Board, first_hills: bytes, names: Sequence[str]) -> None:
        self._board, self._torus = board, board.torus
        self._first_hills, self._names = first_hills, names

    def stage(self) -> Stage:
        rows, cols = self._torus.rows, self._torus.cols
        shapes: list[Shape] = [Box(0, 0, cols, rows, color="floor")]
        shapes.append(tiles(self._board.water_grid(), "water"))
        return Stage(cols, rows, shapes, turns_per_second=12, fog=True, pointer=_POINTER)

    def scene(self, state: State, view: View | None) -> list[Shape]:
        visible = np.ones(self._torus.rows * self._torus.cols, bool)
        shapes: list[Shape] = []
        if view:
            shapes.append(tiles(~view.explored, _NEVER_SEEN_COLOR, tip="never seen"))
            shapes.append(tiles(view.explored & ~view.in_sight, "fog", tip="remembered"))
            visible = view.in_sight.ravel()

        def seen(data: bytes, always: int | None = None) -> Grid:
            shown = visible[cells(data, self._torus)] | (things(data)["owner"] == always)
            return np.asarray(things(data)[shown])

        standing = set(cells(state.hills, self._torus).tolist())
        for row, col, owner, _ in seen(self._first_hills).tolist():
            stands = self._torus.index(row, col) in standing
            shapes += _hill(row, col, owner, self._names[owner], standing=stands)
        shapes.append(Dots(_centres(seen(state.food)), _FOOD_RADIUS, color=_FOOD_COLOR, tip="food"))
        for row, col, owner, _ in seen(state.dead, always=view.seat if view else None).tolist():
            shapes.append(_dead_ant(row, col, owner, self._names[owner]))
        for owner, ants in _by_owner(seen(state.ants)):
            shapes.append(_ants(ants, owner, self._names[owner]))
        return shapes


def tiles(marked: Grid, color: str, alpha: float = 1.0, tip: str = "") -> Tiles:
    """The true cells of a grid, in one colour."""
    letters = np.where(marked, ord("#"), ord(" ")).astype(np.uint8)
    rows = [row.tobytes().decode().rstrip() for row in letters]
    return Tiles(rows, {"#": color}, alpha=alpha, tip=tip)


def _hill(row: int, col: int, owner: int, name: str, *, standing: bool) -> list[Shape]:
    x, y, color = col + 0.5, row + 0.5, seat_color(owner)
    tip = f"hill of {name} at row {row}, col {col}"
    if not standing:
        ruin = Circle(x, y, _HILL_RADIUS, 0.15, color=color, alpha=0.45, tip=f"razed {tip}")
        return [ruin, Text(x, y, "\N{MULTIPLICATION SIGN}", 2.2, color=color, alpha=0.6)]
    return [
        Circle(x, y, 1.8 * _HILL_RADIUS, color=color, alpha=0.18),
        Circle(x, y, _HILL_RADIUS, 0.4, color=color, id=f"hill {row} {col}", tip=tip),
    ]


def _dead_ant(row: int, col: int, owner: int, name: str) -> Line:
    """A cross, in one stroke."""
    corners = (-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1)
    points = [(col + 0.5 + _CROSS_RADIUS * x, row + 0.5 + _CROSS_RADIUS * y) for x, y in corners]
    return Line(points, 0.25, color=seat_color(owner), tip=f"dead ant of {name}")


def _ants(ants: Grid, owner: int, name: str) -> Dots:
    """An ant that crosses an edge glides in from just outside the opposite one."""
    origins = _centres(ants, -DOWN[ants["came"]], -RIGHT[ants["came"]])
    return Dots(_centres(ants), _ANT_RADIUS, origins, color=seat_color(owner), tip=f"ant of {name}")


def _centres(found: Grid, down: Grid | int = 0, right: Grid | int = 0) -> list[Point]:
    x, y = found["col"] + 0.5 + right, found["row"] + 0.5 + down
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _by_owner(found: Grid) -> Iterator[tuple[int, Grid]]:
    for owner in np.unique(found["owner"]).tolist():
        yield owner, found[found["owner"] == owner]
