"""One tick of a rollout: move a single unit among the tracks of all else, and add up its terms.

Terms that describe a place are means over the plan's ticks. Dodging has no code of its own: it
falls out of the `damage` term.
"""

import math

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.codeside.bots.champion.duel import weigh_duel
from botdojo.games.codeside.bots.champion.outlook import (
    DAMAGE,
    EXPECTED,
    EXPOSURE,
    FEET_SEEN,
    FREEDOM,
    HEAD_SEEN,
    HELPLESS,
    MEAN_PACK,
    MINEFIELD,
    NEAREST_PACK,
    PACK_RACE,
    PACKS_BEHIND,
    PATH,
    PICKUPS,
    RANGE,
    RELOAD_ATTACK,
    SHOOT,
    SHOTS,
    WALLS,
)
from botdojo.games.codeside.bots.champion.paths import LOST, PHASES, node_of
from botdojo.games.codeside.bots.champion.tracks import shifted, walk
from botdojo.games.codeside.rules.combat import loot_links, recoil, takes, touches_loot
from botdojo.games.codeside.rules.geometry import (
    NEVER,
    Box,
    cell_of,
    contact,
    covers,
    gap,
    grown,
    square,
    unit_box,
)
from botdojo.games.codeside.state import HEALTH_PACK, MINE_BOX, NOTHING, READY, WALL

Context = tuple[Record, Record, Record, Array]
"""The outlook, the world, the arena, and the field of the unit's goal."""

_GRAZE = 0.15
"""The quick model can be a tick's way off, so passing a hazard this closely is not safe."""
_GRAZE_COST = 0.3
_LATER_DAMAGE = 0.01
"""How much less a hit matters for each tick that is left to find a way round it."""
_ROCKET_FREEDOM = 3.0
_UNLOADED = 0.4
"""How much room to dodge matters while the enemy cannot fire."""
_USEFUL_ITEM = 15.0
_SPARE_ITEM = 2.0
_SURE_RANGE = 0.25
"""Within this part of a gun's reach, its shots are taken to hit."""
_RANGE_CAP = 8.0


@kernel
def advance(context: Context, rollout: Record, action: int, time: int) -> None:
    outlook, world, arena, field = context
    unit = rollout["unit"]
    for which in range(outlook["foe_count"]):
        foe = outlook["foes"][which]
        if foe["attack"]["worth"] > 0 or foe["threat"]["worth"] > 0:
            weigh_duel(outlook, arena, rollout, which, time)
    crowd, dt = outlook["tracks"][time + 1, EXPECTED], arena["tick_seconds"]
    walk(unit, action, crowd, outlook["unit_count"], arena, dt)
    if outlook["hazard_count"] > 0:
        _meet_hazards(outlook, arena, rollout, time)
    _collect(outlook, world, arena, rollout, time)
    if not rollout["arrived"]:
        node = node_of(unit, arena)
        moves = field[node] if field[node] < LOST else field[node - node % PHASES]
        rollout["terms"][PATH] -= moves * outlook["urgency"] / outlook["depth"]
    if outlook["foe_count"] > 0:
        _face_foes(outlook, arena, rollout, action >= SHOOT, time + 1)
    unit["fire_timer"] = max(unit["fire_timer"] - dt, 0.0)
    if time + 1 == outlook["depth"]:
        _weigh_packs(outlook, arena, rollout)


@kernel
def total(context: Context, rollout: Record) -> float:
    weights, value = context[0]["weights"], 0.0
    for term in range(len(weights)):
        value += weights[term] * rollout["terms"][term]
    return value


@kernel
def _meet_hazards(outlook: Record, arena: Record, rollout: Record, time: int) -> None:
    unit = rollout["unit"]
    before = unit_box(arena, unit["x"] - unit["dx"], unit["y"] - unit["dy"])
    for index in range(outlook["hazard_count"]):
        hazard = outlook["hazards"][index]
        left = hazard["end"] - time
        if left < 0 or rollout["hit"] >> index & 1:
            continue
        x, y = hazard["x"] + hazard["dx"] * time, hazard["y"] + hazard["dy"] * time
        if hazard["size"] > 0 and hazard["owner"] != unit["id"]:
            bullet, span = square(x, y, hazard["size"]), min(left, 1.0)
            dx, dy = hazard["dx"] - unit["dx"], hazard["dy"] - unit["dy"]
            if contact(bullet, dx, dy, grown(before, _GRAZE), span) < NEVER:
                struck = contact(bullet, dx, dy, before, span) < NEVER
                _suffer(arena, rollout, index, hazard["damage"], struck, time)
        if hazard["end"] == NEVER:
            if gap(square(x, y, 2 * hazard["blast_radius"]), before) < 0:
                rollout["terms"][MINEFIELD] -= 1 / outlook["depth"]
        elif left < 1 and hazard["blast_radius"] > 0 and not rollout["hit"] >> index & 1:
            x, y = x + hazard["dx"] * left, y + hazard["dy"] * left
            body = shifted(before, unit["dx"] * left, unit["dy"] * left)
            clear = gap(square(x, y, 2 * hazard["blast_radius"]), body)
            if clear < _GRAZE:
                _suffer(arena, rollout, index, hazard["blast_damage"], clear < 0, time)


@kernel
def _suffer(
    arena: Record, rollout: Record, index: int, damage: float, hit: bool, time: int
) -> None:
    unit, bit = rollout["unit"], 1 << index
    cost = damage + (arena["kill_score"] if 0 < unit["health"] <= damage else 0)
    share = 0.0 if rollout["grazed"] & bit else _GRAZE_COST
    rollout["grazed"] |= bit
    if hit:
        share += 1 - _GRAZE_COST
        rollout["hit"] |= bit
        unit["health"] -= int(damage)
    rollout["terms"][DAMAGE] -= cost * share * (1 - _LATER_DAMAGE * time)


@inlined
def _collect(outlook: Record, world: Record, arena: Record, rollout: Record, time: int) -> None:
    unit = rollout["unit"]
    first, last = loot_links(arena, unit)
    for link in range(first, last):
        index = arena["loot_links"][link]
        item, bit, is_goal = world["loot"][index], 1 << index % 63, index == outlook["goal_box"]
        if rollout["taken"] & bit or not touches_loot(arena, unit, index):
            continue
        if takes(arena, unit, item, is_goal):
            rollout["taken"] |= bit
            rollout["arrived"] |= is_goal
            worth = _USEFUL_ITEM if is_goal else _use_of(outlook, unit, item)
            rollout["terms"][PICKUPS] += worth * (1 - _LATER_DAMAGE * time)
            if item == HEALTH_PACK and unit["health"] > 0:
                healed = unit["health"] + arena["health_pack_health"]
                unit["health"] = min(healed, arena["unit_max_health"])


@inlined
def _use_of(outlook: Record, unit: Record, item: int) -> float:
    """The worth of an item that is not the goal."""
    if item == HEALTH_PACK:
        return _USEFUL_ITEM if unit["health"] <= outlook["hurt_below"] else 0.0
    if item == MINE_BOX:
        return _USEFUL_ITEM if unit["mines"] < outlook["mines_wanted"] else _SPARE_ITEM
    return 0.0


@inlined
def _hit_chance(gun: Record, distance: float) -> float:
    return float(min(max((1 - distance / gun["reach"]) / (1 - _SURE_RANGE), 0.0), 1.0))


@kernel
def _face_foes(outlook: Record, arena: Record, rollout: Record, shoots: bool, time: int) -> None:
    unit, terms, share = rollout["unit"], rollout["terms"], 1 / outlook["depth"]
    x, y, height, gun = unit["x"], unit["y"], arena["unit_height"], outlook["gun"]
    feet, head = cell_of(arena, x, y + height / 4), cell_of(arena, x, y + height * 3 / 4)
    my_wait = unit["fire_timer"] / arena["tick_seconds"]
    alarm = best_shot = 0.0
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
            if their_gun["blast"] and _is_pinned(arena, unit, their_gun, distance):
                terms[WALLS] -= seen * share
    if alarm > 0:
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


@kernel
def _weigh_packs(outlook: Record, arena: Record, rollout: Record) -> None:
    unit, terms, packs = rollout["unit"], rollout["terms"], outlook["packs"]
    if packs["count"] == 0 or outlook["foe_count"] == 0 or unit["weapon"] == NOTHING:
        return
    cell = cell_of(arena, unit["x"], unit["y"])
    terms[NEAREST_PACK] -= packs["nearest"][cell]
    terms[MEAN_PACK] -= packs["mean"][cell]
    terms[PACK_RACE] -= packs["race"][cell] > 0
    leftwards = packs["leftwards"][cell // arena["height"]]
    foe = outlook["tracks"][0, EXPECTED, outlook["foes"][0]["index"]]
    terms[PACKS_BEHIND] += leftwards if foe["x"] > unit["x"] else packs["count"] - leftwards
