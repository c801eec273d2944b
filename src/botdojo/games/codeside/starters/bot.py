"""A CodeSide bot to grow your own from: arm, close in, and shoot when the way is clear."""

import math

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.core.shapes import Arrow
from botdojo.games.codeside.protocol import Action, Observation, Tile, Unit, UnitAction


class MyBot(Bot[Observation, Action]):
    class Params(BotParams):
        shooting_range: float = param(8.0, 2, 40, "fire only at enemies nearer than this")

    def act(self, observation: Observation, budget: Budget) -> Action:
        return {unit.id: self.command(unit, observation) for unit in observation.my_units}

    def command(self, unit: Unit, seen: Observation) -> UnitAction:
        here = (unit.x, unit.y)
        enemy = min(((e.x, e.y) for e in seen.enemies), key=lambda at: math.dist(at, here))
        weapons = [(box.x, box.y) for box in seen.loot if box.item.is_weapon and not unit.weapon]
        x, y = min(weapons, key=lambda at: math.dist(at, here), default=enemy)
        self.draw("goal", Arrow([here, (x, y)], color="good"))

        way = math.copysign(1, x - unit.x)
        jump = y > unit.y or seen.level.tile(unit.x + way, unit.y) == Tile.WALL
        near = math.dist(here, enemy) < self.params.shooting_range
        return UnitAction(
            velocity=way * seen.properties.unit_max_horizontal_speed,
            jump=jump,
            jump_down=not jump,
            aim_x=enemy[0] - unit.x,
            aim_y=enemy[1] - unit.y,
            shoot=near and is_clear(seen, here, enemy),
        )


def is_clear(seen: Observation, a: tuple[float, float], b: tuple[float, float]) -> bool:
    """Whether no wall stands between the guns of units at two places."""
    lift, steps = seen.properties.unit_height / 2, math.ceil(2 * math.dist(a, b))
    points = [
        (a[0] + (b[0] - a[0]) * step / steps, a[1] + (b[1] - a[1]) * step / steps + lift)
        for step in range(steps)
    ]
    return all(seen.level.tile(x, y) != Tile.WALL for x, y in points)
