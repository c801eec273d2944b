import math

import pytest

import botdojo
from botdojo.arena.run import runner
from botdojo.play.bots import added
from tests.arena.helpers import stored

pytestmark = pytest.mark.usefixtures("imagined")

SKILLS = (-1.0, -0.2, 0.2, 1.0)
BOTS = [f"bot:skill={skill}" for skill in SKILLS]


@pytest.mark.parametrize("players", [2, 3, 10])
def test_ratings_find_the_true_strengths(players):
    report = botdojo.league("toy", *BOTS, games=900, players=players, seed=2, keep="none")
    assert [rating.bot for rating in report.ratings] == BOTS[::-1]
    for rating in report.ratings:
        truth = SKILLS[rating.index] * 400 / math.log(10)
        assert abs(rating.rating - truth) < 0.75 * (rating.high - rating.low) < 70
    assert report.cross[3][0].wins == report.cross[0][3].losses > 0
    assert botdojo.report().ratings == report.ratings
    assert botdojo.report(where=["width=10"]).ratings != report.ratings


def test_a_bot_added_meanwhile_gets_games_first_and_a_retired_one_no_more(imagined, monkeypatch):
    monkeypatch.setattr(runner, "_TICK_SECONDS", 0.01)
    for name in ("v1", "v2", "v3"):
        botdojo.add("toy", "strong.sh", name)
    changed = []

    def meddle(progress):
        if progress.games >= 120 and not changed:
            changed.append(progress.games)
            botdojo.add("toy", "strong.sh", "v4")
            added.retire("toy", "v1")
            imagined.interrupt_after = len(imagined.played) + 400

    report = botdojo.league("toy", progress=meddle, keep="none")
    assert [(bot.bot, bot.retired) for bot in report.bots] == [
        ("v1", True),
        ("v2", False),
        ("v3", False),
        ("v4", False),
    ]
    games = stored(1)
    joined = next(index for index, game in enumerate(games) if 3 in game.bots)
    assert all(3 in game.bots for game in games[joined : joined + 60])
    assert not any(0 in game.bots for game in games[joined:])
    assert (len(report.ratings), report.finished) == (4, False)


def test_a_league_needs_bots():
    with pytest.raises(botdojo.UserError, match="botdojo add toy"):
        botdojo.league("toy")
