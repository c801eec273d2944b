"""What botdojo 0.1.0 stored still opens, whole.

`project.tar.xz` is a project folder as that release wrote it: six finished runs, four that were
stopped, two added bots, and a replay and a position of each game. `expected.json` is what that
release read from it, and how it finished two of the runs. Neither is ever written again.
"""

import json
import subprocess
import tarfile
from pathlib import Path

import pytest

import botdojo
from botdojo.core.game import load
from botdojo.core.registry import find_game
from tests.arena.helpers import history

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
STOPPED_TEST, STOPPED_TUNING = 9, 10


RELEASE = "48e9cf9"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, home):
    with tarfile.open(HERE / "project.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BOTDOJO_HOME")


def test_every_run_reports_what_it_did():
    for run in botdojo.runs():
        report = botdojo.report(run.id)
        wins = [bot.wins for bot in report.bots]
        now = {"kind": report.kind, "games": report.games, "verdict": report.verdict, "wins": wins}
        assert now == EXPECTED["runs"][str(run.id)]
    assert len(botdojo.runs()) == len(EXPECTED["runs"])


@pytest.mark.parametrize("run", EXPECTED["resumed"])
def test_a_stopped_match_ends_as_it_would_have(run):
    assert botdojo.resume(int(run), workers=1).finished
    assert json.loads(json.dumps(history(int(run)))) == EXPECTED["resumed"][run]


def test_a_stopped_test_and_a_stopped_tuning_go_on():
    assert botdojo.resume(STOPPED_TEST, workers=1).verdict == "better"
    assert botdojo.resume(STOPPED_TUNING, workers=1).games == 40


def test_added_bots_still_play():
    result = botdojo.play_game("dice", "six", "four", seed=0).result
    assert [player.score for player in result.players] == [6, 4]


@pytest.mark.parametrize("name", EXPECTED["replays"])
def test_replays_and_positions_open(name):
    expected, game = EXPECTED["replays"][name], find_game(name)
    replay = botdojo.Replay.load(f"replays/{name}.replay")
    assert [player.score for player in replay.result.players] == expected["scores"]
    playback = load(game.playback)(replay)
    assert (
        sum(bool(playback.scene(i, None)) for i in range(len(replay.frames))) == expected["frames"]
    )
    position = botdojo.Position.load(f"replays/{name}.position")
    assert position.played.decode("latin-1") == expected["played"]
    assert position.ask("greedy") is not None


def test_a_built_in_bot_plays_as_of_the_release(monkeypatch, tmp_path):
    checkout = Path(__file__).parents[2]
    if subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=checkout).returncode:
        pytest.skip("this checkout lacks the release's commit")
    monkeypatch.chdir(tmp_path)
    bots = (f"greedy@{RELEASE}", "greedy@HEAD")
    result = botdojo.play_game("hypersonic", *bots, seed=1, settings={"turns": 20}).result
    assert [(player.status, player.score > 0) for player in result.players] == [("ok", True)] * 2
