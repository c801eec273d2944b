"""Exact ray casting on a grid of unit cells.

`blocked[y, x]` is non-zero where a ray stops, and so is everything outside the array. Points are
continuous: (x, y) lies in the cell `[floor(y), floor(x)]`. A ray visits every cell that it passes
through, in the manner of Amanatides and Woo (1987), but each crossing is computed afresh rather
than summed, so no error builds up. A ray exactly through a grid corner may graze one blocked cell;
it may not slip between two that touch there.

Both functions are kernels: call them from compiled code, with floats.

    line_of_sight(blocked, 0.5, 0.5, 7.5, 3.5)      # True if nothing lies between
    first_hit(blocked, 0.5, 0.5, 1.0, 0.0, 20.0)    # distance to the wall on the right, or 20
"""

import math

from botdojo.core.jit import Array, inlined, kernel


@inlined
def _stops(blocked: Array, column: int, row: int) -> bool:
    height, width = blocked.shape
    return not (0 <= column < width and 0 <= row < height) or blocked[row, column] != 0


@inlined
def _to_next_line(start: float, cell: int, step: int) -> float:
    """How far it is, along one axis, from `start` to where the ray leaves `cell`."""
    return cell + 1 - start if step > 0 else start - cell


@kernel
def line_of_sight(blocked: Array, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the segment, both ends included, meets no blocked cell."""
    column, row = math.floor(x0), math.floor(y0)
    last_column, last_row = math.floor(x1), math.floor(y1)
    step_x, step_y = (1 if x1 > x0 else -1), (1 if y1 > y0 else -1)
    span_x, span_y = abs(x1 - x0), abs(y1 - y0)
    while not _stops(blocked, column, row):
        if column == last_column:
            if row == last_row:
                return True
            row += step_y
        elif row == last_row:
            column += step_x
        else:
            # Both times are scaled by span_x * span_y, which keeps ties exact.
            time_x = _to_next_line(x0, column, step_x) * span_y
            time_y = _to_next_line(y0, row, step_y) * span_x
            if time_x == time_y and _sealed(blocked, column, row, step_x, step_y):
                return False
            column += step_x * (time_x <= time_y)
            row += step_y * (time_y <= time_x)
    return False


@kernel
def first_hit(blocked: Array, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """The distance from (x, y) to the first blocked cell towards (dx, dy), or `limit` if less.

    The direction need not have unit length. A zero direction, or a blocked start, gives 0.
    """
    length = math.hypot(dx, dy)
    if not length > 0:
        return 0.0
    column, row = math.floor(x), math.floor(y)
    step_x, step_y = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
    distance = 0.0
    while distance < limit and not _stops(blocked, column, row):
        time_x = _to_next_line(x, column, step_x) / abs(dx) if dx else math.inf
        time_y = _to_next_line(y, row, step_y) / abs(dy) if dy else math.inf
        distance = min(time_x, time_y) * length
        if time_x < time_y:
            column += step_x
        elif time_y < time_x:
            row += step_y
        elif _sealed(blocked, column, row, step_x, step_y):
            break
        else:
            column, row = column + step_x, row + step_y
    return min(distance, limit)


@inlined
def _sealed(blocked: Array, column: int, row: int, step_x: int, step_y: int) -> bool:
    """Whether the corner ahead of a cell lies between two blocked cells."""
    return _stops(blocked, column + step_x, row) and _stops(blocked, column, row + step_y)
