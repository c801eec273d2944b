"""Our two games beside OpenSpiel's, move for move."""

import pytest

from botdojo.rules import load_rules
from botdojo.rules.check import check, random_game
from botdojo.rules.simulator import simulator_of

pyspiel = pytest.importorskip("pyspiel")

GAMES = 2000


def winner_of(scores):
    return [(own > other) - (own < other) for own, other in (scores, scores[::-1])]


@pytest.mark.parametrize("game", ["connect4", "uttt"])
def test_the_checker_finds_no_mistake(game):
    check(load_rules(game))


def test_connect4():
    simulator, theirs = simulator_of(load_rules("connect4")), pyspiel.load_game("connect_four")
    for seed in range(GAMES):
        state = theirs.new_initial_state()
        for now, moves in random_game(simulator, seed):
            for player, move in moves.items():
                assert player == state.current_player()
                assert sorted(now.legal[player]) == state.legal_actions()
                state.apply_action(move)
        assert state.is_terminal() and state.returns() == winner_of(now.scores)


def test_uttt():
    """OpenSpiel makes the free choice of a board a move of its own, and has no tie-break."""
    simulator = simulator_of(load_rules("uttt"))
    theirs, tie_breaks = pyspiel.load_game("ultimate_tic_tac_toe"), 0
    for seed in range(GAMES):
        state, free = theirs.new_initial_state(), True
        for now, moves in random_game(simulator, seed):
            for player, move in moves.items():
                assert player == state.current_player()
                board, cell = divmod(move, 9)
                if free:
                    assert (
                        sorted({each // 9 for each in now.legal[player]}) == state.legal_actions()
                    )
                    state.apply_action(board)
                cells = [each % 9 for each in now.legal[player] if free <= (each // 9 == board)]
                assert cells == state.legal_actions()
                state.apply_action(cell)
                free = state.action_to_string(0, 0).startswith("Choose")
        assert state.is_terminal()
        if state.returns() == [0, 0]:
            assert now.scores == [int(won).bit_count() for won in now.state["won"]]
            tie_breaks += now.scores[0] != now.scores[1]
        else:
            assert state.returns() == winner_of(now.scores) and max(now.scores) == 10
    assert tie_breaks > GAMES // 20
