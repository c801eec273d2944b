"""Which cells can shoot at which, and in what direction.

The cells that a ray crosses between two cell centres depend only on the offset between them. So
each offset's ray is traced once, and then laid over the whole map at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, entry, inlined, kernel
from botdojo.games.ctf.constants import FIRING_RANGE, LOW

SECTORS = 32
"""Directions are told apart this finely. A set of them is a bit mask."""
EVERY_SECTOR = (1 << SECTORS) - 1
_REACH = int(FIRING_RANGE)

OFFSETS = np.array(
    [
        (dx, dy)
        for dy in range(-_REACH, _REACH + 1)
        for dx in range(-_REACH, _REACH + 1)
        if 0 < math.hypot(dx, dy) < FIRING_RANGE
    ]
)
"""In reading order, so that reversing the list reverses each offset."""


class Views(NamedTuple):
    """Cell `c` sees the free cells `cell[first[c] : first[c + 1]]`, each in its `sector`."""

    first: Array
    cell: Array
    sector: Array


@kernel
def sector_of(dx: float, dy: float) -> int:
    return round(math.atan2(dy, dx) * SECTORS / math.tau) % SECTORS


@kernel
def cone_sectors(dx: float, dy: float, spread: float) -> int:
    """The sectors that a cone of the whole angle `spread` touches, with half a sector to spare."""
    middle, half = sector_of(dx, dy), math.ceil(spread / 2 * SECTORS / math.tau)
    mask = 0
    for sector in range(middle - half, middle + half + 1):
        mask |= 1 << sector % SECTORS
    return mask


def sight_table(heights: Array) -> Array:
    """`[offset, y, x]`: 1 if both cells are free, and no tall block lies between their centres."""
    padded = np.pad(heights, ((_REACH + 1,) * 2, (0, _REACH)), constant_values=LOW + 1)
    clear, free = (padded <= LOW).view(np.uint8).ravel(), (padded == 0).view(np.uint8).ravel()
    height, stride = len(heights), padded.shape[1]
    table = np.zeros((len(OFFSETS), height * stride), np.uint8)
    _sweep(clear, free, stride, OFFSETS, table)
    return table.reshape(-1, height, stride)[:, :, : heights.shape[1]]


def exposure(table: Array) -> Array:
    """`[y, x]`: from how many cells a bot can be shot."""
    return table.sum(axis=0, dtype=np.uint16)


def list_views(table: Array) -> Views:
    first = np.concatenate([[0], exposure(table).cumsum(dtype=np.int64)])
    views = Views(first, np.empty(first[-1], np.int16), np.empty(first[-1], np.int8))
    _list_views(table, OFFSETS, views)
    return views


@entry
def _sweep(clear: Array, free: Array, stride: int, offsets: Array, table: Array) -> None:
    """The maps are flat, with a margin of blocks that no ray can cross."""
    origin = (_REACH + 1) * stride
    for k in range(len(offsets) // 2, len(offsets)):
        dx, dy = offsets[k, 0], offsets[k, 1]
        seen, end = table[k], origin + dy * stride + dx
        seen[:] = 1
        _keep(seen, free[origin:], free[origin:])
        _keep(seen, free[end:], free[end:])
        at, step_x, across, down = origin, (1 if dx > 0 else -1), 1, 1
        while at != end:
            # The ray meets its next lines at across / |dx| and down / dy, counted in half cells.
            lead = across * dy - down * abs(dx)
            if lead == 0:  # Through a corner, one open side is enough.
                _keep(seen, clear[at + step_x :], clear[at + stride :])
            if lead <= 0:
                at, across = at + step_x, across + 2
            if lead >= 0:
                at, down = at + stride, down + 2
            _keep(seen, clear[at:], clear[at:])
        back = table[len(offsets) - 1 - k, end - origin :]  # Sight is mutual.
        for i in range(len(back)):
            back[i] = seen[i]


@inlined
def _keep(seen: Array, one: Array, other: Array) -> None:
    for i in range(len(seen)):
        seen[i] &= one[i] | other[i]


@entry
def _list_views(table: Array, offsets: Array, views: Views) -> None:
    _, height, width = table.shape
    first = views.first
    for y in range(height):
        for k in range(len(offsets)):
            dx, dy = offsets[k, 0], offsets[k, 1]
            sector = sector_of(float(dx), float(dy))
            for x in range(width):
                if table[k, y, x]:
                    cell = y * width + x
                    views.cell[first[cell]] = cell + dy * width + dx
                    views.sector[first[cell]] = sector
                    first[cell] += 1
    for cell in range(height * width, 0, -1):  # Each start has crept up to the next one.
        first[cell] = first[cell - 1]
    first[0] = 0


@entry
def stamp(
    views: Views, onto: Array, cell: int, sectors: int, inside: float, outside: float
) -> None:
    """Add to all that a cell sees: one amount in some sectors, and another in the rest."""
    onto[cell] += inside
    for at in range(views.first[cell], views.first[cell + 1]):
        onto[views.cell[at]] += inside if sectors >> views.sector[at] & 1 else outside
