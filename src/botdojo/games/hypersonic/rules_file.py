"""Hypersonic under the contract of docs/rules.md, which gives it `mcts` and the export to C++.

The physics are those of `rules`. Here are the game's start, end and score, which the engine uses
too, and the bot's end of CodinGame's protocol.
"""

from botdojo.core.jit import Array, Record, kernel, local, lowest_bit
from botdojo.core.records import record
from botdojo.core.rng import below
from botdojo.core.shapes import Point, Shape
from botdojo.games.hypersonic import rules as physics
from botdojo.games.hypersonic import scene, settings, wire
from botdojo.games.hypersonic import state as geometry
from botdojo.games.hypersonic.forecast import FORECAST, foresee, refuge
from botdojo.games.hypersonic.maps import START_CELLS, place_boxes
from botdojo.games.hypersonic.model import observe
from botdojo.games.hypersonic.protocol import encode_board, request_for
from botdojo.games.hypersonic.settings import (
    BRONZE,
    COUNTDOWN,
    FIRST_RANGE,
    FIRST_STOCK,
    FUSE,
    MAX_PLAYERS,
    WOOD1,
)
from botdojo.games.hypersonic.state import BOMB, NEIGHBOURS, WAIT, WORLD, distance_to, point
from botdojo.search.bitboard import has, load
from botdojo.search.nodes import copy_record

PLAYERS = (2, MAX_PLAYERS)
MOVES = geometry.MOVES
SIZE = (settings.WIDTH, settings.HEIGHT)
MAX_TURNS = settings.MAX_TURNS
TURN_SECONDS, FIRST_TURN_SECONDS = settings.TURN_SECONDS, settings.FIRST_TURN_SECONDS

STATE = record(
    world=WORLD,
    players="i2",
    lasted=("i2", MAX_PLAYERS),  # the turns that each player has begun alive
    idle_turns="i2",  # in a row
    bare_turns="i2",  # that ended with no box on the grid
)

_SURVIVAL_BONUS, _BONUS_A_TURN = 1_000_000, 100
_SEEDS = 2**31

# The evaluation, in boxes
_POWER, _BOX_PULL, _DEATH, _CLEAR_LEAD = 0.4, 0.08, 30.0, 4.0
_ENOUGH_BOMBS, _ENOUGH_RANGE = 5, 7

_MOVES = record(by_player=("i8", MAX_PLAYERS))


@kernel
def start(state: Record, rng: Record) -> None:
    world = state["world"]
    world["league"], world["alive"] = BRONZE, (1 << state["players"]) - 1
    place_boxes(world, below(rng, _SEEDS))
    for player in range(state["players"]):
        world["cell"][player] = START_CELLS[player]
        world["stock"][player], world["range"][player] = FIRST_STOCK, FIRST_RANGE


@kernel
def legal_moves(state: Record, player: int, moves: Array) -> int:
    world = state["world"]
    return _listed(physics.legal_moves(world, player) * physics.is_alive(world, player), moves)


@kernel
def _listed(mask: int, moves: Array) -> int:
    count = 0
    while mask:
        moves[count], count = lowest_bit(mask), count + 1
        mask &= mask - 1
    return count


@kernel
def step(state: Record, moves: Array) -> None:
    before = local(WORLD)
    copy_record(before, state["world"])
    physics.step(state["world"], moves)
    count_turn(state, before)


@kernel
def count_turn(state: Record, before: Record) -> None:
    """Keep the counts that end and rank a game, given its world before the last turn."""
    world = state["world"]
    idle = before["bombs"] == 0 and world["bombs"] == 0
    for player in range(MAX_PLAYERS):
        state["lasted"][player] += physics.is_alive(before, player)
        idle = idle and world["cell"][player] == before["cell"][player]
    state["idle_turns"] = state["idle_turns"] + 1 if idle else 0
    state["bare_turns"] += not load(world["boxes"])


@kernel
def has_ended(state: Record, turns: int, countdown: bool) -> bool:
    """`is_over`, under a user's settings."""
    world, bare = state["world"], state["bare_turns"]
    return bool(
        world["alive"] & world["alive"] - 1 == 0
        or world["turn"] >= turns
        or state["idle_turns"] >= COUNTDOWN
        or (world["league"] < WOOD1 and bare > 0)
        or (world["league"] == BRONZE and countdown and bare >= COUNTDOWN)
    )


@kernel
def is_over(state: Record) -> bool:
    return has_ended(state, MAX_TURNS, True)


@kernel
def score(state: Record, player: int) -> int:
    """Survivors come first, then later deaths; boxes destroyed decide within each group."""
    alive = physics.is_alive(state["world"], player)
    bonus = _SURVIVAL_BONUS if alive else _BONUS_A_TURN * state["lasted"][player]
    return int(state["world"]["points"][player] + bonus)


@kernel
def candidate_moves(state: Record, player: int, moves: Array) -> int:
    """The moves that leave an escape if all others stand still; failing that, to stand still."""
    world, after, forecast = state["world"], local(WORLD), local(FORECAST)
    if not physics.is_alive(world, player):
        return 0
    legal, safe, trial = physics.legal_moves(world, player), 0, local(_MOVES)["by_player"]
    trial[:] = WAIT
    for bomb in range(1 + (legal >> WAIT + BOMB & 1)):
        trial[player] = WAIT + bomb
        copy_record(after, world)
        physics.step(after, trial)
        foresee(forecast, after)
        safe |= physics.steps_onto(world, player, refuge(forecast, FUSE)) << bomb
    return _listed(legal & safe if legal & safe else 1 << WAIT, moves)


@kernel
def evaluate(state: Record, player: int) -> float:
    """The lead over the best rival once every bomb has gone off, from -1 to 1."""
    world, forecast = state["world"], local(FORECAST)
    foresee(forecast, world)
    settled, safe = forecast["world"], refuge(forecast, FUSE)
    own = best = -_DEATH
    for other in range(state["players"]):
        cell = world["cell"][other]
        if physics.is_alive(world, other) and has(safe, cell):
            bombs, reach = settled["stock"][other], settled["range"][other]
            worth = _POWER * (min(bombs, _ENOUGH_BOMBS) + min(reach, _ENOUGH_RANGE))
            worth += settled["points"][other]
            worth -= _BOX_PULL * distance_to(load(settled["boxes"]), cell)
            own, best = (worth, best) if other == player else (own, max(best, worth))
    return (own - best) / (abs(own - best) + _CLEAR_LEAD)


@kernel
def follow(state: Record, seen: Record) -> None:
    """Move a bot's state on to the world that it is shown, which lacks the points.

    Blasts do not depend on the moves, so the last world tells what each player has earned since.
    """
    world, before = state["world"], local(WORLD)
    copy_record(before, world)
    exploding, flames = physics.trace(world)
    physics.burn(world, exploding, flames)
    for player in range(MAX_PLAYERS):
        seen["points"][player] = world["points"][player]
        if physics.is_alive(seen, player):
            state["players"] = max(state["players"], player + 1)
    copy_record(world, seen)
    if before["alive"]:
        count_turn(state, before)


def picture(state: Record) -> list[Shape]:
    seen = observe(state["world"][None])
    points = state["world"]["points"].tolist()
    names = [f"player {seat}" for seat in range(len(points))]
    return scene.ground(seen) + scene.draw(seen, points, {}, names)


def place_of(state: Record, player: int, move: int) -> Point:
    """Where the move leads. One that drops a bomb shows a little lower."""
    x, y = scene.centre(*point(NEIGHBOURS[state["world"]["cell"][player], move >> 1]))
    return x, y + (0.25 if move & BOMB else -0.1)


def input_text(state: Record, player: int, legal: object, first: bool) -> str:
    board = encode_board(observe(state["world"][None]))
    return request_for(player, 0 if first else 1, board).data.decode()


@kernel
def read_input(text: Record, state: Record, player: int) -> int:
    seen = local(WORLD)
    if player < 0:
        player = wire.read_header(text)
    else:
        seen["turn"] = state["world"]["turn"] + 1
    wire.read_world(text, seen)
    follow(state, seen)
    return player


@kernel
def write_move(text: Record, state: Record, player: int, move: int) -> None:
    wire.write_action(text, NEIGHBOURS[state["world"]["cell"][player], move >> 1], move & BOMB)
