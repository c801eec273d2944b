"""Positions written as small pictures, for tests."""

from collections.abc import Iterable

from botdojo.core.errors import UserError
from botdojo.games.hypersonic.protocol import (
    BOXES,
    FLOOR,
    WALL,
    Bomb,
    Item,
    Observation,
    Player,
    encode_board,
    parse_board,
)
from botdojo.games.hypersonic.settings import (
    BRONZE,
    EXTRA_BOMB,
    EXTRA_RANGE,
    HEIGHT,
    WIDTH,
    is_wall,
)

_PLAYERS = "ABCD"
_ITEMS = {"r": EXTRA_RANGE, "b": EXTRA_BOMB}


def sketch(
    picture: str, bombs: Iterable[Bomb] = (), *, stock: int = 1, range: int = 3, turn: int = 0
) -> Observation:
    """What player `A` sees in a picture of the grid's top left. The rest is floor and walls.

        sketch('''
            A.0.b
            .X.XB
        ''', [Bomb(owner=1, x=2, y=1, timer=3)])

    `A` to `D` are players 0 to 3, all with this `stock` and `range`. `r` and `b` are loose items,
    for range and for a bomb. Boxes, walls and floor are as in the protocol.
    """
    grid = _bare_grid()
    players, items = [], []
    for y, row in enumerate(picture.split()):
        for x, symbol in enumerate(row):
            if x >= WIDTH or y >= HEIGHT:
                raise UserError(f"A picture has at most {HEIGHT} rows of {WIDTH} cells.")
            if (symbol == WALL) != (grid[y][x] == WALL):
                raise UserError(f"At {x}, {y}: the walls are the cells with odd x and odd y.")
            if symbol in _PLAYERS:
                players.append(Player(_PLAYERS.index(symbol), x, y, stock, range))
            elif symbol in _ITEMS:
                items.append(Item(x, y, _ITEMS[symbol]))
            elif symbol in BOXES + FLOOR + WALL:
                grid[y][x] = symbol
            else:
                raise UserError(f"At {x}, {y}: {symbol!r} stands for nothing.")
    players.sort(key=lambda player: player.id)
    if not players or players[0].id != 0:
        raise UserError("The picture needs player A.")
    seen = Observation(0, turn, ["".join(row) for row in grid], players, [*bombs], items)
    return parse_board(encode_board(seen), 0, turn)  # The parser checks the numbers.


def _bare_grid() -> list[list[str]]:
    return [[WALL if is_wall(x, y, BRONZE) else FLOOR for x in range(WIDTH)] for y in range(HEIGHT)]
