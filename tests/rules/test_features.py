"""The features of a game that names none."""

import numpy as np
import pytest

from botdojo.rules import load_rules
from botdojo.rules.check import random_game
from botdojo.rules.simulator import simulator_of

from .files import TRON
from .test_hints import features


@pytest.mark.parametrize("game", [TRON, "hypersonic"], ids=["tron", "hypersonic"])
def test_they_are_distinct_and_tell_apart_all_states_and_players(game):
    rules, seen = load_rules(game), {}
    for seed in range(10):
        for now, _ in random_game(simulator_of(rules), seed):
            for player in range(2):
                active = features(rules, now.state, player).tolist()
                assert len(set(active)) == len(active) and set(active) <= set(range(rules.FEATURES))
                view = now.state.tobytes(), player
                assert seen.setdefault(frozenset(active), view) == view


def test_players_who_change_places_see_the_same_but_for_their_number():
    rules = load_rules(TRON)
    simulator = simulator_of(rules)
    for now, _ in random_game(simulator, 1):
        swapped = simulator.state_from(now.state.tobytes())
        for name in ("x", "y", "crashed"):
            swapped[name] = now.state[name][::-1]
        differences = np.setxor1d(features(rules, now.state, 1), features(rules, swapped, 0))
        assert differences.tolist() == [rules.FEATURES - 2, rules.FEATURES - 1]
