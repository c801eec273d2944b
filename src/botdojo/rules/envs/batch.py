"""Thousands of games stepped by one call, on all cores, in NumPy arrays."""

import functools
import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record, kernel, local, threaded
from botdojo.core.records import record, wide
from botdojo.core.rng import RNG
from botdojo.rules.contract import Rules
from botdojo.rules.loading import load_rules
from botdojo.search.model import NO_MOVE

_GAMES_A_THREAD = 1024
"""Fewer are not worth waking a thread for."""


class Batch(NamedTuple):
    """Each array has a row for each game. A game that has ended shows the next one's start."""

    observations: Array
    """`FEATURES` booleans, from the side of the player to move; or by player, if all move."""
    masks: Array
    """`MOVES` booleans that say which are legal; by unit, if all move."""
    to_move: Array
    rewards: Array
    """By player: the result when a game ends, or what a lone player's step has scored."""
    done: Array


class BatchEnv:
    def __init__(
        self,
        game: str | Path,
        games: int,
        *,
        players: int | None = None,
        threads: int | None = None,
    ) -> None:
        if games < 1:
            raise UserError(f"A batch needs at least one game, not {games}.")
        self.rules = rules = load_rules(game)
        self.players = rules.player_count(players)
        self.states = np.zeros(games, rules.STATE)
        self._rngs = np.zeros(games, RNG)
        self._masks: Array = None
        parts = max(1, min(threads or psutil.cpu_count() or 1, games // _GAMES_A_THREAD))
        self._parts = list(itertools.pairwise(games * part // parts for part in range(parts + 1)))
        self._pool = ThreadPoolExecutor(parts)

    def reset(self, seed: int | None = None) -> Batch:
        """Start every game. A seed fixes all that follows, whatever the number of threads."""
        self._rngs["word"] = np.random.default_rng(seed).bit_generator.random_raw(len(self._rngs))
        return self._run(np.zeros((len(self.states), 0), np.int64))

    def step(self, actions: Any) -> Batch:
        """Play a move in each game, or one for each unit if all move. It must be legal."""
        if self._masks is None:
            raise UserError("Call reset before step.")
        actions = np.asarray(actions)
        shape = self._masks.shape[: 1 + self.rules.SIMULTANEOUS]
        if actions.shape != shape or actions.dtype.kind not in "iu":
            raise UserError(f"Actions must be whole numbers in an array of shape {shape}.")
        moves = actions.astype(np.int64, order="C").reshape(len(self.states), -1)
        if (game := _vet(self._masks, moves)) >= 0:
            raise UserError(f"In game {game}, {actions[game]} is not legal. No game has moved.")
        return self._run(moves)

    def _run(self, moves: Array) -> Batch:
        rules, games = self.rules, len(self.states)
        views, units = (self.players, self.players * rules.UNITS) if rules.SIMULTANEOUS else (1, 1)
        batch = Batch(
            np.empty((games, views, rules.FEATURES), np.bool_),
            np.empty((games, units, rules.MOVES), np.bool_),
            np.empty(games, np.int64),
            np.zeros((games, self.players), np.float32),
            np.zeros(games, np.bool_),
        )
        run = functools.partial(_stepper(rules), self.states, self._rngs, moves, batch)
        others = [self._pool.submit(run, *part) for part in self._parts[1:]]
        run(*self._parts[0])
        for other in others:
            other.result()
        self._masks = batch.masks.copy()
        if rules.SIMULTANEOUS:
            return batch
        return batch._replace(observations=batch.observations[:, 0], masks=batch.masks[:, 0])


@threaded
def _vet(masks: Array, moves: Array) -> int:
    """The first game with an illegal move, or -1. A unit with no move is given `NO_MOVE`."""
    for game in range(len(moves)):
        for unit in range(moves.shape[1]):
            move = moves[game, unit]
            if not (0 <= move < masks.shape[2] and masks[game, unit, move]):
                if masks[game, unit].sum():
                    return game
                moves[game, unit] = NO_MOVE
    return -1


@kernel
def _flag(flags: Array, numbers: Array, count: int) -> None:
    for index in range(len(flags)):
        flags[index] = False
    for index in range(count):
        flags[numbers[index]] = True


@functools.cache
def _stepper(rules: Rules) -> Callable[..., None]:
    lists = record(numbers=("i8", (max(rules.FEATURES, rules.MOVES),)))

    @kernel
    def play(state: Record, chosen: Array, rng: Record, rewards: Array) -> bool:
        before = rules.score(state, 0) if len(rewards) == 1 else 0
        rules.advance(state, chosen, rng)
        over = rules.is_over(state)
        if len(rewards) == 1:
            rewards[0] = rules.score(state, 0) - before
        elif over:
            for player in range(len(rewards)):
                rewards[player] = rules.result(state, player)
        return bool(over)

    @kernel
    def show(state: Record, observations: Array, masks: Array, numbers: Array) -> int:
        mover = wide(rules.to_move(state))  # 0 if all move
        for view in range(len(observations)):
            _flag(observations[view], numbers, rules.features(state, mover + view, numbers))
        for unit in range(len(masks)):
            _flag(masks[unit], numbers, rules.moves_of(state, mover + unit, numbers))
        return mover

    @threaded
    def step(states: Array, rngs: Array, moves: Array, out: Batch, first: int, end: int) -> None:
        """With no moves, every game starts."""
        numbers, chosen = local(lists)["numbers"], local(rules.MOVE_LIST)["chosen"]
        chosen[:] = NO_MOVE
        for game in range(first, end):
            state, rng = states[game], rngs[game]
            if moves.shape[1]:
                for unit in range(moves.shape[1]):
                    chosen[wide(rules.to_move(state)) + unit] = moves[game, unit]
                out.done[game] = play(state, chosen, rng, out.rewards[game])
            if out.done[game] or not moves.shape[1]:
                rules.new_game(state, out.rewards.shape[1], rng)
            out.to_move[game] = show(state, out.observations[game], out.masks[game], numbers)

    return step
