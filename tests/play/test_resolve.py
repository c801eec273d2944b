"""Naming bots: parameters, botdojo.toml, freezing, revisions and added versions."""

import sys
from pathlib import Path

import pytest

import botdojo
from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture
from botdojo.play.bots import added, bundles, revisions
from botdojo.play.bots.resolve import resolve
from botdojo.play.config import load_config
from botdojo.play.referees import find_referee
from tests.play.helpers import STAY, commit, script


def facts(worker, entrant):
    referee = find_referee("hypersonic")
    fixture = Fixture((entrant, resolve(referee, "idle", freeze=False)), 1, {"turns": 2})
    worker.prepare(referee, fixture)
    mine = worker.play(referee, fixture).result.players[0]
    assert mine.status == "ok", mine.stderr
    return mine.facts


def bot(spec):
    return resolve(find_referee("hypersonic"), spec)


def reporting(value, name="bot.py"):
    script(f"print('[PDATA] says =', {value}, file=sys.stderr)\n{STAY}", name)


CONFIG = f"""
[bots.v7]
files = ["bot.py"]
build = "cp bot.py built.py; echo once >> '{{log}}'"
run = "{sys.executable} -S built.py {{{{depth}}}}"
params.depth = {{{{ default = 8, low = 4, high = 16 }}}}
params.careful = true
"""


@pytest.fixture
def configured(project):
    Path("botdojo.toml").write_text(CONFIG.format(log=project / "builds.log"))
    reporting("sys.argv[1] + '/' + os.environ['BOTDOJO_CAREFUL']")


def test_parameters_arrive_as_placeholders_and_variables_after_one_build(worker, configured):
    assert facts(worker, bot("v7")) == {"says": "8/1"}
    assert facts(worker, bot("V7:Depth=12, careful=off")) == {"says": "12/0"}
    assert Path("builds.log").read_text() == "once\n"


def test_a_frozen_bot_survives_edits_and_a_revision_is_the_old_bot(worker, configured):
    commit()
    reporting("'edited'")
    edited = bot("v7")
    reporting("'edited again'")
    assert facts(worker, edited) == {"says": "edited"}
    assert facts(worker, bot("v7@HEAD:depth=5")) == facts(worker, bot("v7:depth=5@HEAD"))
    assert facts(worker, bot("v7@HEAD:depth=5")) == {"says": "5/1"}


PYTHON_BOT = """
from pathlib import Path
from botdojo import BotParams, param
from botdojo.games.hypersonic.bots.simple import Idle
import words

class Mine(Idle):
    class Params(BotParams):
        times: int = param(1, 1, 3)
    def __init__(self):
        print("[PDATA] says =", words.WORD * self.params.times)
        print("[PDATA] data =", Path(__file__).with_name("data.txt").read_text())
"""


def test_a_python_file_is_frozen_with_the_modules_beside_it(worker):
    Path("mine.py").write_text(PYTHON_BOT)
    Path("data.txt").write_text("kept")
    Path("words.py").write_text("WORD = 'old'")
    commit()
    Path("words.py").write_text("WORD = 'new'")
    new, old = bot("mine.py:Mine:times=2"), bot("mine.py:Mine@HEAD")
    Path("words.py").write_text("WORD = 'newer'")
    assert facts(worker, new) == {"says": "newnew", "data": "kept"}
    assert facts(worker, old) == {"says": "old", "data": "kept"}


@pytest.mark.skipif(not revisions.in_checkout(), reason="built-in bots are frozen in a checkout")
def test_a_built_in_bot_runs_from_its_frozen_copy(worker):
    entrant = bot("idle")
    frozen = bundles.unpack(entrant.bundle) / "botdojo/games/hypersonic/bots/simple.py"
    frozen.write_text(f"{frozen.read_text()}\nIdle.__init__ = lambda _: print('[PDATA] copy = 1')")
    assert facts(worker, entrant) == {"copy": 1}


def test_an_added_version_is_kept_until_retired_and_never_replaced(worker):
    reporting("'first'", "my bot.py")
    botdojo.add("hypersonic", "my bot.py", "v1")
    reporting("'second'", "my bot.py")
    botdojo.add("hypersonic", "my bot.py", "v2")
    with pytest.raises(UserError, match="already"):
        botdojo.add("hypersonic", "my bot.py", "V1")
    assert added.active("hypersonic") == ["v1", "v2"]
    added.retire("hypersonic", "v1")
    assert added.active("hypersonic") == ["v2"]
    assert facts(worker, bot("v1")) == {"says": "first"}


def test_a_failed_build_shows_the_compilers_words_and_adds_nothing():
    rule = "[languages.zz]\nbuild = 'echo {file} is wrong >&2; false'\nrun = './bot'"
    Path("botdojo.toml").write_text(rule)
    Path("a b.zz").write_text("")
    with pytest.raises(UserError, match=r"a b\.zz is wrong"):
        botdojo.add("hypersonic", "a b.zz", "v1")
    assert added.active("hypersonic") == []


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: text.replace("\n", "  \n\n\t"),
        lambda text: text.replace("[bots.v7]", "[Bots.V7]").replace("run =", "RUN ="),
    ],
)
def test_a_config_as_people_save_it_means_the_same(configured, resave):
    clean, path = load_config(), Path("botdojo.toml")
    path.write_bytes(resave(path.read_text()).encode())
    assert load_config() == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[bot.a]\nrun = 'x'", "Did you mean 'bots'"),
        ("[bots.a]\nrun = 'x'\nbiuld = 'y'", "Did you mean 'build'"),
        ("[bots.a]\nfiles = []", r"\[bots.a\].*run"),
        ("[bots.a]\nrun = x\n", "line 2"),
        ("[bots.a]\nrun = ' '", r"\[bots.a\] has an empty 'run'"),
        ("[games.g]\nreferee = ''", r"\[games.g\] has an empty 'referee'"),
        ("[bots.a]\nrun = 'x'\nparams.d = { default = 1, low = 2 }", "d must be"),
        ("[bots.a]\nrun = 'x'\nparams.d = { default = 1, hihg = 2 }", "Did you mean 'high'"),
        ("[games.g]\nreferee = 'x'\nprotocol = 'brutal'", "Did you mean 'brutaltester'"),
        ("[games.g]\nreferee = 'x'\nplayers = [4, 2]", "fewest, most"),
        ("bots = 3", "must hold tables"),
    ],
)
def test_a_bad_config_names_its_fault(text, words):
    Path("botdojo.toml").write_text(text)
    with pytest.raises(UserError, match=rf"botdojo\.toml: .*{words}"):
        load_config()


COMPILED_BOT = """
from pathlib import Path
import numpy as np
from botdojo.core.jit import entry
from botdojo.games.hypersonic.bots.simple import Idle

WEIGHTS = np.array([int(Path(__file__).with_name("weight.txt").read_text())])

@entry
def think():
    return WEIGHTS[0] + {}

class Mine(Idle):
    def __init__(self):
        print("[PDATA] says =", think())
"""


def test_compiled_code_follows_the_frozen_source_and_its_data(worker, monkeypatch, tmp_path):
    monkeypatch.setenv("BOTDOJO_CACHE", str(tmp_path / "cache"))
    Path("weight.txt").write_text("100")
    Path("mine.py").write_text(COMPILED_BOT.format(1))
    old = bot("mine.py:Mine")
    Path("mine.py").write_text(COMPILED_BOT.format(2))
    new = bot("mine.py:Mine")
    assert [facts(worker, version)["says"] for version in (old, new)] == [101, 102]
    worker.close()
    Path("weight.txt").write_text("200")
    assert [facts(worker, version)["says"] for version in (new, bot("mine.py:Mine"))] == [102, 202]
