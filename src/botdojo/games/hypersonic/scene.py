"""How a position looks."""

from collections.abc import Iterator, Sequence

from botdojo.core.shapes import Box, Circle, Line, Point, Polygon, Shape, Text, Tiles, seat_color
from botdojo.games.hypersonic.protocol import WALL, Bomb, Item, Observation, Player
from botdojo.games.hypersonic.settings import EXTRA_BOMB, EXTRA_RANGE, HEIGHT, WIDTH

_DARK, _LIGHT = "#14161c", "#f4f1e8"
_FLAME, _FLAME_CORE = "#ff7a2f", "#ffe08a"
_ITEM_COLORS = {EXTRA_RANGE: "#ffb347", EXTRA_BOMB: "#7fd6ff"}
_ITEM_NAMES = {0: "nothing", EXTRA_RANGE: "extra range", EXTRA_BOMB: "an extra bomb"}


def centre(x: int, y: int) -> Point:
    return x + 0.5, y + 0.5


def ground(seen: Observation) -> list[Shape]:
    chequers = [("# " * WIDTH)[y % 2 :][:WIDTH] for y in range(HEIGHT)]
    shapes: list[Shape] = [
        Box(0, 0, WIDTH, HEIGHT, color="floor"),
        Tiles(chequers, {"#": "ink"}, alpha=0.03),
    ]
    for y, row in enumerate(seen.rows):
        for x in (x for x, cell in enumerate(row) if cell == WALL):
            shapes.append(Box(x + 0.03, y + 0.03, 0.94, 0.94, corner=0.14, color="wall"))
            shapes.append(Box(x + 0.17, y + 0.17, 0.66, 0.66, corner=0.08, alpha=0.06))
    return shapes


def draw(
    seen: Observation, points: Sequence[int], flames: Sequence[tuple[int, int]]
) -> list[Shape]:
    shapes = [*_flames(flames)]
    for x, y in seen.boxes:
        shapes += _box(x, y, int(seen.rows[y][x]))
    for item in seen.items:
        shapes += _item(item)
    for bomb in seen.bombs:
        shapes += _bomb(bomb)
    for player in seen.players:
        shapes += _player(player, points[player.id], seen)
    return shapes


def _flames(cells: Sequence[tuple[int, int]]) -> Iterator[Shape]:
    """Each straight run of burning cells is one bar, with a brighter one inside."""
    burning = set(cells)
    runs = []
    for dx, dy in ((1, 0), (0, 1)):
        for x, y in cells:
            length = 1
            while (x + dx * length, y + dy * length) in burning:
                length += 1
            if length > 1 and (x - dx, y - dy) not in burning:
                runs.append((x, y, length if dx else 1, length if dy else 1))
    for color, inset in ((_FLAME, 0.14), (_FLAME_CORE, 0.35)):
        for x, y, width, height in runs:
            size = (width - 2 * inset, height - 2 * inset)
            yield Box(x + inset, y + inset, *size, corner=0.5 - inset, color=color)


def _box(x: int, y: int, content: int) -> Iterator[Shape]:
    tip = f"box at {x}, {y}, holding {_ITEM_NAMES[content]}"
    yield Box(x + 0.08, y + 0.08, 0.84, 0.84, corner=0.08, color="wood", tip=tip)
    yield Box(x + 0.19, y + 0.19, 0.62, 0.62, corner=0.04, color=_DARK, alpha=0.3)
    if content:
        yield _emblem(x, y, content, 0.2)


def _item(item: Item) -> Iterator[Shape]:
    middle, color = centre(item.x, item.y), _ITEM_COLORS[item.kind]
    yield Circle(*middle, 0.33, color=color, alpha=0.18, tip=_ITEM_NAMES[item.kind])
    yield _emblem(item.x, item.y, item.kind, 0.24)


def _emblem(x: int, y: int, kind: int, size: float) -> Shape:
    """A star for range, a disc for a bomb."""
    cx, cy = centre(x, y)
    if kind == EXTRA_BOMB:
        return Circle(cx, cy, size * 0.7, color=_ITEM_COLORS[kind])
    star = ((0, -1), (0.3, -0.3), (1, 0), (0.3, 0.3), (0, 1), (-0.3, 0.3), (-1, 0), (-0.3, -0.3))
    corners = [(round(cx + dx * size, 3), round(cy + dy * size, 3)) for dx, dy in star]
    return Polygon(corners, color=_ITEM_COLORS[kind])


def _bomb(bomb: Bomb) -> Iterator[Shape]:
    x, y = centre(bomb.x, bomb.y)
    tip = f"bomb of player {bomb.owner}: timer {bomb.timer}, range {bomb.range}"
    yield Line([(x + 0.2, y - 0.2), (x + 0.36, y - 0.36)], color="muted")
    yield Circle(x + 0.37, y - 0.37, 0.07, color=_FLAME_CORE)
    yield Circle(x, y, 0.33, color=_DARK, tip=tip)
    yield Circle(x, y, 0.33, stroke=0.07, color=seat_color(bomb.owner))
    yield Text(x, y, str(bomb.timer), 0.4, color="danger" if bomb.timer <= 2 else _LIGHT)


def _player(player: Player, points: int, seen: Observation) -> Iterator[Shape]:
    x, y = centre(player.x, player.y)
    size = 1.0
    occupied = [(p.x, p.y) for p in seen.players] + [(bomb.x, bomb.y) for bomb in seen.bombs]
    if occupied.count((player.x, player.y)) > 1:
        # Each player has a corner of a shared cell, so that all on it can be seen.
        size, x, y = 0.65, x + (-0.22, 0.22)[player.id in (1, 2)], y + (-0.22, 0.22)[player.id % 2]
    name, color = f"player{player.id}", seat_color(player.id)
    tip = f"player {player.id}: {points} boxes, {player.stock} in hand, range {player.range}"
    yield Circle(x, y, 0.39 * size, color=color, id=name, tip=tip)
    visor = (x - 0.26 * size, y - 0.17 * size, 0.52 * size, 0.28 * size)
    yield Box(*visor, corner=0.14 * size, color=_DARK, id=f"{name} visor")
    for side in (-1, 1):
        eye = (x + side * 0.11 * size, y - 0.03 * size)
        yield Circle(*eye, 0.06 * size, color=_LIGHT, id=f"{name} eye {side}")
