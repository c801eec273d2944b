"""What a mine blast is worth.

A unit that plants mines at its feet and shoots them dies with its victim. Each side scores a kill,
but only the bomber scores the damage too, and that decided the contest's final.
"""

import math
from typing import NamedTuple

from msgspec import structs

from botdojo.games.codeside.protocol import Item, Observation, Unit
from botdojo.games.codeside.settings import Properties

_AT_HAND = 2.0
_SETTLE_AFTER = 0.7
"""The part of the game after which we would rather draw than stay behind."""
_UNARMED_MATE = 100.0
"""What it costs to leave a team-mate alone before it has found a weapon."""
_VICTORY = 200.0
"""What ending the game with a win is worth beyond its points."""


class Kit(NamedTuple):
    """How one unit could blow up another. Times are ticks."""

    worth: float = 0.0
    """To the bomber; 0 if it cannot, or should not."""
    planting: float = 0.0
    """From the first mine to the shot: one mine can be planted a tick."""
    fuse: float = 0.0
    """From the shot to the blast."""
    across: float = 0.0
    """How far the victim's feet can be from the bomber's."""
    above: float = 0.0
    below: float = 0.0


def trade_worth(seen: Observation, player: int, gain: int, *, ends: bool) -> float:
    """What gaining points is worth to a player, if the game `ends` with that or goes on."""
    if not ends:
        helpless = player == seen.me and any(unit.weapon is None for unit in seen.my_units)
        return gain - _UNARMED_MATE * helpless
    margin = gain + (seen.lead if player == seen.me else -seen.lead)
    if margin > 0:
        return max(gain, 0) + _VICTORY
    settles = player != seen.me or seen.tick > _SETTLE_AFTER * seen.properties.max_tick_count
    return gain if margin == 0 and settles else -math.inf


def mines_to_kill(bomber: Unit, health: int, properties: Properties) -> int:
    """A rocket's own blast stands in for a mine."""
    left = health - _own_blast(bomber, properties)
    return max(math.ceil(left / max(properties.mine_explosion_damage, 1)), 1)


def kit(bomber: Unit, victim: Unit, seen: Observation) -> Kit:
    rules = seen.properties
    mines = mines_to_kill(bomber, victim.health, rules)
    if bomber.weapon is None or bomber.mines < mines:
        return Kit()
    dies = bomber.health <= mines * rules.mine_explosion_damage + _own_blast(bomber, rules)
    team = sum(unit.player == bomber.player for unit in seen.units)
    worth = trade_worth(
        seen,
        bomber.player,
        victim.health + (0 if dies else rules.kill_score),
        ends=len(seen.units) - team == 1 or (dies and team == 1),
    )
    gun = rules.weapons[bomber.weapon.kind]
    impact = rules.mine_height + gun.bullet_size / 2
    radius, lowest = rules.mine_explosion_radius, rules.mine_height / 2
    highest = impact if gun.explosion_radius else lowest
    return Kit(
        worth=max(worth, 0.0),
        planting=mines - 1,
        fuse=max(rules.unit_height / 2 - impact, 0) / gun.bullet_speed * rules.ticks_per_second,
        across=radius + rules.unit_width / 2,
        above=radius + lowest,
        below=radius + rules.unit_height - highest,
    )


def with_mines_at_hand(unit: Unit, seen: Observation) -> Unit:
    """An enemy as it may be in a moment: owning the mines that lie or are planted beside it."""
    places = [(box.x, box.y) for box in seen.loot if box.item == Item.MINE]
    places += [(mine.x, mine.y) for mine in seen.mines]
    near = sum(math.dist(place, (unit.x, unit.y)) < _AT_HAND for place in places)
    return structs.replace(unit, mines=unit.mines + near)


def shortfall(kit: Kit, bomber: Unit, victim: Unit) -> float:
    """By how many tiles the victim is out of reach; negative within it."""
    rise = victim.y - bomber.y
    return max(abs(victim.x - bomber.x) - kit.across, rise - kit.above, -rise - kit.below)


def _own_blast(bomber: Unit, properties: Properties) -> int:
    if bomber.weapon is None:
        return 0
    gun = properties.weapons[bomber.weapon.kind]
    return gun.explosion_damage if gun.explosion_radius else 0
