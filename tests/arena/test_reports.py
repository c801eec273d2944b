import contextlib
import csv
import io
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import botdojo
from botdojo import UserError
from botdojo.arena import reports, rows
from botdojo.arena.store import Store
from botdojo.cli.arena_options import gather, seconds_in
from botdojo.core.engine import ranks
from tests.arena.helpers import stored

pytestmark = pytest.mark.usefixtures("imagined")

MAPS = [f"map{number}" for number in range(20)]


@pytest.fixture
def mixed():
    bots = ("bot:skill=1", "bot", "weak")
    return botdojo.match("toy", *bots, games=240, players=[2, 3], settings={"size": [4, 6]}, seed=1)


def test_every_row_leads_to_the_games_behind_it(mixed):
    report = botdojo.report(by=["width"])
    assert {table.by for table in report.breakdowns} == {
        "players",
        "size",
        "seat",
        "opponent",
        "width",
    }
    for table in report.breakdowns:
        assert sum(row.wins for row in table.rows) == report.bots[0].wins
        for row in table.rows if table.by != "opponent" else ():
            sliced = botdojo.report(where=[row.where]).bots[0]
            assert (sliced.wins, sliced.losses) == (row.wins, row.losses)


def test_free_for_all_counts_pairwise_wins_and_the_margin():
    report = botdojo.match("toy", "bot:skill=1", "bot", games=40, players=4)
    wins, margin, rank = 0, 0, 0
    for game in stored(1):
        scores = [player.score for player in game.result.players]
        own = scores.pop(game.bots.index(0))
        wins += sum(own > other for other in scores)
        margin += (own - sum(scores) / 3) / 40
        rank += (1 + sum(score > own for score in scores)) / 40
    assert (report.bots[0].wins, report.bots[0].losses) == (wins, 120 - wins)
    assert (report.bots[0].margin, report.bots[0].mean_rank) == pytest.approx((margin, rank))


def test_twenty_equal_maps_seldom_cry_wolf():
    alarms = 0
    for seed in range(15):
        report = botdojo.match(
            "mapped", "bot", "bot:hum=on", games=400, maps=MAPS, seed=seed, keep="none"
        )
        alarms += any(row.stands_out for row in report.breakdowns[0].rows)
    assert alarms <= 1


def test_a_bad_map_stands_out(imagined):
    def sink(fixture, result):
        if fixture.map.name == "map7":
            scores = [seat.name != "bot" for seat in fixture.seats]
            for player, rank in zip(result.players, ranks(scores), strict=True):
                player.rank = rank
        return result

    imagined.tamper = sink
    report = botdojo.match("mapped", "bot", "bot:hum=on", games=800, maps=MAPS, seed=1)
    assert [row.label for row in report.breakdowns[0].rows if row.stands_out] == ["map7"]


def test_lost_seeds_come_with_the_command_that_plays_them():
    report = botdojo.match("toy", "bot:skill=-1", "bot", games=20, settings={"size": 7}, seed=1)
    won = {g.result.seed for g in stored(1) if g.result.players[g.bots.index(0)].rank == 1}
    assert {lost.seed for lost in report.lost} == {g.result.seed for g in stored(1)} - won
    seed = str(report.lost[0].seed)
    expected = ["botdojo", "play", "toy", "bot:skill=-1", "bot", "--seed", seed, "--set", "size=7"]
    assert shlex.split(report.lost[0].command) == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("width = 11", lambda game: game.result.seed % 2),
        ("width<11", lambda game: not game.result.seed % 2),
        ("players!=2", lambda game: len(game.bots) == 3),
        ("seed=1", lambda game: game.round == 0),
        ("opponent=weak", lambda game: {0, 2} <= set(game.bots)),
        ("weak.nodes>=200", lambda g: 2 in g.bots and g.result.players[g.bots.index(2)].rank > 1),
        ("nodes==100", lambda g: 0 in g.bots and g.result.players[g.bots.index(0)].rank == 1),
    ],
)
def test_where(mixed, condition, holds):
    with Store() as store:
        found = list(reports.games(store, store.run(1), [condition]))
    assert found == list(filter(holds, stored(1))) != []


@pytest.mark.parametrize(
    ("condition", "words"),
    [("widht=3", "Did you mean 'width'"), ("width", "Expected a condition"), ("map<a", "number")],
)
def test_a_bad_condition_is_explained(mixed, condition, words):
    with pytest.raises(UserError, match=words):
        botdojo.report(where=[condition])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text() | st.text("seatwidhmp.<>=!,-019 ") | st.from_regex(r"(seed|map|width)[<=>]{1,2}.*")
)
def test_any_text_is_understood_or_refused(text):
    if not botdojo.runs():
        botdojo.match("toy", "bot", "weak", games=4)
    with contextlib.suppress(UserError):
        assert botdojo.report(where=[text]).games <= 4
    with contextlib.suppress(UserError):
        assert botdojo.report(text).run == 1
    with contextlib.suppress(UserError):
        assert seconds_in(text) >= 0
    with contextlib.suppress(UserError):
        assert len(gather(players=text)["players"] or ()) < 10_000


def test_times_and_player_counts_as_people_type_them():
    assert [seconds_in(text) for text in ("90", "1h30m", " 1.5 H", "2min")] == [90, 5400, 5400, 120]
    assert gather(players="2-4, 6")["players"] == [2, 3, 4, 6]


def test_csv_has_a_row_for_each_seat_and_no_formula(imagined):
    def boast(fixture, result):
        result.facts["motto"] = "=1+1\x1b[2J"
        return result

    imagined.tamper = boast
    botdojo.match("toy", "bot:skill=-20", "weak", games=4)
    rows.write_games(text := io.StringIO())
    read = list(csv.DictReader(io.StringIO(text.getvalue())))
    assert [row["rank"] for row in read if row["bot"] == "weak"] == ["1"] * 4
    assert {row["game.motto"] for row in read} == {"'=1+1 [2J"}
    assert float(read[0]["score"]) < 0
