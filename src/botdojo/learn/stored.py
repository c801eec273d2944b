"""The positions of recorded games, read as a bot would have read them: through the protocol."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record, entry
from botdojo.core.text import new_text, take_text
from botdojo.learn.examples import SHARES, describing, example_type
from botdojo.rules.check import read_input
from botdojo.rules.contract import Rules
from botdojo.rules.simulator import Simulator, Situation, simulator_of
from botdojo.rules.wire import UNKNOWN_PLAYER
from botdojo.search.model import NO_MOVE


class Transcript(NamedTuple):
    """One seat's game."""

    turns: Sequence[tuple[bytes, bytes]]
    """Each input, and the reply."""
    result: float
    """From -1 (last) to 1 (first)."""
    kaggle: bool = False
    """Whether its inputs and replies are Kaggle's JSON."""


class Positions(NamedTuple):
    """A row for each turn of each seat."""

    states: Array
    """Records of the rules file's `STATE`."""
    players: Array
    features: Array
    """`bool[row, feature]`"""
    legal: Array
    """`bool[row, unit, move]`, for the player's own units."""
    moves: Array
    """`[row, unit]`: what the bot chose, or -1."""
    results: Array
    """How the game ended for the player, from -1 (last) to 1 (first)."""


def positions_in(rules: Rules, transcripts: Iterable[Transcript]) -> Positions:
    turns = [_read(rules, transcript) for transcript in transcripts]
    rows = np.concatenate([np.zeros(0, _row_type(rules)), *turns])
    examples = rows["example"]
    bits = np.unpackbits(examples["features"], axis=1, count=rules.FEATURES, bitorder="little")
    legal, results = examples["policy"] > 0, examples["value"]
    return Positions(rows["state"], rows["player"], bits.view(bool), legal, rows["moves"], results)


def examples_in(rules: Rules, transcript: Transcript) -> Array:
    """To play as that seat did, and expect its result."""
    return _read(rules, transcript)["example"]


def _row_type(rules: Rules) -> np.dtype[np.void]:
    fields = [("state", rules.STATE), ("player", "i8"), ("moves", "i8", (rules.UNITS,))]
    return np.dtype([*fields, ("example", example_type(rules))], align=True)


def _read(rules: Rules, transcript: Transcript) -> Array:
    rows, count = np.zeros(len(transcript.turns), _row_type(rules)), 0
    for row, (turn, legal) in zip(rows, _turns(rules, transcript), strict=False):
        player, example = int(turn["player"]), row["example"]
        row["state"], row["player"], example["value"] = turn["state"], player, transcript.result
        _describe(rules)(example, turn["state"], player)
        for own, unit in enumerate(rules.units_of(player)):
            row["moves"][own] = move = turn["moves"][unit]
            example["policy"][own, legal[unit]] = 1
            example["policy"][own, move] += SHARES * (move != NO_MOVE)
        count += 1
    return rows[:count]


def _turns(rules: Rules, transcript: Transcript) -> Iterator[tuple[Record, list[list[int]]]]:
    """Each `TURN` with its moves, and the legal ones, up to any reply that names none."""
    simulator, reply, turn = simulator_of(rules), new_text(), np.zeros(1, rules.TURN)[0]
    turn["player"] = UNKNOWN_PLAYER
    for data, said in transcript.turns:
        now = _take_input(simulator, transcript, data, turn)
        units = now.moving_units(turn["player"])
        name = _kaggle_move if transcript.kaggle else Simulator.move_named
        moves = [
            name(simulator, now, *pair) for pair in zip(units, said.splitlines(), strict=False)
        ]
        if None in moves or len(moves) < len(units):
            return
        turn["moves"] = NO_MOVE
        turn["moves"][units] = moves
        yield turn, now.legal
        rules.write_turn(reply, turn)
        take_text(reply)


def _take_input(simulator: Simulator, game: Transcript, data: bytes, turn: Record) -> Situation:
    """With every check on, since a user may name the runs of any game."""
    rules = simulator.rules
    try:
        text = data
        if game.kaggle:
            configuration = json.loads(game.turns[0][0])["configuration"]
            text = rules.file.kaggle_input(json.loads(data)["observation"], configuration).encode()
        turn["player"] = read_input(simulator, text, turn["state"], int(turn["player"]))
        if turn["player"] in range(rules.MAX_PLAYERS):
            return simulator.survey(turn["state"])
    except UserError, ValueError, LookupError, AttributeError:
        pass
    raise UserError(f"Those runs are of another game: these rules cannot read {data[:80]!r}.")


def _kaggle_move(simulator: Simulator, now: Situation, unit: int, said: bytes) -> int | None:
    action_of, played = getattr(simulator.rules.file, "kaggle_action", int), json.loads(said)
    moves = simulator.replies(now, unit).items()
    return next(
        (move for words, move in moves if action_of(b" ".join(words).decode()) == played), None
    )


@functools.cache
def _describe(rules: Rules) -> Callable[[Record, Record, int], None]:
    describe = describing(rules)

    @entry
    def describe_one(example: Record, state: Record, player: int) -> None:
        describe(example, state, player)

    return describe_one
