"""Coins: walk a square board, and pick up more coins than your rivals.

Change this into your own game. A function with `@kernel` is compiled: it works on numbers and
records, and makes no lists. docs/rules.md in botdojo has all that a rules file may hold.
"""

from botdojo.core.shapes import Circle, Point, Shape, seat_color
from botdojo.rules import Array, Record, below, kernel, record

WIDTH, HEIGHT = SIZE = 9, 9
COINS = 20
DX, DY = (0, 1, 0, -1), (-1, 0, 1, 0)

PLAYERS = (2, 4)
MOVES = 4  # up, right, down, left
MAX_TURNS = 40
STATE = record(
    coin=("i1", (HEIGHT, WIDTH)),
    x=("i1", 4),
    y=("i1", 4),
    purse=("i1", 4),
    players="i1",
    turn="i2",
)


@kernel
def start(state: Record, rng: Record) -> None:
    for player in range(state["players"]):
        state["x"][player], state["y"][player] = below(rng, WIDTH), below(rng, HEIGHT)
    for _ in range(COINS):
        state["coin"][below(rng, HEIGHT), below(rng, WIDTH)] = 1


@kernel
def legal_moves(state: Record, player: int, moves: Array) -> int:
    count = 0
    for move in range(MOVES):
        x, y = state["x"][player] + DX[move], state["y"][player] + DY[move]
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            moves[count] = move
            count += 1
    return count


@kernel
def step(state: Record, moves: Array) -> None:
    """All move at once. For a game of turns, add `to_move(state)`, and take a single move here."""
    for player in range(state["players"]):
        state["x"][player] += DX[moves[player]]
        state["y"][player] += DY[moves[player]]
        state["purse"][player] += state["coin"][state["y"][player], state["x"][player]]
    for player in range(state["players"]):
        state["coin"][state["y"][player], state["x"][player]] = 0
    state["turn"] += 1


@kernel
def is_over(state: Record) -> bool:
    return bool(state["turn"] == MAX_TURNS)


@kernel
def score(state: Record, player: int) -> int:
    return int(state["purse"][player])


def picture(state: Record) -> list[Shape]:
    cells = zip(*state["coin"].nonzero(), strict=True)
    shapes: list[Shape] = [Circle(x + 0.5, y + 0.5, 0.15, color="warn") for y, x in cells]
    for player in range(state["players"]):
        x, y = state["x"][player] + 0.5, state["y"][player] + 0.5
        shapes.append(Circle(x, y, 0.35, color=seat_color(player), id=f"player {player}"))
    return shapes


def place_of(state: Record, player: int, move: int) -> Point:
    return state["x"][player] + DX[move] + 0.5, state["y"][player] + DY[move] + 0.5
