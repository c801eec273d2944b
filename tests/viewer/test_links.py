"""Every number leads to exactly its games, and a condition that makes no sense is refused."""

import html
import json
import re

import pytest

import botdojo
from botdojo.arena.records import Findings, GameRecord
from botdojo.arena.store import Store
from botdojo.viewer.site import results_app
from tests.viewer.samples import add_run
from tests.viewer.test_server import games_listed, visiting

NUMBER = re.compile(r'class="number" href="([^"]*/games[^"]*)">([\d,]+|[\d.]+%)</a>')


def totals(client, link):
    page = client.get(html.unescape(link))
    found = re.findall(r'id="(games|void|win|draw|loss|faults)">([\d,]+)<', page.text)
    listed = {name: int(number.replace(",", "")) for name, number in found}
    assert games_listed(page) == min(listed["games"] + listed.get("void", 0), 100), link
    return {"faults": 0} | listed


def follow_every_link(client, address):
    """Returns how many there were."""
    page = client.get(address).text.partition("Facts that were printed")[0]
    numbers = NUMBER.findall(page)
    for figure in re.findall("data-figure='([^']*)'", page):
        for bars in (trace for trace in json.loads(figure)["data"] if trace.get("type") == "bar"):
            numbers += zip(bars["customdata"], map(str, bars["x"]), strict=True)
    for link, text in numbers:
        found = totals(client, link)
        if text.endswith("%"):
            share = (found["win"] + found["draw"] / 2) / sum(
                found[k] for k in ("win", "draw", "loss")
            )
            assert f"{share:.{1 if '.' in text else 0}%}" == text, link
        else:
            counted = re.search(r"result=outcome%3D(\w+)|only=(faults|void)", link)
            assert found[counted[counted.lastindex] if counted else "games"] == int(text), link
    return len(numbers)


@pytest.mark.parametrize("run", [1, 2, 3])
def test_every_number_of_a_duel_leads_to_its_games(store_folder, run):
    with visiting(results_app(store_folder)) as client:
        assert follow_every_link(client, f"/runs/{run}") > 20


def test_so_does_every_number_with_two_to_four_players(home):
    bots, settings = ("greedy", "survivor", "random"), {"turns": 40}
    botdojo.match(
        "hypersonic", *bots, players=[2, 3, 4], games=45, seed=1, settings=settings, workers=1
    )
    with visiting(results_app(home)) as client:
        for query in "", "?bot=1", "?where=opponent%3Dsurvivor", "?bot=2&where=seat%3D1":
            assert follow_every_link(client, f"/runs/1{query}") > 30


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("turns=>100", "=> is no comparison"),
        ("turns=many", "needs a number"),
        ("outcome=lost", "Did you mean 'loss'"),
        ("status!=fine", "Unknown status 'fine'"),
        ("opponent=olde", "Did you mean 'old'"),
        ("map=cove", "Did you mean 'cave'"),
    ],
)
def test_a_condition_that_no_game_could_meet_is_refused(store_folder, condition, message):
    with pytest.raises(botdojo.UserError, match=message):
        botdojo.report(1, where=["seed<0", condition], folder=store_folder)


def test_an_unfinished_run_has_one_share_and_a_bot_without_games_has_none(home, botdojo):
    with Store(home, write=True) as store:
        stale = Findings(headline="new leads with 1.0%")
        run = add_run(store, "match", ["new", "old", "late"], stale, rounds=3, finished=False)
        half_a_round = next(store.games(run.id))
        store.add_game(run, GameRecord(3, 0, 0, (0, 1), half_a_round.result), None)
    _, printed, _ = botdojo("report", 1)
    leader, share = re.search(r"(\w+) leads with ([\d.]+%)", printed).groups()
    assert re.search(rf"{leader} +\d+ +\d+ +\d+ +{share}", printed)
    assert re.search(r"late +0 +0 +0 +0", printed)
