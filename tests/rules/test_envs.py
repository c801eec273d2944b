import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

from botdojo import UserError
from botdojo.rules.envs import BatchEnv, env, parallel_env
from tests.rules.files import HERDS, TRON

GAMES = [("connect4", 2), ("uttt", 2), (TRON, 2), (HERDS, 1), (HERDS, 3)]


def random_actions(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(-1)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice, as on observations with masks.
@pytest.mark.parametrize(("game", "players"), GAMES)
def test_pettingzoo_accepts_it(game, players):
    api_test(env(game, players=players), num_cycles=100)
    seed_test(lambda: env(game, players=players), num_cycles=50)
    parallel_api_test(parallel_env(game, players=players), num_cycles=100)


def test_a_parallel_environment_follows_its_seed():
    parallel_seed_test(lambda: parallel_env(HERDS, players=2), num_cycles=50)


@pytest.mark.parametrize("game", ["connect4", "uttt", TRON])
def test_a_batch_plays_the_games_that_pettingzoo_does(game):
    batched, single, rng = BatchEnv(game, 5), parallel_env(game), np.random.default_rng(0)
    batch, (seen, _), ended = batched.reset(0), single.reset(), 0
    while ended < 3:
        agents = single.moving_agents
        for key, found in ("observation", batch.observations), ("action_mask", batch.masks):
            assert np.array_equal([seen[agent][key] for agent in agents], np.atleast_2d(found[3]))
        actions = random_actions(batch.masks, rng)
        batch = batched.step(actions)
        seen, rewards, *_ = single.step(dict(zip(agents, np.atleast_1d(actions[3]), strict=True)))
        assert list(rewards.values()) == batch.rewards[3].tolist()
        assert batch.done[3] == (not single.agents)
        if batch.done[3]:
            seen, ended = single.reset()[0], ended + 1


def test_threads_change_nothing():
    def total_rewards(threads):
        batched, rng = BatchEnv(HERDS, 2100, players=1, threads=threads), np.random.default_rng(1)
        batch, total = batched.reset(7), 0
        for _ in range(5):
            batch = batched.step(random_actions(batch.masks, rng))
            total += batch.rewards[:, 0]
        assert np.array_equal(total, batched.states["sheep"]["eaten"].sum(1))
        return total

    assert np.array_equal(total_rewards(1), total_rewards(2))


@pytest.mark.parametrize("actions", [[0, 7], [-1, 0], [0], [0.0, 1.0]])
def test_bad_actions_move_no_game(actions):
    batched = BatchEnv("connect4", 2)
    batched.reset()
    with pytest.raises(UserError):
        batched.step(actions)
    assert not batched.states["turn"].any()
