"""Plans for one unit: evolved, or a berserk charge when that cannot fail."""

from typing import cast

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import wide
from botdojo.games.codeside.bots.champion.duel import ALL_TRACKS
from botdojo.games.codeside.bots.champion.evaluation import Context, advance, total
from botdojo.games.codeside.bots.champion.outlook import (
    DAMAGE,
    DROP,
    EXPECTED,
    JUMP,
    LEFT,
    LEVEL,
    MINE_THREAT,
    MOVES,
    OPENING,
    RELOAD_ATTACK,
    RIGHT,
    ROLLOUT,
    SHOOT,
    SHOTS,
    STAY,
    STRIKE,
)
from botdojo.games.codeside.bots.champion.tracks import mark, steer, walk
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.state import NOTHING
from botdojo.search.evolution import Breeding, Population, evolve, new_population, plan_of, rolled

_as_gene = cast(type[int], np.int32)
_OF_THE_GUN = [SHOTS, OPENING, RELOAD_ATTACK]
_HOOK = 8
"""Ticks in the first leg of a hook-shaped plan."""
_CHARGE_LOSS = 0.3
"""The part of a blast's worth that a charge may cost in damage."""


@kernel
def _begin(context: Context, rollouts: Array) -> Record:
    outlook, world, arena, _ = context
    rollout = rollouts[0]
    rollout["unit"] = world["units"][outlook["index"]]
    rollout["terms"][:] = 0.0
    rollout["undecided"][:] = ALL_TRACKS
    rollout["threatened"][:] = 0
    rollout["hit"] = rollout["grazed"] = rollout["taken"] = rollout["followers"] = 0
    rollout["arrived"] = False
    rollout["ready"] = rollout["unit"]["fire_timer"] / arena["tick_seconds"]
    return rollout


@entry
def _search(
    context: Context,
    spare: Array,
    given: Array,
    population: Population,
    breeding: Breeding,
    meter: Meter,
) -> int:
    start = _begin(context, spare)
    return evolve(advance, total, context, start, given, population, breeding, meter)


@entry
def _announce(context: Context, spare: Array, plan: Array) -> None:
    """Give a unit a plan's first move, and make the plan its expected track for others to go by."""
    outlook, world, arena, _ = context
    steer(world["units"][outlook["index"]], arena, wide(plan[0]["action"]))
    unit, tracks = _begin(context, spare)["unit"], outlook["tracks"]
    gene, left = 0, plan[0]["repeats"]
    for time in range(1, outlook["depth"] + 1):
        if left == 0 and gene + 1 < len(plan):
            gene += 1
            left = plan[gene]["repeats"]
        left -= 1
        action, crowd = wide(plan[gene]["action"]), tracks[time, EXPECTED]
        walk(unit, action, crowd, outlook["unit_count"], arena, arena["tick_seconds"])
        mark(crowd[outlook["index"]], unit, arena)


@entry
def _charge(context: Context, spare: Array) -> int:
    """The first move of a charge that catches a foe on each of its three escapes, or NOTHING."""
    outlook = context[0]
    me = outlook["tracks"][0, EXPECTED, outlook["index"]]
    for which in range(outlook["foe_count"]):
        foe = outlook["foes"][which]
        there = outlook["tracks"][0, EXPECTED, foe["index"]]
        away = RIGHT if there["x"] > me["x"] else LEFT
        caught = foe["attack"]["worth"] > 0
        for vertical in (LEVEL, JUMP, DROP):
            caught = caught and _catches(context, spare, which, away + vertical)
        if caught:
            return _towards(me["x"], me["y"], there, foe["attack"])
    return NOTHING


@kernel
def _catches(context: Context, spare: Array, which: int, escape: int) -> bool:
    outlook, rollout = context[0], _begin(context, spare)
    foe, unit, terms = outlook["foes"][which], rollout["unit"], rollout["terms"]
    for time in range(outlook["depth"]):
        point = outlook["tracks"][time, escape, foe["index"]]
        action = _towards(unit["x"], unit["y"], point, foe["attack"])
        advance(context, rollout, _as_gene(action), time)
        if terms[MINE_THREAT] < 0 or terms[DAMAGE] < -_CHARGE_LOSS * foe["attack"]["worth"]:
            return False
        if not rollout["undecided"][which] >> escape & 1:
            return bool(terms[STRIKE] > 0)
    return False


@kernel
def _towards(x: float, y: float, point: Record, attack: Record) -> int:
    """Run at an enemy, and jump or drop only while it is too high or low for the blast."""
    rise = point["y"] - y
    vertical = JUMP if rise > attack["above"] else DROP if -rise > attack["below"] else LEVEL
    return (RIGHT if point["x"] > x else LEFT) + vertical


class Planner:
    def __init__(self, params: ChampionParams, seed: int) -> None:
        self._params = params
        genes = params.genes
        self._population = new_population(ROLLOUT, size=params.population, genes=genes, seed=seed)
        self._breeding = Breeding(
            depth=params.depth,
            actions=MOVES + SHOOT * params.shoot_gene,
            random_share=0.2 if params.evolution else 1.0,
            snapshots=params.snapshots,
        )
        straight = [[(move, params.depth)] for move in (STAY, *range(MOVES))]
        hooks = [
            [(JUMP + out, _HOOK), (JUMP + back, params.depth)]
            for out, back in ((LEFT, RIGHT), (RIGHT, LEFT), (STAY, LEFT), (STAY, RIGHT))
        ]
        self._given = np.array([plan_of(genes, parts) for parts in straight + hooks])
        """The first place is for what is left of the unit's last plan."""
        self._standing = self._given[0].copy()
        self._spare = np.zeros(1, ROLLOUT)
        self._plans: dict[int, Array] = {}
        self.terms: dict[int, Array] = {}
        """By unit, the terms of its last evolved plan, before weighting."""

    def recall(self, unit: int, context: Context) -> None:
        """Expect a unit to follow its last plan, until it has made a new one."""
        _announce(context, self._spare, self._plans.get(unit, self._standing))

    def choose(self, unit: int, context: Context, meter: Meter) -> int:
        """The unit's action for this tick."""
        self._given[0] = self._plans.get(unit, self._standing)
        population = self._population
        best = _search(context, self._spare, self._given, population, self._breeding, meter)
        plan, self.terms[unit] = population.plans[best], population.states[best, -1]["terms"].copy()
        if self._params.berserk and (charge := _charge(context, self._spare)) != NOTHING:
            plan = plan_of(len(plan), [(charge, self._params.depth)])
        _announce(context, self._spare, plan)
        self._plans[unit] = rolled(plan)
        return int(plan[0]["action"])

    def price_of_firing(self, unit: int, context: Context, meter: Meter) -> float:
        """How much worse the unit's best way is if its gun is emptied now. Call after `choose`."""
        outlook, world, arena, _ = context
        shooter, population = world["units"][outlook["index"]], self._population
        self._given[0] = population.plans[population.values.argmax()]
        loaded = float(shooter["fire_timer"])
        shooter["fire_timer"] += outlook["gun"]["pause"] * arena["tick_seconds"]
        best = _search(context, self._spare, self._given, population, self._breeding, meter)
        shooter["fire_timer"] = loaded
        loss = outlook["weights"] * (self.terms[unit] - population.states[best, -1]["terms"])
        return max(float(loss.sum() - loss[_OF_THE_GUN].sum()), 0.0)
