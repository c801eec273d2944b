from collections import Counter

import msgspec
import pytest

import botdojo
from botdojo import UserError
from botdojo.arena.records import Plan, Variant
from botdojo.arena.run.schedule import Schedule, opponents
from botdojo.arena.store import Store
from botdojo.core.game import SEEDS
from botdojo.core.result import Result
from tests.arena.helpers import history, stored

pytestmark = pytest.mark.usefixtures("imagined")


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (2, 4), (3, 3), (3, 4), (4, 2), (10, 10)])
def test_each_seed_is_played_from_every_seat(bots, players):
    names = [f"bot:skill={index}" for index in range(bots)]
    report = botdojo.match("toy", *names, games=25, players=players)
    assert report.games == -(-25 // players) * players
    seats = Counter(
        (game.result.seed, bot, seat) for game in stored(1) for seat, bot in enumerate(game.bots)
    )
    assert all(seats[seed, bot, 0] == count for (seed, bot, _), count in seats.items())
    assert all(seats[seed, bot, seat] for seed, bot, _ in seats for seat in range(players))
    assert [bot.bot for bot in report.bots] == names
    assert all(bot.games for bot in report.bots)


def test_totals_agree_with_a_count_by_hand():
    report = botdojo.match("toy", "bot:skill=1", "bot", games=200, seed=1)
    wins = sum(game.result.players[game.bots.index(0)].rank == 1 for game in stored(1))
    first, second = report.bots
    assert (first.wins, first.losses, second.wins) == (wins, 200 - wins, 200 - wins)
    assert first.low < 0.731 < first.high
    assert report.headline.startswith("bot:skill=1 is better than bot")


def test_a_close_match_names_no_winner():
    assert "do not show" in botdojo.match("toy", "bot", "bot:hum=on", games=20, seed=1).headline


@pytest.mark.parametrize("others", [2, 3, 5, 9])
def test_every_opponent_is_a_neighbour_equally_often(others):
    tables = [opponents(range(others), others, number) for number in range(2 * others)]
    places = Counter(place for table in tables for place in enumerate(table))
    assert len(places) == others**2
    assert set(places.values()) == {2}


def test_a_seed_fixes_the_match_and_neighbouring_seeds_share_no_game():
    for seed in (1, 1, 2):
        botdojo.match("toy", "bot", "bot:hum=on", games=200, seed=seed)
    assert history(1) == history(2)
    assert not {game[1] for game in history(1)} & {game[1] for game in history(3)}


@pytest.mark.parametrize("seeds", [SEEDS, range(2**31), range(5, 1005)])
@pytest.mark.parametrize("end", [0, -1])
def test_seeds_stay_in_range_and_never_repeat(seeds, end):
    plan = Plan(kind="match", game="", bots=[], seed=seeds[end], variants=[Variant(2)])
    dealt = [Schedule(plan, seeds).seed(number) for number in range(1000)]
    assert dealt[0] == seeds[end]
    assert len(set(dealt)) == 1000
    assert all(seed in seeds for seed in dealt)


def test_player_counts_and_settings_take_equal_turns(imagined):
    botdojo.match("toy", "bot", "weak", games=60, players=[2, 3], settings={"size": [4, "6"]})
    seen = Counter((len(f.seats), f.settings["size"]) for f in imagined.played)
    assert seen == {(2, 4): 12, (2, 6): 12, (3, 4): 18, (3, 6): 18}


def test_games_are_not_pairs_when_the_seed_is_not_honoured(imagined):
    paired = botdojo.match("toy", "bot:skill=20", "bot", games=20)
    seedless = botdojo.match("seedless", "bot:skill=20", "bot", games=20)
    imagined.tamper = lambda _, result: msgspec.structs.replace(result, seeded=False)
    ignored = botdojo.match("toy", "bot:skill=20", "bot", games=20, seed=1)
    assert [report.paired for report in (paired, seedless, ignored)] == [True, False, False]
    assert paired.bots[0].low == pytest.approx(10 / 13.8415, abs=1e-4)
    assert seedless.bots[0].low == ignored.bots[0].low == pytest.approx(20 / 23.8415, abs=1e-4)
    assert (botdojo.report(1, bot=1).lost_seeds, botdojo.report(3, bot=1).lost_seeds) == (10, 0)


def test_void_games_count_for_nobody(imagined):
    def spoil(fixture, result):
        return Result(game="toy", seed=1, void="hung") if len(imagined.played) in (3, 9) else result

    imagined.tamper = spoil
    report = botdojo.match("toy", "bot", "weak", games=20)
    assert (report.games, report.void, report.bots[0].draws) == (18, 2, 0)
    assert report.bots[0].wins + report.bots[0].losses == 18


def test_a_sample_of_replays_is_kept_with_every_fault(imagined):
    def fail(fixture, result):
        if len(imagined.played) == 333:
            result.players[0].status = "timeout"
        return result

    imagined.tamper = fail
    report = botdojo.match("toy", "bot", "weak", games=500)

    def kept():
        with Store() as store:
            return sorted({game.round for game in store.games(1) if store.replay(1, game)})

    assert kept() == [*range(101), 166, 200]
    assert report.bots[0].statuses == {"timeout": 1}
    assert botdojo.prune(1) == (204, 204 * len(b"replay"))
    assert kept() == [166]
    botdojo.prune("last", faults=True)
    assert kept() == []
    assert botdojo.report().games == 500


@pytest.mark.parametrize(
    ("bots", "options", "words"),
    [
        (["bot"], {}, "two bots"),
        (["bot", "weka"], {}, "Did you mean 'weak'"),
        (["bot", "weak"], {"games": 0}, "at least 1"),
        (["bot", "weak"], {"players": 11}, "2 to 10"),
        (["bot", "weak"], {"seed": -1}, "seed"),
        (["bot", "weak"], {"settings": {"sise": 1}}, "Did you mean 'size'"),
        (["bot", "weak"], {"keep": "fault"}, "Did you mean 'faults'"),
        (["bot", "weak"], {"worker": 1}, "Did you mean 'workers'"),
        (["bot", "weak"], {"settings": {"size": range(10**5)}}, "variants"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_stored(imagined, bots, options, words):
    with pytest.raises(UserError, match=words):
        botdojo.match("toy", *bots, **options)
    assert (imagined.played, botdojo.runs()) == ([], [])
