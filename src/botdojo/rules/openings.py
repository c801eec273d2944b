"""Openings of a rules file: the numbers of the first moves, as in `3 3 2`.

Where moves are simultaneous, commas join those of one step, as in `0,2 1,1`.
"""

import itertools
import random
from collections.abc import Sequence

from botdojo.core.errors import UserError
from botdojo.core.jit import Record
from botdojo.core.rng import new_rng
from botdojo.rules.check import tells_whole_state
from botdojo.rules.simulator import Simulator, Situation

ENOUGH = 1000
"""The default openings are the shortest that lead to this many states."""
_LONGEST = 8
_SHARE_OF_GAME = 1 / 3
_CHOICES = 50
"""The most ways on from one state that are tried."""


def choose_openings(simulator: Simulator, given: Sequence[str]) -> list[str]:
    """Those given, checked; or else the default ones, if the seed does not vary the games."""
    rules = simulator.rules
    starts = [simulator.start(rules.MIN_PLAYERS, new_rng(seed)) for seed in range(8)]
    is_fixed = not rules.CHANCE and len({start.state.tobytes() for start in starts}) == 1
    if given and not tells_whole_state(simulator):
        raise UserError("This game takes no openings: its protocol cannot tell a bot of one.")
    if is_fixed and rules.MIN_PLAYERS == rules.MAX_PLAYERS:
        for opening in given:
            play_opening(simulator, starts[0], opening, new_rng(0))
    if given or not (is_fixed and tells_whole_state(simulator)):
        return [" ".join(opening.split()) for opening in given]
    if rules.MIN_PLAYERS < rules.MAX_PLAYERS:
        return [" ".join("?" * rules.MAX_PLAYERS)]
    return _varied(simulator, starts[0])


def play_opening(simulator: Simulator, now: Situation, opening: str, rng: Record) -> Situation:
    """A step written as `?` is left to the seed."""
    chance = random.Random(int(rng["word"]))
    for step in opening.split():
        units = now.moving_units()
        moves = [chance.choice(now.legal[unit]) for unit in units]
        if step != "?":
            moves = [int(word) if word.isdecimal() else -1 for word in step[:200].split(",")]
        legal = [now.legal[unit] for unit in units]
        if len(moves) != len(units) or not all(map(list.__contains__, legal, moves, strict=True)):
            choices = " and then ".join(f"one of {sorted(each)}" for each in legal)
            raise UserError(f"In the opening {opening!r}, {step!r} must be {choices}.")
        after = simulator.after(now, dict(zip(units, moves, strict=True)), rng)
        if after.over and step != "?":
            raise UserError(f"The opening {opening!r} ends the game.")
        now = now if after.over else after
    return now


def _varied(simulator: Simulator, start: Situation) -> list[str]:
    chance, rng = random.Random(0), new_rng(0)
    lines = {"": start}
    for _ in range(min(_LONGEST, int(simulator.rules.MAX_TURNS * _SHARE_OF_GAME))):
        longer: dict[bytes, tuple[str, Situation]] = {}
        for line, now in lines.items():
            units = now.moving_units()
            for moves in _some_moves([now.legal[unit] for unit in units], chance):
                after = simulator.after(now, dict(zip(units, moves, strict=True)), rng)
                if not after.over:
                    step = ",".join(map(str, moves))
                    longer.setdefault(after.state.tobytes(), (f"{line} {step}".strip(), after))
        if len(longer) < len(lines):
            break
        lines = dict(longer.values())
        if len(lines) >= ENOUGH:
            break
    return sorted(filter(None, lines))


def _some_moves(legal: list[list[int]], chance: random.Random) -> list[tuple[int, ...]]:
    every = list(itertools.islice(itertools.product(*legal), _CHOICES + 1))
    if len(every) <= _CHOICES:
        return every
    return [tuple(map(chance.choice, legal)) for _ in range(_CHOICES)]
