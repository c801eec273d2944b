"""A rules file as the simulator of `botdojo verify`: `python -m botdojo.rules.predict GAME`.

Each turn it reads a seat's input and every seat's reply, and prints the input that should follow.
"""

import sys
from collections import deque
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from botdojo.core.errors import UserError
from botdojo.core.rng import new_rng
from botdojo.rules.check import read_input
from botdojo.rules.loading import load_rules
from botdojo.rules.simulator import Simulator, Situation, simulator_of
from botdojo.rules.wire import UNKNOWN_PLAYER

_ROLLS = 200
"""In a game of chance, a word is predicted only if it is the same with this many dice."""
_ANY_WORD, _ANY_LINES = b"?", b"??"


def serve(simulator: Simulator, stream: BinaryIO, out: BinaryIO) -> None:
    rules = simulator.rules
    state, player = np.zeros(1, rules.STATE)[0], UNKNOWN_PLAYER
    while count := stream.readline():
        sent = b"".join(_lines(stream, count))
        replies = [_lines(stream, stream.readline()) for _ in range(int(stream.readline()))]
        player = read_input(simulator, sent, state, player)
        now = simulator.survey(state)
        rolls = range(_ROLLS if rules.CHANCE else 1)
        inputs = {_next_input(simulator, now, player, replies, seed) for seed in rolls}
        out.write(b"".join(line + b"\n" for line in [*_common(list(inputs)), b"END"]))
        out.flush()
        if not (rules.SIMULTANEOUS or rules.CHANCE or now.over) and replies[0]:
            move = simulator.move_named(now, player, replies[0][0])
            state = (
                state if move is None else simulator.after(now, {player: move}, new_rng(0)).state
            )


def _lines(stream: BinaryIO, count: bytes) -> list[bytes]:
    return [stream.readline() for _ in range(int(count))]


def _next_input(
    simulator: Simulator, now: Situation, player: int, replies: Sequence[list[bytes]], seed: int
) -> bytes:
    """`replies` begin with the player's own."""
    rng, units = new_rng(seed), simulator.rules.UNITS
    waiting = {(player + n) % len(replies): deque(lines) for n, lines in enumerate(replies)}
    while not now.over:
        moves = {}
        for unit in now.moving_units():
            if not (lines := waiting.get(unit // units)):
                return _ANY_LINES  # That bot has failed, and the contest decides what follows.
            if (move := simulator.move_named(now, unit, line := lines.popleft())) is None:
                return b"These rules do not allow: " + line
            moves[unit] = move
        now = simulator.after(now, moves, rng)
        if now.moving_units(player):
            return simulator.input_for(now, player, first=False)
    return b"By these rules the game is over."


def _common(texts: Sequence[bytes]) -> list[bytes]:
    """What all the texts agree on."""
    pages = [[line.split() for line in text.splitlines()] for text in texts]
    lines: list[bytes] = []
    for versions in zip(*pages, strict=False):
        if len(set(map(len, versions))) > 1:
            return [*lines, _ANY_LINES]
        columns = zip(*versions, strict=True)
        lines.append(b" ".join(_ANY_WORD if len(set(each)) > 1 else each[0] for each in columns))
    return lines + [_ANY_LINES] * (len(set(map(len, pages))) > 1)


if __name__ == "__main__":
    try:
        serve(simulator_of(load_rules(sys.argv[1])), sys.stdin.buffer, sys.stdout.buffer)
    except UserError as error:
        sys.exit(str(error))
