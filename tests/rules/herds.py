"""One to three herders, each with two sheep that graze at once. A die says how much grows back."""

from botdojo.rules import NO_MOVE, below, kernel, record

PLAYERS = (1, 3)
UNITS = 2
MOVES = 300
MAX_TURNS = 6
SHEEP = record(eaten="i4", weight="f4")
STATE = record(players="i1", turn="i1", grass=("i2", MOVES), sheep=(SHEEP, 6))


@kernel
def start(state, rng):
    for field in range(MOVES):
        state["grass"][field] = below(rng, 9)


@kernel
def legal_moves(state, unit, moves):
    if unit % UNITS and state["turn"] % 2:  # The second sheep sleeps every other turn.
        return 0
    for field in range(MOVES):
        moves[field] = field
    return MOVES


@kernel
def step(state, moves, rng):
    for unit in range(state["players"] * UNITS):
        if moves[unit] != NO_MOVE:
            state["sheep"][unit]["eaten"] += state["grass"][moves[unit]]
            state["sheep"][unit]["weight"] -= 0.3
            state["grass"][moves[unit]] = below(rng, 3)
    state["turn"] += 1


@kernel
def is_over(state):
    return state["turn"] == MAX_TURNS


@kernel
def score(state, player):
    return state["sheep"][2 * player]["eaten"] + state["sheep"][2 * player + 1]["eaten"]
