"""Inferring the map's symmetry, and from it the water, hills and food that are out of sight.

A symmetry is an orientation and a shift. For one orientation, a cross-correlation by FFT counts
for every shift at once how often it would take water onto land, and how often shore onto shore.
"""

from collections.abc import Iterator

import numpy as np

from botdojo.games.ants.bots.champion.memory import Memory
from botdojo.games.ants.geometry import ORIENTATIONS, Grid
from botdojo.games.ants.settings import MAX_PLAYERS

PERIOD = 10
"""Turns between two inferences."""
HILL_EVIDENCE = 30
"""Taking our hill onto a known enemy hill counts for this many shore cells."""
FOOD_MEMORY = 25
"""Turns for which the mirror image of new food is believed in."""
_MOST_CANDIDATES = 12


class Mirrors:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._explored = 0
        self.images: list[Grid] = []
        """For each symmetry believed in, where it takes each cell."""
        self.water = np.zeros_like(memory.water)
        self.hills = np.zeros_like(memory.water)
        """The enemy hills and the water that must lie in unexplored land."""

    def update(self, least_evidence: int) -> None:
        memory, explored = self._memory, self._memory.explored
        if memory.turn % PERIOD == 1 and np.count_nonzero(explored) > self._explored:
            self._explored = int(np.count_nonzero(explored))
            found = sorted(self._candidates(least_evidence), key=lambda pair: -pair[0])
            self.images = [images for _, images in found[: MAX_PLAYERS - 1]]
            self.water = self._reflected(memory.water)
            self.hills = self._reflected(memory.own_hills | memory.enemy_hills)
        self.water &= ~explored
        self.hills &= ~explored
        for images in self.images:
            twins = images[memory.new_food]
            memory.food_until[twins[memory.last_seen[twins] < memory.turn]] = (
                memory.turn + FOOD_MEMORY
            )

    def _candidates(self, least_evidence: int) -> Iterator[tuple[float, Grid]]:
        memory, info = self._memory, self._memory.info
        shape = info.rows, info.cols
        land = memory.explored & ~memory.water
        shore = memory.water & land[memory.open_graph.links].any(axis=1)
        sources = np.stack([memory.water, land, shore, memory.own_hills * HILL_EVIDENCE])
        targets = np.stack([land, memory.water, shore, memory.enemy_hills]).astype(np.float32)
        spectra = np.fft.rfft2(targets.reshape(-1, *shape))
        for orientation in ORIENTATIONS if info.rows == info.cols else ORIENTATIONS[:4]:
            turned = np.empty_like(targets)
            turned[:, info.images((0, 0), (0, 0), orientation)] = sources
            products = np.fft.rfft2(turned.reshape(-1, *shape)).conj() * spectra
            clashes, evidence = np.fft.irfft2(products[::2] + products[1::2], shape).round()
            shifts = np.argwhere((clashes == 0) & (evidence >= least_evidence))
            for down, right in shifts[np.argsort(-evidence[*shifts.T])][:_MOST_CANDIDATES]:
                images = info.images((0, 0), (down, right), orientation)
                if self._fits_hills(images):
                    yield evidence[down, right], images

    def _fits_hills(self, images: Grid) -> bool:
        memory = self._memory
        twins = images[memory.own_hills]
        if memory.opponents > 1:  # A third player may have razed a hill before we saw it.
            return not memory.own_hills[twins].any()
        return bool((memory.enemy_hills | ~memory.explored)[twins].all())

    def _reflected(self, cells: Grid) -> Grid:
        """With all their images, and images of images."""
        cells = cells.copy()
        for _ in range(MAX_PLAYERS // 2):
            for images in self.images:
                cells[images[cells]] = True
        return cells
