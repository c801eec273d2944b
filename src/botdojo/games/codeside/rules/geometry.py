"""Boxes and tiles. Boxes overlap only if their interiors do: touching is not enough."""

import math

import numpy as np

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.state import LADDER, WALL
from botdojo.games.codeside.view import MAX_HEIGHT, MAX_WIDTH

Box = tuple[float, float, float, float]
"""Left, bottom, right, top."""

EPS = 1e-9
NEVER = 1e18


@inlined
def standing_box(x: float, y: float, width: float, height: float) -> Box:
    left = x - width / 2
    return left, y, left + width, y + height


@inlined
def unit_box(arena: Record, x: float, y: float) -> Box:
    return standing_box(x, y, arena["unit_width"], arena["unit_height"])


@inlined
def mine_box(arena: Record, x: float, y: float) -> Box:
    return standing_box(x, y, arena["mine_width"], arena["mine_height"])


@inlined
def loot_box(arena: Record, index: int) -> Box:
    x, y = arena["loot_x"][index], arena["loot_y"][index]
    return standing_box(x, y, arena["loot_box_width"], arena["loot_box_height"])


@inlined
def square(x: float, y: float, side: float) -> Box:
    left, bottom = x - side / 2, y - side / 2
    return left, bottom, left + side, bottom + side


@inlined
def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


@inlined
def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@inlined
def gap(a: Box, b: Box) -> float:
    """The larger of the horizontal and the vertical distance; negative if they overlap."""
    return max(max(a[0] - b[2], b[0] - a[2]), max(a[1] - b[3], b[1] - a[3]))


@inlined
def rows_below(row: int) -> int:
    """A mask of the rows under this one."""
    return (1 << min(max(row, 0), MAX_HEIGHT)) - 1


@inlined
def row_at(row: int) -> int:
    return rows_below(row + 1) ^ rows_below(row)


@inlined
def rows_of(box: Box) -> int:
    return rows_below(math.ceil(box[3])) & ~rows_below(math.floor(box[1]))


@inlined
def column(arena: Record, tile: int, x: int) -> int:
    """A mask of the rows in which column x holds a tile."""
    # Unsigned, a column left of the grid is past its right, so one comparison serves both sides.
    mask: int = arena["columns"][tile, min(np.uint64(np.int64(x)), np.uint64(MAX_WIDTH))]
    return mask


@inlined
def columns_of(arena: Record, tile: int, box: Box) -> int:
    """A mask of the rows in which any of a box's columns holds a tile."""
    first, last = math.floor(box[0]), math.ceil(box[2]) - 1
    mask = column(arena, tile, first) | column(arena, tile, last)
    return mask if last - first < 2 else mask | _columns_between(arena, tile, first, last)


@kernel
def _columns_between(arena: Record, tile: int, first: int, last: int) -> int:
    mask = 0
    for x in range(max(first, 0), min(last, MAX_WIDTH)):
        mask |= column(arena, tile, x)
    return mask


@inlined
def covers(arena: Record, tile: int, box: Box) -> bool:
    return columns_of(arena, tile, box) & rows_of(box) != 0


@inlined
def holds(arena: Record, tile: int, x: int, y: int) -> bool:
    return column(arena, tile, x) & row_at(y) != 0


@inlined
def at_ladder(arena: Record, x: float, y: float) -> bool:
    """Whether the line from a unit's feet to its centre crosses a ladder."""
    ladders = column(arena, LADDER, math.floor(x))
    if ladders == 0 or x == math.floor(x):
        return False
    return ladders & rows_of((x, y, x, y + arena["unit_height"] / 2)) != 0


@inlined
def cell_of(arena: Record, x: float, y: float) -> int:
    """The index of the grid's cell that is nearest to a point."""
    height: int = arena["height"]
    across: int = min(max(math.floor(x), 0), arena["width"] - 1)
    return across * height + min(max(math.floor(y), 0), height - 1)


@inlined
def contact(box: Box, dx: float, dy: float, target: Box, steps: float) -> float:
    """After how many steps of (dx, dy) a box first overlaps a target; NEVER if not in `steps`."""
    if not overlap(swept(box, dx * steps, dy * steps), target):
        return NEVER
    enter_x, leave_x = _crossing(target[0] - box[2], target[2] - box[0], dx)
    enter_y, leave_y = _crossing(target[1] - box[3], target[3] - box[1], dy)
    enter = max(max(enter_x, enter_y), 0.0)
    return enter if enter < min(leave_x, leave_y) else NEVER


@inlined
def swept(box: Box, dx: float, dy: float) -> Box:
    """The box around all that a box passes on a straight way."""
    return (
        box[0] + min(dx, 0.0),
        box[1] + min(dy, 0.0),
        box[2] + max(dx, 0.0),
        box[3] + max(dy, 0.0),
    )


@inlined
def _crossing(near: float, far: float, step: float) -> tuple[float, float]:
    if step == 0:
        return -NEVER, NEVER
    return min(near / step, far / step), max(near / step, far / step)


@inlined
def wall_contact(arena: Record, box: Box, dx: float, dy: float, steps: float) -> float:
    """As `contact`, with any wall. It looks at every cell around the way, so keep that short."""
    if not covers(arena, WALL, swept(box, dx * steps, dy * steps)):
        return NEVER
    return _first_wall(arena, box, dx, dy, steps)


@kernel
def _first_wall(arena: Record, box: Box, dx: float, dy: float, steps: float) -> float:
    left, bottom, right, top = swept(box, dx * steps, dy * steps)
    first = NEVER
    for x in range(max(math.floor(left), 0), min(math.ceil(right), arena["width"])):
        for y in range(max(math.floor(bottom), 0), min(math.ceil(top), arena["height"])):
            if holds(arena, WALL, x, y):
                first = min(
                    first, contact(box, dx, dy, (x + 0.0, y + 0.0, x + 1.0, y + 1.0), steps)
                )
    return first
