import io

import pytest

from botdojo import Bot, UserError
from botdojo.core.bot import Mind
from botdojo.core.engine import Reply
from botdojo.core.game import Setup, load
from botdojo.core.params import Params
from botdojo.core.registry import find_game
from botdojo.testing import CHECKS
from tests.rules.files import HERDS, TRON


def engine_of(game, players=2, opening=""):
    return load(find_game(game).engine)(Setup(1, players, Params(), opening=opening))


def openings_of(game, *given):
    return load(find_game(game).openings)(given)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("game", [TRON, HERDS], ids=["tron", "herds"])
def test_kit(game, check):
    check(find_game(game))


def test_uttt_speaks_codingames_protocol():
    engine = engine_of("uttt")
    first = engine.requests()[0]
    assert first.data.startswith(b"-1 -1\n81\n0 0\n") and first.seconds == 1
    engine.step({0: Reply(b" 4  5 good luck\r\n")})
    second = engine.requests()[1]
    moves = [f"{row} {column}" for row in (3, 4, 5) for column in (6, 7, 8)]
    assert second.data.decode().splitlines() == ["4 5", "9", *moves] and second.seconds == 1
    engine.step({1: Reply(b"3 6\n")})
    assert engine.requests()[0].seconds == 0.1
    engine.step({0: Reply(b"8 8\n")})
    assert engine.faults[0].reason == "'8 8' is not a legal move, as '0 0' is"
    assert not engine.requests() and engine.scores()[0] < engine.scores()[1]


def test_others_play_on_after_a_fault_and_the_earlier_fault_ranks_lower():
    engine = engine_of(HERDS, 3)
    engine.step({seat: Reply(b"1\nx\n" if seat == 1 else b"1\n2\n") for seat in engine.requests()})
    assert list(engine.requests()) == [0, 2]
    engine.step({0: Reply(b"300\n"), 2: Reply(b"7\n")})
    first, second, third = engine.scores()
    assert not engine.requests() and second < first < third


def test_a_python_bot_sees_the_referees_state():
    class Watcher(Bot):
        def act(self, observation, budget):
            self.seen = observation.state
            return [5, 300]

    engine, bot = engine_of(HERDS, 1), Watcher.create()
    engine.requests()
    engine.step({0: Reply(b"1\n2\n")})
    client = load(find_game(HERDS).client)(Mind(bot))
    assert client.answer(io.BytesIO(engine.requests()[0].data)) == b"5\n"
    assert bot.seen.tobytes() == engine.snapshot()
    engine.step({0: Reply(b"5\n")})
    with pytest.raises(ValueError, match="returned 300, which is not among"):
        client.answer(io.BytesIO(engine.requests()[0].data))


def test_default_openings_are_every_position_after_four_moves():
    openings = openings_of("connect4")
    assert len({engine_of("connect4", opening=each).snapshot() for each in openings}) == 1120
    assert len(openings) == 1120  # OEIS A212693


def test_who_gets_default_openings():
    assert len(openings_of(TRON)) >= 1000
    assert openings_of("uttt") == openings_of(HERDS) == []


@pytest.mark.parametrize(
    ("game", "opening", "words"),
    [
        ("uttt", "40", "cannot tell a bot"),
        ("connect4", "3 7", "'7' must be one of"),
        ("connect4", "0 1 0 1 0 1 0", "ends the game"),
        (TRON, "1", "and then one of"),
    ],
)
def test_a_bad_opening(game, opening, words):
    with pytest.raises(UserError, match=words):
        openings_of(game, opening)
