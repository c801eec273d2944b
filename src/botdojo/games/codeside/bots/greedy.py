"""The quick-start idea: get a weapon, chase, shoot."""

import math
from collections.abc import Sequence

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.codeside.protocol import Action, Item, Loot, Observation, Tile, Unit, UnitAction


class Greedy(Bot[Observation, Action]):
    """Runs straight at what it wants, jumping over what is in the way."""

    def act(self, observation: Observation, budget: Budget) -> Action:
        return {unit.id: self._act(unit, observation) for unit in observation.my_units}

    def _act(self, unit: Unit, seen: Observation) -> UnitAction:
        enemy = _nearest(unit, seen.enemies) or unit
        wanted: list[Loot] = []
        if unit.weapon is None:
            wanted = [box for box in seen.loot if box.item.is_weapon]
        elif unit.health <= seen.properties.unit_max_health / 2:
            wanted = [box for box in seen.loot if box.item == Item.HEALTH_PACK]
        goal = _nearest(unit, wanted) or enemy
        blocked = seen.level.tile(unit.x + math.copysign(1, goal.x - unit.x), unit.y) == Tile.WALL
        jump = blocked or goal.y > unit.y
        return UnitAction(
            velocity=(goal.x - unit.x) * seen.properties.ticks_per_second,
            jump=jump,
            jump_down=not jump,
            aim_x=enemy.x - unit.x,
            aim_y=enemy.y - unit.y,
            shoot=_in_sight(unit, enemy, seen),
        )


def _nearest(unit: Unit, things: Sequence[Unit | Loot]) -> Unit | Loot | None:
    return min(things, key=lambda it: math.hypot(it.x - unit.x, it.y - unit.y), default=None)


def _in_sight(unit: Unit, enemy: Unit | Loot, seen: Observation) -> bool:
    dx, dy, eyes = enemy.x - unit.x, enemy.y - unit.y, unit.y + seen.properties.unit_height / 2
    steps = min(math.ceil(math.hypot(dx, dy)), seen.level.width + seen.level.height)
    return all(
        seen.level.tile(unit.x + dx * step / steps, eyes + dy * step / steps) != Tile.WALL
        for step in range(steps)
    )
