"""The bridge between plain Python and the compiled rules: a forward model for bots and referee.

    model = Model(observation.arena)
    model.load(observation)
    model.step({unit.id: UnitAction(velocity=10, jump=True)}, ticks=20)
    future = model.state()

Compiled code takes `model.world` and `model.arena` to the kernels of `rules/tick.py`.
"""

import math
from typing import Any

import numpy as np
from msgspec import structs

from botdojo.core.errors import UserError
from botdojo.core.jit import Record, entry
from botdojo.games.codeside.rules.tick import leap, play_tick
from botdojo.games.codeside.state import (
    ANY_TILE,
    ARENA,
    EXPLOSION,
    MAX_LOOT_LINKS,
    NOTHING,
    ON_PAD,
    SHARED_PROPERTIES,
    UNIT,
    WORLD,
)
from botdojo.games.codeside.view import (
    Action,
    Arena,
    Bullet,
    Event,
    EventKind,
    Item,
    Jump,
    Loot,
    Mine,
    MineState,
    State,
    Tile,
    Unit,
    UnitAction,
    Weapon,
)

_ITEMS, _JUMPS = tuple(Item), tuple(Jump)
_NO_ACTION = structs.astuple(UnitAction())
_NO_WEAPON = Weapon(Item.PISTOL, magazine=0, spread=0.0)
_UNIT_FIELDS = UNIT.names or ()


@entry
def _play(world: Record, arena: Record, ticks: int, exact: bool, skip_calm: bool) -> None:
    for _ in range(ticks):
        if exact:
            play_tick(world, arena, skip_calm)
        else:
            leap(world, arena)


class Model:
    """One position of a game. Its shots fly straight, unless `arena["luck"]` is changed."""

    def __init__(self, arena: Arena) -> None:
        self.arena: Record = _arena_record(arena)
        self.world: Record = np.zeros(1, WORLD)[0]
        self.players: list[int] = []
        """The player id of each side."""
        self._units = self.world["units"]
        self._ids = self._units["id"]
        self._actions = self._units[list(UnitAction.__struct_fields__)]
        self.loot_places: list[tuple[float, float]] = []
        self._loot: list[Loot] = []
        self._items = b""

    def load(self, state: State) -> None:
        """Take over a position, in which every unit idles."""
        world, self.players = self.world, list(state.scores)
        side = self.players.index
        world["tick"], world["score"] = state.tick, list(state.scores.values())
        world["unit_count"] = len(state.units)
        world["bullet_count"], world["mine_count"] = len(state.bullets), len(state.mines)
        for index, unit in enumerate(state.units):
            self._units[index] = _unit_record(unit, side(unit.player))
        for index, b in enumerate(state.bullets):
            world["bullets"][index] = (b.x, b.y, b.vx, b.vy, b.unit, side(b.player), b.weapon)
        for index, mine in enumerate(state.mines):
            world["mines"][index] = (mine.x, mine.y, mine.timer, side(mine.player), mine.state)
        if state.loot != self._read_loot():
            self._load_loot(state.loot)

    def step(
        self, actions: Action, ticks: int = 1, *, exact: bool = True, skip_calm: bool = True
    ) -> None:
        """Play ticks with the same actions, by the referee's rules or else by the quick ones."""
        self.command(actions)
        _play(self.world, self.arena, ticks, exact, skip_calm)

    def command(self, actions: Action) -> None:
        """Set what the units will do, without playing."""
        for index, unit in enumerate(self._ids[: self.world["unit_count"]].tolist()):
            action = actions.get(unit)
            self._actions[index] = _NO_ACTION if action is None else structs.astuple(action)

    def state(self) -> State:
        world, players = self.world, self.players
        units = self._units[: world["unit_count"]].tolist()
        bullets = world["bullets"][: world["bullet_count"]].tolist()
        mines = world["mines"][: world["mine_count"]].tolist()
        return State(
            int(world["tick"]),
            dict(zip(players, world["score"].tolist(), strict=True)),
            [_plain_unit(dict(zip(_UNIT_FIELDS, unit, strict=True)), players) for unit in units],
            [Bullet(_ITEMS[gun], unit, players[side], *way) for *way, unit, side, gun in bullets],
            [
                Mine(players[side], x, y, MineState(state), time)
                for x, y, time, side, state in mines
            ],
            list(self._read_loot()),
        )

    def events(self, *, pads: bool = True) -> list[Event]:
        """What happened in the last tick. A jump pad gives an event an update, unless left out."""
        events = self.arena["events"][: self.arena["event_count"]].tolist()
        return [
            Event(
                EventKind(kind), x, y, size, self.players[detail] if kind == EXPLOSION else detail
            )
            for kind, x, y, size, detail in events
            if pads or kind != ON_PAD
        ]

    def _read_loot(self) -> list[Loot]:
        items = self.world["loot"][: len(self.loot_places)]
        if items.tobytes() != self._items:
            self._items = items.tobytes()
            boxes = zip(self.loot_places, items.tolist(), strict=True)
            self._loot = [Loot(x, y, _ITEMS[item]) for (x, y), item in boxes if item != NOTHING]
        return self._loot

    def _load_loot(self, loot: list[Loot]) -> None:
        """A box keeps its index for as long as the model knows of no new ones."""
        self.world["loot"], self._items, self._loot = NOTHING, b"", []
        index = -1
        for box in loot:
            if (box.x, box.y) not in self.loot_places[index + 1 :]:
                self.loot_places = [(each.x, each.y) for each in loot]
                _index_loot(self.arena, self.loot_places)
                self._load_loot(loot)
                return
            index = self.loot_places.index((box.x, box.y), index + 1)
            self.world["loot"][index] = box.item


def _arena_record(arena: Arena) -> Record:
    record, properties, level = np.zeros(1, ARENA)[0], arena.properties, arena.level
    for name in SHARED_PROPERTIES:
        record[name] = getattr(properties, name)
    record["tick_seconds"] = 1 / properties.ticks_per_second
    record["top_speed"] = max(
        properties.unit_max_horizontal_speed,
        properties.unit_fall_speed,
        properties.unit_jump_speed,
        properties.jump_pad_jump_speed,
    )
    record["guns"] = [tuple(weapon) for weapon in properties.weapons]
    record["width"], record["height"] = level.width, level.height
    tiles = level.array()
    for tile in Tile:
        where = tiles != Tile.EMPTY if tile == ANY_TILE else tiles == tile
        record["columns"][tile, : level.width] = where @ (1 << np.arange(level.height))
    record["luck"] = 0.5
    return record


def _index_loot(arena: Record, places: list[tuple[float, float]]) -> None:
    width, height = int(arena["width"]), int(arena["height"])
    travel = arena["top_speed"] * arena["tick_seconds"] * 1.1
    across = (arena["unit_width"] + arena["loot_box_width"]) / 2 + travel

    def cells(low: float, high: float, size: int) -> range:
        first, last = (min(max(math.floor(edge), 0), size - 1) for edge in (low, high))
        return range(first, last + 1)

    links = sorted(
        (column * height + row, index)
        for index, (x, y) in enumerate(places)
        for column in cells(x - across, x + across, width)
        for row in cells(
            y - arena["unit_height"] - travel, y + arena["loot_box_height"] + travel, height
        )
    )
    if len(links) > MAX_LOOT_LINKS:
        raise UserError("Units are too large or too fast for a level with this much loot.")
    arena["loot_count"] = len(places)
    arena["loot_x"][: len(places)], arena["loot_y"][: len(places)] = np.transpose(places)
    arena["loot_links"][: len(links)] = [index for _, index in links]
    starts = np.searchsorted([cell for cell, _ in links], np.arange(width * height + 1))
    arena["loot_start"][: len(starts)] = starts


def _unit_record(unit: Unit, side: int) -> tuple[object, ...]:
    """In the order of `UNIT`."""
    gun = unit.weapon or _NO_WEAPON
    return (
        *(unit.x, unit.y, 0.0, 0.0, unit.jump_time, 0.0),
        *(gun.spread, gun.fire_timer, gun.angle or 0.0, 0.0, 0.0),
        *(unit.id, unit.health, unit.mines, gun.magazine),
        NOTHING if gun.last_fire_tick is None else gun.last_fire_tick,
        *(side, gun.kind if unit.weapon else NOTHING, unit.jump),
        *(gun.angle is not None, gun.was_shooting),
        *(unit.walked_right, unit.stand, unit.on_ground, unit.on_ladder, False),
        *_NO_ACTION,
    )


def _plain_unit(unit: dict[str, Any], players: list[int]) -> Unit:
    weapon = None
    if unit["weapon"] != NOTHING:
        weapon = Weapon(
            *(_ITEMS[unit["weapon"]], unit["magazine"], unit["spread"], unit["fire_timer"]),
            unit["angle"] if unit["has_angle"] else None,
            unit["was_shooting"],
            None if unit["last_fire_tick"] == NOTHING else unit["last_fire_tick"],
        )
    return Unit(
        *(players[unit["side"]], unit["id"], unit["health"], unit["x"], unit["y"]),
        *(_JUMPS[unit["jump_state"]], unit["jump_time"], unit["walked_right"], unit["stand"]),
        *(unit["on_ground"], unit["on_ladder"], unit["mines"], weapon),
    )
