"""The risk map: for each cell, the metres of detour that it is worth to keep out of it."""

import math

import numpy as np
from scipy import ndimage

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import wide
from botdojo.games.ctf.bots.champion.belief import PARTICLES, STEP, centre, follow
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.bots.champion.visibility import EVERY_SECTOR, Views, cone_sectors, stamp
from botdojo.games.ctf.constants import FIRING_RANGE, RUN_SPEED, WIDE_CONE, State
from botdojo.games.ctf.level import Point

_BLIND_SIDE = 0.04
"""The risk beside and behind a standing enemy, as a share of that in its cone."""
_FRINGE = 0.4
_TURNED_AWAY = 0.15
"""The risk outside a moving enemy's cone, as a share of that in it."""
_FORECAST_STEP = 1.5
_FORECAST_STEPS = 6
_SAMPLED = 4
"""Particles of each enemy that are run forward."""
_PROGRESS = 0.8 * RUN_SPEED
"""How fast a runner gets away from where it started."""
_FADING_SECONDS = 12.0
_LEAST_TRUST = 0.3
_SPAWN_WINDOW = 8.0
_USUAL_TEAM = 10


class Risk:
    def __init__(self, intel: Intel) -> None:
        self._intel = intel
        self._base_in_range = np.zeros_like(intel.graves)
        spawn_cells = list(intel.seen.level.spawn_cells(intel.atlas.theirs))
        for point in spawn_cells:
            cell = intel.atlas.cell(point)
            stamp(
                intel.atlas.views,
                self._base_in_range,
                cell,
                EVERY_SECTOR,
                1 / len(spawn_cells),
                0.0,
            )
        self._standing, self._drawn_at = self._base_in_range, -1.0

    @property
    def base_in_range(self) -> Array:
        """The share of the enemy's base from which each cell can be shot."""
        return self._base_in_range

    def standing(self) -> Array:
        """The part that is the same for all our bots."""
        intel, p = self._intel, self._intel.params
        if self._drawn_at != intel.seen.time:
            self._drawn_at = intel.seen.time
            self._standing = (
                p.exposure_risk * intel.atlas.exposure
                + p.lane_risk * intel.lanes
                + p.grave_risk * intel.graves
                + p.spawn_risk * self._wave_threat() * self._base_in_range
                + self.firing_zones()
            )
        return self._standing

    def firing_zones(self) -> Array:
        intel, zones = self._intel, np.zeros_like(self._standing)
        weights = intel.params.post_risk, intel.params.camp_risk
        _stamp_posts(
            intel.atlas.views, zones, intel.theirs, intel.camps, intel.atlas.width, weights
        )
        # Sight is known between cell centres, and neither they nor our bots keep to those.
        fringe = ndimage.maximum_filter(intel.atlas.grid(zones), 3).ravel()
        return np.maximum(zones, _FRINGE * fringe)

    def from_point(self, start: Point) -> Array:
        """For a bot that sets out now: moving enemies count where it would meet them."""
        intel, risk = self._intel, self.standing().copy()
        if intel.params.track_unseen:
            atlas, weight = intel.atlas, intel.params.belief_risk
            journey = start[0], start[1], weight
            _stamp_movers(
                atlas.views, risk, intel.theirs, intel.particles, atlas.flows, atlas.width, journey
            )
        return risk

    def _wave_threat(self) -> float:
        seen = self._intel.seen
        dead = sum(not enemy.alive for enemy in seen.enemies)
        return (1 + dead) / _USUAL_TEAM * math.exp(-seen.respawn_in / _SPAWN_WINDOW)


@entry
def _stamp_posts(
    views: Views, risk: Array, theirs: Array, camps: Array, width: int, weights: tuple[float, float]
) -> None:
    for enemy in theirs:
        _stamp_post(views, risk, enemy, width, weights[0] * enemy["posted"])
    for camp in camps:
        _stamp_post(views, risk, camp, width, weights[1] * camp["odds"])


@kernel
def _stamp_post(views: Views, risk: Array, post: Record, width: int, weight: float) -> None:
    if weight > 0:
        cell = int(post["y"]) * width + int(post["x"])
        stamp(views, risk, cell, post["watched"], weight, weight * _BLIND_SIDE)


@entry
def _stamp_movers(
    views: Views,
    risk: Array,
    theirs: Array,
    particles: Array,
    flows: Array,
    width: int,
    journey: tuple[float, float, float],
) -> None:
    for index in range(len(theirs)):
        enemy = theirs[index]
        if enemy["state"] == State.DEAD:
            continue
        trust = max(math.exp(-enemy["age"] / _FADING_SECONDS), _LEAST_TRUST) * (1 - enemy["posted"])
        for k in range(0, PARTICLES, PARTICLES // _SAMPLED):
            particle = particles[index, k]
            flow, cell = flows[particle["flow"]], particle["cell"]
            for step in range(_FORECAST_STEPS):
                after = follow(flow, cell, int(particle["speed"] * _FORECAST_STEP / STEP))
                _stamp_meeting(views, risk, width, journey, (cell, after, step), trust / _SAMPLED)
                cell = after


@kernel
def _stamp_meeting(
    views: Views,
    risk: Array,
    width: int,
    journey: tuple[float, float, float],
    leg: tuple[int, int, int],
    odds: float,
) -> None:
    """Mark what an enemy can shoot at on one leg of its way, where our bot could be just then."""
    start_x, start_y, weight = journey
    cell, after, step = leg
    x, y = centre(cell, width)
    near = max(step - 1, 0) * _FORECAST_STEP * _PROGRESS
    far = (step + 1) * _FORECAST_STEP * _PROGRESS
    if not near - FIRING_RANGE < math.hypot(x - start_x, y - start_y) < far + FIRING_RANGE:
        return
    to_x, to_y = centre(after, width)
    facing = EVERY_SECTOR if after == cell else cone_sectors(to_x - x, to_y - y, WIDE_CONE)
    for at in range(views.first[cell], views.first[cell + 1]):
        there = wide(views.cell[at])
        there_x, there_y = centre(there, width)
        if near**2 <= (there_x - start_x) ** 2 + (there_y - start_y) ** 2 < far**2:
            risk[there] += weight * odds * (1.0 if facing >> views.sector[at] & 1 else _TURNED_AWAY)
