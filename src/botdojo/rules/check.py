"""Trying out a rules file before it is trusted: random games, with every kernel checked."""

import functools
import random
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record
from botdojo.core.jit_checked import checked
from botdojo.core.rng import new_rng
from botdojo.core.shapes import Point, Shape, encode_json
from botdojo.core.text import new_text
from botdojo.rules.contract import Rules
from botdojo.rules.mistakes import mistake_in
from botdojo.rules.simulator import Simulator, Situation, simulator_of
from botdojo.rules.wire import UNKNOWN_PLAYER
from botdojo.search.model import NO_MOVE

STEPS = 3000
"""Random games are played until they add up to this many."""

Step = tuple[Situation, dict[int, int]]
"""A situation, and the moves then made: none at the end of the game."""


@functools.cache
def check(rules: Rules) -> None:
    """Raises `UserError`, at the user's own line, for the first mistake found."""
    simulator, steps, seed = simulator_of(rules), 0, 0
    while steps < STEPS:
        game = list(random_game(simulator, seed))
        for situation, _ in game[:-1]:
            _check_hints(simulator, situation, seed)
        if seed < 2:
            _check_repeats(simulator, game, seed)
            _check_protocol(simulator, game)
            _check_picture(simulator, game[:: len(game) // 4 + 1] + game[-1:])
        steps, seed = steps + len(game), seed + 1
    _check_symmetries(rules)


def random_game(simulator: Simulator, seed: int) -> Iterator[Step]:
    rules, rng, chance = simulator.rules, new_rng(seed), random.Random(seed)
    counts = range(rules.MAX_PLAYERS, rules.MIN_PLAYERS - 1, -1)
    now = simulator.start(counts[seed % len(counts)], rng)
    if now.over:
        raise mistake_in(rules.is_over, f"the game is over before its first move. {now}")
    for _ in range(rules.MAX_TURNS):
        moves = {unit: chance.choice(now.legal[unit]) for unit in now.moving_units()}
        yield now, moves
        now = simulator.after(now, moves, rng)
        if now.over:
            yield now, {}
            return
    raise endless(rules, now)


def endless(rules: Rules, situation: Situation) -> UserError:
    advice = "Count the turns in STATE and end it, or raise MAX_TURNS"
    message = f"a game had not ended after {rules.MAX_TURNS:,} steps. {advice}. {situation}"
    return mistake_in(rules.is_over, message)


def _check_repeats(simulator: Simulator, game: list[Step], seed: int) -> None:
    for turn, (again, _) in enumerate(random_game(simulator, seed)):
        if again.state.tobytes() != game[turn][0].state.tobytes():
            kernel = simulator.rules.file.step if turn else simulator.rules.start
            advice = "Take rng as the last argument, and use below(rng, n) or uniform(rng)"
            raise mistake_in(kernel, f"one seed gave two different games. {advice}")


@functools.cache
def _checked(rules: Rules, name: str) -> Any:
    """An optional kernel, for Python to call."""
    kernel = getattr(rules, name)
    return checked(getattr(kernel, "py_func", kernel))


def _check_hints(simulator: Simulator, now: Situation, seed: int) -> None:
    """The optional kernels, which only the searches call."""
    rules, unit = simulator.rules, now.moving_units()[seed % len(now.moving_units())]
    player, before = unit // rules.UNITS, now.state.tobytes()

    def call(name: str, *arguments: object) -> Any:
        state = simulator.state_from(before)
        result = simulator.call(_checked(rules, name), state, *arguments)
        if name != "playout" and state.tobytes() != before:
            raise mistake_in(getattr(rules, name), "it must leave the state as it is")
        return result

    def require(name: str, holds: bool, wanted: str, found: object) -> None:
        if not holds:
            raise mistake_in(getattr(rules, name), f"it must {wanted}, not {found}. {now}")

    def listed(name: str, who: int, size: int) -> list[int]:
        numbers: Array = np.full(size, NO_MOVE)
        count = call(name, who, numbers)
        return simulator.listed(getattr(rules, name), numbers, count)

    if "evaluate" in rules.given:
        value, most = call("evaluate", player), 1 if len(now.scores) > 1 else np.inf
        require("evaluate", abs(value) <= most, "return a number from -1 to 1", value)
    if "candidate_moves" in rules.given:
        moves = listed("candidate_moves", unit, rules.MOVES)
        is_right = bool(moves) and set(moves) <= set(now.legal[unit])
        require("candidate_moves", is_right, "list one or more legal moves", moves)
    if "prior" in rules.given:
        weight = call("prior", unit, now.legal[unit][seed % len(now.legal[unit])])
        require("prior", 0 < weight < np.inf, "return a positive number", weight)
    if "key" in rules.given:
        call("key")
    if "features" in rules.given:
        listed("features", player, rules.FEATURES)
    if "playout" in rules.given:
        call("playout", new_rng(seed))


def read_input(simulator: Simulator, data: bytes, state: Record, player: int) -> int:
    """The file's `read_input`, checked, on the whole of a turn's input."""
    rules, text = simulator.rules, new_text()
    text["data"][: len(data)], text["size"] = np.frombuffer(data, np.uint8), len(data)
    try:
        found: int = simulator.call(_checked(rules, "read_input"), text, state, player)
    except UserError:
        if text["at"] < text["size"]:
            raise
        raise mistake_in(rules.read_input, f"it reads past the end of {data[:80]!r}") from None
    if len(data[text["at"] :].splitlines()) > 1:
        raise mistake_in(rules.read_input, f"it leaves {data[text['at'] :][:60]!r} unread")
    return found


def _check_protocol(simulator: Simulator, game: list[Step]) -> None:
    """A bot that reads its input must come to the moves that the referee allows."""
    rules = simulator.rules
    for now, _ in game:
        for unit in now.moving_units():
            simulator.replies(now, unit)
    if "read_input" not in rules.given:
        return
    for player in range(len(game[0][0].scores)):
        state, known = np.zeros(1, rules.STATE)[0], UNKNOWN_PLAYER
        for now, moves in (step for step in game if step[0].moving_units(player)):
            data = simulator.input_for(now, player, first=known == UNKNOWN_PLAYER)
            known = read_input(simulator, data, state, known)
            if known not in range(len(now.scores)):
                raise mistake_in(rules.read_input, f"it must return the player, not {known}")
            seen = simulator.survey(state)
            theirs = [sorted(simulator.replies(seen, unit)) for unit in seen.moving_units(known)]
            ours = [sorted(simulator.replies(now, unit)) for unit in now.moving_units(player)]
            if theirs != ours:
                message = f"after reading {data[:80]!r}, a bot has other moves than it should"
                raise mistake_in(rules.read_input, message)
            if not (rules.SIMULTANEOUS or rules.CHANCE):
                state = simulator.after(seen, {known: moves[player]}, new_rng(0)).state


@functools.cache
def tells_whole_state(simulator: Simulator) -> bool:
    """Whether a bot whose first input comes in mid-game learns the state from it."""
    if "read_input" not in simulator.rules.given:
        return True
    for now, moves in random_game(simulator, 0):
        for unit in moves:
            state = np.zeros(1, simulator.rules.STATE)[0]
            data = simulator.input_for(now, unit // simulator.rules.UNITS, first=True)
            try:
                read_input(simulator, data, state, UNKNOWN_PLAYER)
            except UserError:
                return False
            if state != now.state:
                return False
    return True


def _check_picture(simulator: Simulator, steps: list[Step]) -> None:
    rules = simulator.rules

    def require(function: Any, kind: Any, wanted: str, *arguments: object) -> None:
        try:
            msgspec.json.decode(encode_json(simulator.call(function, *arguments)), type=kind)
        except (TypeError, msgspec.ValidationError) as error:
            raise mistake_in(function, f"it must return {wanted}: {error}") from None

    for now, moves in steps:
        require(rules.picture, list[Shape], "a list of shapes", now.state)
        for unit, move in moves.items() if rules.place_of else ():
            require(rules.place_of, Point, "(x, y)", now.state, unit, move)


def _check_symmetries(rules: Rules) -> None:
    for number, pair in enumerate(rules.SYMMETRIES):
        if [sorted(each) for each in pair] != [[*range(rules.FEATURES)], [*range(rules.MOVES)]]:
            raise UserError(
                f"SYMMETRIES[{number}] must be two lists: every number below FEATURES, once, and "
                "every number below MOVES, once."
            )
