"""MCTS on two games with known answers: a matrix game, and Nim."""

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.jit import entry, kernel
from botdojo.search.mcts import mcts, new_tree

MATRIX = np.dtype([("row", "i8"), ("column", "i8"), ("played", "i8")])
NIM = np.dtype([("stones", "i8"), ("to_move", "i8")])


@kernel
def matrix_moves(payoffs, state, player):
    return 0 if state["played"] else 0b111


@kernel
def matrix_advance(payoffs, state, moves):
    state["row"], state["column"], state["played"] = moves[0], moves[1], 1


@kernel
def matrix_rewards(payoffs, state, rewards):
    rewards[0] = payoffs[state["row"], state["column"]]
    rewards[1] = 1 - rewards[0]


@kernel
def nim_moves(most, state, player):
    """Move n takes n + 1 stones. Whoever takes the last wins."""
    return (1 << min(most, state["stones"])) - 1 if player == state["to_move"] else 0


@kernel
def nim_advance(most, state, moves):
    state["stones"] -= moves[state["to_move"]] + 1
    state["to_move"] ^= 1


@kernel
def nim_rewards(most, state, rewards):
    for player in range(2):
        rewards[player] = 0.5 if state["stones"] else 1.0 * (player != state["to_move"])


@entry
def solve_matrix(payoffs, tree, meter):
    mcts(matrix_moves, matrix_advance, matrix_rewards, payoffs, tree, 0.7, meter)


@entry
def solve_nim(tree, meter):
    mcts(nim_moves, nim_advance, nim_rewards, 3, tree, 0.7, meter)


def nim_visits(stones, budget, nodes=5000):
    tree = new_tree(NIM, nodes=nodes, players=2, moves=3)
    tree.root["stones"] = stones
    solve_nim(tree, budget.meter())
    return tree.nodes[0]["visits"]


@pytest.mark.parametrize("seed", range(4))
def test_both_players_find_the_saddle_point(seed):
    # Row 0 is best against a random column, but only row 1 and column 2 are safe.
    payoffs = np.array([[1.0, 1.0, 0.2], [0.6, 0.7, 0.5], [0.0, 0.9, 0.3]])
    tree = new_tree(MATRIX, nodes=20, players=2, moves=3, seed=seed)
    solve_matrix(payoffs, tree, Budget(nodes=3000).meter())
    assert tree.nodes[0]["visits"].argmax(axis=1).tolist() == [1, 2]


@pytest.mark.parametrize("stones", [3, 5, 6, 7, 9, 10, 11])
def test_nim_is_won_by_leaving_a_multiple_of_four(stones):
    visits = nim_visits(stones, Budget(nodes=40_000))
    assert visits[0].argmax() + 1 == stones % 4
    assert not visits[1].any()


def test_a_full_tree_goes_on_learning():
    assert nim_visits(3, Budget(nodes=500), nodes=2)[0, 2] > 300


def test_a_search_repeats_from_its_count():
    budget = Budget(nodes=777)
    assert (nim_visits(9, budget) == nim_visits(9, Budget(script=budget.counts))).all()
