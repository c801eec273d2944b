"""Whether to fire, and at what angle."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.games.codeside.bots.champion.aim import Point, Sighting, turn_between
from botdojo.games.codeside.bots.champion.briefing import distance, firepower
from botdojo.games.codeside.bots.champion.fan import VERDICT, sweep
from botdojo.games.codeside.bots.champion.stakes import kit, shortfall
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Observation, Unit, Weapon
from botdojo.games.codeside.settings import Properties

_STEP = 0.025
_FAN = _STEP * np.arange(-30, 31)
"""The trajectories that are judged, as offsets from the aim point."""
_CHOICES = _FAN[20:-20]
_HIDDEN = 3.0
"""An enemy out of sight counts as this many times further off."""
_SAFE_TO_RELOAD = 14.0
_THWARTED_TICKS = 40
_CLOSING = 1.5
"""How fast two units may close in on each other, in running speeds."""
_SIEGE_PRICE = 0.1
_HARM = 1.5
"""What our own loss weighs against the enemy's, as the enemy's is less certain."""
_TOUCHING = 1.0
_TOUCHING_TICKS = 5
_POINT_BLANK_HARM = 0.1
"""The same for a wound from our own rocket, if an enemy stays in touch. It scores them nothing."""


class Intent(NamedTuple):
    fire: bool
    """The plan's gene fires in this tick."""
    siege: bool
    """A mine duel has stalled, so the gun need hardly be kept ready for it."""
    price: Callable[[], float]
    """Searches for what the plan loses by a shot now."""


@dataclass
class Shot:
    """What a unit does with its gun in this tick, and why."""

    angle: float
    spread: float
    coverage: float
    target: Point
    fire: bool = False
    reload: bool = False


class Gunner:
    def __init__(self, outlook: Record, model: Model, params: ChampionParams) -> None:
        self._outlook, self._model, self._params = outlook, model, params
        self._verdicts = np.zeros(len(_FAN), VERDICT)
        self._thwarted: Counter[int] = Counter()
        """By unit, for how long it has been loaded and within reach, yet unable to strike."""
        self._touching: Counter[int] = Counter()
        """By unit, for how long an enemy has been within `_TOUCHING` tiles of its body."""

    def choose(
        self, unit: Unit, weapon: Weapon, visible: list[Unit], seen: Observation, intent: Intent
    ) -> Shot:
        params, rules = self._params, seen.properties
        enemy = min(
            seen.enemies, key=lambda e: distance(unit, e) * (1 if e in visible else _HIDDEN)
        )
        tracks = self._outlook["tracks"][: params.depth + 1]
        own, theirs = (tracks[:, :, seen.units.index(each)] for each in (unit, enemy))
        sighting = Sighting(weapon, own, enemy, theirs, rules)
        target = sighting.aim_point() if params.aim_point else sighting.centre()
        shot = _shot(sighting, self._tracking_angle(sighting, target), target)
        gun, apart = firepower(unit, rules), distance(unit, enemy)
        # An enemy with a rocket of its own would finish us before we had reloaded.
        dares = params.point_blank and not firepower(enemy, rules).blast
        touches = dares and _gap(unit, enemy, rules) < _TOUCHING
        self._touching[unit.id] = self._touching[unit.id] + 1 if touches else 0
        could_hit = enemy in visible or apart < gun.reach
        if weapon.fire_timer * rules.ticks_per_second < 1 and could_hit:
            shot = self._consider_firing(unit, sighting, shot, seen, intent) or shot
        elif not could_hit and apart > _SAFE_TO_RELOAD:
            shot.reload = 2 * weapon.magazine <= sighting.gun.magazine_size
        return shot

    def _tracking_angle(self, sighting: Sighting, target: Point) -> float:
        held = sighting.weapon.angle
        if held is not None and self._params.aim_by_moving and sighting.drifts_into_line(target):
            return held
        return (
            sighting.best_turn(target) if self._params.coverage_aim else sighting.angle_to(target)
        )

    def _consider_firing(
        self, unit: Unit, sighting: Sighting, tracking: Shot, seen: Observation, intent: Intent
    ) -> Shot | None:
        params, gun = self._params, firepower(unit, seen.properties)
        price = self._price_of_unloading(unit, seen)
        if price == np.inf:
            return None
        point_blank = self._touching[unit.id] > _TOUCHING_TICKS
        price *= _SIEGE_PRICE if intent.siege or point_blank else 1
        if price > 0 and params.return_fire and gun.pause < params.depth:
            price = min(price, intent.price())
        middle = sighting.angle_to(tracking.target)
        sweep(self._outlook, self._model.world, self._model.arena, middle + _FAN, self._verdicts)
        offsets = np.array([turn_between(middle, tracking.angle)])
        if params.best_dodge or gun.blast:
            offsets = np.append(offsets, _CHOICES)
        spreads = np.array([sighting.spread_after(middle + offset) for offset in offsets.tolist()])
        cones = abs(_FAN - offsets[:, None]) <= spreads[:, None] + _STEP / 2
        worths = self._worths(cones, _POINT_BLANK_HARM if point_blank else _HARM)
        best = int(worths.argmax())
        shot, worth = _shot(sighting, middle + offsets[best], tracking.target), worths[best] - price
        undodgeable = bool(self._verdicts["sure"][cones[best]].all())
        eager = not gun.blast and (intent.fire or shot.coverage >= params.fire_coverage)
        if worth <= (0 if eager else params.fire_threshold * gun.damage):
            return None
        if params.wait_for_better and not undodgeable and _improves(sighting, shot, gun.pause):
            return None
        shot.fire = True
        return shot

    def _worths(self, cones: Array, wound: float) -> Array:
        """The mean worth of each cone's trajectories. `wound` weighs harm short of a death."""
        verdicts, possible = self._verdicts, self._params.possible_hit
        gain = verdicts["sure"] + possible * (verdicts["possible"] - verdicts["sure"])
        harm = (verdicts["sure_harm"] + verdicts["possible_harm"]) / 2
        weight = np.where(
            verdicts["possible_harm"] < self._model.arena["kill_score"] / 2, wound, _HARM
        )
        worths = cones @ (gain - weight * harm) / np.maximum(cones.sum(axis=1), 1)
        return np.where(cones @ verdicts["reckless"], -np.inf, worths)

    def _price_of_unloading(self, unit: Unit, seen: Observation) -> float:
        """A gun that has just fired cannot set off a mine, and a duel may come before it can."""
        params, rules, price = self._params, seen.properties, 0.0
        closing = (
            firepower(unit, rules).pause * rules.unit_max_horizontal_speed / rules.ticks_per_second
        )
        hope = max(1 - self._thwarted[unit.id] / _THWARTED_TICKS, 0)
        within_reach = False
        for enemy in seen.enemies if params.mine_blast else ():
            attack = kit(unit, enemy, seen)
            if attack.worth > 0 and params.pacifist:
                return np.inf
            if attack.worth > 0:
                short = shortfall(attack, unit, enemy)
                within_reach |= short < 0
                nearness = min(max(1 - short / (_CLOSING * closing), 0), 1)
                stake = hope * attack.worth + kit(enemy, unit, seen).worth
                price = max(price, params.hold_fire * nearness * stake)
        self._thwarted[unit.id] = self._thwarted[unit.id] + 1 if within_reach else 0
        return price


def _gap(unit: Unit, other: Unit, rules: Properties) -> float:
    return max(abs(unit.x - other.x) - rules.unit_width, abs(unit.y - other.y) - rules.unit_height)


def _shot(sighting: Sighting, angle: float, target: Point) -> Shot:
    spread = sighting.spread_after(angle)
    return Shot(angle, spread, sighting.coverage(target, angle, spread), target)


def _improves(sighting: Sighting, shot: Shot, pause: float) -> bool:
    """Whether a tick's wait gains more coverage than it costs in rate of fire."""
    spread = sighting.spread_after(shot.angle, 1 / sighting.rules.ticks_per_second)
    return sighting.coverage(shot.target, shot.angle, spread, time=1) > shot.coverage * (
        1 + 1 / pause
    )
