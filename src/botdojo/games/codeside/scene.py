"""How CodeSide looks."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from botdojo.core.shapes import Box, Circle, Cone, Line, Polygon, Shape, Tiles
from botdojo.games.codeside.settings import Properties
from botdojo.games.codeside.view import (
    Bullet,
    Event,
    EventKind,
    Item,
    Level,
    Loot,
    Mine,
    MineState,
    State,
    Tile,
    Unit,
)

AFTERGLOW = 14
"""For how many ticks an explosion or a hit stays in sight."""

_ITEM_COLORS = ("#e8e3d3", "#7fd1e8", "danger", "good", "muted")
_BARRELS = ((0.6, 0.14), (0.95, 0.16), (1.0, 0.3))
"""Length and thickness by weapon."""
SPREAD = "spread"
"""The layer of the guns' cones."""
_DARK = "floor/dark"
_TRAIL_SECONDS = 0.03


class Owner(NamedTuple):
    """A player as the viewer shows it."""

    name: str
    color: str


def name_of(item: Item | MineState) -> str:
    return item.name.lower().replace("_", " ")


def level_shapes(level: Level) -> list[Shape]:
    tiles = level.array()
    shapes: list[Shape] = [
        Tiles(_backdrop(level), {"x": "ground"}, alpha=0.6),
        Tiles(level.rows(), {"#": "block"}),
    ]
    for y in range(level.height):
        for x, length in _runs(tiles[:, y] == Tile.PLATFORM):
            shapes.append(Box(x, y + 0.75, length, 0.25, corner=0.1, color="wood"))
        above = tiles[:, min(y + 1, level.height - 1)]
        for x, length in _runs((tiles[:, y] == Tile.WALL) & (above != Tile.WALL)):
            shapes.append(Box(x, y + 0.85, length, 0.15, color="wall/light"))
        for x, tile in enumerate(tiles[:, y].tolist()):
            if tile == Tile.LADDER:
                shapes += _ladder(x, y)
            elif tile == Tile.JUMP_PAD:
                shapes += _jump_pad(x, y)
    return shapes


def _backdrop(level: Level) -> list[str]:
    """Chequers as large as the generators' rooms."""
    return [
        "".join(" x"[(x // 5 + y // 5) % 2] for x in range(level.width))
        for y in range(level.height)
    ]


def _runs(flags: Iterable[bool]) -> Iterator[tuple[int, int]]:
    """The start and length of each run of true flags."""
    for found, group in itertools.groupby(enumerate(flags), lambda pair: pair[1]):
        if found:
            cells = [x for x, _ in group]
            yield cells[0], len(cells)


def _ladder(x: int, y: int) -> list[Shape]:
    rails = [Box(x + offset, y, 0.08, 1, color="wood") for offset in (0.15, 0.77)]
    return [*rails, *(Box(x + 0.15, y + rung, 0.7, 0.08, color="wood") for rung in (0.42, 0.92))]


def _jump_pad(x: int, y: int) -> list[Shape]:
    spring = [(x + 0.25 + 0.5 * (turn % 2), y + 0.16 * turn) for turn in range(6)]
    return [Line(spring, color="muted"), Box(x, y + 0.78, 1, 0.22, corner=0.1, color="info")]


def state_shapes(
    state: State, properties: Properties, owner_of: Callable[[int], Owner]
) -> list[Shape]:
    shapes: list[Shape] = []
    for box in state.loot:
        shapes += _loot(box, properties)
    for mine in state.mines:
        shapes += _mine(mine, properties, owner_of(mine.player))
    for unit in state.units:
        shapes += _unit(unit, properties, owner_of(unit.player))
    for bullet in state.bullets:
        shapes += _bullet(bullet, properties, owner_of(bullet.player))
    return shapes


def _loot(box: Loot, properties: Properties) -> list[Shape]:
    x, y, color, tip = box.x, box.y, _ITEM_COLORS[box.item], name_of(box.item)
    width, height = properties.loot_box_width, properties.loot_box_height
    if box.item == Item.MINE:
        dome = Cone(x, y, width * 0.65, math.pi / 2, math.pi, color=color, tip=tip)
        return [dome, Circle(x, y + width * 0.65, 0.08, color="danger")]
    if box.item == Item.HEALTH_PACK:
        middle = y + height / 2
        cross = [(x - 0.17, middle), (x + 0.17, middle), (x, middle)]
        cross += [(x, middle - 0.17), (x, middle + 0.17)]
        crate = Box(x - width / 2, y, width, height, corner=0.1, color=color, tip=tip)
        return [crate, Line(cross, 0.1, color=_DARK)]
    length, thickness = _BARRELS[box.item]
    left, top = x - length / 2, y + height
    outline = [(left, y + 0.05), (left, top), (left + length, top)]
    outline += [(left + length, top - thickness), (left + 0.2, top - thickness)]
    return [Polygon([*outline, (left + 0.2, y + 0.05)], color=color, tip=tip)]


def _mine(mine: Mine, properties: Properties, owner: Owner) -> list[Shape]:
    radius, centre = properties.mine_explosion_radius, mine.y + properties.mine_height / 2
    light = "muted" if mine.state == MineState.PREPARING else "danger"
    color, tip = owner.color, f"{owner.name}'s mine, {name_of(mine.state)}"
    shapes: list[Shape] = [
        Cone(
            mine.x, mine.y, properties.mine_width * 0.7, math.pi / 2, math.pi, color=color, tip=tip
        ),
        Circle(mine.x, mine.y + 0.38, 0.1, color=light),
    ]
    if mine.state >= MineState.TRIGGERED:
        side = 2 * radius
        shapes.append(Box(mine.x - radius, centre - radius, side, side, 0.05, color="danger"))
    return shapes


def _unit(unit: Unit, properties: Properties, owner: Owner) -> list[Shape]:
    width, height, weapon = properties.unit_width, properties.unit_height, unit.weapon
    left, top, centre = unit.x - width / 2, unit.y + height, unit.y + height / 2
    angle = 0.0 if unit.walked_right else math.pi
    if weapon and weapon.angle is not None:
        angle = weapon.angle
    share = min(max(unit.health / properties.unit_max_health, 0.0), 1.0)
    color = owner.color
    tip = f"{owner.name}'s unit {unit.id}: {unit.health} health, {unit.mines} mines"
    if weapon:
        tip += f", {name_of(weapon.kind)} with {weapon.magazine}"
        tip += f", ready in {weapon.fire_timer:.2f} s" if weapon.fire_timer else ", ready"
    name, visor = f"unit{unit.id}", unit.x - 0.25 + 0.17 * math.cos(angle)
    health = "good" if share > 0.5 else "danger"
    shapes: list[Shape] = [
        Box(left, unit.y, width, height, corner=0.28, color=color, id=name, tip=tip),
        Box(left, unit.y, width, height, 0.08, 0.28, color=f"{color}/dark", id=f"{name}edge"),
        Box(visor, top - 0.52, 0.5, 0.22, corner=0.1, color=_DARK, id=f"{name}visor"),
        Box(unit.x - 0.6, top + 0.15, 1.2, 0.16, color=_DARK, id=f"{name}bar"),
        Box(unit.x - 0.6, top + 0.15, 1.2 * share, 0.16, color=health, id=f"{name}health"),
    ]
    for index in range(min(unit.mines, 4)):
        x, pip = unit.x - 0.45 + 0.3 * index, f"{name}mine{index}"
        shapes.append(Circle(x, top + 0.52, 0.11, color="warn", id=pip))
    if weapon:
        length, thickness = _BARRELS[weapon.kind]
        barrel = [(unit.x, centre)]
        barrel.append((unit.x + length * math.cos(angle), centre + length * math.sin(angle)))
        shapes += [
            Cone(unit.x, centre, 5, angle, 2 * weapon.spread, color=color, alpha=0.1, layer=SPREAD),
            Line(barrel, thickness, color=_ITEM_COLORS[weapon.kind], id=f"{name}gun"),
        ]
    return shapes


def _bullet(bullet: Bullet, properties: Properties, owner: Owner) -> list[Shape]:
    size, head = properties.weapons[bullet.weapon].bullet_size, (bullet.x, bullet.y)
    tail = (bullet.x - bullet.vx * _TRAIL_SECONDS, bullet.y - bullet.vy * _TRAIL_SECONDS)
    tip = f"from {owner.name}'s {name_of(bullet.weapon)}"
    return [
        Line([tail, head], size * 0.6, color=owner.color, alpha=0.55),
        Circle(*head, size * 0.7, color=_ITEM_COLORS[bullet.weapon], tip=tip),
    ]


def event_shapes(event: Event, age: int, owner_of: Callable[[int], Owner]) -> list[Shape]:
    """What is left of an event after `age` ticks."""
    x, y, radius, fade = event.x, event.y, event.size, 1 - age / AFTERGLOW
    if event.kind == EventKind.EXPLOSION:
        square, (name, color) = (
            (x - radius, y - radius, 2 * radius, 2 * radius),
            owner_of(event.detail),
        )
        return [
            Box(*square, corner=0.3, color=color, alpha=0.3 * fade, tip=f"{name}'s blast"),
            Circle(x, y, radius * (1 - 0.6 * fade), color=f"{color}/light", alpha=0.7 * fade),
        ]
    if event.kind == EventKind.HIT and (x or y):  # The original's replays do not say where.
        return [Circle(x, y, 0.7 - 0.5 * fade, 0.08, color="warn", alpha=fade)]
    return []
