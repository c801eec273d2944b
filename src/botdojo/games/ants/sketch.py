"""Positions drawn as text, for tests.

    seen = sketch('''
        0..a.*
        ..%..b
    ''')

The marks are those of map files, from the side of player 0: `a` and `0` are our ants and hills.
"""

import numpy as np

from botdojo.core.errors import UserError
from botdojo.games.ants.geometry import Cell, Grid
from botdojo.games.ants.maps import Layout, check_row
from botdojo.games.ants.protocol import ME, Info, Observation
from botdojo.games.ants.settings import MAX_PLAYERS, MAX_SIDE

MOAT = 10
"""The width of the water below and to the right of a drawing, which keeps its edges apart."""


def sketch(drawing: str, *, turn: int = 1, wrap: bool = False, **settings: int) -> Observation:
    """An observation with all that is drawn, in sight or not. Its top left cell is (0, 0).

    With `wrap` the drawing is the whole board. `settings` are fields of `Info`.
    """
    rows = drawing.split()
    if not rows or max(len(rows), len(rows[0])) > MAX_SIDE - MOAT:
        raise UserError(f"A drawing has from 1 to {MAX_SIDE - MOAT} rows and columns.")
    for number, row in enumerate(rows):
        try:
            check_row(row, len(rows[0]), MAX_PLAYERS)
        except ValueError as error:
            raise UserError(f"Row {number} of the drawing: {error}.") from None
    if not wrap:
        rows = [row + "%" * MOAT for row in rows] + ["%" * (len(rows[0]) + MOAT)] * MOAT
    layout = Layout.from_rows(rows, MAX_PLAYERS)
    return Observation(
        info=Info(len(rows), len(rows[0]), **settings),
        turn=turn,
        water=layout.water,
        my_ants=_cells(layout.ants == ME),
        my_hills=_cells(layout.hills == ME),
        enemy_ants={cell: int(layout.ants[cell]) for cell in _cells(layout.ants > ME)},
        enemy_hills={cell: int(layout.hills[cell]) for cell in _cells(layout.hills > ME)},
        food=_cells(layout.food),
        dead=[],
    )


def _cells(marked: Grid) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(marked).tolist()]
