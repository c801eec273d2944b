"""Fills in the outlook for the unit whose plan is about to be made."""

import math
from typing import NamedTuple

from botdojo.core.jit import Record
from botdojo.games.codeside.bots.champion.goals import Goal
from botdojo.games.codeside.bots.champion.outlook import EXPECTED
from botdojo.games.codeside.bots.champion.paths import Atlas
from botdojo.games.codeside.bots.champion.sight import EYES, Sight
from botdojo.games.codeside.bots.champion.stakes import Kit, kit, with_mines_at_hand
from botdojo.games.codeside.bots.champion.tracks import HEADING_LASTS
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.protocol import Observation, Unit
from botdojo.games.codeside.settings import Properties
from botdojo.games.codeside.state import NOTHING

_SHOOTING = ("gunfight", "siege")
_OUT_OF_MIND = 20.0
"""An enemy further away than this has no bearing on a plan."""
_DODGE_SECONDS = 0.25
"""A bullet that flies for longer is dodged from nearly anywhere."""
_LAST_CHANCE = 0.25
"""The part of the game, at its end, over which a losing side sheds its fear of mines."""
_FRAGILITY = 4.0
"""How much more a gun is feared when one hit from it would kill."""
_RESTING_RANGE = 1.5
"""Times the fighting range, for a unit that is sitting on a lead."""
_ERRAND_RANGE = 0.7
"""The same, for one that is fetching something."""
_RANGE_SHIFT = 2.0
"""Tiles further off for a gun that is ready later, and as many for a whole life less."""


class Firepower(NamedTuple):
    """A gun in round figures. Times are ticks."""

    damage: float = 0.0
    pause: float = 1.0
    reach: float = 1e-9
    speed: float = 1.0
    blast: float = 0.0
    safe_range: float = 0.0
    """A target that is nearer cannot be hit without harm to the shooter."""


def firepower(unit: Unit, properties: Properties) -> Firepower:
    if unit.weapon is None:
        return Firepower()
    gun, rate = properties.weapons[unit.weapon.kind], properties.ticks_per_second
    return Firepower(
        damage=gun.damage + (gun.explosion_damage if gun.explosion_radius else 0),
        pause=(gun.reload_time if unit.weapon.magazine == 1 else gun.fire_rate) * rate,
        reach=gun.bullet_speed * _DODGE_SECONDS + gun.explosion_radius + properties.unit_width,
        speed=gun.bullet_speed / rate,
        blast=gun.explosion_radius,
        safe_range=gun.explosion_radius + properties.unit_height if gun.explosion_radius else 0.0,
    )


def distance(a: Unit, b: Unit) -> float:
    return math.hypot(a.x - b.x, a.y - b.y)


def ticks_until_ready(unit: Unit, properties: Properties) -> float:
    return unit.weapon.fire_timer * properties.ticks_per_second if unit.weapon else math.inf


class Briefing:
    def __init__(self, outlook: Record, atlas: Atlas, sight: Sight, params: ChampionParams) -> None:
        self._outlook, self._atlas, self._sight, self._params = outlook, atlas, sight, params

    def focus(self, unit: Unit, goal: Goal, seen: Observation) -> None:
        outlook, rules = self._outlook, seen.properties
        by_distance = sorted(enumerate(seen.units), key=lambda other: distance(unit, other[1]))
        mates = [i for i, other in by_distance if other.player == seen.me and other is not unit]
        foes = [
            index
            for index, other in by_distance
            if other.player != seen.me and distance(unit, other) < _OUT_OF_MIND and not goal.overdue
        ][: len(outlook["foes"])]
        outlook["index"], outlook["mate"] = seen.units.index(unit), mates[0] if mates else NOTHING
        outlook["gun"], outlook["goal_box"] = firepower(unit, rules), goal.box
        outlook["urgency"], outlook["foe_count"] = self._urgency(seen), len(foes)
        for record, index in zip(outlook["foes"], foes, strict=False):
            self._describe(record, index, unit, goal, seen)
        if goal.kind in _SHOOTING and self._is_engaged(unit, seen):
            outlook["urgency"] = self._params.engaged_path

    def _is_engaged(self, unit: Unit, seen: Observation) -> bool:
        """Whether a gunfight has begun, in which a step off the way is better than a wound."""
        cell = self._atlas.cell(unit.x, unit.y + seen.properties.unit_height * EYES)
        return any(
            foe["sees"][cell] > 0 and distance(unit, seen.units[foe["index"]]) < foe["furthest"]
            for foe in self._outlook["foes"][: self._outlook["foe_count"]]
        )

    def _prudence(self, seen: Observation) -> float:
        """Being blown up is no worse than running out of time while behind."""
        if not self._params.play_the_clock or seen.lead >= 0:
            return 1.0
        return min(1.0, (1 - seen.tick / seen.properties.max_tick_count) / _LAST_CHANCE)

    def _urgency(self, seen: Observation) -> float:
        if not self._params.play_the_clock or seen.lead > 0:
            return 1.0
        return 1 + self._params.pressure * seen.tick / seen.properties.max_tick_count

    def _describe(self, foe: Record, index: int, unit: Unit, goal: Goal, seen: Observation) -> None:
        enemy, rules, params = seen.units[index], seen.properties, self._params
        foe["index"], foe["gun"] = index, firepower(enemy, rules)
        foe["menace"] = 1 + _FRAGILITY * min(foe["gun"]["damage"] / max(unit.health, 1), 1) ** 2
        foe["ready"] = ticks_until_ready(enemy, rules)
        threat = kit(with_mines_at_hand(enemy, seen), unit, seen) if params.mine_defence else Kit()
        foe["threat"] = threat._replace(worth=threat.worth * self._prudence(seen))
        # An enemy that might walk into a blast, but has long not, would keep a unit waiting.
        given_up = goal.kind == "siege" and not threat.worth
        foe["attack"] = kit(unit, enemy, seen) if params.mine_blast and not given_up else Kit()
        foe["nearest"], foe["furthest"] = self._wanted_range(unit, enemy, goal, rules)
        soon = self._outlook["tracks"][HEADING_LASTS // 2, EXPECTED, index]
        eyes = rules.unit_height * EYES
        now = self._sight.seen_from(self._atlas.cell(enemy.x, enemy.y + eyes))
        then = self._sight.seen_from(self._atlas.cell(soon["x"], soon["y"] + eyes))
        foe["sees"][: len(now)] = 0.5 * now + 0.5 * then

    def _wanted_range(
        self, unit: Unit, enemy: Unit, goal: Goal, rules: Properties
    ) -> tuple[float, float]:
        if goal.kind == "blast" or (enemy.weapon is None and goal.kind not in _SHOOTING):
            return 0.0, math.inf
        slower = ticks_until_ready(unit, rules) > ticks_until_ready(enemy, rules)
        weaker = (enemy.health - unit.health) / rules.unit_max_health
        wanted = self._params.fighting_range + _RANGE_SHIFT * (slower + weaker - 0.5)
        if goal.kind in _SHOOTING:
            return wanted - 1, wanted + _RANGE_SHIFT
        return wanted * (_RESTING_RANGE if goal.kind == "rest" else _ERRAND_RANGE), math.inf
