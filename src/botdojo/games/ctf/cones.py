"""View cones for pictures. Marching along rays is close enough, and needs no compiled code."""

import functools

import numpy as np
from numpy.typing import NDArray

from botdojo.games.ctf.constants import FIRING_RANGE, LOW, NARROW_CONE, WIDE_CONE
from botdojo.games.ctf.level import Level, Point

_KEPT = 256
"""Cones that are remembered: bots stand still, and each view of a frame shows the same ones."""
_OUTLINE_RAYS, _OUTLINE_STEPS = 15, 61
_SIGHT_RAYS, _SIGHT_STEP = 45, 0.8


class Cones:
    def __init__(self, level: Level) -> None:
        self._walls = np.pad(level.heights > LOW, 1, constant_values=True)
        self._to_range = np.linspace(0, FIRING_RANGE, _OUTLINE_STEPS)
        self._to_horizon = np.arange(0, max(level.width, level.height), _SIGHT_STEP)
        self.outline = functools.lru_cache(_KEPT)(self._outline)
        self._cells_seen = functools.lru_cache(_KEPT)(self._sight)

    def unseen(self, poses: list[tuple[Point, float, bool]]) -> NDArray[np.bool_]:
        """By cell, whether it lies outside the cones of all these (place, heading, narrow)."""
        unseen = np.ones(self._walls.shape, bool)
        for pose in poses:
            unseen.ravel()[self._cells_seen(*pose)] = False
        return unseen[1:-1, 1:-1]

    def _outline(self, at: Point, heading: float, narrow: bool) -> list[Point]:
        """The corners of what a bot can shoot at."""
        directions = _fan(narrow, _OUTLINE_RAYS) * np.exp(1j * heading)
        _, clear = self._march(at, directions, self._to_range)
        rim = complex(*at) + directions * self._to_range[np.maximum(clear - 1, 0)]
        return [at, *zip(rim.real.round(2).tolist(), rim.imag.round(2).tolist(), strict=True)]

    def _sight(self, at: Point, heading: float, narrow: bool) -> NDArray[np.intp]:
        directions = _fan(narrow, _SIGHT_RAYS) * np.exp(1j * heading)
        cells, clear = self._march(at, directions, self._to_horizon)
        return np.asarray(cells[np.arange(len(self._to_horizon)) < clear[:, None]])

    def _march(
        self, at: Point, directions: NDArray[np.complex128], steps: NDArray[np.float64]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The cells `[ray, step]` of the walled-in map, and by ray the steps short of a wall."""
        rows = (directions.imag[:, None] * steps + (at[1] + 1)).astype(np.intp)
        columns = (directions.real[:, None] * steps + (at[0] + 1)).astype(np.intp)
        cells = rows * self._walls.shape[1] + columns
        blocked = self._walls.take(cells, mode="clip")  # No cell past the outer wall matters.
        return cells, np.where(blocked.any(axis=1), blocked.argmax(axis=1), len(steps))


@functools.cache
def _fan(narrow: bool, rays: int) -> NDArray[np.complex128]:
    half = (NARROW_CONE if narrow else WIDE_CONE) / 2
    return np.asarray(np.exp(1j * np.linspace(-half, half, rays)))
