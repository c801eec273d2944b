"""The symmetry of a map, which the referee needs in order to deal food fairly."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from botdojo.games.ants.geometry import ORIENTATIONS, Cell, Grid
from botdojo.games.ants.maps import NOBODY, Layout

_PROBE = (1, 2)
"""An offset that no two orientations take to the same place."""


class Viewpoint(NamedTuple):
    """The hill and orientation from which a player sees the map as player 0 does."""

    anchor: Cell
    orientation: int
    images: Grid
    """By cell index, the cell that is to this player what that one is to player 0."""


def symmetries(layout: Layout, rng: np.random.Generator) -> Iterator[list[Viewpoint]]:
    """Each way to give every player a viewpoint so that all agree, in random order."""
    hills = [np.argwhere(layout.hills == player).tolist() for player in range(layout.players)]
    if not hills[0]:
        return
    origin = hills[0][0][0], hills[0][0][1]
    options = [[Viewpoint(origin, 0, layout.torus.images(origin, origin, 0))]]
    for player in range(1, layout.players):
        found = list(_viewpoints(layout, player, origin, hills[player]))
        options.append([found[i] for i in rng.permutation(len(found))])
    if all(options):
        probe = layout.torus.index(origin[0] + _PROBE[0], origin[1] + _PROBE[1])
        yield from _agreeing([], options, probe)


def _viewpoints(
    layout: Layout, player: int, origin: Cell, anchors: list[list[int]]
) -> Iterator[Viewpoint]:
    def seen_by(owner: int) -> Grid:
        kinds = [layout.water, layout.hills == owner, layout.hills != NOBODY]
        return np.select(kinds, [1, 2, 3]).ravel()

    model, own = seen_by(0), seen_by(player)
    for row, col in anchors:
        for orientation in ORIENTATIONS:
            images = layout.torus.images(origin, (row, col), orientation)
            if (own[images] == model).all():
                yield Viewpoint((row, col), orientation, images)


def _agreeing(
    chosen: list[Viewpoint], options: list[list[Viewpoint]], probe: int
) -> Iterator[list[Viewpoint]]:
    """Viewpoints agree if no series of them takes the probe where none takes it alone."""
    orbit = {probe}
    while fresh := {int(view.images[cell]) for view in chosen for cell in orbit} - orbit:
        orbit |= fresh
        if len(orbit) > len(options):
            return
    if len(chosen) < len(options):
        for view in options[len(chosen)]:
            yield from _agreeing([*chosen, view], options, probe)
    elif orbit == {view.images[probe] for view in chosen}:
        yield chosen
