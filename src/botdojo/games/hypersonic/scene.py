"""How a position looks."""

from collections.abc import Iterator, Sequence

from botdojo.core.shapes import Box, Circle, Line, Point, Polygon, Shape, Text, Tiles, seat_color
from botdojo.games.hypersonic.protocol import WALL, Bomb, Item, Observation, Player
from botdojo.games.hypersonic.settings import EXTRA_BOMB, EXTRA_RANGE, HEIGHT, WIDTH

_DARK, _LIGHT = "#14161c", "#f4f1e8"
_SPARK = "#ffe08a"
_ITEM_COLORS = {EXTRA_RANGE: "#ffb347", EXTRA_BOMB: "#7fd6ff"}
_ITEM_NAMES = {0: "nothing", EXTRA_RANGE: "extra range", EXTRA_BOMB: "an extra bomb"}

Cell = tuple[int, int]
Blasts = dict[Bomb, list[Cell]]
"""The cells that each bomb burnt."""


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
    seen: Observation, points: Sequence[int], blasts: Blasts, names: Sequence[str]
) -> list[Shape]:
    shapes = [*_flames(blasts, names)]
    for x, y in seen.boxes:
        shapes += _box(x, y, int(seen.rows[y][x]))
    for item in seen.items:
        shapes += _item(item)
    for bomb in seen.bombs:
        shapes += _bomb(bomb, names[bomb.owner])
    for player in seen.players:
        shapes += _player(player, names[player.id], points[player.id], seen)
    return shapes


def blasts_of(before: Observation, flames: Sequence[Cell]) -> Blasts:
    """Share out a turn's flames among the bombs that lay in them."""
    burning, blasts = set(flames), {}
    stops = {*before.boxes, *((item.x, item.y) for item in before.items)}
    stops |= {(bomb.x, bomb.y) for bomb in before.bombs}
    for bomb in before.bombs:
        if (bomb.x, bomb.y) in burning:
            cells = blasts[bomb] = [(bomb.x, bomb.y)]
            for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
                for reach in range(1, bomb.range):
                    cell = bomb.x + dx * reach, bomb.y + dy * reach
                    cells += [cell] * (cell in burning)
                    if cell not in burning or cell in stops:
                        break
    return blasts


def _flames(blasts: Blasts, names: Sequence[str]) -> Iterator[Shape]:
    """Each blast is two bars in its owner's colour, with brighter ones inside."""
    for inset, shade in (0.14, ""), (0.38, "/light"):
        for bomb, cells in blasts.items():
            color, tip = seat_color(bomb.owner) + shade, f"{names[bomb.owner]}'s blast"
            xs, ys = zip(*cells, strict=True)
            across = min(xs), bomb.y, max(xs) - min(xs) + 1, 1
            down = bomb.x, min(ys), 1, max(ys) - min(ys) + 1
            for x, y, width, height in across, down:
                bar = x + inset, y + inset, width - 2 * inset, height - 2 * inset
                yield Box(*bar, corner=0.5 - inset, color=color, alpha=0.85, tip=tip)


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


def _bomb(bomb: Bomb, owner: str) -> Iterator[Shape]:
    x, y = centre(bomb.x, bomb.y)
    tip = f"{owner}'s bomb: timer {bomb.timer}, range {bomb.range}"
    yield Line([(x + 0.2, y - 0.2), (x + 0.36, y - 0.36)], color="muted")
    yield Circle(x + 0.37, y - 0.37, 0.07, color=_SPARK)
    yield Circle(x, y, 0.33, color=_DARK, tip=tip)
    yield Circle(x, y, 0.33, stroke=0.07, color=seat_color(bomb.owner))
    yield Text(x, y, str(bomb.timer), 0.4, color="danger" if bomb.timer <= 2 else _LIGHT)


def _player(player: Player, owner: str, points: int, seen: Observation) -> Iterator[Shape]:
    x, y = centre(player.x, player.y)
    size = 1.0
    occupied = [(p.x, p.y) for p in seen.players] + [(bomb.x, bomb.y) for bomb in seen.bombs]
    if occupied.count((player.x, player.y)) > 1:
        # Each player has a corner of a shared cell, so that all on it can be seen.
        size, x, y = 0.65, x + (-0.22, 0.22)[player.id in (1, 2)], y + (-0.22, 0.22)[player.id % 2]
    name, color = f"player{player.id}", seat_color(player.id)
    tip = f"{owner}: {points} boxes, {player.stock} in hand, range {player.range}"
    yield Circle(x, y, 0.39 * size, color=color, id=name, tip=tip)
    visor = (x - 0.26 * size, y - 0.17 * size, 0.52 * size, 0.28 * size)
    yield Box(*visor, corner=0.14 * size, color=_DARK, id=f"{name} visor")
    for side in (-1, 1):
        eye = (x + side * 0.11 * size, y - 0.03 * size)
        yield Circle(*eye, 0.06 * size, color=_LIGHT, id=f"{name} eye {side}")
