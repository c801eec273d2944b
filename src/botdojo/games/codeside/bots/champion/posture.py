"""Rules of thumb for where to stand in a gunfight.

Most are lama's. The champion gives those for cover no weight, and goes by `odds` instead.
"""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.bots.champion.outlook import (
    EXPECTED,
    EXPOSURE,
    FEET_SEEN,
    FREEDOM,
    HEAD_SEEN,
    HEIGHT,
    HELPLESS,
    RANGE,
    RELOAD_ATTACK,
    SHOTS,
    SPACING,
    STACKED,
    WALLS,
)
from botdojo.games.codeside.bots.champion.tracks import shifted
from botdojo.games.codeside.rules.combat import recoil
from botdojo.games.codeside.rules.geometry import (
    Box,
    cell_of,
    covers,
    grown,
    unit_box,
)
from botdojo.games.codeside.state import NOTHING, READY, WALL

_ROCKET_FREEDOM = 3.0
_SURE_RANGE = 0.25
"""Within this part of a gun's reach, its shots are taken to hit."""
_RANGE_CAP = 8.0
_SPACING_RANGE = 1.5
"""Within so many times the reach of an enemy's rockets, team-mates keep apart."""
_HIGH_ENOUGH = 2.0
"""Tiles above an enemy. A unit that gives ground downwards ends in a pit, with no room to dodge."""
_STACK_ACROSS, _STACK_RISE = 2.0, 9.0
"""Tiles between two units, one above the other, at which they no longer count as stacked."""


@inlined
def _hit_chance(gun: Record, distance: float) -> float:
    return float(min(max((1 - distance / gun["reach"]) / (1 - _SURE_RANGE), 0.0), 1.0))


@kernel
def face_foes(outlook: Record, arena: Record, rollout: Record, shoots: bool, time: int) -> None:
    unit, terms, share = rollout["unit"], rollout["terms"], 1 / outlook["depth"]
    x, y, height, gun = unit["x"], unit["y"], arena["unit_height"], outlook["gun"]
    feet, head = cell_of(arena, x, y + height / 4), cell_of(arena, x, y + height * 3 / 4)
    weights, my_wait, best_shot = (
        outlook["weights"],
        unit["fire_timer"] / arena["tick_seconds"],
        0.0,
    )
    for foe in outlook["foes"][: outlook["foe_count"]]:
        point = outlook["tracks"][time, EXPECTED, foe["index"]]
        across, rise = point["x"] - x, point["y"] - y
        distance = math.sqrt(across**2 + rise**2)
        astray = max(foe["nearest"] - distance, distance - foe["furthest"], 0.0)
        terms[RANGE] -= min(astray, _RANGE_CAP) * share
        if weights[STACKED] and foe["gun"]["damage"]:
            followed = _is_followed(arena, rollout, foe["index"], across, rise)
            terms[STACKED] -= _stacking(arena, 0.0 if followed else across, rise) * share
        if foe["gun"]["blast"] and distance < _SPACING_RANGE * foe["gun"]["reach"]:
            terms[SPACING] -= _nearness_to_mate(outlook, unit, foe["gun"], time) * share
        view = foe["sees"][head], foe["sees"][feet]
        if view[0] + view[1] == 0:
            continue
        chance, their_wait = (
            (view[0] + view[1]) / 2 * _hit_chance(gun, distance),
            foe["ready"] - time,
        )
        best_shot = max(best_shot, chance)
        if weights[RELOAD_ATTACK] and their_wait > my_wait:
            terms[RELOAD_ATTACK] += chance * gun["damage"] / gun["pause"]
        if their_wait <= 0:
            _weigh_cover(outlook, arena, rollout, foe, view, distance)
    _weigh_freedom(outlook, arena, rollout)
    nearest = outlook["tracks"][0, EXPECTED, outlook["foes"][0]["index"]]
    terms[HEIGHT] += min(y - nearest["y"], _HIGH_ENOUGH) * share
    if shoots and my_wait == 0 and best_shot > 0:
        terms[SHOTS] += best_shot * gun["damage"] * (1 - time * share)
        recoil(unit, arena["guns"][unit["weapon"]])


@inlined
def _nearness_to_mate(outlook: Record, unit: Record, rocket: Record, time: int) -> float:
    """From 1 beside a team-mate to 0 where no one blast can reach both."""
    if outlook["mate"] == NOTHING:
        return 0.0
    mate = outlook["tracks"][time, EXPECTED, outlook["mate"]]
    apart = max(abs(mate["x"] - unit["x"]), abs(mate["y"] - unit["y"]))
    return float(max(1 - apart / (2 * rocket["blast"]), 0.0))


@inlined
def _is_followed(arena: Record, rollout: Record, enemy: int, across: float, rise: float) -> bool:
    """An enemy that the unit passes over in the air can keep below it until it lands."""
    if rollout["unit"]["on_ground"] or rise > -arena["unit_height"] / 2:
        rollout["followers"] &= ~(1 << enemy)
    elif abs(across) < arena["unit_width"]:
        rollout["followers"] |= 1 << enemy
    return bool(rollout["followers"] >> enemy & 1)


@inlined
def _stacking(arena: Record, across: float, rise: float) -> float:
    """1 for a unit right above or below an enemy, falling to 0 as it gets clear.

    An enemy that runs as fast as we do can stay there, and no shot from there misses.
    """
    beside = max(abs(across) - arena["unit_width"], 0.0) / _STACK_ACROSS
    apart = max(abs(rise) - arena["unit_height"], 0.0) / _STACK_RISE
    overhead = min(abs(rise) / arena["unit_height"], 1.0)
    return float(overhead * max(1 - beside, 0.0) * max(1 - apart, 0.0))


@inlined
def _weigh_cover(
    outlook: Record,
    arena: Record,
    rollout: Record,
    foe: Record,
    view: tuple[float, float],
    distance: float,
) -> None:
    """Add the terms for a loaded enemy. `view` is how much it sees of the head and of the feet."""
    weights, terms, share = outlook["weights"], rollout["terms"], 1 / outlook["depth"]
    gun, seen = foe["gun"], (view[0] + view[1]) / 2
    if weights[HEAD_SEEN]:
        terms[HEAD_SEEN] -= view[0] * share
    if weights[FEET_SEEN]:
        terms[FEET_SEEN] -= view[1] * share
    if weights[EXPOSURE]:
        danger = _hit_chance(gun, distance) * foe["menace"]
        terms[EXPOSURE] -= seen * danger * gun["damage"] / gun["pause"]
    if weights[WALLS] and gun["blast"] and _is_pinned(arena, rollout["unit"], gun, distance):
        terms[WALLS] -= seen * share


@inlined
def _weigh_freedom(outlook: Record, arena: Record, rollout: Record) -> None:
    unit, terms, share = rollout["unit"], rollout["terms"], 1 / outlook["depth"]
    if outlook["weights"][HELPLESS]:
        terms[HELPLESS] -= (unit["jump_state"] != READY) * share
    if outlook["weights"][FREEDOM]:
        need = 1.0
        for foe in outlook["foes"][: outlook["foe_count"]]:
            need = _ROCKET_FREEDOM if foe["gun"]["blast"] else need
        terms[FREEDOM] -= need * _closed_ways(arena, unit) * share


@inlined
def _closed_ways(arena: Record, unit: Record) -> int:
    """Of left, right, up and down, in how many a unit cannot go a tile."""
    body: Box = unit_box(arena, unit["x"], unit["y"])
    steers = unit["jump_state"] == READY
    sideways = covers(arena, WALL, shifted(body, -1.0, 0.0)) + covers(
        arena, WALL, shifted(body, 1.0, 0.0)
    )
    up = not steers or covers(arena, WALL, shifted(body, 0.0, 1.0))
    return sideways + up + (not steers or covers(arena, WALL, shifted(body, 0.0, -1.0)))


@inlined
def _is_pinned(arena: Record, unit: Record, rocket: Record, distance: float) -> bool:
    """Whether a rocket fired now at the nearest wall would go off before the unit got clear."""
    flees = arena["unit_max_horizontal_speed"] * arena["tick_seconds"] * distance / rocket["speed"]
    margin = rocket["blast"] - flees / 2
    return margin > 0 and covers(arena, WALL, grown(unit_box(arena, unit["x"], unit["y"]), margin))
