"""Who killed a unit, and with what, worked out from a tick's events and the state before it."""

import math
from collections.abc import Sequence

from botdojo.games.codeside.settings import Properties
from botdojo.games.codeside.view import Event, EventKind, Item, State, Unit

Cause = tuple[int, Item]
"""A player, and its weapon or mine."""

_EXACT = 1e-6


def causes(victim: Unit, before: State, events: Sequence[Event], rules: Properties) -> list[Cause]:
    """All that struck a unit in its last tick. The contest's replays place no bullet's hit."""
    found: list[Cause] = []
    for event in events:
        if event.kind == EventKind.EXPLOSION and _reaches(event, event.size, victim, rules):
            found.append(
                (event.detail, Item.MINE if _is_mine(event, rules) else Item.ROCKET_LAUNCHER)
            )
        cause = _shooter(event, before, events, rules) if event.kind == EventKind.HIT else None
        if cause and _reaches(event, rules.weapons[cause[1]].bullet_size / 2, victim, rules):
            found.append(cause)
    return list(dict.fromkeys(found))


def _reaches(event: Event, radius: float, unit: Unit, rules: Properties) -> bool:
    """Whether a square around an event meets a unit, wherever that went within the tick."""
    speed = max(rules.unit_max_horizontal_speed, rules.unit_fall_speed, rules.jump_pad_jump_speed)
    radius += speed / rules.ticks_per_second
    across, rise = event.x - unit.x, event.y - unit.y - rules.unit_height / 2
    return max(abs(across) - rules.unit_width / 2, abs(rise) - rules.unit_height / 2) < radius


def _is_mine(explosion: Event, rules: Properties) -> bool:
    """A mine stands on top of a tile. One planted and shot in a tick is in no state."""
    return abs(math.remainder(explosion.y - rules.mine_height / 2, 1)) < _EXACT


def _shooter(hit: Event, before: State, events: Sequence[Event], rules: Properties) -> Cause | None:
    """That of the bullet whose way leads to a hit, or else of the nearest shot in the same tick."""
    if not (hit.x or hit.y):
        return None
    for bullet in before.bullets:
        across, rise = hit.x - bullet.x, hit.y - bullet.y
        speed = math.hypot(bullet.vx, bullet.vy)
        in_line = abs(across * bullet.vy - rise * bullet.vx) <= _EXACT * speed
        if in_line and math.hypot(across, rise) <= speed / rules.ticks_per_second + _EXACT:
            return bullet.player, bullet.weapon
    shots = [event for event in events if event.kind == EventKind.SHOT]
    if not shots:
        return None
    shot = min(shots, key=lambda shot: math.dist((shot.x, shot.y), (hit.x, hit.y)))
    feet = shot.x, shot.y - rules.unit_height / 2
    gunner = min(before.units, key=lambda unit: math.dist((unit.x, unit.y), feet))
    return gunner.player, Item(shot.detail)
