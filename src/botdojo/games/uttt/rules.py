"""Ultimate tic-tac-toe, by CodinGame's rules and in its protocol.

Nine small boards make a big one. The cell that you mark names the board on which your rival must
play, unless that board is won or full. Three boards in a line win; failing that, more boards do.

A move is `9 * board + cell`, both counted row by row. A set of cells, or of boards, is nine bits.
"""

import numpy as np

from botdojo.core.shapes import Box, Circle, Point, Shape, seat_color
from botdojo.rules import (
    Array,
    Record,
    below,
    inlined,
    kernel,
    local,
    lowest_bit,
    popcount,
    read_int,
    record,
    tabulate,
    wide,
    write_int,
    write_text,
)

PLAYERS = 2
MOVES = MAX_TURNS = 81
SIZE = 9, 9
POINTER = "row {row}, col {col}"
STATE = record(
    marks=("u2", (2, 9)),  # by player and board
    won=("u2", 2),  # the boards of each player
    closed="u2",  # the boards that are won or full
    last="u1",  # move
    turn="u1",
)

ALL = 0o777
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421)
LINE_SCORE = 10
"""More than any count of boards."""
SWAP = np.arange(MOVES).reshape(3, 3, 3, 3).transpose(0, 2, 1, 3).flatten()
"""Turns a move into `9 * row + column`, and back."""


@kernel
def completing(cells: int) -> int:
    """The cells that would leave a line in this set: all of them, if it has one already."""
    found = 0
    for cell in range(9):
        for line in LINES:
            found |= ((cells | 1 << cell) & line == line) << cell
    return found


COMPLETING = tabulate(completing, "u2", ALL + 1)


@inlined
def has_line(cells: int) -> bool:
    return bool(COMPLETING[cells] & cells)


@inlined
def empty_cells(state: Record, board: int) -> int:
    return wide(ALL ^ (state["marks"][0, board] | state["marks"][1, board]))


@inlined
def open_boards(state: Record) -> int:
    """Those on which the next move may be."""
    boards = ALL ^ wide(state["closed"])
    return (boards & 1 << state["last"] % 9 if state["turn"] else 0) or boards


@kernel
def start(state: Record, rng: Record) -> None:
    """The empty board is all zeros."""


@inlined
def to_move(state: Record) -> int:
    return wide(state["turn"] & 1)


@kernel
def legal_moves(state: Record, player: int, moves: Array) -> int:
    boards, count = open_boards(state), 0
    while boards:
        board = lowest_bit(boards)
        boards &= boards - 1
        cells = empty_cells(state, board)
        while cells:
            moves[count] = 9 * board + lowest_bit(cells)
            cells &= cells - 1
            count += 1
    return count


@inlined
def mark(state: Record, player: int, board: int, cell: int) -> None:
    wins = COMPLETING[state["marks"][player, board]] >> cell & 1
    state["marks"][player, board] |= 1 << cell
    state["won"][player] |= wins << board
    state["closed"] |= (wins | (empty_cells(state, board) == 0)) << board


@inlined
def step(state: Record, move: int) -> None:
    state["last"] = move
    mark(state, to_move(state), state["last"] // 9, state["last"] % 9)
    state["turn"] += 1


@inlined
def is_over(state: Record) -> bool:
    return bool(state["closed"] == ALL or has_line(state["won"][1 - to_move(state)]))


@kernel
def score(state: Record, player: int) -> int:
    return LINE_SCORE if has_line(state["won"][player]) else popcount(state["won"][player])


def place_of(state: Record, player: int, move: int) -> Point:
    return SWAP[move] % 9 + 0.5, SWAP[move] // 9 + 0.5


def picture(state: Record) -> list[Shape]:
    shapes: list[Shape] = []
    for board in range(9):
        owners = [seat_color(p) + "/light" for p in range(2) if state["won"][p] >> board & 1]
        x, y = board % 3 * 3 + 0.06, board // 3 * 3 + 0.06
        shapes.append(Box(x, y, 2.88, 2.88, corner=0.15, color=(*owners, "floor")[0]))
    for move in range(MOVES):
        x, y = place_of(state, 0, move)
        owners = [seat_color(p) for p in range(2) if state["marks"][p, move // 9] >> move % 9 & 1]
        shapes.append(Circle(x, y, 0.34 if owners else 0.05, color=(*owners, "muted")[0]))
    return shapes


def input_text(state: Record, player: int, legal: list[list[int]], first: bool) -> str:
    """The rival's last move, how many moves there are, and each of them."""
    last, *moves = (f"{SWAP[move] // 9} {SWAP[move] % 9}" for move in (state["last"], *legal[0]))
    return "\n".join([last if state["turn"] else "-1 -1", str(len(moves)), *moves, ""])


@kernel
def read_input(text: Record, state: Record, player: int) -> int:
    row = read_int(text)
    column = read_int(text)
    if 0 <= row < 9 and 0 <= column < 9:
        step(state, SWAP[9 * row + column])
    for _ in range(2 * read_int(text)):
        read_int(text)
    return to_move(state)


@kernel
def write_move(text: Record, state: Record, player: int, move: int) -> None:
    write_int(text, SWAP[move] // 9)
    write_text(text, " ")
    write_int(text, SWAP[move] % 9)


# What follows is optional: it makes the bots stronger, and tells a network what to look at.


@kernel
def cell_by_lot(cells: int, lot: int) -> int:
    for _ in range(lot * popcount(cells) // LOTS):
        cells &= cells - 1
    return lowest_bit(cells | 1 << 9)


EMPTIES = record(by_board=("u4", 9))
LOTS = 64
CELL_BY_LOT = tabulate(cell_by_lot, "u1", ALL + 1, LOTS)


@kernel
def playout(state: Record, rng: Record) -> None:
    """A random open board, and there a cell that wins the game, or else a random one."""
    player, boards = to_move(state), ALL ^ wide(state["closed"])
    own, rival = wide(state["won"][player]), wide(state["won"][1 - player])
    board, turn = wide(state["last"] % 9 if state["turn"] else 9), wide(state["turn"])
    empties, lots = local(EMPTIES)["by_board"], 0  # One random number gives five lots.
    for each in range(9):
        empties[each] = empty_cells(state, each)
    while boards:
        if not boards >> board & 1:
            board = wide(CELL_BY_LOT[boards & ALL, below(rng, LOTS)])
        marks, empty = wide(state["marks"][turn & 1, board]), wide(empties[board])
        if (COMPLETING[marks] & empty) * (COMPLETING[own & ALL] >> board & 1):
            own, rival, turn = rival, own | 1 << board, turn + 1
            break
        lots = lots // LOTS if lots >= LOTS * LOTS else below(rng, LOTS**5) + LOTS**5
        cell = wide(CELL_BY_LOT[empty, lots % LOTS])
        wins = COMPLETING[marks] >> cell & 1
        state["marks"][turn & 1, board], empties[board] = marks | 1 << cell, empty ^ 1 << cell
        boards ^= (wins | (empty == 1 << cell)) << board
        own, rival, board, turn = rival, own | wins << board, cell, turn + 1
    state["won"][turn & 1], state["won"][1 - (turn & 1)] = own, rival
    state["closed"], state["turn"] = ALL ^ boards, turn


SETS, FLAGS = 45, 5
"""A board's features: five sets of cells, and then five flags."""
FEATURES = 9 * (SETS + FLAGS)
SQUARE = np.arange(9).reshape(3, 3)
TURNED = [np.rot90(square, turns).flatten() for square in (SQUARE, SQUARE.T) for turns in range(4)]
SYMMETRIES = [
    (
        np.add.outer(
            (SETS + FLAGS) * to,
            [*np.add.outer(range(0, SETS, 9), to).flat, *range(SETS, SETS + FLAGS)],
        ).flat[:],
        np.add.outer(9 * to, to).flat[:],
    )
    for to in TURNED[1:]
]


@kernel
def features(state: Record, player: int, active: Array) -> int:
    """For an open board: each side's marks and winning cells, the legal cells, and whether the
    board would win either side the game. For a closed one: won, lost or drawn."""
    won, lost, count = wide(state["won"][player]), wide(state["won"][1 - player]), 0
    playable = open_boards(state)
    for board in range(9):
        own, rival = wide(state["marks"][player, board]), wide(state["marks"][1 - player, board])
        empty = ALL ^ (own | rival)
        bits = (
            own | rival << 9 | (COMPLETING[own] & empty) << 18 | (COMPLETING[rival] & empty) << 27
        )
        bits |= empty * (playable >> board & 1) << 36
        bits |= (COMPLETING[won] >> board & 1 | (COMPLETING[lost] >> board & 1) << 1) << SETS
        if state["closed"] >> board & 1:
            bits = 1 << SETS + (2 if won >> board & 1 else 3 if lost >> board & 1 else 4)
        while bits:
            active[count] = (SETS + FLAGS) * board + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    return count
