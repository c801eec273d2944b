"""Where each unit is going: a weapon, a health pack, mines, or the enemy."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.games.codeside.bots.champion.paths import LOST, PHASES, Atlas
from botdojo.games.codeside.bots.champion.sight import EYES, Sight
from botdojo.games.codeside.bots.champion.stakes import kit, mines_to_kill
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Item, Observation, Unit
from botdojo.games.codeside.state import NOTHING

_CONTESTED = 15.0
"""Moves added for an item that an enemy who wants it can reach first."""
_LOYALTY = 3.0
"""Moves taken off for the item that the unit was already after, so that it does not dither."""
_SAFE_TO_SWAP = 12.0
"""A new weapon cannot fire for a while, so no enemy should be nearer than this."""
_SWAP_PAUSE = 200
"""Ticks until it tries again, or an enemy at just that distance would send it to and fro."""
_SWAP_MOVE = 0.3
"""What a move towards a better weapon costs, as against one made with no weapon at all."""
_CANDIDATES = 3
_FAR_PACK = 60


@dataclass(frozen=True)
class Goal:
    kind: str
    """`weapon`, `pack`, `mine`, `blast`, `gunfight`, `siege` (one despite mines), or `rest`."""
    field: Array
    box: int = NOTHING
    overdue: bool = False
    """Whether the unit has waited so long for a weapon that it now heeds only bullets."""


class Navigator:
    """Holds a field for every loot box, made in advance, and chooses among them each tick."""

    def __init__(self, model: Model, atlas: Atlas, sight: Sight, params: ChampionParams) -> None:
        self._atlas, self._sight, self._params, self._model = atlas, sight, params, model
        self._cells = [atlas.cell(x, y) for x, y in model.loot_places]
        fields = [atlas.field((cell,)) for cell in self._cells]
        self.tables = np.array(fields, np.int16).reshape(len(fields), len(atlas.links))
        self._rest = Goal("rest", np.zeros(len(atlas.links), np.int16))
        self._x, self._y = np.transpose([atlas.centre(cell) for cell in range(len(atlas.firm))])
        self._hunting: Counter[int] = Counter()
        """By unit, the ticks that it has hunted with mines since the lead last changed."""
        self._unarmed: Counter[int] = Counter()
        """The same for the ticks that it has been after its first weapon."""
        self._next_swap: Counter[int] = Counter()
        """By unit, the tick from which it may go for a better weapon."""
        self._lead = 0
        self._packs: list[int] = []
        self._items: list[int] = []
        self._moves: dict[int, list[int]] = {}
        self._blocked: dict[int, set[int]] = {}
        self.nodes: dict[int, int] = {}
        self.goals: dict[int, Goal] = {}

    def update(self, seen: Observation) -> None:
        """Choose the goals. No two units go for the same box: the nearer one chooses first."""
        if seen.lead != self._lead:
            self._lead, self._hunting, self._unarmed = seen.lead, Counter(), Counter()
        nodes = self._atlas.locate(self._model.world)
        self.nodes = {unit.id: node for unit, node in zip(seen.units, nodes, strict=True)}
        self._moves = dict(zip(self.nodes, self.tables[:, nodes].T.tolist(), strict=True))
        self._items = self._model.world["loot"][: len(self.tables)].tolist()
        self._blocked = {unit.id: self._blocked_cells(unit, seen) for unit in seen.my_units}
        wishes = {unit.id: self._wishes(unit, seen) for unit in seen.my_units}
        self.goals, claimed = {}, set()
        for unit in sorted(seen.my_units, key=lambda unit: wishes[unit.id][:1]):
            free = [(kind, box) for _, _, kind, box in wishes[unit.id] if box not in claimed]
            if free:
                kind, box = free[0]
                claimed.add(box)
                self.goals[unit.id] = self._fetch(unit, kind, box, seen)
            else:
                self.goals[unit.id] = self._fight(unit, seen)

    def mines_wanted(self, unit: Unit, seen: Observation) -> int:
        if not self._params.mine_blast:
            return 0
        return mines_to_kill(unit, seen.properties.unit_max_health, seen.properties)

    def is_at_goal(self, unit: Unit) -> bool:
        """Whether a unit's goal is the nearest weapon, so that a swap can take no other."""
        places = self._model.loot_places
        here = (unit.x, unit.y)
        nearest = min(self._weapon_boxes(), key=lambda box: math.dist(places[box], here))
        return nearest == self.goals[unit.id].box

    def weigh_packs(self, packs: Record, seen: Observation) -> None:
        """Fill in the tables behind the evaluation's terms for health packs."""
        boxes, cells = self._boxes(Item.HEALTH_PACK), len(self._x)
        packs["count"] = len(boxes)
        if not boxes or not seen.enemies:
            return
        if boxes != self._packs:
            self._packs, moves = boxes, np.minimum(self.tables[boxes, ::PHASES], _FAR_PACK)
            packs["nearest"][:cells], packs["mean"][:cells] = moves.min(axis=0), moves.mean(axis=0)
            columns = sorted(self._x[self._cells[box]] for box in boxes)
            packs["leftwards"] = np.searchsorted(columns, np.arange(len(packs["leftwards"])))
        weakest = self._moves[min(seen.enemies, key=lambda enemy: enemy.health).id]
        theirs = min(boxes, key=weakest.__getitem__)
        packs["race"][:cells] = self.tables[theirs, ::PHASES] - weakest[theirs]

    def _boxes(self, item: Item) -> list[int]:
        return [box for box, held in enumerate(self._items) if held == item]

    def _weapon_boxes(self) -> list[int]:
        return [box for box, held in enumerate(self._items) if 0 <= held <= Item.ROCKET_LAUNCHER]

    def _wishes(self, unit: Unit, seen: Observation) -> list[tuple[int, float, str, int]]:
        """The boxes that a unit wants, best first, as (priority, cost, kind, box)."""
        needs = {"weapon": self._weapons_wanted(unit, seen)}
        if self._wants_pack(unit, seen):
            needs["pack"] = dict.fromkeys(self._boxes(Item.HEALTH_PACK), 0.0)
        if unit.mines < self.mines_wanted(unit, seen):
            needs["mine"] = dict.fromkeys(self._boxes(Item.MINE), 0.0)
        wishes, moves = [], self._moves[unit.id]
        for priority, (kind, extras) in enumerate(needs.items()):
            costs = sorted((moves[b] + extra, b) for b, extra in extras.items() if moves[b] < LOST)
            wishes += [
                (priority, cost + self._hindrance(unit, box, kind, seen), kind, box)
                for cost, box in costs[:_CANDIDATES]
            ]
        return sorted(wishes)

    def _wants_pack(self, unit: Unit, seen: Observation) -> bool:
        """A light wound is reason enough in a gunfight, as the enemy then goes without."""
        rules = seen.properties
        badly_hurt = unit.health + rules.health_pack_health <= rules.unit_max_health
        hurt = unit.health <= self._params.heal_below * rules.unit_max_health
        return hurt and (badly_hurt or not self._prey(unit, seen))

    def _prey(self, unit: Unit, seen: Observation) -> list[Unit]:
        """The enemies that a unit could blow up at a profit."""
        return [e for e in seen.enemies if self._params.mine_blast and kit(unit, e, seen).worth > 0]

    def _weapons_wanted(self, unit: Unit, seen: Observation) -> dict[int, float]:
        """Each weapon worth fetching, with its handicap in moves. Under fire, any will do."""
        by_kind = self._params.pistol_detour, self._params.rifle_detour, 0.0
        handicaps = {box: by_kind[self._items[box]] for box in self._weapon_boxes()}
        near = [e for e in seen.enemies if abs(e.x - unit.x) + abs(e.y - unit.y) < _SAFE_TO_SWAP]
        if unit.weapon is None:
            return dict.fromkeys(handicaps, 0.0) if any(e.weapon for e in near) else handicaps
        if near:
            if (goal := self.goals.get(unit.id)) and goal.kind == "weapon":
                self._next_swap[unit.id] = seen.tick + _SWAP_PAUSE
            return {}
        if seen.tick < self._next_swap[unit.id]:
            return {}
        held, moves = by_kind[unit.weapon.kind], self._moves[unit.id]
        return {
            box: cost for box, cost in handicaps.items() if cost + moves[box] * _SWAP_MOVE < held
        }

    def _hindrance(self, unit: Unit, box: int, kind: str, seen: Observation) -> float:
        """What stands between a unit and a box, in moves."""
        field = self._field_round_units(unit, (self._cells[box],), self.tables[box])
        cost = float(field[self.nodes[unit.id]] - self._moves[unit.id][box])
        if unit.id in self.goals and self.goals[unit.id].box == box:
            cost -= _LOYALTY
        for enemy in seen.enemies:
            wants = kind == "mine" or (kind == "weapon" and enemy.weapon is None)
            if wants and self._moves[enemy.id][box] < self._moves[unit.id][box]:
                cost += _CONTESTED
        return cost

    def _fetch(self, unit: Unit, kind: str, box: int, seen: Observation) -> Goal:
        params = self._params
        self._unarmed[unit.id] += unit.weapon is None
        waited = unit.weapon is None and self._unarmed[unit.id] > params.patience
        field = self._field_round_units(unit, (self._cells[box],), self.tables[box])
        return Goal(kind, field, box, overdue=params.pass_carriers and waited and seen.lead <= 0)

    def _field_round_units(self, unit: Unit, cells: tuple[int, ...], plain: Array) -> Array:
        """The field to some cells. Only if a unit is in the `plain` one's way is another made."""
        blocked = self._blocked[unit.id]
        way = self._atlas.path(plain, self.nodes[unit.id])
        if blocked.isdisjoint(way[1:-1]):
            return plain
        return self._atlas.field(cells, tuple(sorted(blocked)), self._params.unit_toll)

    def _blocked_cells(self, unit: Unit, seen: Observation) -> set[int]:
        """Where a unit would bump into another or, with no weapon, be within a mine's blast."""
        params, blocked = self._params, set()
        for other in seen.units:
            cell = self.nodes[other.id] // PHASES
            if other is not unit and params.unit_toll:
                blocked |= {cell - 1, cell, min(cell + 1, len(self._x) - 1)} - {-1}
            if params.pass_carriers and unit.weapon is None and other.player != unit.player:
                reach = kit(other, unit, seen)
                across, rise = abs(self._x - self._x[cell]), self._y - self._y[cell]
                within = (across < reach.across) & (-reach.below < rise) & (rise < reach.above)
                blocked.update(np.flatnonzero(within).tolist())
        return blocked

    def _is_stalled(self, unit: Unit, seen: Observation) -> bool:
        """Mine carriers can face each other for ever. Then rest on a lead, or shoot by turns."""
        self._hunting[unit.id] += 1
        spells = self._hunting[unit.id] // self._params.patience
        return self._params.play_the_clock and (spells > 0 if seen.lead > 0 else spells % 2 == 1)

    def _is_spent(self, unit: Unit, seen: Observation) -> bool:
        """Whether a unit is nearly dead, and has a team-mate to leave the shooting to."""
        least = self._params.retire_below * seen.properties.unit_max_health
        return unit.health <= least < max(mate.health for mate in seen.my_units)

    def _mate_is_pressed(self, unit: Unit, seen: Observation) -> bool:
        """Whether a weaker team-mate is within an enemy's range, and so needs help."""
        return any(
            math.dist((mate.x, mate.y), (enemy.x, enemy.y)) < self._params.fighting_range
            for mate in seen.my_units
            for enemy in seen.enemies
            if mate.health < unit.health
        )

    def _fight(self, unit: Unit, seen: Observation) -> Goal:
        """To where a blast would reach an enemy; without mines, to where a shot would."""
        kind, spots = "blast", np.zeros(len(self._x), bool)
        prey = self._prey(unit, seen)
        if not prey or self._is_stalled(unit, seen):
            content = self._params.play_the_clock and seen.lead > 0
            if self._is_spent(unit, seen) or (content and not self._mate_is_pressed(unit, seen)):
                return self._rest
            kind, prey = "siege" if prey else "gunfight", []
        for enemy in prey or seen.enemies:
            cell = self.nodes[enemy.id] // PHASES
            across, rise = abs(self._x[cell] - self._x), self._y[cell] - self._y
            if prey:
                reach = kit(unit, enemy, seen)
                level = (-reach.below < rise) & (rise < reach.above - 1)
                spots |= level & (across < reach.across - 1) & self._atlas.firm
            else:
                near = np.hypot(across, rise) < self._params.fighting_range
                eyes = self._atlas.cell(enemy.x, enemy.y + EYES * seen.properties.unit_height)
                spots |= near & self._atlas.waypoints & self._sight.seen_from(eyes)
            spots[cell] = True
        cells = tuple(np.flatnonzero(spots).tolist())
        return Goal(kind, self._field_round_units(unit, cells, self._atlas.field(cells)))
