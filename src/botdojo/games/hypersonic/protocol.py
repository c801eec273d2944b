"""CodinGame's wire protocol, and what a Python bot sees and answers. Nothing here is compiled."""

import io
import re
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from botdojo.core.bot import Client, Mind
from botdojo.core.engine import Request
from botdojo.core.errors import ProtocolError
from botdojo.games.hypersonic.settings import (
    EXTRA_BOMB,
    EXTRA_RANGE,
    FIRST_RANGE,
    FIRST_STOCK,
    FIRST_TURN_SECONDS,
    FUSE,
    HEIGHT,
    MAX_PLAYERS,
    TURN_SECONDS,
    WIDTH,
)

FLOOR, WALL = ".", "X"
BOXES = "012"
"""How a box shows: its digit is the kind of item inside, or 0 for none."""
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
"""Left, right, up, down: the order in which the referee tries them."""

PLAYER_ENTITY, BOMB_ENTITY, ITEM_ENTITY = range(3)
_MOST_ENTITIES = MAX_PLAYERS * (1 + FUSE) + WIDTH * HEIGHT
_MOST_POWER = 200
"""A bound on stock and range that no game can reach."""
_LONGEST_LINE = 200
_GRID = re.compile(rb"(?:[.X012]{%d}[ \r]*\n){%d}" % (WIDTH, HEIGHT))
_COMMAND = re.compile(
    rb"(MOVE|BOMB)[ \t\v\f]+(-?)0*(\d{1,10})[ \t\v\f]+(-?)0*(\d{1,10})(?:[ \t\v\f]|\r?\n|\r?\Z)",
    re.IGNORECASE,
)


class Player(Struct, frozen=True, gc=False):
    id: int
    x: int
    y: int
    stock: int = FIRST_STOCK
    """Bombs in hand."""
    range: int = FIRST_RANGE
    """A blast covers the bomb's own cell and `range - 1` more each way."""


class Bomb(Struct, frozen=True, gc=False):
    owner: int
    x: int
    y: int
    timer: int = FUSE
    """At 1 it explodes this turn, before anyone moves."""
    range: int = FIRST_RANGE


class Item(Struct, frozen=True, gc=False):
    x: int
    y: int
    kind: int
    """`EXTRA_RANGE` or `EXTRA_BOMB`."""


class Observation(Struct, frozen=True, gc=False):
    """One turn's input. `rows[y][x]` is `.` for floor, `X` for a wall, or a box's digit."""

    my_id: int
    turn: int
    rows: list[str]
    players: list[Player]
    """Those alive."""
    bombs: list[Bomb]
    items: list[Item]

    @property
    def me(self) -> Player:
        return next(player for player in self.players if player.id == self.my_id)

    @property
    def enemies(self) -> list[Player]:
        return [player for player in self.players if player.id != self.my_id]

    @property
    def boxes(self) -> list[tuple[int, int]]:
        rows = enumerate(self.rows)
        return [(x, y) for y, row in rows for x, cell in enumerate(row) if cell in BOXES]

    def is_open(self, x: int, y: int) -> bool:
        """Whether a player may step onto a cell: it is floor, and holds no bomb."""
        return (
            0 <= x < WIDTH
            and 0 <= y < HEIGHT
            and self.rows[y][x] == FLOOR
            and not any(bomb.x == x and bomb.y == y for bomb in self.bombs)
        )

    def steps(self, x: int, y: int) -> list[tuple[int, int]]:
        """Where a player on this cell can be next turn, beginning with the cell itself."""
        return [(x, y)] + [(x + dx, y + dy) for dx, dy in SIDES if self.is_open(x + dx, y + dy)]


class Action(NamedTuple):
    """Take one step towards a cell, after dropping a bomb if `bomb` is set."""

    x: int
    y: int
    bomb: bool = False


def encode_board(seen: Observation) -> bytes:
    """The text that every living player gets."""
    lines = [*seen.rows, str(len(seen.players) + len(seen.bombs) + len(seen.items))]
    lines += [f"{PLAYER_ENTITY} {p.id} {p.x} {p.y} {p.stock} {p.range}" for p in seen.players]
    lines += [f"{BOMB_ENTITY} {b.owner} {b.x} {b.y} {b.timer} {b.range}" for b in seen.bombs]
    lines += [f"{ITEM_ENTITY} 0 {item.x} {item.y} {item.kind} {item.kind}" for item in seen.items]
    return "\n".join([*lines, ""]).encode()


def request_for(seat: int, turn: int, board: bytes) -> Request:
    if turn == 0:
        return Request(b"%d %d %d\n%s" % (WIDTH, HEIGHT, seat, board), FIRST_TURN_SECONDS)
    return Request(board, TURN_SECONDS)


def read_board(stream: BinaryIO, my_id: int, turn: int) -> Observation:
    """Raises `ProtocolError` for anything that compiled code could not safely be given."""
    grid = b"".join([stream.readline(_LONGEST_LINE) for _ in range(HEIGHT)])
    if not _GRID.fullmatch(grid):
        raise ProtocolError(f"expected {HEIGHT} rows of {WIDTH} cells, not {grid[:40]!r}")
    seen = Observation(my_id, turn, grid.decode().split(), [], [], [])
    (entities,) = _read_numbers(stream, 1)
    if not 0 <= entities <= _MOST_ENTITIES:
        raise ProtocolError(f"there cannot be {entities} entities")
    for _ in range(entities):
        _add_entity(seen, *_read_numbers(stream, 6))
    return seen


def parse_board(text: bytes, my_id: int = 0, turn: int = 0) -> Observation:
    return read_board(io.BytesIO(text), my_id, turn)


def _add_entity(seen: Observation, *numbers: int) -> None:
    kind, owner, x, y, first, second = numbers
    placed = 0 <= x < WIDTH and 0 <= y < HEIGHT and 0 <= owner < MAX_PLAYERS
    reaches = 0 < second <= _MOST_POWER
    if placed and kind == ITEM_ENTITY and first in (EXTRA_RANGE, EXTRA_BOMB):
        seen.items.append(Item(x, y, first))
    elif placed and kind == PLAYER_ENTITY and 0 <= first <= _MOST_POWER and reaches:
        seen.players.append(Player(owner, x, y, first, second))
    elif placed and kind == BOMB_ENTITY and 0 < first <= FUSE and reaches:
        seen.bombs.append(Bomb(owner, x, y, first, second))
    else:
        raise ProtocolError(f"there is no such entity as '{' '.join(map(str, numbers))}'")


def _read_numbers(stream: BinaryIO, expected: int) -> list[int]:
    line = stream.readline(_LONGEST_LINE)
    try:
        numbers = [*map(int, line.split())]
    except ValueError:
        numbers = []
    if len(numbers) != expected:
        raise ProtocolError(f"expected {expected} whole number(s), not {line!r}")
    return numbers


def encode_action(action: Action) -> bytes:
    return b"%s %d %d\n" % (b"BOMB" if action.bomb else b"MOVE", action.x, action.y)


def parse_action(line: bytes) -> Action:
    """Read a reply as strictly as CodinGame does. Raises `ProtocolError`."""
    if command := _COMMAND.match(line):
        x, y = int(command[2] + command[3]), int(command[4] + command[5])
        if -(2**31) <= x < 2**31 and -(2**31) <= y < 2**31:
            return Action(x, y, command[1].upper() == b"BOMB")
    said = line[:60].rstrip(b"\r\n").decode(errors="replace")
    raise ProtocolError(f"expected 'MOVE x y' or 'BOMB x y', not {said!r}")


class HypersonicClient(Client):
    def __init__(self, mind: Mind, token: str = "") -> None:
        super().__init__(mind, token)
        self._my_id = 0
        self._turn = 0

    def answer(self, stream: BinaryIO) -> bytes:
        if self._turn == 0:
            width, height, self._my_id = _read_numbers(stream, 3)
            if (width, height) != (WIDTH, HEIGHT):
                raise ProtocolError(f"the grid must be {WIDTH} by {HEIGHT}")
        seen = read_board(stream, self._my_id, self._turn)
        if self._my_id not in [player.id for player in seen.players]:
            raise ProtocolError(f"player {self._my_id} is not on the board")
        self._turn += 1
        # Turn 0 allows a whole second, but a program's start-up may have used most of that.
        return encode_action(self.mind.act(seen, TURN_SECONDS))
