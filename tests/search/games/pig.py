"""Pig to 12: roll (0) to add to the stake, which a 1 loses, or hold (1) to bank it."""

from botdojo.rules import below, kernel, record

PLAYERS = MOVES = 2
GOAL = 12
STATE = record(banked=("i1", 2), stake="i1", player="i1")


@kernel
def start(state, rng):
    pass


@kernel
def to_move(state):
    return state["player"]


@kernel
def legal_moves(state, player, moves):
    moves[0], moves[1] = 0, 1
    return 2


@kernel
def step(state, move, rng):
    die = 0 if move else 1 + below(rng, 6)
    state["stake"] = 0 if die == 1 else state["stake"] + die
    if die <= 1:
        state["banked"][state["player"]] += state["stake"]
        state["stake"], state["player"] = 0, 1 - state["player"]


@kernel
def is_over(state):
    return max(state["banked"][0], state["banked"][1]) >= GOAL


@kernel
def score(state, player):
    return state["banked"][player]
