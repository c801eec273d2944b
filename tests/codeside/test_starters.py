"""Both starters beat `random`."""

import io

import pytest

from botdojo.core.bot import Bot
from botdojo.games.codeside import GAME
from botdojo.games.codeside.messages import ReplyFramer
from botdojo.games.codeside.starters import standalone
from botdojo.games.codeside.starters.bot import MyBot
from botdojo.play.local import play_here
from tests.codeside.test_protocol import encode


class Standalone(Bot):
    """The standalone starter's reader and strategy, without its socket."""

    def act(self, observation, budget):
        stream = io.BytesIO(encode(observation))
        view = standalone.Reader(stream).view()
        assert stream.read() == b""
        return ReplyFramer().actions(standalone.answer(view))


@pytest.mark.parametrize("bot", [MyBot, Standalone])
def test_it_beats_random(bot):
    games = [play_here(GAME, bot, "random", seed=s, max_tick_count=1200) for s in range(6)]
    scores = [[player.score for player in game.result.players] for game in games]
    assert sum(ours > theirs for ours, theirs in scores) > sum(a < b for a, b in scores) + 1
