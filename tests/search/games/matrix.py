"""One simultaneous move each. `odds[row, column]` is the first player's chance to win, in %."""

from botdojo.rules import below, kernel, record

PLAYERS = 2
MOVES = 3
STATE = record(odds=("i1", (3, 3)), winner="i1", over="i1")


@kernel
def start(state, rng):
    pass


@kernel
def legal_moves(state, player, moves):
    for move in range(MOVES):
        moves[move] = move
    return MOVES


@kernel
def step(state, moves, rng):
    state["winner"], state["over"] = below(rng, 100) >= state["odds"][moves[0], moves[1]], 1


@kernel
def is_over(state):
    return state["over"] == 1


@kernel
def score(state, player):
    return state["over"] * (player == state["winner"])
