"""A frozen bot is all of its version, reads nothing else, and leaves nothing behind."""

import shutil
import subprocess
from pathlib import Path

import pytest

import botdojo
from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture
from botdojo.play.bots import bundles, freezing
from botdojo.play.bots.resolve import resolve, resolve_all
from botdojo.play.referees import find_referee
from tests.play.helpers import commit

CLASS = """\
import importlib, os, sys
from pathlib import Path
from botdojo import BotParams
from botdojo.games.hypersonic.bots.simple import Idle
HERE = Path(__file__).resolve().parent
class Mine(Idle):
    class Params(BotParams):
        mark: str = "a"
    def __init__(self):
        {}
        print("[PDATA] says =", word)
"""
REFEREE = "echo $($2 </dev/null); echo $($4 </dev/null)"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def bot(spec):
    return resolve(find_referee("hypersonic"), spec)


def says(worker, *entrants):
    referee = find_referee("hypersonic")
    fixture = Fixture(entrants, 1, {"turns": 1})
    worker.prepare(referee, fixture)
    players = worker.play(referee, fixture).result.players
    return [player.facts.get("says", player.stderr) for player in players]


def declare(entries, referee="sh ref.sh"):
    """A game in which each bot's score is the number that it prints."""
    write({"ref.sh": REFEREE, "botdojo.toml": f"[games.g]\nreferee = '{referee}'\n{entries}"})


def scores(worker, *specs, **settings):
    referee = find_referee("g")
    fixture = Fixture(tuple(resolve_all(referee, specs)), 1, referee.settings(settings))
    worker.prepare(referee, fixture)
    result = worker.play(referee, fixture).result
    return [player.score for player in result.players] or result.void


WAYS = {
    "bots/lib/a.py": "__import__('lib.a').a.WORD",
    "bots/b.py": "importlib.import_module('b').WORD",
    "common/c.py": "(sys.path.insert(0, str(HERE.parent / 'common')) or __import__('c')).WORD",
    "tools/d.py": "(sys.path.insert(0, 'tools') or __import__('d')).WORD",
    "more/e.py": "(sys.path.insert(0, {project!r} + '/more') or __import__('e')).WORD",
    "onpath/f.py": "__import__('f').WORD",
    "bots/nets/g.txt": "next(HERE.glob('nets/*')).read_text()[8:-1]",
    "data/h.txt": "(HERE / '../data/h.txt').read_text()[8:-1]",
    "i.txt": "open('i.txt').read()[8:-1]",
}


def test_helpers_and_data_are_of_the_bots_version_however_it_reaches_them(
    worker, project, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(project / "onpath"))
    code = "word = " + " + ".join(WAYS.values()).format(project=str(project))
    write({"bots/mine.py": CLASS.format(code)} | dict.fromkeys(WAYS, "WORD = 'o'"))
    commit()
    assert bot("bots/mine.py:Mine").bundle == bot("bots/mine.py:Mine@HEAD").bundle
    write(dict.fromkeys(WAYS, "WORD = 'n'"))
    new, old = bot("bots/mine.py:Mine"), bot("bots/mine.py:Mine@HEAD")
    write(dict.fromkeys(WAYS, "WORD = 'x'"))
    assert says(worker, new, old) == ["n" * len(WAYS), "o" * len(WAYS)]


FORGIVING = "try: word = open({!r}).read()\n        except Exception: word = 'none'"


@pytest.mark.parametrize(
    ("name", "revision", "words"),
    [
        ("{project}/kept.txt", "", "in the working copy"),
        ("ignored/w.txt", "@HEAD", "git ignores it"),
        ("large.txt", "@HEAD", "LFS pointer"),
    ],
)
def test_a_read_of_what_is_not_frozen_stops_the_run_though_the_bot_goes_on(
    worker, project, name, revision, words
):
    write({"kept.txt": "", "ignored/w.txt": "", ".gitignore": "ignored"})
    write({"large.txt": "version https://git-lfs.github.com/spec/v1\n"})
    write({"mine.py": CLASS.format(FORGIVING.format(name.format(project=project)))})
    commit()
    with pytest.raises(UserError, match=words):
        says(worker, bot(f"mine.py:Mine{revision}"), bot("idle"))


def test_data_past_the_limit_asks_for_files_only_if_it_is_read(worker, monkeypatch):
    monkeypatch.setattr(freezing, "MAX_UNLISTED_BYTES", 10)
    write({"w1": "x" * 11, "mine.py": CLASS.format("word = open('w%d' % 1).read()")})
    write({"other.py": CLASS.format("word = 'fine'")})
    write({"botdojo.toml": "[bots.v]\nrun = 'mine.py:Mine'\nfiles = ['w1']"})
    assert says(worker, bot("other.py:Mine"), bot("v")) == ["fine", "x" * 11]
    with pytest.raises(UserError, match=r"reads w1.*`files`"):
        says(worker, bot("mine.py:Mine"), bot("v"))


def test_what_a_python_class_writes_reaches_no_other_seat_or_game(worker):
    code = "open(HERE / 'log', 'a', 1).write(self.params.mark + '\\n')\n"
    code += "        word = ''.join((HERE / 'log').read_text().split())"
    write({"mine.py": CLASS.format(code) + "(HERE / 'log').write_text('at')"})
    first, second = bot("mine.py:Mine:mark=x"), bot("mine.py:Mine:mark=y")
    assert says(worker, first, second) == ["atx", "aty"]
    assert says(worker, second, first) == ["aty", "atx"]


def test_what_a_program_or_a_referee_does_to_its_folder_is_undone(worker):
    declare("files = ['ref.sh']\n[bots.v]\nfiles = ['bot']\nrun = 'sh bot/main.sh'")
    main = "cd bot; echo $(( $(cat n sub/n) + $(ls | wc -l) )); echo 7+ > n; rm -r sub; mkdir new"
    write({"bot/main.sh": main, "bot/n": "10+", "bot/sub/n": "20"})
    write({"ref.sh": f"[ -e seen ] && exit 1; touch seen; {REFEREE}"})
    assert scores(worker, "v", "v") == scores(worker, "v", "v") == [33, 33]


def test_a_revision_has_its_own_entry_even_if_today_has_none(worker):
    declare("[bots.v]\nfiles = ['a.sh']\nrun = 'sh a.sh {n}'\nparams.n = 5")
    write({"a.sh": "echo $1"})
    commit()
    declare("[bots.w]\nfiles = ['b.sh']\nrun = 'sh b.sh'")
    Path("a.sh").rename("b.sh")
    assert scores(worker, "v@HEAD", "v@HEAD:n=6") == [5, 6]
    with pytest.raises(UserError, match=r"as of HEAD has no \[bots.w\]"):
        scores(worker, "w@HEAD", "w")


def test_an_unchanged_tree_is_the_same_files_as_its_revision(project):
    declare("[bots.v]\nfiles = ['*.sh', 'bot', 'src/**/*.h']\nrun = 'sh ref.sh'")
    write({"lib/a": "a", "bot/crlf.txt": "a\r\n", "deep/b.sh": "", "src/a.h": "", "src/x/b.h": ""})
    write({".gitattributes": "*.txt text eol=crlf\n*.h export-ignore"})
    for name, target in {"file": "../lib/a", "folder": project / "lib", "loop": "."}.items():
        Path("bot", name).symlink_to(target)
    commit()
    new, old = resolve_all(find_referee("g"), ["v", "v@HEAD"])
    assert new.bundle == old.bundle
    assert (bundles.unpack(old.bundle) / "bot/folder/a").read_text() == "a"


@pytest.mark.parametrize("obstacle", ["submodule", "LFS", "ignores", "link out"])
def test_a_revision_that_cannot_be_the_same_files_is_refused(project, monkeypatch, obstacle):
    declare("[bots.v]\nfiles = ['bot']\nrun = 'sh bot/main.sh'")
    write({"bot/main.sh": "", "bot/part/w": "", "bot/run.log": "", ".gitignore": "*.log"})
    if obstacle == "submodule":
        with monkeypatch.context() as inside:
            inside.chdir("bot/part")
            commit()
    elif obstacle == "LFS":
        write({"bot/part/w": "version https://git-lfs.github.com/spec/v1\n"})
    elif obstacle == "ignores":
        write({".gitignore": "w"})
    else:
        write({"../outside": ""})
        Path("bot/link").symlink_to("../../outside")
    commit()
    with pytest.raises(UserError, match=f"bot/(part|link).*{obstacle}"):
        resolve(find_referee("g"), "v@HEAD")


def test_absolute_paths_lead_to_the_frozen_files_or_are_refused(worker, project):
    declare(f"""[bots.v]\nfiles = ['a.sh']\nrun = 'sh "{project}/a.sh"'""")
    write({"a.sh": "echo 1", "b.sh": ""})
    commit()
    write({"a.sh": "echo 2"})
    assert scores(worker, "v@HEAD", "v") == [1, 2]
    write({"a.sh": f". '{project}/b.sh'"})
    with pytest.raises(UserError, match=r"a\.sh names .*b\.sh, in the working copy"):
        scores(worker, "v", "v")


@pytest.mark.skipif(not (shutil.which("make") and shutil.which("cc")), reason="needs make and cc")
@pytest.mark.parametrize("build", ["make -C bot", "cd bot; [ -e out ] || cc -DN=2 main.c -o out"])
def test_a_build_uses_no_old_output(worker, build):
    declare(f"[bots.v]\nfiles = ['bot']\nbuild = '{build}'\nrun = 'bot/out'")
    write({"bot/main.c": '#include <stdio.h>\nint main() { printf("%d", N); }', "bot/a.n": "1"})
    write({"bot/Makefile": "out: z.n\n\tcc -DN=`cat z.n` main.c -o out\nz.n: a.n\n\tcp a.n z.n"})
    subprocess.run(["make", "-sC", "bot"], check=True)
    write({"bot/a.n": "2", ".gitignore": "out"})
    commit()
    assert scores(worker, "v", "v@HEAD") == [2, 2]


@pytest.mark.parametrize("rival", ["b", "sh out.sh"])
def test_a_build_in_place_may_not_replace_another_bot(worker, rival):
    entry = "[bots.{0}]\nbuild = 'echo echo {1} > out.sh'\nrun = 'sh start.sh'\nparams.n = 1\n"
    declare(entry.format("a", 1) + entry.format("b", 2))
    write({"start.sh": "sh ./out.sh", "out.sh": "echo 0"})
    with pytest.raises(UserError, match=r"build has replaced out\.sh"):
        scores(worker, "a", rival)
    assert scores(worker, "a", "a:n=2") == [1, 1]


@pytest.mark.parametrize("value", ["{DEPTH}", "$BOTDOJO_DEPTH"])
def test_a_parameter_reaches_the_build(worker, value):
    build = f"{{Python}} -V; echo echo {value} > out.sh"
    declare(f"[bots.v]\nfiles = ['ref.sh']\nbuild = '{build}'\nrun = 'sh out.sh'\nparams.Depth = 3")
    assert scores(worker, "v", "v:depth=4") == [3, 4]


def test_settings_reach_the_referee_in_any_letter_case(worker):
    declare("settings.League = 3", "{python} -S ref.py {LEAGUE} {Seed}")
    write({"ref.py": "import sys; print(sys.argv[1]); print(sys.argv[2])"})
    assert scores(worker, "true", "true", league=5) == [5, 1]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("settings.league = 3", r"no \{league\}"),
        ("settings.Seed = 3", "botdojo fills it"),
        ("settings.n = 3\nfiles = ['ref.sh']\nbuild = 'echo {N}'", "built once"),
        ("[bots.v]\nrun = 'echo {dpeth}'\nparams.depth = 1", "Did you mean 'depth'"),
        ("[bots.v]\nrun = 'echo $BOTDOJO_N'\nparams.n = 1", r"Write \{n\}"),
        ("[bots.v]\nrun = 'echo ${n}'\nparams.n = 1", r"Write \{n\}"),
        ("[bots.v]\nrun = 'echo'\nbuild = 'echo {n}'\nparams.n = 1", "needs its `files`"),
        ("[bots.v]\nrun = 'echo'\nparams.n = 1\nparams.N = 2", "letter case"),
        ("[bots.v]\nrun = 'echo'\ndialect.version = 1", "dialect"),
    ],
)
def test_what_would_not_reach_its_program_is_refused(worker, entries, words):
    declare(entries)
    with pytest.raises(UserError, match=words):
        scores(worker, "v", "v")


def test_a_program_whose_name_has_a_space_needs_no_path(worker):
    declare("")
    write({"my bot": "#!/bin/sh\necho 1"})
    Path("my bot").chmod(0o755)
    assert scores(worker, "my bot", "./my bot") == [1, 1]


def test_an_added_script_keeps_its_modules_and_data(worker):
    declare("")
    write({"bot.py": "from lib import a\nprint(a.N + int(open('n.txt').read()))"})
    write({"lib/a.py": "N = 10", "n.txt": "1"})
    botdojo.add("g", "bot.py", "v1")
    write({"lib/a.py": "N = 20", "n.txt": "2"})
    assert scores(worker, "v1", "v1") == [11, 11]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_codingame_javascript_bot_plays_after_add(worker):
    declare("")
    write({"ref.sh": "printf '2 3\\r\\n4\\n' | $2; printf '1 1\\n5' | $4"})
    code = "while (true) { const [a, b] = readline().split(' '); printErr(a);\n"
    write({"bot.js": code + "print(a * b * parseInt(readline())); }"})
    botdojo.add("g", "bot.js", "js")
    assert scores(worker, "js", "js") == [24, 5]
