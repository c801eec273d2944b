"""Playing a drawn position out under the exact rules."""

import math

from msgspec import structs

from botdojo.core.budget import Budget
from botdojo.games.codeside.bots.champion.bot import Champion
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Item, Observation, UnitAction

PISTOL, ROCKET = {"weapon": Item.PISTOL}, {"weapon": Item.ROCKET_LAUNCHER}


def hall(floor, height=8):
    """A room with this bottom row."""
    wall = "#" * (len(floor) + 2)
    return "\n".join([wall, *[f"#{'.' * len(floor)}#"] * (height - 1), f"#{floor}#", wall])


def play(seen, ticks, enemy=lambda seen: {}, until=lambda seen: False, nodes=3000, **params):
    """The last view, and the first unit's actions."""
    bot, model, actions = Champion.create(**params), Model(seen.arena), []
    model.load(seen)
    while len(actions) < ticks and seen.my_units and seen.enemies and not until(seen):
        action = bot.act(seen, Budget(nodes=nodes))
        actions.append(action[seen.my_units[0].id])
        model.step({**action, **enemy(seen)})
        seen = Observation(*structs.astuple(model.state()), seen.me, seen.arena)
    return seen, actions


def health(seen):
    return {unit.id: unit.health for unit in seen.units}


def bomber(seen):
    """Walks up to my unit, and blows it up with a mine and a rocket."""
    enemy, across = seen.enemies[0], seen.my_units[0].x - seen.enemies[0].x
    if abs(across) < 3.3 and -4 < seen.my_units[0].y - enemy.y < 3.1:
        return {enemy.id: UnitAction(plant_mine=True, shoot=True, aim_y=-1)}
    return {enemy.id: UnitAction(velocity=math.copysign(10, across))}
