"""Where two versions part, and the statistics that `play` prints."""

import json
import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

from botdojo.core.replay import Replay
from botdojo.viewer.server import serving
from botdojo.viewer.site import results_app
from tests.viewer.counter import COUNTER

BOT = """
from botdojo import Bot
from botdojo.core.shapes import Box
from botdojo.games.hypersonic.protocol import Action

class MyBot(Bot):
    def act(self, observation, budget):
        goal = {goal} if observation.turn in (3, 5) else observation.me.x
        self.draw("goal", Box(5, 5, color="{color}"))
        self.draw.terms(goal=goal)
        return Action(goal, observation.me.y)
"""


def test_the_command_on_a_games_page_shows_both_frozen_versions(page, botdojo, home):
    Path("new.py").write_text(BOT.format(goal=7, color="#00ff00"))
    Path("old.py").write_text(BOT.format(goal=8, color="#ff0000"))
    bots = "new.py:MyBot", "old.py:MyBot"
    botdojo("match", "hypersonic", *bots, "--games", 2, "--set", "turns=8", "--workers", 1)
    Path("old.py").write_text("edited since")
    with serving(results_app(home), 0) as address:
        page.goto(f"{address}/runs/1/games/0-1/")
        command = shlex.split(page.locator("#next pre").inner_text())
        page.goto("about:blank")
    status, printed, _ = botdojo(*command[1:], "--html", "both.html")
    assert status == 0
    assert (
        "new.py:MyBot (seat 1) and old.py:MyBot differ on 2 of 8 turns, first on turn 3" in printed
    )
    page.goto(f"{Path('both.html').resolve().as_uri()}#turn=0")
    expect(page.locator("#legend")).to_have_text("≠ difference 2")
    page.keyboard.press("]")
    expect(page.locator("#events")).to_contain_text("turn 3 1new.py:MyBot chooses otherwise")
    expect(page.locator(".differs .reply")).to_have_text(
        [re.compile("MOVE 7"), re.compile("MOVE 8")]
    )
    expect(page.locator(".terms .total")).to_have_text(["total7", "total8"])
    middle = """(canvases) => canvases.map((canvas) => [...canvas.getContext("2d")
        .getImageData(canvas.width * 0.43, canvas.height / 2, 1, 1).data].slice(0, 2))"""
    assert page.locator("#scene, #scene-other").evaluate_all(middle) == [[0, 255], [255, 0]]


def test_the_other_version_does_not_take_on_the_recorded_parameters(botdojo):
    botdojo("play", "hypersonic", f"{COUNTER}:bias=3", "idle", "--set", "turns=4", "--replay", "a")
    _, printed, _ = botdojo("compare", "a", COUNTER, "--seat", 0, "--html", "a.html")
    assert "differ on 4 of 4 turns" in printed


def test_a_bot_that_fails_ends_the_comparison_with_its_reason(botdojo, counted):
    status, printed, _ = botdojo(
        "compare", counted, f"{COUNTER}:crash_on=2", "--seat", 1, "--html", "a"
    )
    assert status == 0 and "0 of 2 turns" in printed and "no way out" in printed


def test_a_name_in_a_replay_is_never_run(botdojo, counted):
    replay = Replay.load(counted)
    replay.result.players[0].bot = "touch obeyed"
    replay.save(Path("theirs.replay"))
    status, printed, _ = botdojo("compare", "theirs.replay", "idle", "--seat", 0, "--html", "a")
    assert status == 0 and "differ on 0 of 8 turns" in printed
    assert not Path("obeyed").exists()


def test_an_imported_game_is_compared_with_a_bot_that_the_user_names(page, botdojo, home):
    environment = pytest.importorskip("kaggle_environments").make("connectx")
    environment.run(["random", "random"])
    episode = environment.toJSON() | {"info": {"TeamNames": ["us", "them"]}}
    Path("episode.json").write_text(json.dumps(episode))
    assert "seed" not in botdojo("import", "kaggle:connectx", "episode.json")[1]
    with serving(results_app(home), 0) as address:
        page.goto(f"{address}/runs/1")
        expect(page.locator("main")).not_to_contain_text("seed")
        game_page = f"{address}/runs/1/games/0-0/"
        assert "botdojo compare 1 BOT --game 0-0" in page.request.get(game_page).text()
        assert "name a BOT" in botdojo("compare", 1, "--game", "0-0")[2]
        status, printed, _ = botdojo("compare", 1, "random", "--game", "0-0", "--html", "a")
        assert status == 0 and "us (seat 0) and random differ" in printed
        botdojo("prune", 1)
        page.goto(game_page)
        expect(page.locator("main")).to_contain_text("Import its file again")


def test_a_comparison_needs_a_game_or_a_bot(botdojo, counted):
    assert "--game" in botdojo("compare", "last")[2]
    assert "needs a BOT" in botdojo("compare", counted)[2]


def test_play_prints_the_games_own_statistics(botdojo):
    _, printed, _ = botdojo(
        "play", "hypersonic", "greedy", "idle", "--seed", 1, "--set", "turns=20"
    )
    assert re.search("Score +Boxes +Turns alive", printed)
    _, printed, _ = botdojo("play", "ants", "greedy", "idle", "--set", "turns=10", "--json")
    moved, stood = json.loads(printed)["stats"]["moves"]
    assert moved > stood == 0
