"""The search bots of a rules file, against answers that are known or found by brute force."""

import functools
import itertools
import random

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.jit import entry
from botdojo.core.overlay import parse_overlay
from botdojo.core.rng import new_rng
from botdojo.games.connect4 import rules as connect4
from botdojo.games.uttt import rules as uttt
from botdojo.rules.bot import Observation, first_observation
from botdojo.rules.bots import bot_class
from botdojo.rules.bots.overlays import advance_entry
from botdojo.rules.contract import rules_of
from botdojo.search.alphabeta import SCALE, WIN

from .games import harvest, matrix, nim, pig

NIM, PIG, MATRIX, HARVEST, CONNECT4 = map(rules_of, (nim, pig, matrix, harvest, connect4))


def bot(rules, name, **params):
    return bot_class(rules, name).create(**params)


def position(rules, player=0, **fields):
    state = np.zeros(1, rules.STATE)[0]
    for name, value in fields.items():
        state[name] = value
    return Observation(rules, state, player)


def after(observation, *moves):
    rules, state = observation.rules, np.array([observation.state])[0]
    for move in moves:
        advance_entry(rules)(state, np.resize(move, rules.ALL_UNITS), new_rng(0))
    movers = [unit for unit in range(rules.ALL_UNITS) if rules.legal(state, unit)]
    return Observation(rules, state, movers[0] // rules.UNITS if movers else 0)


def test_connect4_has_the_published_number_of_positions_after_each_move():
    layer = {b"": position(CONNECT4)}
    for count in (7, 49, 238, 1120, 4263):  # OEIS A212693
        children = (after(now, move) for now in layer.values() for move in now.moves)
        layer = {child.state.tobytes(): child for child in children}
        assert len(layer) == count


def test_uttt_has_the_published_perft_counts():
    @entry
    def perft(states, lists, depth, counts):
        tried, sizes, ply = lists[-1], lists[-2], 0
        tried[0], sizes[0] = 0, uttt.legal_moves(states[0], 0, lists[0])
        while ply >= 0:
            if tried[ply] == sizes[ply] or ply == depth:
                counts[ply], ply = counts[ply] + sizes[ply], ply - 1
                continue
            states[ply + 1] = states[ply]
            uttt.step(states[ply + 1], lists[ply, tried[ply]])
            tried[ply], ply = tried[ply] + 1, ply + 1
            tried[ply], sizes[ply] = 0, uttt.legal_moves(states[ply], ply % 2, lists[ply])

    counts = np.zeros(7, int)
    perft(np.zeros(7, uttt.STATE), np.zeros((9, 81), int), 6, counts)
    assert counts.tolist() == [81, 720, 6336, 55_080, 473_256, 4_020_960, 33_782_544]


def nim_sum(observation):
    return np.bitwise_xor.reduce(observation.state["heaps"])


@pytest.mark.parametrize("name", ["mcts", "alphabeta"])
def test_nim_is_won_by_leaving_a_nim_sum_of_zero(name):
    player = bot(NIM, name)
    for heaps in itertools.combinations_with_replacement(range(5), 3):
        if nim_sum(start := position(NIM, heaps=heaps)):
            budget = Budget(nodes=10**6)
            assert nim_sum(after(start, *player.act(start, budget))) == 0
            assert budget.counts[0] < 10**6, "a proof ends the search"


def test_mcts_proves_a_loss_and_needs_its_solver_for_that():
    for solver in (True, False):
        player = bot(NIM, "mcts", solver=solver)
        player.act(position(NIM, heaps=(1, 2, 3)), Budget(nodes=20_000))
        root = player.memory.tree.nodes[0]
        assert root["proven"] == solver
        assert root["mean"] == -1 if solver else root["mean"] < -0.5


@pytest.mark.parametrize("reuse", [True, False])
def test_mcts_keeps_the_subtree_of_the_moves_played(reuse):
    player, start = bot(CONNECT4, "mcts", reuse=reuse), position(CONNECT4)
    (move,) = player.act(start, Budget(nodes=5000))
    nodes = player.memory.tree.nodes

    def child(node, move):
        children = nodes[node["first"] : node["first"] + node["count"]]
        return children[children["move"] == move][0]

    visits = child(child(nodes[0], move), 3)["visits"]
    player.act(after(start, move, 3), Budget(nodes=100))
    assert visits > 1
    assert nodes[0]["visits"] == 100 + reuse * visits
    player.act(after(start, 0, 0, 0, 0), Budget(nodes=100))
    assert nodes[0]["visits"] == 100, "an unrelated state starts afresh"


@pytest.mark.parametrize("name", ["mcts", "alphabeta", "beam", "evolution"])
def test_a_turn_repeats_from_its_counts_and_is_drawn(name):
    start, budget = after(position(CONNECT4), 3, 3, 2), Budget(seconds=0.005)
    bot_class(CONNECT4, name).warm_up()
    first, second = (bot(CONNECT4, name, seed=7, draw=True) for _ in range(2))
    assert first.act(start, budget) == second.act(start, Budget(script=budget.counts))
    drawn = first.draw.take()
    assert drawn == second.draw.take()
    assert "value" in parse_overlay(drawn).terms or not budget.counts[0]
    assert first.act(start, Budget(nodes=0))[0] in start.moves


@functools.cache
def minimax(moves):
    """Connect Four's result for the player to move, as `alphabeta` scores it, by brute force."""
    now = played(moves)
    if not now.moves:
        return -WIN * int(now.state["won"])
    best = max(-minimax((*moves, move)) for move in now.moves)
    return best - np.sign(best)


@functools.cache
def played(moves):
    return after(played(moves[:-1]), moves[-1]) if moves else position(CONNECT4)


def endgames(count, discs=33):
    rng = random.Random(1)
    while count:
        moves = ()
        while len(moves) < discs and (quiet := quiet_moves(moves)):
            moves = (*moves, rng.choice(quiet))
        if len(quiet_moves(moves)) == len(played(moves).moves) > 1 and len(moves) == discs:
            count -= 1
            yield moves


def quiet_moves(moves):
    return [move for move in played(moves).moves if not played((*moves, move)).state["won"]]


@pytest.mark.parametrize("off", [None, "table", "ordering", "windows"])
def test_alphabeta_agrees_with_minimax_on_connect4_endgames(off):
    player = bot(CONNECT4, "alphabeta", **({off: False} if off else {}))
    for moves in endgames(20):
        (move,) = player.act(played(moves), Budget())
        work = player.memory.stack.work
        assert work["exact"]
        assert abs(work["score"]) > SCALE or work["score"] == 0
        assert np.sign(work["score"]) == np.sign(minimax(moves))
        assert np.sign(work["score"]) == -np.sign(minimax((*moves, move)))


def test_mcts_proves_the_same_endgames():
    player = bot(CONNECT4, "mcts", reuse=False)
    for moves in endgames(20):
        (move,) = player.act(played(moves), Budget())
        value = player.memory.tree.nodes[played(moves).player]["mean"]
        assert value == np.sign(minimax(moves)) == -np.sign(minimax((*moves, move)))


def test_pruning_changes_the_work_and_not_the_score():
    start, nodes, scores = after(position(CONNECT4), 3, 3, 4), [], set()
    for on in (False, True):
        player, budget = bot(CONNECT4, "alphabeta", depth=8, table=on, windows=on), Budget()
        player.act(start, budget)
        nodes += budget.counts
        scores.add(player.memory.stack.work["score"])
    assert len(scores) == 1
    assert nodes[1] < nodes[0]


@functools.cache
def pig_odds():
    """By own bank, rival's bank and stake: the chance to win after rolling, and after holding."""
    odds = np.full((pig.GOAL, pig.GOAL, pig.GOAL + 6, 2), 0.5)
    for _, own, rival in itertools.product(range(12), range(pig.GOAL), range(pig.GOAL)):
        odds[own, rival, pig.GOAL - own :, 1] = 1
        for stake in reversed(range(pig.GOAL - own)):
            rolls = odds[own, rival, stake + 2 : stake + 7].max(axis=1).sum()
            odds[own, rival, stake, 0] = (rolls + 1 - odds[rival, own, 0].max()) / 6
            odds[own, rival, stake, 1] = 1 - odds[rival, own + stake, 0].max()
    return odds


@pytest.mark.parametrize("name", ["mcts", "alphabeta"])
@pytest.mark.parametrize("case", [(0, 10, 8), (4, 11, 5), (8, 0, 4), (2, 8, 0), (5, 10, 9)])
def test_with_dice_the_choice_is_that_of_value_iteration(name, case):
    start = position(PIG, banked=case[:2], stake=case[2])
    assert bot(PIG, name).act(start, Budget(nodes=50_000)) == [pig_odds()[case].argmax()]


def test_simultaneous_players_find_the_saddle_point():
    # Row 0 is best against a random column, but only row 1 and column 2 are safe.
    odds = [[100, 100, 20], [60, 70, 50], [0, 90, 30]]
    for seed, player in itertools.product(range(5), range(2)):
        start = position(MATRIX, player, odds=odds)
        assert bot(MATRIX, "mcts", seed=seed).act(start, Budget(nodes=20_000)) == [1 + player]


def test_simultaneous_players_mix_their_moves_as_the_equilibrium_does():
    # Rock, paper, scissors, in which rock beats scissors twice as surely as the others win.
    start = position(MATRIX, odds=[[50, 25, 100], [75, 50, 25], [0, 75, 50]])
    player = bot(MATRIX, "mcts")
    moves = [player.act(start, Budget(nodes=20_000))[0] for _ in range(300)]
    assert np.bincount(moves) / len(moves) == pytest.approx([0.25, 0.5, 0.25], abs=0.08)


def best_harvest(now):
    joint = itertools.product(*now.moves_by_unit)
    return max((best_harvest(after(now, moves)) for moves in joint), default=now.state["score"])


@pytest.mark.parametrize("name", ["mcts", "beam", "evolution"])
def test_a_lone_player_with_two_units_gets_the_best_score(name):
    for seed in range(3):
        now, player = first_observation(HARVEST, seed), bot(HARVEST, name, draw=True)
        best = best_harvest(now)
        while any(now.moves_by_unit):
            now = after(now, player.act(now, Budget(nodes=40_000)))
        assert now.state["score"] == best
        assert "best line" in {shape.layer for shape in parse_overlay(player.draw.take()).shapes}
