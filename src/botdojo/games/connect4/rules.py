"""Connect Four: drop discs into seven columns, and be first to get four in a line.

A move is a column. Each player's discs are the bits of one word, and the spare bit on top of each
column keeps a line from running on into the next (John Tromp's layout):

    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42
"""

from typing import Any

from botdojo.core.shapes import Box, Circle, Point, Shape, seat_color
from botdojo.rules import Array, Record, below, inlined, kernel, lowest_bit, popcount, record

WIDTH, HEIGHT = SIZE = 7, 6
STRIDE = HEIGHT + 1
COLUMN = (1 << HEIGHT) - 1
BOTTOM = sum(1 << STRIDE * column for column in range(WIDTH))
BOARD = BOTTOM * COLUMN
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)

PLAYERS = 2
MOVES = WIDTH
MAX_TURNS = WIDTH * HEIGHT
STATE = record(discs=("i8", 2), turn="i4", won="i4")  # `won`: by the last move


@inlined
def playable(state: Record) -> int:
    """The lowest empty cell of each column."""
    return int((state["discs"][0] | state["discs"][1]) + BOTTOM & BOARD)


@inlined
def threats(discs: int) -> int:
    """The cells, empty or not, that would complete a line of four."""
    cells = discs << 1 & discs << 2 & discs << 3
    for way in (STRIDE - 1, STRIDE, STRIDE + 1):
        cells |= discs << way & discs << 2 * way & (discs << 3 * way | discs >> way)
        cells |= discs >> way & discs >> 2 * way & (discs >> 3 * way | discs << way)
    return cells & BOARD


@inlined
def columns_of(cells: int, moves: Array) -> int:
    count = 0
    for column in CENTRE_FIRST:
        if cells >> STRIDE * column & COLUMN:
            moves[count] = column
            count += 1
    return count


@kernel
def start(state: Record, rng: Record) -> None:
    """The empty board is all zeros."""


@inlined
def to_move(state: Record) -> int:
    return int(state["turn"] & 1)


@kernel
def legal_moves(state: Record, player: int, moves: Array) -> int:
    return columns_of(playable(state), moves)


@inlined
def step(state: Record, move: int) -> None:
    disc, player = playable(state) & COLUMN << STRIDE * move, to_move(state)
    state["won"] = threats(state["discs"][player]) & disc != 0
    state["discs"][player] |= disc
    state["turn"] += 1


@inlined
def is_over(state: Record) -> bool:
    return bool(state["won"] or state["turn"] == MAX_TURNS)


@kernel
def score(state: Record, player: int) -> int:
    return int(state["won"]) if player != to_move(state) else 0


def picture(state: Record) -> list[Shape]:
    shapes: list[Shape] = [Box(0, 0, WIDTH, HEIGHT, corner=0.2, color="wall")]
    for column in range(WIDTH):
        for row in range(HEIGHT):
            owners = [p for p in range(2) if state["discs"][p] >> STRIDE * column + row & 1]
            color = seat_color(owners[0]) if owners else "floor"
            shapes.append(Circle(column + 0.5, HEIGHT - row - 0.5, 0.42, color=color))
    return shapes


def place_of(state: Record, player: int, move: int) -> Point:
    taken = int(state["discs"][0] | state["discs"][1]) >> STRIDE * move & COLUMN
    return move + 0.5, HEIGHT - taken.bit_count() - 0.5


def kaggle_input(observation: dict[str, Any], configuration: dict[str, Any]) -> str:
    """ConnectX's board, which runs row by row from the top, as a turn's input."""
    if [configuration[key] for key in ("columns", "rows", "inarow")] != [WIDTH, HEIGHT, 4]:
        raise ValueError("connect4 has 7 columns, 6 rows and 4 in a row")
    board, discs = observation["board"], [0, 0, 0]
    for cell, mark in enumerate(board):
        discs[mark] |= 1 << STRIDE * (cell % WIDTH) + HEIGHT - 1 - cell // WIDTH
    turn, moves = len(board) - board.count(0), [x for x in CENTRE_FIRST if not board[x]]
    lines = [[turn % 2], discs[1:], [turn], [0], [len(moves), *moves]]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


# What follows is optional: it makes the bots stronger, and tells a network what to look at.


@inlined
def sensible(cells: int, own_threats: int, rival_threats: int) -> int:
    """Of the playable cells: a win, or else a block, or else those not under a rival's win."""
    return cells & own_threats or cells & rival_threats or cells & ~(rival_threats >> 1) or cells


@kernel
def candidate_moves(state: Record, player: int, moves: Array) -> int:
    own, rival = threats(state["discs"][player]), threats(state["discs"][1 - player])
    return columns_of(sensible(playable(state), own, rival), moves)


@kernel
def playout(state: Record, rng: Record) -> None:
    """Random candidate moves. Only the threats of whoever has just moved need working out."""
    own, rival = (
        threats(state["discs"][to_move(state)]),
        threats(state["discs"][1 - to_move(state)]),
    )
    while not is_over(state):
        cells, disc, player = sensible(playable(state), own, rival), 0, to_move(state)
        while not disc:
            disc = cells & COLUMN << STRIDE * below(rng, WIDTH)
            disc = disc if cells & cells - 1 else cells
        state["discs"][player] |= disc
        state["won"], state["turn"] = own & disc != 0, state["turn"] + 1
        own, rival = rival, threats(state["discs"][player])


@kernel
def evaluate(state: Record, player: int) -> float:
    """Threats, of which the first player needs those on odd rows and the second on even ones."""
    empty, lead = BOARD & ~(state["discs"][0] | state["discs"][1]), 0
    for side in range(2):
        cells = threats(state["discs"][side]) & empty
        worth = 2 * popcount(cells) + 3 * popcount(cells & BOTTOM * 0b010101 << side)
        worth += popcount(state["discs"][side] & COLUMN << STRIDE * (WIDTH // 2))
        lead += worth if side == player else -worth
    return lead / (abs(lead) + 12)


CELLS, SETS = WIDTH * STRIDE, 5
FEATURES = SETS * CELLS
MIRROR = [STRIDE * (WIDTH - 1 - cell // STRIDE) + cell % STRIDE for cell in range(CELLS)]
SYMMETRIES = [
    ([CELLS * each + cell for each in range(SETS) for cell in MIRROR], range(WIDTH)[::-1])
]


@kernel
def features(state: Record, player: int, active: Array) -> int:
    """The player's discs and the rival's, the threats of each, and the playable cells."""
    own, rival = state["discs"][player], state["discs"][1 - player]
    empty, count = ~(own | rival), 0
    sets = (own, rival, threats(own) & empty, threats(rival) & empty, playable(state))
    for each in range(SETS):
        cells = sets[each]
        while cells:
            active[count] = CELLS * each + lowest_bit(cells)
            cells &= cells - 1
            count += 1
    return count
