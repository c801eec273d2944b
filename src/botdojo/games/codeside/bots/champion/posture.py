"""Rules of thumb for where to stand in a gunfight, most of which `odds` has replaced."""

import math

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.bots.champion.outlook import (
    EXPECTED,
    EXPOSURE,
    FEET_SEEN,
    FREEDOM,
    HEAD_SEEN,
    HELPLESS,
    RANGE,
    RELOAD_ATTACK,
    SHOTS,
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
from botdojo.games.codeside.state import READY, WALL

_ROCKET_FREEDOM = 3.0
_UNLOADED = 0.4
"""How much room to dodge matters while the enemy cannot fire."""
_SURE_RANGE = 0.25
"""Within this part of a gun's reach, its shots are taken to hit."""
_RANGE_CAP = 8.0


@inlined
def _hit_chance(gun: Record, distance: float) -> float:
    return float(min(max((1 - distance / gun["reach"]) / (1 - _SURE_RANGE), 0.0), 1.0))


@kernel
def face_foes(outlook: Record, arena: Record, rollout: Record, shoots: bool, time: int) -> None:
    unit, terms, share = rollout["unit"], rollout["terms"], 1 / outlook["depth"]
    x, y, height, gun = unit["x"], unit["y"], arena["unit_height"], outlook["gun"]
    feet, head = cell_of(arena, x, y + height / 4), cell_of(arena, x, y + height * 3 / 4)
    my_wait = unit["fire_timer"] / arena["tick_seconds"]
    weights, alarm, best_shot = outlook["weights"], 0.0, 0.0
    for which in range(outlook["foe_count"]):
        foe = outlook["foes"][which]
        point, their_gun = outlook["tracks"][time, EXPECTED, foe["index"]], foe["gun"]
        distance = math.sqrt((point["x"] - x) ** 2 + (point["y"] - y) ** 2)
        astray = max(foe["nearest"] - distance, distance - foe["furthest"], 0.0)
        terms[RANGE] -= min(astray, _RANGE_CAP) * share
        seen = (foe["sees"][head] + foe["sees"][feet]) / 2
        their_wait = foe["ready"] - time
        danger = _hit_chance(their_gun, distance) * foe["menace"]
        weight = (_ROCKET_FREEDOM if their_gun["blast"] else 1) * (
            _UNLOADED if their_wait > 0 else 1
        )
        alarm = max(alarm, danger * weight * (1 + seen) / 2)
        if seen == 0:
            continue
        chance = seen * _hit_chance(gun, distance)
        best_shot = max(best_shot, chance)
        if their_wait > my_wait:
            terms[RELOAD_ATTACK] += chance * gun["damage"] / gun["pause"]
        if their_wait <= 0:
            terms[EXPOSURE] -= seen * danger * their_gun["damage"] / their_gun["pause"]
            terms[HEAD_SEEN] -= foe["sees"][head] * share
            terms[FEET_SEEN] -= foe["sees"][feet] * share
            if (
                weights[WALLS]
                and their_gun["blast"]
                and _is_pinned(arena, unit, their_gun, distance)
            ):
                terms[WALLS] -= seen * share
    if alarm > 0 and weights[FREEDOM] + weights[HELPLESS] > 0:
        terms[FREEDOM] -= alarm * _closed_ways(arena, unit) * share
        terms[HELPLESS] -= alarm * (unit["jump_state"] != READY) * share
    if shoots and my_wait == 0 and best_shot > 0:
        terms[SHOTS] += best_shot * gun["damage"] * (1 - time * share)
        recoil(unit, arena["guns"][unit["weapon"]])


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
