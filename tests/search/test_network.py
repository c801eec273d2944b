"""The network's kernel against JAX, and its file."""

import random
import types

import numpy as np
import pytest
import safetensors.numpy

from botdojo.core.budget import Budget
from botdojo.core.errors import UserError
from botdojo.core.jit import entry, kernel
from botdojo.core.rng import new_rng
from botdojo.games.connect4 import rules as connect4
from botdojo.learn import model
from botdojo.rules.bot import Observation, first_observation
from botdojo.rules.bots import bot_class
from botdojo.rules.contract import rules_of
from botdojo.rules.weights import encode_weights, read_weights
from botdojo.search.network import network_evaluator, new_network, weights_type

from .games import nim

RULES, WIDTH = rules_of(connect4), 32
VALUES, PRIORS, _ = network_evaluator(RULES, WIDTH)


@entry
def judge(network, state, player, rng, moves, values, priors, active):
    VALUES(network, state, rng, values)
    PRIORS(network, state, player, moves, len(moves), priors)
    return RULES.evaluate(state, player), RULES.features(state, player, active)


@pytest.fixture(scope="module")
def parameters():
    rng, fresh = np.random.default_rng(1), model.new_learner(RULES, WIDTH, 1).parameters
    return {
        name: np.float32(array + rng.normal(0, 0.15, array.shape)) for name, array in fresh.items()
    }


@pytest.fixture
def file(parameters, tmp_path):
    path = tmp_path / "net.safetensors"
    path.write_bytes(encode_weights(RULES, model.quantised(RULES, parameters)))
    return path


def test_the_kernel_gives_what_jax_gives_whatever_it_saw_before(parameters, file):
    network, chance, seen = new_network(RULES, read_weights(RULES, file)), random.Random(1), []
    for _ in range(10):
        now = first_observation(RULES)
        while legal := [(p, moves) for p in range(2) if (moves := RULES.legal(now.state, p))]:
            seen.append((now.state, *legal[0]))
            now = now.after({legal[0][0]: chance.choice(legal[0][1])})
    chance.shuffle(seen)
    features, hints, found = np.zeros((len(seen), RULES.FEATURES), np.float32), [], []
    for row, (state, player, moves) in zip(features, seen, strict=True):
        values, priors, active = np.zeros(2), np.zeros(len(moves), "f4"), np.zeros(len(row), int)
        hint, count = judge(
            network, state, player, new_rng(0), np.array(moves), values, priors, active
        )
        row[active[:count]] = 1
        hints.append(hint)
        found.append((values[player], values[1 - player], priors / priors.sum(), moves))
    values, logits = map(np.asarray, model.forward(parameters, features, np.float32(hints)))
    assert values.std() > 0.1
    for value, row, (own, rival, priors, moves) in zip(values, logits, found, strict=True):
        assert (own, rival) == pytest.approx((value, -value), abs=1e-5)
        assert priors == pytest.approx(np.exp(row[moves]) / np.exp(row[moves]).sum(), abs=0.02)


@pytest.mark.parametrize("name", ["mcts", "alphabeta"])
def test_with_any_network_a_search_still_finds_a_forced_win(name, file):
    now = first_observation(RULES)
    for turn, move in enumerate((2, 2, 3, 3)):
        now = now.after({turn % 2: move})
    assert bot_class(RULES, name).create(net=file).act(now, Budget(nodes=5000))[0] in (1, 4)


@kernel
def nim_sum_verdict(state, player):
    wins = (state["heaps"][0] ^ state["heaps"][1] ^ state["heaps"][2]) != 0
    return 1.0 if wins == (player == state["player"]) else -1.0


def test_with_true_values_a_refund_of_regret_brings_the_root_nearer_to_its_own(tmp_path):
    solved = types.ModuleType("solved_nim")
    vars(solved).update(vars(nim), evaluate=nim_sum_verdict)
    rules, path = rules_of(solved), tmp_path / "true.safetensors"
    weights = np.zeros(1, weights_type(rules, 64))[0]
    weights["hint"] = 100
    path.write_bytes(encode_weights(rules, weights))
    now, errors = Observation(rules, np.array([((3, 4, 5), 0)], rules.STATE)[0], 0), []
    for minimax in (0, 1):
        bot = bot_class(rules, "mcts").create(net=path, solver=False, minimax=minimax)
        (move,) = bot.act(now, Budget(nodes=300))
        assert now.after({0: move}).state["heaps"].tolist() == [1, 4, 5]
        errors.append(abs(1 - bot.memory.tree.nodes[0]["mean"]))
    assert errors[1] < 0.9 * errors[0]


def test_a_file_for_another_game_is_refused(file):
    with pytest.raises(UserError, match="for another game"):
        read_weights(rules_of(nim), file)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: data.replace(b"second_bias", b"second_bill"), "damaged"),
        (lambda data: data.replace(b'"version":"2"', b'"version":"3"'), "format '3'"),
        (lambda data: safetensors.numpy.save({"first": np.zeros(3)}), "not a network"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(file, damage, words):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UserError, match=words):
        read_weights(RULES, file)
