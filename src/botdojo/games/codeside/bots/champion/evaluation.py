"""One tick of a rollout: move a single unit among the tracks of all else, and add up its terms.

Terms that describe a place are means over the plan's ticks.
"""

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.games.codeside.bots.champion.duel import weigh_duel
from botdojo.games.codeside.bots.champion.hazards import meet_hazards, meet_late_blasts
from botdojo.games.codeside.bots.champion.odds import weigh_odds
from botdojo.games.codeside.bots.champion.outlook import (
    EXPECTED,
    MEAN_PACK,
    NEAREST_PACK,
    OPENING,
    PACK_RACE,
    PACKS_BEHIND,
    PATH,
    PERIL,
    PICKUPS,
    SHOOT,
)
from botdojo.games.codeside.bots.champion.paths import LOST, PHASES, node_of
from botdojo.games.codeside.bots.champion.posture import face_foes
from botdojo.games.codeside.bots.champion.tracks import walk
from botdojo.games.codeside.rules.combat import loot_links, takes, touches_loot
from botdojo.games.codeside.rules.geometry import (
    cell_of,
)
from botdojo.games.codeside.state import HEALTH_PACK, MINE_BOX, NOTHING

Context = tuple[Record, Record, Record, Array]
"""The outlook, the world, the arena, and the field of the unit's goal."""

_LATER_ITEM = 0.01
"""How much less an item is worth for each tick until it is taken."""
_USEFUL_ITEM = 15.0
_SPARE_ITEM = 2.0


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
        meet_hazards(outlook, arena, rollout, time)
    _collect(outlook, world, arena, rollout, time)
    if not rollout["arrived"]:
        node = node_of(unit, arena)
        moves = field[node] if field[node] < LOST else field[node - node % PHASES]
        rollout["terms"][PATH] -= moves * outlook["urgency"] / outlook["depth"]
    if outlook["foe_count"] > 0:
        face_foes(outlook, arena, rollout, action >= SHOOT, time + 1)
        if outlook["weights"][PERIL] or outlook["weights"][OPENING]:
            weigh_odds(outlook, world, arena, rollout, time + 1)
    unit["fire_timer"] = max(unit["fire_timer"] - dt, 0.0)
    if time + 1 == outlook["depth"]:
        meet_late_blasts(outlook, arena, rollout)
        _weigh_packs(outlook, arena, rollout)


@kernel
def total(context: Context, rollout: Record) -> float:
    weights, value = context[0]["weights"], 0.0
    for term in range(len(weights)):
        value += weights[term] * rollout["terms"][term]
    return value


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
            rollout["terms"][PICKUPS] += worth * (1 - _LATER_ITEM * time)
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
