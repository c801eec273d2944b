"""Alpha-beta search for two players who take turns, in negamax form.

1. Iterative deepening, until the meter refuses or the result is exact.
2. A transposition table, which lasts from turn to turn.
3. Move ordering: the table's move, then by `prior` or else by history of cut-offs.
4. Principal-variation search: later moves get a null window, and a full one only if they beat it.
5. A forced move costs no depth.

With chance, a move is worth the mean of a few rolls of the dice, and nothing is ever exact.
The search keeps its own stack of frames, since Numba cannot cache recursive code.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, inlined, kernel, spend
from botdojo.core.records import record, wide
from botdojo.search.model import NO_MOVE, Evaluator, Model
from botdojo.search.nodes import copy_record
from botdojo.search.zobrist import slot_of

MAX_PLY = 120
SCALE = 10_000
"""The score of an evaluation of 1."""
WIN = 30_000
"""The score of a win, less one for each step that it takes."""

ENTRY = record(key="u8", score="i2", move="i2", depth="i1", bound="i1")
_LOWER, _UPPER, _EXACT = 1, 2, 3
_TO_THE_END = 127
"""The depth of an entry whose search met no horizon."""
_ENTRIES = 1 << 20
_INFINITY = WIN + 1
_FIRST = 1 << 60
_ROLLS = 6


class Stack(NamedTuple):
    """A search's memory. `work` has the `move`, `score`, `depth` and `exact` of the last one."""

    frames: Array
    table: Array
    work: Record


def new_stack(model: Model) -> Stack:
    moves = ("i8", (model.MOVES,))
    frame = record(
        state=model.STATE,
        key="u8",
        player="i8",
        depth="i8",  # still to search
        floor="i8",  # alpha as it was given
        alpha="i8",
        beta="i8",
        best="i8",
        best_move="i8",
        guessed="i8",  # whether an evaluation went into `best`
        count="i8",
        tried="i8",  # moves so far
        scouting="i8",  # whether the move being tried has a null window
        rolls="i8",  # of the dice for that move so far
        total="i8",  # of their scores
        moves=moves,
        merits=moves,
    )
    work = record(
        move="i8",
        score="i8",
        depth="i8",
        exact="i8",
        leaf=model.STATE,
        values=("f8", (2,)),
        priors=("f4", (model.MOVES,)),
        history=("i8", (2, model.MOVES)),
    )
    return Stack(np.zeros(MAX_PLY + 1, frame), np.zeros(_ENTRIES, ENTRY), np.zeros(1, work)[0])


def alphabeta(model: Model, evaluator: Evaluator) -> Callable[..., int]:
    """`(stack, context, params, state, rng, meter)` gives the best move.

    `params` has the fields of `rules.params.AlphaBetaParams`. A node is one step played.
    """
    enter, chance = _entering(model, evaluator), model.CHANCE

    @inlined
    def to_depth(stack: Stack, context: Any, params: Record, rng: Record, meter: Meter) -> bool:
        """Search the first frame, which has its state and window. False if the meter refused."""
        ply = 0
        while True:
            frame = stack.frames[ply]
            enter(stack, context, params, ply, rng)
            while frame["tried"] == frame["count"]:
                if frame["count"] and params["table"]:
                    _store(stack.table, frame, ply)
                if ply == 0:
                    return True
                ply -= 1
                frame = stack.frames[ply]
                _take_score(stack.work, params, frame, stack.frames[ply + 1], chance)
            if not spend(meter, 1):
                return False
            ply += 1
            child = stack.frames[ply]
            copy_record(child["state"], frame["state"])
            model.step(child["state"], frame["moves"][frame["tried"]], rng)
            child["player"] = model.to_move(child["state"])
            _pass_window(frame, child, chance)

    @kernel
    def search(
        stack: Stack, context: Any, params: Record, state: Record, rng: Record, meter: Meter
    ) -> int:
        root, work = stack.frames[0], stack.work
        copy_record(root["state"], state)
        root["player"], work["move"], work["depth"], work["exact"] = model.to_move(state), -1, 0, 0
        for move in range(model.MOVES):
            work["history"][0, move] //= 4
            work["history"][1, move] //= 4
        while work["depth"] < params["depth"] and not work["exact"]:
            root["depth"], root["alpha"], root["beta"] = work["depth"] + 1, -_INFINITY, _INFINITY
            finished = to_depth(stack, context, params, rng, meter)
            work["move"] = root["best_move"]  # The last depth's best was tried first.
            if not finished:
                break
            work["score"], work["depth"] = root["best"], work["depth"] + 1
            work["exact"] = not chance and (not root["guessed"] or abs(root["best"]) > SCALE)
        return wide(work["move"])

    return search


def _entering(model: Model, evaluator: Evaluator) -> Callable[..., None]:
    guided, values, priors = evaluator.priors is not None, evaluator.values, evaluator.priors

    @inlined
    def enter(stack: Stack, context: Any, params: Record, ply: int, rng: Record) -> None:
        """List a frame's moves, or else leave it with none and give it its `best` at once."""
        frame, work = stack.frames[ply], stack.work
        state, player = frame["state"], frame["player"]
        frame["count"], frame["tried"], frame["guessed"] = 0, 0, 0
        if model.is_over(state):
            frame["player"] = 0  # `to_move` may say anything now.
            frame["best"] = int(model.result(state, 0)) * (WIN - ply)
            return
        if frame["depth"] <= 0 or ply == MAX_PLY:
            copy_record(work["leaf"], state)
            values(context, work["leaf"], rng, work["values"])
            frame["best"] = int(max(-1.0, min(1.0, work["values"][player])) * SCALE)
            frame["guessed"] = 1
            return
        frame["best_move"] = NO_MOVE if ply else work["move"]
        if params["table"]:
            frame["key"] = model.key(state)
            if ply and _recall(stack.table, frame, ply):
                return
        count = wide(model.candidate_moves(state, player, frame["moves"]))
        by_prior = guided and params["ordering"] and count > 1
        if guided and by_prior:
            priors(context, state, player, frame["moves"], count, work["priors"])  # type: ignore[misc]
        frame["count"] = count
        _open(work, params, frame, by_prior)

    return enter


@kernel
def _open(work: Record, params: Record, frame: Record, by_prior: bool) -> None:
    for index in range(frame["count"]):
        move = frame["moves"][index]
        merit = work["history"][frame["player"], move] if params["ordering"] else 0
        merit = int(min(work["priors"][index], 1e9) * 1e6) if by_prior else merit
        frame["merits"][index] = _FIRST if move == frame["best_move"] else merit
    _bring_forward(frame)
    frame["floor"], frame["best"], frame["best_move"] = frame["alpha"], -WIN, frame["moves"][0]
    frame["scouting"], frame["rolls"], frame["total"] = 0, 0, 0


@inlined
def _bring_forward(frame: Record) -> None:
    """Make the most promising of the moves left the next one. Most are never needed in order."""
    moves, merits, at = frame["moves"], frame["merits"], frame["tried"]
    top = at
    for index in range(at + 1, frame["count"]):
        top = index if merits[index] > merits[top] else top
    moves[at], moves[top], merits[top] = moves[top], moves[at], merits[at]


@inlined
def _pass_window(frame: Record, child: Record, chance: bool) -> None:
    alpha, beta = frame["alpha"], frame["alpha"] + 1 if frame["scouting"] else frame["beta"]
    if chance:
        alpha, beta = -_INFINITY, _INFINITY
    elif child["player"] != frame["player"]:
        alpha, beta = -beta, -alpha
    child["alpha"], child["beta"] = alpha, beta
    child["depth"] = frame["depth"] - (chance or frame["count"] > 1)


@inlined
def _take_score(work: Record, params: Record, frame: Record, child: Record, chance: bool) -> None:
    """Note what a move came to, and go on to the next, unless it must be searched again."""
    score = child["best"] if child["player"] == frame["player"] else -child["best"]
    if chance:
        frame["rolls"] += 1
        frame["total"] += max(-SCALE, min(SCALE, score))
        frame["guessed"] = 1
        if frame["rolls"] < _ROLLS:
            return
        score, frame["rolls"], frame["total"] = frame["total"] // _ROLLS, 0, 0
    elif frame["scouting"] and frame["alpha"] < score < frame["beta"]:
        frame["scouting"] = 0
        return
    move = frame["moves"][frame["tried"]]
    frame["guessed"] |= child["guessed"]
    frame["tried"] += 1
    if score > frame["best"]:
        frame["best"], frame["best_move"], frame["alpha"] = score, move, max(score, frame["alpha"])
    if score >= frame["beta"]:  # The other moves, guessed or not, no longer matter.
        frame["tried"], frame["guessed"] = frame["count"], child["guessed"]
        work["history"][frame["player"], move] += frame["depth"] * frame["depth"]
    elif frame["tried"] < frame["count"]:
        frame["scouting"] = params["windows"]
        _bring_forward(frame)


@inlined
def _shifted(score: int, plies: int) -> int:
    """A win or a loss as it counts so many steps earlier."""
    return score - plies if score > SCALE else score + plies if score < -SCALE else score


@inlined
def _recall(table: Array, frame: Record, ply: int) -> bool:
    """Take the table's move for a frame. True if its score settles the frame as well."""
    entry = table[slot_of(table, frame["key"])]
    if entry["key"] != frame["key"] or not entry["bound"]:
        return False
    score, frame["best_move"] = _shifted(wide(entry["score"]), ply), entry["move"]
    high_enough = entry["bound"] & _UPPER or score >= frame["beta"]
    low_enough = entry["bound"] & _LOWER or score <= frame["alpha"]
    if entry["depth"] < frame["depth"] or not (high_enough and low_enough):
        return False
    frame["best"], frame["guessed"] = score, entry["depth"] != _TO_THE_END
    return True


@inlined
def _store(table: Array, frame: Record, ply: int) -> None:
    entry, best = table[slot_of(table, frame["key"])], frame["best"]
    entry["key"], entry["move"] = frame["key"], frame["best_move"]
    entry["score"] = _shifted(best, -ply)
    entry["depth"] = frame["depth"] if frame["guessed"] else _TO_THE_END
    entry["bound"] = (
        _LOWER if best >= frame["beta"] else _EXACT if best > frame["floor"] else _UPPER
    )
