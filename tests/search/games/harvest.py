"""One player walks two units along a row for four turns, and scores each cell once."""

from botdojo.rules import below, kernel, record

PLAYERS, UNITS, MOVES = 1, 2, 2
CELLS, TURNS = 12, 4
SIZE = CELLS, 1
STATE = record(crop=("i2", CELLS), cell=("i2", UNITS), score="i2", turn="i2")


@kernel
def start(state, rng):
    for cell in range(CELLS):
        state["crop"][cell] = below(rng, 100)
    state["cell"][0], state["cell"][1] = 1, 6


@kernel
def legal_moves(state, unit, moves):
    moves[0], moves[1] = 1, 0  # Right, and left unless at the edge.
    return 2 if state["cell"][unit] else 1


@kernel
def step(state, moves):
    for unit in range(UNITS):
        state["cell"][unit] += 2 * moves[unit] - 1
        state["score"] += state["crop"][state["cell"][unit]]
        state["crop"][state["cell"][unit]] = 0
    state["turn"] += 1


@kernel
def is_over(state):
    return state["turn"] == TURNS


@kernel
def score(state, player):
    return state["score"]


def picture(state):
    return []


def place_of(state, unit, move):
    return state["cell"][unit] + 2 * move - 0.5, 0.5
