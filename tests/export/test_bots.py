"""Whole bots, translated and proved."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from botdojo.core.errors import UserError
from botdojo.export import export_bot, toolchain
from botdojo.export.submission import MOST_CHARACTERS

pytestmark = pytest.mark.skipif(not toolchain.cpp_compiler(), reason="there is no C++ compiler")
SITES_COMPILER = shutil.which("x86_64-linux-gnu-g++-11")
TRON = str(Path(__file__).parents[2] / "examples" / "tron.py")
OWN_BOT = """\
import numpy as np
from botdojo import BotParams, param
from botdojo.core.jit import entry
from botdojo.rules import load_rules, local
from botdojo.rules.bot import KernelBot, Program

RULES = load_rules("connect4")

class MyParams(BotParams):
    shift: int = param(0, 0, 6)

@entry
def think(memory, params, turn, budget):
    moves = local(RULES.MOVE_LIST)["moves"]
    count = RULES.legal_moves(turn["state"], turn["player"], moves)
    turn["moves"][turn["player"]] = moves[(memory[turn["count"]] + params["shift"]) % count]

class Mine(KernelBot):
    rules, Params = RULES, MyParams

    def program(self):
        return Program(think, np.random.default_rng(0).integers(-99, 99, 50))

class HalfPython(Mine):
    def act(self, observation, budget):
        return observation.moves[-1]
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_BOT)
    return str(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("game", "bot"),
    [("uttt", "champion"), ("connect4", "alphabeta"), (TRON, "mcts"), ("hypersonic", "champion")],
)
def test_a_built_in_bot_fits_and_gives_the_same_replies(game, bot, tmp_path):
    exported = export_bot(game, bot, tmp_path / "bot.cpp", turns=40)
    assert exported.verified_turns >= 40
    assert exported.characters <= MOST_CHARACTERS
    assert not any("comments" in note for note in exported.notes)
    if SITES_COMPILER:  # Only for x86-64 is the file's target pragma read.
        toolchain.build([SITES_COMPILER, *toolchain.SITE_FLAGS], tmp_path / "bot.cpp")


def test_a_users_own_kernels_export_with_their_parameters(own, tmp_path):
    command = ["export", "connect4", f"{own}:Mine:shift=2", "--output", "bot.cpp", "--json"]
    printed = subprocess.check_output([sys.executable, "-m", "botdojo", *command], cwd=tmp_path)
    report, text = json.loads(printed), (tmp_path / "bot.cpp").read_text("utf-8")
    assert (report["output"], report["characters"]) == ("bot.cpp", len(text))
    assert report["verified_turns"] >= 300
    assert "params.shift = 2;" in text


def test_a_different_reply_stops_the_export(own, tmp_path):
    with pytest.raises(UserError, match=r"On its turn \d+ the exported bot replied"):
        export_bot("connect4", f"{own}:HalfPython", tmp_path / "bot.cpp")
    assert not (tmp_path / "bot.cpp").exists()


def test_with_no_compiler_it_says_that_it_could_not_check(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    exported = export_bot("connect4", "random", tmp_path / "bot.cpp")
    assert exported.verified_turns == 0
    assert "could not be checked" in exported.notes[-1]


def test_a_bot_in_plain_python_is_refused(tmp_path):
    with pytest.raises(UserError, match="plain Python"):
        export_bot("hypersonic", "greedy", tmp_path / "bot.cpp")


@pytest.mark.skipif(not toolchain.has_zig(), reason="the extra `export` is not installed")
def test_the_kaggle_agent_needs_only_python_and_takes_a_win(tmp_path):
    export_bot("connect4", "mcts:nodes=500", tmp_path / "agent.py", site="kaggle", turns=20)
    ask = """
from agent import agent
board = [0] * 28 + [0, 0, 2, 2, 0, 0, 0] + [0, 2, 1, 1, 1, 0, 0]
configuration = {"columns": 7, "rows": 6, "inarow": 4, "actTimeout": 2}
print(agent({"board": board, "mark": 1, "step": 6}, configuration))
"""
    alone = [sys.executable, "-S", "-c", ask]
    assert subprocess.check_output(alone, cwd=tmp_path, env={"PATH": ""}) == b"5\n"
