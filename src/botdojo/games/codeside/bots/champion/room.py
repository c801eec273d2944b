"""The space that a unit has to dodge in. It is taken to run, jump and fall at one speed."""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.rules.geometry import Box, column, columns_of, row_at, rows_of, unit_box
from botdojo.games.codeside.state import ANY_TILE, PAD, READY, WALL

REACTION = 0.8
"""Ticks that a bullet has flown when its target first sees it and moves."""
CORNERS = 4
_FAR = 7
"""Tiles beyond which no wall is looked for."""


@kernel
def measure(room: Record, unit: Record, arena: Record) -> None:
    left, bottom, right, top = body = unit_box(arena, unit["x"], unit["y"])
    rows, walls = rows_of(body), columns_of(arena, WALL, body)
    first, last = math.floor(left), math.ceil(right) - 1
    lowest, highest = math.floor(bottom), math.ceil(top) - 1
    room["left"] = left - first + _free_columns(arena, rows, first, -1)
    room["right"] = last + 1 - right + _free_columns(arena, rows, last, 1)
    room["ceiling"] = highest + 1 - top + _free_rows(walls, highest, 1)
    room["floor"] = bottom - lowest + _free_rows(walls, lowest, -1)
    room["ledge"] = bottom - lowest + _free_rows(columns_of(arena, ANY_TILE, body), lowest, -1)
    room["rise"] = (unit["jump_state"] == READY) * unit["jump_time"] * arena["unit_jump_speed"]
    room["lift"] = (
        (unit["jump_state"] == PAD) * arena["jump_pad_jump_speed"] / arena["unit_jump_speed"]
    )
    room["health"] = unit["health"]


@inlined
def reach(room: Record, run: float) -> Box:
    """How far left, down, right and up a unit can get in the time of a `run` of tiles."""
    if room["lift"] > 0:
        low = high = min(room["lift"] * run, room["ceiling"])
    else:
        low = -min(run, room["floor"])
        high = max(min(run, 2 * room["rise"] - run), run - 2 * room["ledge"])
    return -min(run, room["left"]), low, min(run, room["right"]), min(high, room["ceiling"])


@inlined
def dodge(room: Record, run: float, corner: int) -> tuple[float, float]:
    """One of the `CORNERS` of `reach`."""
    left, low, right, high = reach(room, run)
    return right if corner & 1 else left, high if corner & 2 else low


@inlined
def run_in(arena: Record, ticks: float) -> float:
    """The tiles that a unit can run in so many ticks after a shot."""
    speed = arena["unit_max_horizontal_speed"] * arena["tick_seconds"]
    return float(speed * max(ticks - REACTION, 0.0))


@inlined
def _free_columns(arena: Record, rows: int, start: int, step: int) -> int:
    free = 0
    while free < _FAR and not column(arena, WALL, start + step * (free + 1)) & rows:
        free += 1
    return free


@inlined
def _free_rows(mask: int, start: int, step: int) -> int:
    free = 0
    while free < _FAR and not mask & row_at(start + step * (free + 1)):
        free += 1
    return free
