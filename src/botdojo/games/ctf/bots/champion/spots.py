"""Ambush spots: cells that cover a place, face the enemy's approach, and cannot be flanked.

A sentry is an idle bot, not a defending one. It fires as quickly, its cone is three times as wide,
and it takes its next order in a quarter of the time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.core.records import wide
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.bots.champion.visibility import SECTORS, Views, stamp
from botdojo.games.ctf.level import Point

_HALF_CONE = SECTORS // 8
"""A wide cone reaches this many sectors to each side, to the middle of the last."""
_WARD_LEEWAY = _HALF_CONE - 1
_FARTHEST = 13.0
_ELBOW_ROOM = 2.5
_CROWDING = 12.0
_COVERED = 0.4
"""What a cell still counts for once another sentry watches it."""
_ANY_CELL = 0.2
"""The danger of a cell that can shoot a sentry unseen, if no lane passes there."""
_UNDER_FIRE = 60.0
_TRAVEL = 0.15
_GIVEN_UP = 30.0
_DEATHS_TO_GIVE_UP = 2


@dataclass(eq=False)
class Spot:
    at: Point
    sector: int
    ward: Point
    """The place that it covers."""

    @property
    def heading(self) -> float:
        return self.sector * math.tau / SECTORS

    @property
    def direction(self) -> Point:
        return math.cos(self.heading), math.sin(self.heading)

    @property
    def sectors(self) -> int:
        return sum(1 << (self.sector + k) % SECTORS for k in range(-_WARD_LEEWAY, _WARD_LEEWAY + 1))


class Spots:
    def __init__(self, intel: Intel, base_in_range: Array) -> None:
        self._intel = intel
        self._shunned = _UNDER_FIRE * np.sqrt(base_in_range)
        self._deaths: dict[Point, int] = {}
        self._sums = np.zeros((2, SECTORS))

    def choose(self, ward: Point, taken: Sequence[Spot], extra: Array | float = 0.0) -> Spot | None:
        """The best spot for one more sentry. `extra` is a cost by cell, perhaps infinite."""
        intel, atlas, p = self._intel, self._intel.atlas, self._intel.params
        cost, watchers = self._shunned + extra, np.zeros_like(self._shunned)
        for spot in taken:
            if math.dist(spot.at, ward) < 2 * _FARTHEST:
                cost += _CROWDING * atlas.within(spot.at, _ELBOW_ROOM)
                stamp(atlas.views, watchers, atlas.cell(spot.at), spot.sectors, 1.0, 0.0)
        fresh = np.where(watchers > 0, _COVERED, 1.0)
        lanes = intel.lanes if p.face_approach else np.zeros_like(fresh)
        return self._best(ward, p.spot_view * lanes * fresh, (_ANY_CELL + lanes) * fresh, cost)

    def on_top_of(self, ward: Point) -> Spot:
        """The spot of last resort, for a place that nothing overlooks."""
        return Spot(self._intel.atlas.centre(self._intel.atlas.cell(ward)), 0, ward)

    def travel_cost(self, start: Point, ward: Point) -> Array:
        """A mild liking for spots on a bot's own side of the place."""
        atlas = self._intel.atlas
        return _TRAVEL * (
            np.hypot(atlas.x - start[0], atlas.y - start[1]) + atlas.distances(atlas.cell(ward))
        )

    def guess_enemy_spots(self, ward: Point, count: int) -> list[Spot]:
        """Where we would lie in wait, if the place were ours."""
        atlas, spots = self._intel.atlas, []
        cost, none = np.zeros_like(self._shunned), np.zeros_like(self._shunned)
        for _ in range(count):
            if spot := self._best(ward, none, none + _ANY_CELL, cost):
                spots.append(spot)
                cost[atlas.within(spot.at, 2 * _ELBOW_ROOM)] = math.inf
        return spots

    def note_kill(self, spot: Spot) -> None:
        self._deaths.pop(spot.at, None)

    def note_death(self, spot: Spot) -> None:
        """Give a spot up once it has cost two sentries without a kill between them."""
        self._deaths[spot.at] = self._deaths.get(spot.at, 0) + 1
        if self._intel.params.review_spots and self._deaths[spot.at] >= _DEATHS_TO_GIVE_UP:
            del self._deaths[spot.at]
            self._shunned += _GIVEN_UP * self._intel.atlas.within(spot.at, _ELBOW_ROOM)

    def _best(self, ward: Point, gain: Array, danger: Array, cost: Array) -> Spot | None:
        atlas = self._intel.atlas
        cost = np.where(atlas.walkable & atlas.within(ward, _FARTHEST), cost, math.inf)
        cell, sector = _best_spot(atlas.views, atlas.cell(ward), gain, danger, cost, self._sums)
        return Spot(atlas.centre(cell), sector, ward) if cell >= 0 else None


@entry
def _best_spot(
    views: Views, ward: int, gain: Array, danger: Array, cost: Array, sums: Array
) -> tuple[int, int]:
    """A spot scores the gain of the cells in its cone, less the danger of the rest that see it."""
    best, best_cell, best_sector = -math.inf, -1, 0
    for candidate in range(views.first[ward], views.first[ward + 1]):
        cell = wide(views.cell[candidate])
        if cost[cell] == math.inf:
            continue
        sums[:] = 0.0
        for at in range(views.first[cell], views.first[cell + 1]):
            sums[0, views.sector[at]] += gain[views.cell[at]]
            sums[1, views.sector[at]] += danger[views.cell[at]]
        blind = -sums[1].sum() - cost[cell]
        towards_ward = views.sector[candidate] + SECTORS // 2
        for sector in range(towards_ward - _WARD_LEEWAY, towards_ward + _WARD_LEEWAY + 1):
            score = blind
            for k in range(-_HALF_CONE, _HALF_CONE + 1):
                at = (sector + k) % SECTORS
                score += (sums[0, at] + sums[1, at]) * (0.5 if abs(k) == _HALF_CONE else 1.0)
            if score > best:
                best, best_cell, best_sector = score, cell, sector % SECTORS
    return best_cell, best_sector
