"""`play`, `bot`, `games` and `new`, as a user types them."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from botdojo.cli import main
from botdojo.core.registry import find_game, game_names
from botdojo.core.replay import Replay
from tests.play.helpers import script


def botdojo(*words, **options):
    command = [sys.executable, "-m", "botdojo", *words]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("play hypresonic idle idle", "Did you mean 'hypersonic'?"),
        ("play hypersonic champoin idle", "Did you mean 'champion'?"),
        ("play hypersonic idle idle --set leage=wood1", "Did you mean 'league'?"),
        ("play hypersonic idle idle --set league=bronz", "Did you mean 'bronze'?"),
        ("play hypersonic idle idle --set league", "NAME=VALUE"),
        ("play hypersonic champion:nodez=5 idle", "Did you mean 'nodes'?"),
        ("play hypersonic champion:nodes=many idle", "nodes must be a whole number"),
        ("play hypersonic idle", "2 to 4 players, not 1"),
        ("play hypersonic idle idle --seed 18446744073709551616", "runs from"),
        ("play hypersonic idle idle --map maze", "no maps"),
        ("play hypersonic idle idle --replay no/such.replay", "Cannot write"),
        ("play hypersonic ./mien.py idle", "Did you mean './mine.py'?"),
        ("play hypersonic mine.py:Nobody idle", "no subclass"),
        ("play hypersonic python3~mien.py idle", "Did you mean 'mine.py'?"),
        ("play hypersonic nosuchprogram~-x idle", "no program 'nosuchprogram'"),
        ("bot hypersonic ./nothing", "no file"),
        ("new bot hypersonic random", "Choose another name"),
        ("new bot hypersonic mine", "Choose another name"),
        ("new game ../up", "must be a letter"),
    ],
)
def test_a_mistake_exits_2_with_one_helpful_message(words, hint, monkeypatch, capsys):
    Path("mine.py").write_text("")
    monkeypatch.setattr(sys, "argv", ["botdojo", *(w.replace("~", " ") for w in words.split())])
    with pytest.raises(SystemExit) as ending:
        main()
    printed = capsys.readouterr()
    assert (ending.value.code, printed.out) == (2, "")
    assert hint in printed.err


def test_play_prints_one_json_object_and_saves_the_replay():
    seed = 2**64 - 1
    done = botdojo("play", "hypersonic", "idle", "false", f"--seed={seed}", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["game"], result["seed"]) == (0, "hypersonic", seed)
    assert [(p["bot"], p["rank"], p["status"]) for p in result["players"]] == [
        ("idle", 1, "ok"),
        ("false", 2, "crash"),
    ]
    assert Replay.load(result["replay"]).result.turns == result["turns"]


def test_what_a_bot_prints_cannot_drive_the_terminal():
    bot = script(r"sys.exit('\x1b]0;title\x07[red]gone[/red]')")
    printed = botdojo("play", "hypersonic", bot, "idle").stdout
    assert "[red]gone[/red]" in printed and "\x1b" not in printed


def test_bot_speaks_the_contest_protocol():
    turn = "13 11 0\n" + ("." * 13 + "\n") * 11 + "1\n0 0 4 2 1 3\n"
    assert botdojo("bot", "hypersonic", "idle", input=turn).stdout == "MOVE 4 2\n"


@pytest.mark.parametrize("words", [["--help"], ["games"], *(["games", g] for g in game_names())])
def test_listing_imports_no_numba(words):
    done = botdojo(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "typer" in done.stderr and "numba" not in done.stderr


@pytest.mark.parametrize("game", game_names())
def test_a_new_bot_plays_at_once_and_passes_its_test(game):
    Path("botdojo.toml").write_text("[bots.old]\nrun = 'true'")
    assert botdojo("new", "bot", game, "my-bot").returncode == 0
    assert botdojo("new", "bot", game, "plain", "--standalone").returncode == 0
    assert "botdojo" not in [line.split()[1].split(".")[0] for line in imports("plain.py")]
    short = [f"--set={key}={value}" for key, value in find_game(game).short_game.items()]
    done = botdojo("play", game, "my-bot", "plain", "--json", "--seed=1", *short)
    assert [player["status"] for player in json.loads(done.stdout)["players"]] == ["ok", "ok"]
    subprocess.run([sys.executable, "-m", "pytest", "-q", "test_my_bot.py"], check=True)


def imports(file):
    lines = Path(file).read_text().splitlines()
    return [line for line in lines if line.strip().startswith(("import ", "from "))]


def test_a_new_game_passes_the_kit_and_has_every_command():
    assert botdojo("new", "game", "coins").returncode == 0
    project = tomllib.loads(Path("coins/pyproject.toml").read_text())["project"]
    installed = Path("coins/coins-0.1.0.dist-info")  # What `pip install -e` would leave.
    installed.mkdir()
    (installed / "METADATA").write_text("Name: coins\nVersion: 0.1.0\n")
    target = project["entry-points"]["botdojo.games"]["coins"]
    (installed / "entry_points.txt").write_text(f"[botdojo.games]\ncoins = {target}\n")
    options = {"env": os.environ | {"PYTHONPATH": str(Path("coins").absolute())}, "check": True}
    subprocess.run([sys.executable, "-m", "pytest", "-q", "coins/tests"], **options)
    words = "match coins greedy random --games 10 --seed 1 --workers 1 --json"
    assert json.loads(botdojo(*words.split(), **options).stdout)["bots"][0]["wins"] >= 7
    botdojo("play", "coins", "champion", "greedy", "--replay", "a.replay", **options)
    botdojo("view", "a.replay", "--html", "a.html", **options)
    assert "champion" in Path("a.html").read_text()
