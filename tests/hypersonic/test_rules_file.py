"""Hypersonic as a rules file, against its engine and its checked protocol."""

import numpy as np
import pytest

from botdojo.core.engine import Reply
from botdojo.core.game import Setup
from botdojo.core.jit import entry
from botdojo.core.rng import new_rng
from botdojo.core.text import TEXT
from botdojo.games.hypersonic import GAME, rules_file
from botdojo.games.hypersonic.bots.kernel_bot import RULES
from botdojo.games.hypersonic.engine import HypersonicEngine
from botdojo.games.hypersonic.model import observe, to_action
from botdojo.games.hypersonic.playback import HypersonicPlayback
from botdojo.games.hypersonic.protocol import parse_action, parse_board, request_for
from botdojo.games.hypersonic.settings import Settings
from botdojo.play.local import play_here
from botdojo.rules.bot import first_observation
from botdojo.rules.check import check
from botdojo.search.model import NO_MOVE

GAMES = [(1, ["greedy", "survivor"]), (2, ["survivor", "random", "greedy", "survivor"])]


@entry
def play_turn(state, moves, rng):
    RULES.advance(state, moves, rng)
    return RULES.is_over(state)


def read(turn, data):
    text = np.zeros(1, TEXT)[0]
    text["size"], text["data"][: len(data)] = len(data), np.frombuffer(data, np.uint8)
    RULES.read_turn(text, turn)
    assert text["at"] == len(data)


def reply_of(turn):
    text = np.zeros(1, TEXT)[0]
    RULES.write_turn(text, turn)
    return text["data"][: text["size"]].tobytes()


def shown(seen):
    return seen.rows, seen.players, set(seen.bombs), set(seen.items)


@pytest.mark.parametrize(("seed", "bots"), GAMES)
def test_a_bot_that_reads_the_protocol_knows_the_world_and_the_points(seed, bots):
    replay = play_here(GAME, *bots, seed=seed)
    playback, turn = HypersonicPlayback(replay), np.zeros(1, RULES.TURN)[0]
    for index in range(len(replay.frames) - 1):
        state = playback.state(index)
        seen = parse_board(state.board, 0, index)
        read(turn, request_for(0, index, state.board).data)
        assert shown(observe(turn["state"]["world"][None])) == shown(seen)
        assert turn["state"]["world"]["points"][: len(bots)].tolist() == state.points[: len(bots)]
        for move in RULES.legal(turn["state"], 0):
            turn["moves"][0] = move
            assert parse_action(reply_of(turn)) == to_action(seen, move)


@pytest.mark.parametrize(("seed", "players"), [(0, 2), (1, 3), (2, 4), (3, 4)])
def test_its_games_end_when_and_as_the_engines_do(seed, players):
    """Random candidates play from the engine's opening, and the engine is given their replies."""
    engine = HypersonicEngine(Setup(seed, players, Settings()))
    turn, rng, listed = np.zeros(1, RULES.TURN)[0], np.random.default_rng(seed), np.zeros(10, int)
    read(turn, engine.requests()[0].data)
    state, over = turn["state"], False
    while not over:
        moves, replies = np.full(4, NO_MOVE), {}
        for seat in engine.requests():
            moves[seat] = rng.choice(listed[: rules_file.candidate_moves(state, seat, listed)])
            turn["moves"][:], turn["moves"][seat] = NO_MOVE, moves[seat]
            replies[seat] = Reply(reply_of(turn))
        engine.step(replies)
        over = play_turn(state, moves, new_rng(0))
        assert over == (not engine.requests())
    assert [rules_file.score(state, seat) for seat in range(players)] == engine.scores()
    assert engine.turn > 20


def test_it_starts_on_a_map_of_the_contest():
    state = first_observation(RULES, seed=4, players=3).state
    seen = observe(state["world"][None])
    assert 30 <= sum(cell in "012" for cell in "".join(seen.rows)) <= 68
    assert [(player.x, player.y) for player in seen.players] == [(0, 0), (12, 10), (12, 0)]
    assert RULES.picture(state)


def test_it_keeps_the_contract_with_bounds_checks_on():
    check(RULES)


def test_mcts_beats_greedy():
    ours, theirs = play_here(GAME, "mcts:nodes=500", "greedy", seed=1).result.players
    assert ours.rank < theirs.rank
