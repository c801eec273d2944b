"""On the real `kaggle-environments`, which `uv sync` installs."""

import json
import random
import tarfile
from pathlib import Path

import pytest

import botdojo
from botdojo import Position, UserError
from botdojo.core.replay import Replay
from botdojo.export import export_bot
from botdojo.play.outside.kaggle import package
from botdojo.play.process.worker import Worker
from botdojo.play.referees import find_referee
from botdojo.play.replays.rerun import rerun
from botdojo.play.single import plan_game

kaggle = pytest.importorskip("kaggle_environments")

CONNECTX, GEESE = "kaggle:connectx", "kaggle:hungry_geese"
LEFTMOST = """
FIRST = 0  # tune 0..6
def agent(observation, configuration):
    print("thinking")
    return next(x % 7 for x in range(FIRST, FIRST + 7) if not observation.board[x % 7])
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("left.py").write_text(LEFTMOST)


@pytest.fixture
def play():
    with Worker() as worker:

        def run(game, *bots, **options):
            referee, fixture = vars(plan_game(game, *bots, **options)).values()
            worker.prepare(referee, fixture)
            return Replay.from_bytes(worker.play(referee, fixture).replay)

        yield run


def episode_of(replay):
    return json.loads(replay.engine_replay.data)


def moves_of(replay):
    return [[seat["action"] for seat in step] for step in episode_of(replay)["steps"]]


def outcome_of(replay):
    return [(player.status, player.rank) for player in replay.result.players]


def test_agents_see_and_do_what_they_would_in_kaggles_own_loop(play):
    Path("goose.py").write_text(
        "def act(seen, rules):\n"
        "    print(sorted(seen.items()), rules.columns)\n"
        "    return ['NORTH', 'EAST'][(seen.step + seen.index) // 3 % 2]\n"
    )
    ours = play(GEESE, *["goose.py"] * 3, seed=4, settings={"columns": 9})
    theirs = kaggle.make("hungry_geese", {"columns": 9})
    theirs.logs.clear()
    random.seed(4)
    theirs.run(["goose.py"] * 3)
    assert episode_of(ours)["steps"] == theirs.steps
    printed = [move.log.decode() for frame in ours.frames for move in frame.moves]
    assert printed == [log["stdout"] for step in theirs.logs for log in step if log]
    assert [player.score for player in ours.result.players] == theirs.toJSON()["rewards"]


@pytest.mark.parametrize(
    ("game", "settings"), [(GEESE, {}), ("kaggle:halite", {"episodeSteps": 8, "size": 7})]
)
def test_a_seed_fixes_the_game(play, game, settings):
    first, again, other = (
        play(game, "random", "random", seed=seed, settings=settings) for seed in (1, 1, 2)
    )
    assert first.result.digest == again.result.digest != other.result.digest
    assert moves_of(first) == moves_of(again)


def test_two_agents_share_no_modules_and_no_game_remembers_another(play):
    for name, column in (("one", 0), ("two", 1)):
        Path(name).mkdir()
        Path(name, "helper.py").write_text(f"COLUMN, calls = {column}, []")
        Path(name, "main.py").write_text(
            "import helper, numpy\n"
            "def agent(seen):\n"
            "    helper.calls.append(seen.step)\n"
            "    assert len(helper.calls) == seen.step // 2 + 1\n"
            "    assert vars(numpy).setdefault('mark', seen.mark) == seen.mark\n"
            "    return helper.COLUMN\n"
        )
    with tarfile.open("two.tar.gz", "w:gz") as archive:
        archive.add("two", ".")
    for _ in range(2):
        assert outcome_of(play(CONNECTX, "one", "two.tar.gz")) == [("ok", 1), ("ok", 2)]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("return 1 / 0", "crash", "ZeroDivisionError"),
        ("return numpy.int64(3)", "crash", "only plain Python values"),
        ("return 7", "invalid", "Kaggle refused 7"),
        ("return 'left'", "invalid", "Kaggle refused 'left'"),
    ],
)
def test_a_faulty_agent_comes_last(play, body, status, words):
    Path("bad.py").write_text(f"import numpy\ndef agent(): {body}")
    replay = play(CONNECTX, "bad.py", "random")
    bad = replay.result.players[0]
    assert outcome_of(replay) == [(status, 2), ("ok", 1)] and words in bad.reason + bad.stderr


def test_slow_turns_draw_on_the_overage(play):
    Path("slow.py").write_text(
        "import time\ndef agent(seen):\n    time.sleep(0.1)\n    return seen.step % 7"
    )
    replay = play(CONNECTX, "slow.py", "left.py", settings={"actTimeout": 0.02, "episodeSteps": 4})
    left = [step[0]["observation"]["remainingOverageTime"] for step in episode_of(replay)["steps"]]
    charged = [move.seconds - 0.02 for frame in replay.frames if (move := frame.move(0))]
    assert not replay.result.faulty and left[-1] == pytest.approx(60 - sum(charged)) != 60


def test_a_timeout_is_kaggles_too():
    referee, fixture = vars(plan_game(CONNECTX, "random", "random")).values()
    engine = referee._engine(fixture)
    assert engine.requests()[0].seconds == 2 + 60
    engine.fault(0, "timeout", "no reply")
    engine.step({})
    assert json.loads(engine.episode([]))["statuses"] == ["TIMEOUT", "DONE"]
    assert not engine.requests() and engine.scores()[0] < engine.scores()[1]


def test_openings(play):
    forced = play(CONNECTX, "left.py", "left.py", opening="6 5 4")
    assert [max(step) for step in moves_of(forced)[1:5]] == [6, 5, 4, 0]
    geese = play(GEESE, "greedy", "greedy", opening='[["EAST", "WEST"]]')
    assert moves_of(geese)[1] == ["EAST", "WEST"]
    with pytest.raises(UserError, match="cannot play 9"):
        play(CONNECTX, "left.py", "left.py", opening="9")


def test_a_random_opening_puts_no_agent_out(play):
    for seed in range(4):  # A goose that turns back dies, as one in four of `random`'s does.
        first, again = (
            play(
                GEESE, "greedy", "greedy", seed=seed, opening="? ? ?", settings={"episodeSteps": 6}
            )
            for _ in range(2)
        )
        assert [seat["status"] for seat in episode_of(first)["steps"][3]] == ["ACTIVE"] * 2
        assert moves_of(first) == moves_of(again)


def test_connectx_gets_varied_openings_by_default():
    report = botdojo.match(CONNECTX, "left.py", "left.py:FIRST=3", games=12, workers=1, seed=1)
    assert report.distinct == 12


def test_rerun_and_positions(play):
    Path("dice.py").write_text(
        "import random\ndef agent(seen):\n"
        "    return random.choice([x for x in range(7) if not seen.board[x]])"
    )
    replay = play(CONNECTX, "dice.py", "random", seed=2)
    again = rerun(replay, "dice.py")
    assert len(again.pairs()) > 3 and not again.differences()
    assert Position.cut(replay, seat=0, turn=2).reply("left.py:FIRST=5") == "5"


def test_connect4s_bots_play_connectx(play):
    replay = play(CONNECTX, "random", "alphabeta:nodes=5000", seed=1)
    assert outcome_of(replay) == [("ok", 2), ("ok", 1)]
    threat = play(CONNECTX, "left.py", "left.py:FIRST=1")
    assert Position.cut(threat, seat=1, turn=5).ask("mcts", nodes=100) == [0]
    with pytest.raises(UserError, match="7 columns"):
        play(CONNECTX, "mcts", "random", settings={"columns": 8})


def test_an_episode_is_imported_as_it_was_played(play):
    played = play(GEESE, "greedy", "random", "greedy", seed=3)
    Path("episode.json").write_bytes(b"\xef\xbb\xbf" + played.engine_replay.data)
    imported = find_referee(GEESE).import_game(Path("episode.json"))

    def exchanges(replay):
        moves = (move for frame in replay.frames for move in frame.moves)
        return [(m.seat, json.loads(m.input)["observation"], m.reply) for m in moves]

    assert exchanges(imported) == exchanges(played)
    assert [(p.bot, p.rank) for p in imported.result.players] == [
        (p.bot, p.rank) for p in played.result.players
    ]
    with pytest.raises(UserError, match="not of connectx"):
        find_referee(CONNECTX).import_game(Path("episode.json"))


@pytest.mark.parametrize("text", ["", "[]", '{"name": "connectx"}', "\xff"])
def test_foreign_json_is_refused(text):
    Path("x.json").write_text(text, "latin-1")
    with pytest.raises(UserError, match="not a Kaggle episode"):
        find_referee(CONNECTX).import_game(Path("x.json"))


def test_an_export_holds_only_what_the_agent_needs_and_plays_under_kaggle_alone(tmp_path):
    Path("mine.py").write_text("import left\ndef play(a, b): return left.agent(a, b)")
    Path("notes.txt").write_text("private")
    assert export_bot(CONNECTX, "mine.py:FIRST=4", "out.tar.gz", site="kaggle").verified_turns
    with tarfile.open("out.tar.gz") as archive:
        assert archive.getnames() == ["left.py", "main.py"]
        archive.extractall("unpacked", filter="data")
    Path("left.py").unlink()
    steps = kaggle.make("connectx").run([str(tmp_path / "unpacked" / "main.py"), "random"])
    assert steps[1][0].action == 4


def test_an_agent_finds_its_files_where_kaggle_unpacks_them(play):
    for name, column in (("one", "5"), ("two", "1")):
        Path(name).mkdir()
        Path(name, "book.txt").write_text(column)
        Path(name, "book.py").write_text("MOVE = open('/kaggle_simulations/agent/book.txt').read()")
        Path(name, "main.py").write_text(
            "import sys\n"
            "sys.path.append('/kaggle_simulations/agent/')\n"
            "def agent(seen):\n"
            "    import book\n"
            "    return next(x for x in (int(book.MOVE), *range(7)) if not seen.board[x])\n"
        )
    export_bot(CONNECTX, "two/main.py", "two.tar.gz", site="kaggle")
    moves = moves_of(play(CONNECTX, "one/main.py", "two.tar.gz", opening="0 0"))
    assert (moves[3][0], moves[4][1]) == (5, 1)


def test_an_agent_that_fails_is_not_exported():
    Path("bad.py").write_text("def agent(): return open('weights' + '.bin')")
    with pytest.raises(UserError, match="FileNotFoundError"):
        export_bot(CONNECTX, "bad.py", "out.tar.gz", site="kaggle")
    assert not Path("out.tar.gz").exists()


@pytest.mark.parametrize(
    ("game", "bot", "settings", "words"),
    [
        ("kaggle:conectx", "random", {}, "Did you mean 'connectx'"),
        (CONNECTX, "random", {"row": 5}, "Did you mean 'rows'"),
        (CONNECTX, "random", {"rows": 0}, "rows must be a whole number from 1"),
        (CONNECTX, "broken.py", {}, r"broken.py, line 1"),
        (CONNECTX, "broken.tar.gz", {}, "not an archive"),
    ],
)
def test_mistakes(play, game, bot, settings, words):
    for name in ("broken.py", "broken.tar.gz"):
        Path(name).write_text("def agent(:")
    with pytest.raises(UserError, match=words):
        play(game, bot, "random", settings=settings)


def test_without_the_package_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(package.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UserError, match="pip install kaggle-environments"):
        find_referee("kaggle:rps")
