"""Nim with three heaps of up to five. Move `5 * heap + n` takes n + 1 stones; the last one wins."""

from botdojo.rules import below, kernel, record

PLAYERS = 2
MOVES = MAX_TURNS = 15
STATE = record(heaps=("i1", 3), player="i1")


@kernel
def start(state, rng):
    for heap in range(3):
        state["heaps"][heap] = 1 + below(rng, 5)


@kernel
def to_move(state):
    return state["player"]


@kernel
def legal_moves(state, player, moves):
    count = 0
    for heap in range(3):
        for taken in range(state["heaps"][heap]):
            moves[count] = 5 * heap + taken
            count += 1
    return count


@kernel
def step(state, move):
    state["heaps"][move // 5] -= move % 5 + 1
    state["player"] ^= 1


@kernel
def is_over(state):
    return state["heaps"][0] + state["heaps"][1] + state["heaps"][2] == 0


@kernel
def score(state, player):
    return 1 if is_over(state) and player != state["player"] else 0
