"""A verdict claims only what its games show: repeats, openings, void games and faults."""

import json
import random
from collections import Counter

import pytest

import botdojo
from benchmarks import arena_verdicts as simulation
from botdojo.arena.records import GameRecord
from botdojo.arena.stats.repeats import Repeats
from botdojo.core.result import Result, Standing
from tests.arena.helpers import stored

STRONG = "bot:skill=20"


def game(digest="a", scores=(1, 0), opening="", status="ok", bots=(0, 1)):
    players = [Standing(bot="", rank=1, score=score, status=status) for score in scores]
    return GameRecord(
        0, 0, 0, bots, Result(game="", seed=0, players=players, digest=digest), False, opening
    )


def seedless(fixture, result):
    """Only the opening varies the game, and the bot with the most skill wins it."""
    skills = [seat.values().get("skill", 0) for seat in fixture.seats]
    for player, skill in zip(result.players, skills, strict=True):
        player.score, player.rank = skill, 1 + (skill < max(skills))
    result.digest = f"from {fixture.opening}"
    return result


def failing(*names, every=1):
    """These bots crash, on one seed in `every`."""

    def tamper(fixture, result):
        if fixture.seed % every == 0:
            crashed = [player.bot in names for player in result.players]
            for player, crash in zip(result.players, crashed, strict=True):
                player.status = "crash" if crash else "ok"
                player.rank = 1 + (crash and not all(crashed)) if any(crashed) else player.rank
        return result

    return tamper


@pytest.mark.parametrize(
    ("games", "copies"),
    [
        ([game(), game(), game("b")], [2, 2, 1]),
        ([game(""), game("")], [1, 1]),
        ([game(), game(bots=(1, 0))], [1, 1]),
        # The same play ends in two ways, so the referee has luck.
        ([game(), game(), game(scores=(2, 0))], [1, 1, 1]),
        ([game(scores=(-1, 0)), game(scores=(-2, 0))], [1, 1]),
        # A timeout, or an opening that the bots are not told, is no luck.
        ([game(), game(), game(scores=(-1, 0), status="timeout")], [2, 2, 1]),
        ([game(opening="x"), game(opening="x"), game(scores=(0, 1), opening="y")], [2, 2, 1]),
        ([game(opening="x"), game(opening="y")], [2, 2]),
    ],
)
def test_repeats_are_told_by_what_was_played(games, copies):
    assert list(map(Repeats(games).copies, games)) == copies


@pytest.mark.parametrize(
    "run",
    [
        lambda: botdojo.test("toy", STRONG, "bot"),
        lambda: botdojo.test("seedless", STRONG, "bot", no_worse=True),
        lambda: botdojo.match("toy", STRONG, "bot"),
        lambda: botdojo.league("toy", STRONG, "bot"),
        lambda: botdojo.ablate("toy", "bot", params=["hum"]),
        lambda: botdojo.tune("toy", "bot", params=["hum"]),
    ],
)
def test_two_games_over_and_over_end_early_and_undecided(imagined, run):
    imagined.tamper = seedless
    report = run()
    assert (report.verdict, report.games, report.distinct) == ("undecided", 42, 2)
    assert "Only 2 of the 42 games differ" in report.headline
    assert "--openings" in report.headline


def test_a_chosen_number_of_repeats_is_played_and_is_worth_one_round(imagined):
    once = botdojo.match("toy", STRONG, "bot", games=2)
    imagined.tamper = seedless
    often = botdojo.match("toy", STRONG, "bot", games=100)
    assert (often.games, often.distinct, often.bots[0].share) == (100, 2, 1)
    assert often.bots[0].low == pytest.approx(once.bots[0].low)
    assert not any(row.stands_out for table in often.breakdowns for row in table.rows)


def test_openings_are_played_from_every_seat_and_give_confidence(imagined, project):
    imagined.tamper = seedless
    lines = [f"e{n} e5" for n in range(40)]
    (project / "book").write_bytes(("\ufeff" + " \r\n\r\n".join([*lines, lines[0]])).encode())
    report = botdojo.test("opened", STRONG, "bot", openings="book")
    assert (report.verdict, report.games, report.distinct, report.paired) == (
        "better",
        62,
        62,
        True,
    )
    botdojo.match("opened", STRONG, "bot", openings="book", games=80)
    played = Counter((one.opening, one.bots) for one in stored(2))
    assert played == {(line, bots): 1 for line in lines for bots in ((0, 1), (1, 0))}
    assert botdojo.report(where=["opening=e7 e5"]).games == 2
    assert "--opening=e" in botdojo.report(bot=1).lost[0].command
    few = botdojo.test("opened", STRONG, "bot", openings=lines[:5])
    assert (few.verdict, few.distinct) == ("undecided", 10)


@pytest.mark.parametrize(
    ("contest", "content", "words"),
    [
        ("opened", None, "Cannot read"),
        ("opened", b" \n", "no opening"),
        ("opened", b"\xff\xfe", "UTF-8"),
        ("toy", b"e4", "takes no openings"),
    ],
)
def test_bad_openings_are_refused(imagined, project, contest, content, words):
    if content:
        (project / "book").write_bytes(content)
    with pytest.raises(botdojo.UserError, match=words):
        botdojo.match(contest, "bot", "weak", openings="book")


def test_a_bot_whose_losses_are_void_is_not_called_better(imagined):
    def spoil(fixture, result):
        lost = any(player.bot == "bot:hum=on" and player.rank == 2 for player in result.players)
        return Result(game="toy", seed=1, void="hung") if lost and fixture.seed % 3 == 0 else result

    imagined.tamper = spoil
    assert botdojo.test("toy", "bot:hum=on", "bot", seed=1).verdict != "better"
    match = botdojo.match("toy", "bot:hum=on", "bot", games=600, seed=1)
    assert match.bots[0].low < 0.5 < 0.56 < match.bots[0].share
    assert f"Void games: {match.void}" in match.headline
    assert botdojo.league("toy", "bot:hum=on", "bot", games=600, seed=1).ratings[0].low < 0
    assert botdojo.ablate("toy", "bot", params=["hum"], games=600, seed=1).techniques[0].low < 0.5


def test_a_few_void_games_do_not_stop_a_clear_verdict(imagined):
    void = Result(game="toy", seed=1, void="hung")
    imagined.tamper = lambda fixture, result: result if fixture.seed % 11 else void
    assert botdojo.test("toy", STRONG, "bot", seed=1).verdict == "better"
    assert botdojo.test("toy", "bot", STRONG, seed=1).verdict == "not better"


def test_bots_that_never_move_are_not_no_worse(imagined, cli):
    imagined.tamper = failing("bot", "weak")
    report = botdojo.test("toy", "bot", "weak", no_worse=True)
    assert (report.verdict, report.faults_decided) == ("undecided", True)
    entry = json.loads(cli("runs", "--json").stdout)["runs"][0]
    assert (entry["faults_decided"], entry["faulty"]) == (True, report.games)
    assert "Faults decided this: 80 by bot, 80 by weak, in 80 games." in entry["headline"]


def test_nor_are_bots_whose_only_opponent_never_moves(imagined):
    imagined.tamper = failing("weak")
    report = botdojo.test("toy", "bot", STRONG, no_worse=True, against=["weak"])
    assert (report.verdict, report.faults_decided) == ("undecided", True)


@pytest.mark.parametrize(
    "run",
    [
        lambda: botdojo.test("toy", "bot", "bot:hum=on", seed=1),
        lambda: botdojo.match("toy", "bot", "bot:hum=on", seed=1),
        lambda: botdojo.league("toy", "bot", "bot:hum=on", games=100, seed=1),
        lambda: botdojo.ablate("toy", "bot", params=["hum"], seed=1),
        lambda: botdojo.tune("toy", "bot:hum=on", params=["hum"], games=100, seed=1),
    ],
)
def test_a_result_that_faults_decided_says_so(imagined, run):
    imagined.tamper = failing("bot:hum=on")
    report = run()
    assert report.faults_decided
    assert "Faults decided this" in report.headline


def test_a_few_faults_are_named_but_not_blamed(imagined):
    imagined.tamper = failing("bot", every=10)
    report = botdojo.test("toy", STRONG, "bot", seed=1)
    assert (report.verdict, report.faults_decided) == ("better", False)
    assert f"Faults: {report.faulty} by bot" in report.headline


def test_tuning_against_opponents_is_confirmed_against_them(imagined):
    report = botdojo.tune("toy", "bot", params=["taunt"], against=["weak"], games=400, seed=1)
    assert {frozenset(one.bots) for one in stored(report.confirmation)} == {
        frozenset({0, 2}),
        frozenset({1, 2}),
    }
    assert botdojo.report(report.confirmation).bots[2].bot == "weak"


@pytest.mark.parametrize("name", list(simulation.WORTHLESS)[1:])
def test_a_worthless_change_seldom_passes(name):
    """A wide gain keeps these short."""
    rng, scenario = random.Random(name), simulation.WORTHLESS[name]
    assert sum(simulation.passes_test(scenario, rng, gain=15) for _ in range(100)) <= 5
    assert sum(simulation.wins_match(scenario, rng) for _ in range(20)) <= 1


def test_a_real_gain_still_passes():
    rng, scenario = random.Random(0), simulation.BETTER["wins 65%, with repeats, voids and faults"]
    assert sum(simulation.passes_test(scenario, rng) for _ in range(20)) >= 17
