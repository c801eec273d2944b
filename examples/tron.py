"""Tron: two light cycles leave walls behind them. Whoever crashes first loses.

botdojo play examples/tron.py mcts random --view
"""

from botdojo.core.shapes import Circle, Point, Shape, Tiles, seat_color
from botdojo.rules import Array, Record, kernel, record

SIDE = 13
SIZE = SIDE, SIDE
DX, DY = (0, 1, 0, -1), (-1, 0, 1, 0)

PLAYERS = 2
MOVES = 4  # up, right, down, left
MAX_TURNS = SIDE * SIDE // 2
STATE = record(
    wall=("i1", (SIDE, SIDE)),  # 0, or 1 + its owner
    x=("i1", PLAYERS),
    y=("i1", PLAYERS),
    crashed=("i1", PLAYERS),
)


@kernel
def is_free(state: Record, x: int, y: int) -> bool:
    return 0 <= x < SIDE and 0 <= y < SIDE and not state["wall"][y, x]


@kernel
def start(state: Record, rng: Record) -> None:
    for player in range(PLAYERS):
        x, y = SIDE - 4 if player else 3, SIDE // 2
        state["x"][player], state["y"][player], state["wall"][y, x] = x, y, 1 + player


@kernel
def legal_moves(state: Record, player: int, moves: Array) -> int:
    """The ways that are free. A cycle that has none goes up, and crashes."""
    count, moves[0] = 0, 0
    for move in range(MOVES):
        if is_free(state, state["x"][player] + DX[move], state["y"][player] + DY[move]):
            moves[count] = move
            count += 1
    return max(count, 1)


@kernel
def step(state: Record, moves: Array) -> None:
    x, y = state["x"], state["y"]
    for player in range(PLAYERS):
        x[player] += DX[moves[player]]
        y[player] += DY[moves[player]]
        state["crashed"][player] = not is_free(state, x[player], y[player])
    if x[0] == x[1] and y[0] == y[1]:
        state["crashed"][:] = 1
    for player in range(PLAYERS):
        if not state["crashed"][player]:
            state["wall"][y[player], x[player]] = 1 + player


@kernel
def is_over(state: Record) -> bool:
    return bool(state["crashed"][0] or state["crashed"][1])


@kernel
def score(state: Record, player: int) -> int:
    return 0 if state["crashed"][player] else 1


def picture(state: Record) -> list[Shape]:
    rows = ["".join(map(str, row)) for row in state["wall"]]
    shapes: list[Shape] = [Tiles(rows, {"0": "floor", "1": "seat0/light", "2": "seat1/light"})]
    for player in range(PLAYERS):
        x, y = state["x"][player] + 0.5, state["y"][player] + 0.5
        shapes.append(Circle(x, y, 0.4, color=seat_color(player), id=f"cycle {player}"))
    return shapes


def place_of(state: Record, player: int, move: int) -> Point:
    return state["x"][player] + DX[move] + 0.5, state["y"][player] + DY[move] + 0.5
