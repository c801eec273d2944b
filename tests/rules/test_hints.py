"""The optional kernels of `connect4` and `uttt`, against their own plain rules."""

import numpy as np
import pytest

from botdojo.core.rng import new_rng
from botdojo.rules import load_rules
from botdojo.rules.check import random_game
from botdojo.rules.simulator import simulator_of


def features(rules, state, player):
    active = np.empty(rules.FEATURES, np.int64)
    return active[: rules.features(state, player, active)]


@pytest.mark.parametrize("game", ["connect4", "uttt"])
def test_a_turned_game_has_the_turned_features(game):
    rules = load_rules(game)
    simulator = simulator_of(rules)
    for seed, (feature_to, move_to) in enumerate(rules.SYMMETRIES):
        turned = simulator.start(2, new_rng(0))
        for now, moves in random_game(simulator, seed):
            expected = np.take(feature_to, features(rules, now.state, 0))
            assert sorted(features(rules, turned.state, 0)) == sorted(expected)
            if moves:
                turned = simulator.after(
                    turned, {u: move_to[m] for u, m in moves.items()}, new_rng(0)
                )


@pytest.mark.parametrize("game", ["connect4", "uttt"])
def test_a_playout_ends_the_game_and_takes_a_win_when_every_move_is_on_one_board(game):
    rules, rng, wins = load_rules(game), new_rng(1), 0
    simulator = simulator_of(rules)
    for seed in range(30):
        steps = list(random_game(simulator, seed))
        for now, _ in steps[:-1]:
            state = simulator.state_from(now.state.tobytes())
            rules.playout(state, rng)
            assert simulator.survey(state).over
        (player,), scores = now.moving_units(), steps[-1][0].scores
        one_board = len({move // 9 for move in now.legal[player]}) == 1
        if one_board and scores[player] == {"connect4": 1, "uttt": 10}[game]:
            assert simulator.survey(state).scores[player] == scores[player]
            wins += 1
    assert wins >= 5
