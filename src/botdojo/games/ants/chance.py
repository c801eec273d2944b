"""All that is random in a game once its map is fixed: food, and ties between hills."""

import itertools
from collections.abc import Iterator

import numpy as np

from botdojo.core.errors import UserError
from botdojo.games.ants.geometry import Grid
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.settings import FOOD_RANGES, Settings
from botdojo.games.ants.symmetry import symmetries
from botdojo.search.grid import UNREACHED, bfs, grid_graph, new_wave

_TURNS_OF_LOTS = 64
"""How many turns' lots are drawn at a time."""


class Deck:
    """Food sets, shuffled anew each time that they have all been dealt."""

    def __init__(self, sets: Grid, rng: np.random.Generator) -> None:
        shuffles = (rng.permutation(len(sets)) for _ in itertools.count()) if len(sets) else ()
        self._cards = (set(sets[i].tolist()) for order in shuffles for i in order)
        self._top = next(self._cards, None)

    def deal(self, budget: int) -> Grid:
        """The cells of as many sets as fit the budget."""
        cells: list[int] = []
        while self._top and len(cells) + len(self._top) <= budget:
            cells += sorted(self._top)
            self._top = next(self._cards)
        return np.array(cells, np.int64)


class Chance:
    def __init__(self, layout: Layout, settings: Settings, rng: np.random.Generator) -> None:
        self.food = {}
        """The food settings, with those that were left open drawn."""
        for name, (low, high) in FOOD_RANGES.items():
            drawn, given = int(rng.integers(low, high + 1)), getattr(settings, name)
            self.food[name] = drawn if given is None else given
        sets = np.empty((0, layout.players), np.int64)
        if settings.food == "symmetric":
            symmetry = next(symmetries(layout, rng), None)
            if symmetry is None:
                raise UserError(
                    "The map does not look the same to every player, so food cannot be dealt "
                    "fairly. Make it symmetric, or play it with --set food=none."
                )
            sets = food_sets(layout, np.stack([view.images for view in symmetry], axis=1))
        self._layout = layout
        self._visible = Deck(visible_sets(layout, sets, settings.viewradius2), rng)
        self._deck = Deck(sets, rng)
        self._owed = 0  # in units of 1 / food_turn
        self.lots = _lots(int(np.count_nonzero(layout.hills != NOBODY)), rng)
        """For each turn, a number for each hill: of two equally old, the lower spawns first."""

    def opening_food(self) -> tuple[Grid, Grid]:
        near = self.food["food_visible"] * self._layout.players
        total = int(np.count_nonzero(~self._layout.water)) // self.food["food_start"]
        return self._visible.deal(near), self._deck.deal(total - near)

    def new_food(self) -> Grid:
        self._owed += self.food["food_rate"] * self._layout.players
        cells = self._deck.deal(self._owed // self.food["food_turn"])
        self._owed -= len(cells) * self.food["food_turn"]
        return cells


def food_sets(layout: Layout, images: Grid) -> Grid:
    """One row for each set of cells that get food together, given `images[cell, player]`.

    As in the contest, sets on water stay in, and waste their share of the budget.
    """
    sets = images[np.unique(images.min(axis=1), return_index=True)[1]]
    row, col = np.divmod(sets, layout.torus.cols)
    down, right = layout.torus.offset((row[:, :1], col[:, :1]), (row, col))
    unfit = (down**2 + right**2 == 1) | (layout.hills.ravel()[sets] != NOBODY)
    return np.asarray(sets[~unfit.any(axis=1)])


def visible_sets(layout: Layout, sets: Grid, viewradius2: int) -> Grid:
    """The full sets with a cell that can be walked to from a hill without leaving its sight."""
    near = np.zeros(layout.water.size, bool)
    wave = new_wave(layout.water.size)
    for hill in np.flatnonzero(layout.hills == 0).astype(np.int32).reshape(-1, 1):
        land = layout.torus.within(hill, viewradius2) & ~layout.water
        bfs(grid_graph(land, wrap=True).links, wave, hill, UNREACHED)
        near |= wave.steps < UNREACHED
    full = np.diff(np.sort(sets, axis=1), axis=1).all(axis=1)
    return np.asarray(sets[full & near[sets].any(axis=1)])


def _lots(hills: int, rng: np.random.Generator) -> Iterator[Grid]:
    while True:
        yield from rng.random((_TURNS_OF_LOTS, hills))
