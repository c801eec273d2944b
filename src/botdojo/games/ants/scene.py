"""A state as shapes: the whole truth, or what one player could see."""

from collections.abc import Iterator

import numpy as np

from botdojo.core.playback import Stage
from botdojo.core.shapes import Box, Circle, Dots, Point, Shape, Text, Tiles, seat_color
from botdojo.games.ants.geometry import DOWN, RIGHT, Grid
from botdojo.games.ants.snapshot import Board, State, cells, things

_ANT_RADIUS = 0.5
_FOOD_RADIUS = 0.36
_HILL_RADIUS = 1.3
_FOOD_COLOR = "#f3e9c6"


class Painter:
    def __init__(self, board: Board, first_hills: bytes, viewradius2: int) -> None:
        self._board, self._torus = board, board.torus
        self._first_hills, self._viewradius2 = first_hills, viewradius2

    def stage(self) -> Stage:
        rows, cols = self._torus.rows, self._torus.cols
        shapes: list[Shape] = [Box(0, 0, cols, rows, color="floor")]
        shapes.append(tiles(self._board.water_grid(), "water"))
        return Stage(cols, rows, shapes, turns_per_second=12, fog=True)

    def scene(self, state: State, seat: int | None) -> list[Shape]:
        visible = np.ones(self._torus.rows * self._torus.cols, bool)
        shapes: list[Shape] = []
        if seat is not None:
            own = cells(state.ants, self._torus)[things(state.ants)["owner"] == seat]
            sight = self._torus.within(own, self._viewradius2)
            shapes.append(tiles(~sight, "fog"))
            visible = sight.ravel()

        def seen(data: bytes, always: int | None = None) -> Grid:
            shown = visible[cells(data, self._torus)] | (things(data)["owner"] == always)
            return np.asarray(things(data)[shown])

        standing = set(cells(state.hills, self._torus).tolist())
        for row, col, owner, _ in seen(self._first_hills).tolist():
            shapes += _hill(row, col, owner, standing=self._torus.index(row, col) in standing)
        shapes.append(Dots(_centres(seen(state.food)), _FOOD_RADIUS, color=_FOOD_COLOR, tip="food"))
        for owner, ants in _by_owner(seen(state.dead, always=seat)):
            shapes.append(Dots(_centres(ants), 1.0, color="danger", alpha=0.35))
            shapes.append(_ants(ants, owner, 0.55, "an ant that has just died"))
        for owner, ants in _by_owner(seen(state.ants)):
            shapes.append(_ants(ants, owner, 1.0, f"one of {len(ants)} ants shown"))
        return shapes


def tiles(marked: Grid, color: str, alpha: float = 1.0) -> Tiles:
    """The true cells of a grid, in one colour."""
    letters = np.where(marked, ord("#"), ord(" ")).astype(np.uint8)
    return Tiles([row.tobytes().decode().rstrip() for row in letters], {"#": color}, alpha=alpha)


def _hill(row: int, col: int, owner: int, *, standing: bool) -> list[Shape]:
    x, y, color = col + 0.5, row + 0.5, seat_color(owner)
    if not standing:
        ruin = Circle(x, y, _HILL_RADIUS, 0.15, color=color, alpha=0.45, tip="a razed hill")
        return [ruin, Text(x, y, "\N{MULTIPLICATION SIGN}", 2.2, color=color, alpha=0.6)]
    return [
        Circle(x, y, 1.8 * _HILL_RADIUS, color=color, alpha=0.18),
        Circle(
            x, y, _HILL_RADIUS, 0.4, color=color, id=f"hill {row} {col}", tip=f"hill {row} {col}"
        ),
    ]


def _ants(ants: Grid, owner: int, alpha: float, tip: str) -> Dots:
    """An ant that crosses an edge glides in from just outside the opposite one."""
    origins = _centres(ants, -DOWN[ants["came"]], -RIGHT[ants["came"]])
    return Dots(_centres(ants), _ANT_RADIUS, origins, color=seat_color(owner), alpha=alpha, tip=tip)


def _centres(found: Grid, down: Grid | int = 0, right: Grid | int = 0) -> list[Point]:
    x, y = found["col"] + 0.5 + right, found["row"] + 0.5 + down
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _by_owner(found: Grid) -> Iterator[tuple[int, Grid]]:
    for owner in np.unique(found["owner"]).tolist():
        yield owner, found[found["owner"] == owner]
