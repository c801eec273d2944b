"""Positions drawn as text, for tests.

    world = sketch('''
        R . . . # . . . B
        r . . . 1 . . . b
        F S . . . . . s f
    ''')

| Symbol    | Meaning                                                                     |
|-----------|-----------------------------------------------------------------------------|
| `. 1 #`   | free ground, a low block, a tall block                                      |
| `r b`     | an idle Red bot facing right, an idle Blue bot facing left; in reading order |
| `F f`     | Red's flag, Blue's flag                                                     |
| `S s`     | where Red scores, where Blue scores                                         |
| `R B`     | Red's base, Blue's base                                                     |

A place that is not drawn is in a corner: Red's at the top left, Blue's at the bottom right.
"""

from botdojo.games.ctf.constants import TEAMS
from botdojo.games.ctf.level import Level, Point, Side
from botdojo.games.ctf.model import World

_BLOCKS = {"#": "2", "1": "1"}
_SYMBOLS = ("rFSR", "bfsB")


def sketch(picture: str, *, duration: float = 300, respawn: float = 300) -> World:
    """A match in the position drawn. Spaces are ignored. Each team needs a bot."""
    lines = [row for line in picture.splitlines() if (row := "".join(line.split()))]
    if strange := set("".join(lines)) - {".", *_BLOCKS, *"".join(_SYMBOLS)}:
        raise ValueError(f"a sketch cannot hold {', '.join(sorted(strange))}")
    rows = tuple("".join(_BLOCKS.get(cell, ".") for cell in line) for line in lines)

    def find(symbol: str) -> list[Point]:
        cells = ((x, y, cell) for y, line in enumerate(lines) for x, cell in enumerate(line))
        return [(x + 0.5, y + 0.5) for x, y, cell in cells if cell == symbol]

    def side(symbols: str, corner: Point) -> Side:
        flag, score, (x, y) = ([*find(symbol), corner][0] for symbol in symbols[1:])
        return Side(len(find(symbols[0])), flag, score, ((x - 0.5, y - 0.5), (x + 0.5, y + 0.5)))

    far_corner = max(map(len, rows), default=1) - 0.5, len(rows) - 0.5
    sides = side(_SYMBOLS[0], (0.5, 0.5)), side(_SYMBOLS[1], far_corner)
    world = World(Level(rows, sides, duration, respawn))
    for team, symbols, facing in zip(TEAMS, _SYMBOLS, ((1.0, 0.0), (-1.0, 0.0)), strict=True):
        for number, place in enumerate(find(symbols[0])):
            world.put(f"{team}{number}", place, facing)
    world.snapshot()  # Forgets the opening respawns.
    return world
