import msgspec
import pytest

import botdojo
from botdojo.arena.stats import sprt
from botdojo.arena.stats.intervals import share_of
from botdojo.arena.stats.tally import record_of, units
from tests.arena.helpers import stored

pytestmark = pytest.mark.usefixtures("imagined")


def test_it_stops_at_the_first_pair_in_scheduled_order_that_crosses_a_bound():
    report = botdojo.test("toy", "bot:skill=0.6", "bot", seed=1)
    games, counts, path = stored(1), {}, []
    assert [game.id for game in games] == [f"{n // 2}-{n % 2}" for n in range(report.games)]
    for start in range(0, len(games), 2):
        value = share_of(record_of(units(games[start : start + 2])[0], 0))
        counts[value] = counts.get(value, 0) + 1
        path.append(sprt.llr(counts, 0.5, 0.55))
    assert max(map(abs, path[:-1])) < 2.944 < path[-1] == pytest.approx(report.llr)
    assert (report.verdict, report.headline) == ("better", "bot:skill=0.6 is better than bot.")
    assert report.curve[-1] == (report.games, report.llr)


def test_a_clean_sweep_ends_promptly():
    assert botdojo.test("toy", "bot:skill=20", "bot").games == 62


def test_identical_bots_end_promptly_and_are_called_so():
    report = botdojo.test("toy", "bot", "bot")
    assert (report.verdict, report.games) == ("not better", 58)
    assert report.headline.startswith("No gain of 5 points found")
    assert "nothing seems to differ" in report.headline
    assert botdojo.test("toy", "bot", "bot", normalized=True).games == 58


@pytest.mark.parametrize(
    ("skill", "options", "verdict"),
    [
        (-0.5, {}, "not better"),
        (0.1, {"no_worse": True, "gain": 10}, "better"),
        (-0.8, {"no_worse": True}, "not better"),
        (0.6, {"players": 4}, "better"),
        (-0.3, {"players": [2, 3]}, "not better"),
        (0.8, {"against": ["bot:skill=1", "weak"], "gain": 10}, "better"),
        (-0.4, {"against": "weak", "players": 3}, "not better"),
        (0.6, {"normalized": True, "gain": 50}, "better"),
        (0.1, {"max_games": 20}, "undecided"),
    ],
)
def test_verdicts(skill, options, verdict):
    report = botdojo.test("toy", f"bot:skill={skill}", "bot", seed=3, **options)
    assert (report.verdict, report.finished) == (verdict, True)


def test_against_a_pool_both_bots_get_the_same_seeds_and_opponents():
    botdojo.test("toy", "bot:skill=1", "bot", against=["weak", "bot:skill=2"], max_games=40)
    new, old = (
        [(g.result.seed, [b if b > 1 else -1 for b in g.bots]) for g in stored(1) if bot in g.bots]
        for bot in (0, 1)
    )
    assert new == old
    assert len(new) == 20


def test_unpaired_games_are_units_of_their_own(imagined):
    imagined.tamper = lambda _, result: msgspec.structs.replace(result, seeded=False)
    assert botdojo.test("toy", "bot:skill=20", "bot").games == 32


def test_a_gain_given_as_a_fraction_is_refused():
    with pytest.raises(botdojo.UserError, match="in points"):
        botdojo.test("toy", "bot", "bot", gain=0.05)
