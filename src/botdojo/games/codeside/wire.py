"""The server's half of the binary protocol: views, to bytes and back.

Fields follow each other little-endian, with no framing. Sizes and weapon parameters are repeated
in every unit, bullet and mine; they are written from the properties and skipped on reading.
"""

import functools
import struct
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

from botdojo.core.errors import ProtocolError, UserError
from botdojo.games.codeside.settings import WEAPON_NAMES, Properties, WeaponParams
from botdojo.games.codeside.view import (
    MAX_BULLETS,
    MAX_HEIGHT,
    MAX_LOOT,
    MAX_MINES,
    MAX_UNITS,
    MAX_WIDTH,
    Arena,
    Bullet,
    Item,
    Jump,
    Level,
    Loot,
    Mine,
    MineState,
    State,
    Tile,
    Unit,
    Weapon,
)

INT = struct.Struct("<i")
GAME_OVER = b"\0"

_FLAG = struct.Struct("<?")
_REAL = struct.Struct("<d")
_VIEW = struct.Struct("<?ii")
_PLAYER = struct.Struct("<ii")
_HEAD = struct.Struct("<iidi10dii")
_HEAD_NAMES = (
    *("max_tick_count", "team_size", "ticks_per_second", "updates_per_tick"),
    *("loot_box_width", "loot_box_height", "unit_width", "unit_height"),
    *("unit_max_horizontal_speed", "unit_fall_speed", "unit_jump_time", "unit_jump_speed"),
    *("jump_pad_jump_time", "jump_pad_jump_speed", "unit_max_health", "health_pack_health"),
)
_TAIL = struct.Struct("<3di3di")
_TAIL_NAMES = (
    *("mine_width", "mine_height", "mine_explosion_radius", "mine_explosion_damage"),
    *("mine_prepare_time", "mine_trigger_time", "mine_trigger_radius", "kill_score"),
)
_GUN = struct.Struct("<ii8di")
_EXPLOSION = struct.Struct("<di")
_UNIT = struct.Struct("<3i4d?dd5?i")
_WEAPON = struct.Struct("<i?d")
_BULLET = struct.Struct("<3i4did")
_MINE = struct.Struct("<i4di")
_MINE_TAIL = struct.Struct("<ddi")
_LOOT = struct.Struct("<4di")
_HEALTH_TAG, _WEAPON_TAG, _MINE_TAG = range(3)

_WEAPONS = tuple(item for item in Item if item.is_weapon)
_MINE_STATES = tuple(MineState)
_LARGEST = 1e9
"""No honest real number is larger. Refusing the rest keeps NaN and overflow out of the kernels."""


class Reader:
    """Fields from a stream. Raises `ProtocolError` for whatever a server would not send."""

    def __init__(self, stream: BinaryIO) -> None:
        self._read = stream.read

    def take(self, size: int) -> bytes:
        data = self._read(size)
        if len(data) < size:
            raise ProtocolError("the data ends in the middle of a message")
        return data

    def fields(self, layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(self.take(layout.size))

    def flag(self) -> bool:
        return self.take(1) != b"\0"

    def integer(self) -> int:
        return int.from_bytes(self.take(INT.size), "little", signed=True)

    def optional(self, layout: struct.Struct, absent: Any = None) -> Any:
        return self.fields(layout)[0] if self.flag() else absent

    def count(self, what: str, most: int, least: int = 0) -> int:
        count = self.integer()
        if not least <= count <= most:
            raise ProtocolError(f"{count} {what}, where {least} to {most} are possible")
        return count

    def many[T](self, what: str, most: int, read: Callable[[Reader], T]) -> list[T]:
        return [read(self) for _ in range(self.count(what, most))]


def choice[T](options: Sequence[T], index: int, what: str) -> T:
    if not 0 <= index < len(options):
        raise ProtocolError(f"there is no {what} number {index}")
    return options[index]


def check_reals(*numbers: float) -> None:
    if not sum(map(abs, numbers)) < _LARGEST:
        raise ProtocolError(f"a number is out of range in {numbers}")


def encode_view(player: int, tick: int, arena: bytes, lists: bytes) -> bytes:
    """A whole message, from what `encode_arena` and `encode_lists` gave."""
    return _VIEW.pack(True, player, tick) + arena + lists


def encode_arena(arena: Arena) -> bytes:
    values = arena.properties.values() | {"team_size": arena.team_size}
    level = arena.level
    column = struct.Struct(f"<i{level.height}i")
    return b"".join(
        [
            _HEAD.pack(*(values[name] for name in _HEAD_NAMES)),
            _list([_encode_gun(kind, arena.properties.weapons[kind]) for kind in _WEAPONS]),
            _TAIL.pack(*(values[name] for name in _TAIL_NAMES)),
            _list([column.pack(level.height, *tiles) for tiles in level.columns]),
        ]
    )


def read_arena(reader: Reader) -> Arena:
    values = list(zip(_HEAD_NAMES, reader.fields(_HEAD), strict=True))
    guns = dict(reader.many("weapon types", len(_WEAPONS), _read_gun))
    if len(guns) < len(_WEAPONS):
        raise ProtocolError("the properties lack a weapon type")
    values += zip(_TAIL_NAMES, reader.fields(_TAIL), strict=True)
    width = reader.count("columns", MAX_WIDTH, least=1)
    height = reader.count("rows", MAX_HEIGHT, least=1)
    tiles = INT.pack(height) + reader.take(INT.size * (width * (height + 1) - 1))
    return _arena(tuple(values), tuple(guns[kind] for kind in _WEAPONS), height, tiles)


@functools.lru_cache(maxsize=4)  # Every view of a game repeats the same.
def _arena(
    values: tuple[tuple[str, float], ...], guns: tuple[WeaponParams, ...], height: int, tiles: bytes
) -> Arena:
    named = dict(values)
    team_size = int(named.pop("team_size"))
    for weapon, gun in zip(WEAPON_NAMES, guns, strict=True):
        named |= {f"{weapon}_{name}": value for name, value in gun._asdict().items()}
    try:
        properties = Properties.parse(named, "property")
    except UserError as error:
        raise ProtocolError(str(error).rstrip(".")) from None
    columns = list(struct.iter_unpack(f"<I{height}I", tiles))
    if any(length != height or max(column) >= len(Tile) for length, *column in columns):
        raise ProtocolError("the level is not a rectangle of known tiles")
    return Arena(properties, team_size, Level(tuple(bytes(column[1:]) for column in columns)))


def encode_lists(state: State, properties: Properties) -> bytes:
    """All of a state but its tick."""
    box = (properties.loot_box_width, properties.loot_box_height, properties.health_pack_health)
    return b"".join(
        [
            _list([_PLAYER.pack(*player) for player in state.scores.items()]),
            _list([_encode_unit(unit, properties) for unit in state.units]),
            _list([_encode_bullet(bullet, properties) for bullet in state.bullets]),
            _list([_encode_mine(mine, properties) for mine in state.mines]),
            _encode_loot(tuple(state.loot), *box),
        ]
    )


def read_lists(reader: Reader, tick: int) -> State:
    scores = dict(reader.fields(_PLAYER) for _ in range(reader.count("players", 2, least=2)))
    units = reader.many("units", MAX_UNITS, _read_unit)
    bullets = reader.many("bullets", MAX_BULLETS, _read_bullet)
    mines = reader.many("mines", MAX_MINES, _read_mine)
    loot = reader.many("loot boxes", MAX_LOOT, _read_loot)
    owned: list[Unit | Bullet | Mine] = [*units, *bullets, *mines]
    if len(scores) < 2 or any(thing.player not in scores for thing in owned):
        raise ProtocolError("something belongs to a player who is not in the game")
    if len({unit.id for unit in units}) < len(units):
        raise ProtocolError("two units have the same id")
    return State(tick, scores, units, bullets, mines, loot)


def _list(items: list[bytes]) -> bytes:
    return INT.pack(len(items)) + b"".join(items)


def _optional(layout: struct.Struct, value: float | None) -> bytes:
    return _FLAG.pack(False) if value is None else _FLAG.pack(True) + layout.pack(value)


def _encode_explosion(gun: WeaponParams) -> bytes:
    if not gun.explosion_radius:
        return _FLAG.pack(False)
    return _FLAG.pack(True) + _EXPLOSION.pack(gun.explosion_radius, gun.explosion_damage)


def _read_explosion(reader: Reader) -> tuple[Any, ...]:
    return reader.fields(_EXPLOSION) if reader.flag() else (0.0, 0)


def _encode_gun(kind: Item, gun: WeaponParams) -> bytes:
    return _GUN.pack(kind, *gun[:-2]) + _encode_explosion(gun)


def _read_gun(reader: Reader) -> tuple[Item, WeaponParams]:
    kind, *numbers = reader.fields(_GUN)
    return choice(_WEAPONS, kind, "weapon"), WeaponParams(*numbers, *_read_explosion(reader))


def _encode_unit(unit: Unit, properties: Properties) -> bytes:
    speed = (0.0, properties.unit_jump_speed, properties.jump_pad_jump_speed)[unit.jump]
    body = _UNIT.pack(
        *(unit.player, unit.id, unit.health, unit.x, unit.y),
        *(properties.unit_width, properties.unit_height),
        *(unit.jump != Jump.FALL, speed, unit.jump_time, unit.jump == Jump.READY),
        *(unit.walked_right, unit.stand, unit.on_ground, unit.on_ladder, unit.mines),
    )
    weapon = unit.weapon
    if weapon is None:
        return body + _FLAG.pack(False)
    return b"".join(
        [
            body,
            _FLAG.pack(True),
            _encode_gun(weapon.kind, properties.weapons[weapon.kind]),
            _WEAPON.pack(weapon.magazine, weapon.was_shooting, weapon.spread),
            _optional(_REAL, weapon.fire_timer or None),
            _optional(_REAL, weapon.angle),
            _optional(INT, weapon.last_fire_tick),
        ]
    )


def _read_unit(reader: Reader) -> Unit:
    fields = reader.fields(_UNIT)
    player, unit_id, health, x, y, _, _, can_jump, _, jump_time, can_cancel = fields[:11]
    check_reals(x, y, jump_time)
    jump = Jump.READY if can_cancel else Jump.PAD if can_jump else Jump.FALL
    unit = Unit(player, unit_id, health, x, y, jump, jump_time, *fields[11:])
    if reader.flag():
        kind, _ = _read_gun(reader)
        magazine, was_shooting, spread = reader.fields(_WEAPON)
        timer, angle = reader.optional(_REAL, 0.0), reader.optional(_REAL)
        check_reals(spread, timer, angle or 0.0)
        if min(spread, timer) < 0:
            raise ProtocolError("a weapon's spread or timer is negative")
        fired = reader.optional(INT)
        unit.weapon = Weapon(kind, magazine, spread, timer, angle, was_shooting, fired)
    return unit


def _encode_bullet(bullet: Bullet, properties: Properties) -> bytes:
    gun = properties.weapons[bullet.weapon]
    return _BULLET.pack(
        *(bullet.weapon, bullet.unit, bullet.player, bullet.x, bullet.y, bullet.vx, bullet.vy),
        *(gun.damage, gun.bullet_size),
    ) + _encode_explosion(gun)


def _read_bullet(reader: Reader) -> Bullet:
    kind, unit, player, *motion, _, _ = reader.fields(_BULLET)
    check_reals(*motion)
    _read_explosion(reader)
    return Bullet(choice(_WEAPONS, kind, "weapon"), unit, player, *motion)


def _encode_mine(mine: Mine, properties: Properties) -> bytes:
    size = (properties.mine_width, properties.mine_height)
    blast = (properties.mine_explosion_radius, properties.mine_explosion_damage)
    return (
        _MINE.pack(mine.player, mine.x, mine.y, *size, mine.state)
        + _optional(_REAL, mine.timer or None)
        + _MINE_TAIL.pack(properties.mine_trigger_radius, *blast)
    )


def _read_mine(reader: Reader) -> Mine:
    player, x, y, _, _, state = reader.fields(_MINE)
    timer = reader.optional(_REAL, 0.0)
    check_reals(x, y, timer)
    reader.take(_MINE_TAIL.size)
    return Mine(player, x, y, choice(_MINE_STATES, state, "mine state"), timer)


@functools.lru_cache(maxsize=4)  # Loot seldom changes, and is half of the work.
def _encode_loot(loot: tuple[Loot, ...], width: float, height: float, health: int) -> bytes:
    def encode(box: Loot) -> bytes:
        if box.item == Item.MINE:
            return _LOOT.pack(box.x, box.y, width, height, _MINE_TAG)
        tag, detail = (_WEAPON_TAG, box.item) if box.item.is_weapon else (_HEALTH_TAG, health)
        return _LOOT.pack(box.x, box.y, width, height, tag) + INT.pack(detail)

    return _list([encode(box) for box in loot])


def _read_loot(reader: Reader) -> Loot:
    head = reader.take(_LOOT.size)
    is_mine = head.endswith(INT.pack(_MINE_TAG))
    return _loot(head, b"" if is_mine else reader.take(INT.size))


@functools.lru_cache(maxsize=4 * MAX_LOOT)
def _loot(head: bytes, detail: bytes) -> Loot:
    x, y, _, _, tag = _LOOT.unpack(head)
    check_reals(x, y)
    if tag == _WEAPON_TAG:
        return Loot(x, y, choice(_WEAPONS, INT.unpack(detail)[0], "weapon"))
    return Loot(x, y, choice((Item.HEALTH_PACK, Item.PISTOL, Item.MINE), tag, "item"))
