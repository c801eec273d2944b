"""What each player is told: sight, the numbering of owners, and the text of the blocks.

Sets of cells are bitboards, a row to `WORDS` words, so that walking one gives reading order.
"""

import math
from collections.abc import Sequence

import numpy as np

from botdojo.core.engine import Request
from botdojo.core.jit import Array, Record, entry, inlined, kernel, lowest_bit
from botdojo.core.records import record, wide
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.orders import GoFramer
from botdojo.games.ants.rules import shifted
from botdojo.games.ants.settings import MAX_PLAYERS, MAX_SIDE, MAX_VIEW_RADIUS, Settings
from botdojo.games.ants.state import MAX_CELLS, STANDING, boxed

WORDS = MAX_SIDE // 64
_BOARD = (MAX_SIDE, WORDS)
_W, _H, _A, _F, _D, _SPACE, _NEWLINE, _ZERO = b"whafd \n0"
_LONGEST_LINE = len(b"a 255 255 9\n")
_LINES_A_CELL = 3  # what stands there, a hill, and on average at most one death

SIGHT = record(
    height="i8",  # of the disc that an ant sees
    down=("i8", 2 * MAX_VIEW_RADIUS + 1),  # for each row of that disc
    width=("i8", 2 * MAX_VIEW_RADIUS + 1),
    spans=("u8", (MAX_VIEW_RADIUS + 1, *_BOARD)),  # by width and middle column
    ants=("u8", _BOARD),
    food=("u8", _BOARD),
    visible=("u8", (MAX_PLAYERS, *_BOARD)),
    untold=("u8", (MAX_PLAYERS, *_BOARD)),  # the water that a player has not seen
    met=("i8", MAX_PLAYERS),  # how many owners a player has numbered
    number=("i8", (MAX_PLAYERS, MAX_PLAYERS)),  # by viewer and owner, or NOBODY
)


class Views:
    """Writes the blocks of one game. Call `look` after each change to the world."""

    def __init__(self, world: Record, layout: Layout, settings: Settings, player_seed: int) -> None:
        self._world, self._settings = world, settings
        self._sight = _new_sight(layout, settings.viewradius2)
        self._boxes = boxed(world), boxed(self._sight)
        self._text = np.empty(_LINES_A_CELL * _LONGEST_LINE * MAX_CELLS, np.uint8)
        self._bytes = self._text.data
        self._framers = [GoFramer() for _ in range(layout.players)]
        self._seconds = settings.turntime / 1000
        told = settings.values() | vars(layout.torus) | {"player_seed": player_seed}
        names = (
            "loadtime turntime rows cols turns viewradius2 attackradius2 spawnradius2 player_seed"
        )
        self._setup = "turn 0\n" + "".join(f"{n} {told[n]}\n" for n in names.split()) + "ready\n"

    def look(self) -> None:
        _look(*self._boxes)

    def request(self, turn: int, seat: int) -> Request:
        if turn == 0:
            seconds = self._settings.loadtime / 1000
            return Request(self._setup.encode(), seconds, self._framers[seat])
        block = b"turn %d\n%bgo\n" % (turn, self._view(seat))
        return Request(block, self._seconds, self._framers[seat])

    def end_block(self, seat: int, statuses: Sequence[str], turns: Sequence[int]) -> bytes:
        players = len(statuses)
        owners = {number: owner for owner, number in enumerate(self._sight["number"][seat])}
        lines = ["end", f"players {players}"]
        lists = {"score": self._world["score"], "status": statuses, "playerturns": turns}
        for name, values in lists.items():
            known = (values[owners[n]] if n in owners else None for n in range(players))
            lines.append(" ".join(map(str, (name, *known))))
        return b"%b\n%bgo\n" % ("\n".join(lines).encode(), self._view(seat))

    def _view(self, seat: int) -> bytes:
        return self._bytes[: _write_view(*self._boxes, seat, self._text)].tobytes()


def _new_sight(layout: Layout, viewradius2: int) -> Record:
    sight, torus = np.zeros(1, SIGHT)[0], layout.torus
    down = np.unique(torus.disc(viewradius2)[:, 0])
    sight["height"] = len(down)
    sight["down"][: len(down)] = down
    sight["width"][: len(down)] = [math.isqrt(viewradius2 - row * row) for row in down]
    columns = np.arange(torus.cols)
    _, apart = torus.offset((0, columns[:, None]), (0, columns))
    for width in set(sight["width"]):
        sight["spans"][width, : torus.cols] = _bitboard(abs(apart) <= width)
    sight["untold"][:, : torus.rows] = _bitboard(layout.water)
    sight["met"] = 1
    sight["number"] = np.where(np.eye(MAX_PLAYERS), 0, NOBODY)
    return sight


def _bitboard(cells: Array) -> Array:
    padded = np.pad(cells, ((0, 0), (0, MAX_SIDE - cells.shape[1])))
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


@entry
def _look(world_box: Array, sight_box: Array) -> None:
    """Work out what every player sees, and number the owners of ants that it has not met."""
    world, sight = world_box[0], sight_box[0]
    rows = world["rows"]
    _plot(sight["ants"], rows, world["ants"], world["ant_count"])
    _plot(sight["food"], rows, world["food"], world["food_count"])
    for player in range(world["players"]):
        _clear(sight["visible"][player], rows)
    for i in range(world["ant_count"]):
        ant = world["ants"][i]
        owner, middle, col = np.uint8(ant["owner"]), ant["row"], np.uint8(ant["col"])
        for k in range(sight["height"]):
            # Unsigned indices spare this, the engine's hottest loop, the test for negative ones.
            row = np.uint8(shifted(middle, sight["down"][k], rows))
            width = np.uint8(sight["width"][k])
            for word in range(WORDS):
                sight["visible"][owner, row, word] |= sight["spans"][width, col, word]
    for player in range(world["players"]):
        if sight["met"][player] < world["players"]:
            _meet_owners(world, sight, player)
    _sort_dead(world)


@inlined
def _clear(board: Array, rows: int) -> None:
    for row in range(rows):
        for word in range(WORDS):
            board[row, word] = 0


@kernel
def _plot(board: Array, rows: int, pieces: Array, count: int) -> None:
    _clear(board, rows)
    for i in range(count):
        board[pieces[i]["row"], pieces[i]["col"] >> 6] |= _bit(pieces[i]["col"])


@inlined
def _bit(col: int) -> np.uint64:
    return np.uint64(1) << np.uint64(col & 63)


@kernel
def _meet_owners(world: Record, sight: Record, player: int) -> None:
    for row in range(world["rows"]):
        for word in range((world["cols"] + 63) >> 6):
            bits = sight["ants"][row, word] & sight["visible"][player, row, word]
            while bits:
                cell = row * world["cols"] + 64 * word + lowest_bit(bits)
                _number(sight, player, world["owner_at"][cell])
                bits &= bits - np.uint64(1)


@inlined
def _number(sight: Record, player: int, owner: int) -> int:
    if sight["number"][player, owner] == NOBODY:
        sight["number"][player, owner] = sight["met"][player]
        sight["met"][player] += 1
    return int(sight["number"][player, owner])


@kernel
def _sort_dead(world: Record) -> None:
    """Shell sort, into reading order and then by owner. The slot past the end holds the one out."""
    dead, count = world["dead"], world["dead_count"]
    gap = count // 2
    while gap > 0:
        for i in range(gap, count):
            dead[count] = dead[i]
            at = i
            while at >= gap and _rank(dead[at - gap]) > _rank(dead[count]):
                dead[at] = dead[at - gap]
                at -= gap
            dead[at] = dead[count]
        gap = (gap + 1) // 3 if gap > 2 else gap - 1


@inlined
def _rank(piece: Record) -> int:
    return int((piece["row"] * MAX_SIDE + piece["col"]) * MAX_PLAYERS + piece["owner"])


@entry
def _write_view(world_box: Array, sight_box: Array, player: int, text: Array) -> int:
    """Returns the length of the text."""
    world, sight = world_box[0], sight_box[0]
    visible = sight["visible"][player]
    at = _write_board(world, sight, player, sight["untold"][player], wide(_W), text, wide(0))
    for i in range(world["hill_count"]):
        hill = world["hills"][i]
        if hill["razed"] == STANDING and _sees(visible, hill):
            at = _write_line(
                text, at, _H, hill["row"], hill["col"], _number(sight, player, hill["owner"])
            )
    at = _write_board(world, sight, player, sight["ants"], wide(_A), text, at)
    at = _write_board(world, sight, player, sight["food"], wide(_F), text, at)
    for i in range(world["dead_count"]):
        ant = world["dead"][i]
        if ant["owner"] == player or _sees(visible, ant):
            at = _write_line(
                text, at, _D, ant["row"], ant["col"], _number(sight, player, ant["owner"])
            )
    return at


@inlined
def _sees(visible: Array, thing: Record) -> bool:
    return bool(visible[thing["row"], thing["col"] >> 6] & _bit(thing["col"]))


@kernel
def _write_board(
    world: Record, sight: Record, player: int, board: Array, letter: int, text: Array, at: int
) -> int:
    """A line for each visible cell of a bitboard. Water leaves its board once it has been told."""
    for row in range(world["rows"]):
        for word in range((world["cols"] + 63) >> 6):
            bits = board[row, word] & sight["visible"][player, row, word]
            if letter == _W:
                board[row, word] ^= bits
            while bits:
                col, owner = 64 * word + lowest_bit(bits), NOBODY
                if letter == _A:
                    owner = sight["number"][player, world["owner_at"][row * world["cols"] + col]]
                at = _write_line(text, at, letter, row, col, owner)
                bits &= bits - np.uint64(1)
    return at


@inlined
def _write_line(text: Array, at: int, letter: int, row: int, col: int, owner: int) -> int:
    text[at] = letter
    at = _write_number(text, _write_number(text, at + 1, row), col)
    if owner != NOBODY:
        text[at], text[at + 1] = _SPACE, _ZERO + owner
        at += 2
    text[at] = _NEWLINE
    return at + 1


_NUMERALS = np.array([list(f" {number:<3}".encode()) for number in range(MAX_SIDE)], np.uint8)


@inlined
def _write_number(text: Array, at: int, number: int) -> int:
    """A space and a row or column. What is written past its end will be written over."""
    for k in range(_NUMERALS.shape[1]):
        text[np.uint32(at + k)] = _NUMERALS[np.uint8(number), k]
    return at + 2 + (number >= 10) + (number >= 100)
