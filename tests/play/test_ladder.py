"""An outside engine's games: its own replay, pictures, importing and verifying."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import botdojo
from botdojo.play.outside import jvm
from botdojo.play.replays.files import export_replay, open_playback
from botdojo.play.replays.verify import _diff, matches

# Each turn a bot reads both totals, its own first, and adds a number to its own.
REFEREE = """
import subprocess, sys
_, seed, log, _, first, _, second = sys.argv
bots = [subprocess.Popen(c, stdin=-1, stdout=-1, text=True, bufsize=1) for c in (first, second)]
totals = [int(seed) % 10, 0]
for turn in range(4):
    for seat, bot in enumerate(bots):
        bot.stdin.write(f"{totals[seat]} {totals[1 - seat]}\\nluck {int(seed) * turn % 7}\\n")
    totals = [total + int(bot.stdout.readline()) for total, bot in zip(totals, bots)]
open(log, "w").write(f"log of {seed}")
print(*totals)
"""
SIMULATOR = """
def block():
    return [input() for _ in range(int(input()))]
while True:
    totals = map(int, block()[0].split())
    print(*[total + min(int(block()[0]), {most}) for total, _ in zip(totals, range(int(input())))])
    print("luck ?\\nEND", flush=True)
"""


@pytest.fixture(autouse=True)
def contest(project):
    Path("ref.py").write_text(REFEREE)
    Path("botdojo.toml").write_text(
        '[games.g]\nreferee = "{python} -S ref.py {seed} {replay}.txt"\npicture = "draw.py:scene"'
    )
    for name in "12":
        Path(f"{name}.sh").write_text(f"while read totals; do read luck; echo {name}; done")


def replay(seed=3):
    return botdojo.play_game("g", "1.sh", "2.sh", seed=seed).replay


def test_the_engines_own_replay_is_kept_with_ours_and_each_bot_is_weighed():
    played = replay()
    assert (played.engine_replay.name, export_replay(played)) == ("replay.txt", b"log of 3")
    if sys.platform == "linux":
        assert all(0.1 < player.peak_mb < 50 for player in played.result.players)


@pytest.mark.parametrize(
    "function",
    [
        "def scene(text):\n    return [Box(int(text.split()[0]), 0)]",
        "def scene(read):\n    while True:\n"
        "        own, _ = read().split()[0], read()\n        yield [Box(int(own), 0)]",
    ],
)
def test_a_picture_draws_a_game_that_was_recorded_before_it_was_written(function):
    played = replay()
    Path("draw.py").write_text(f"from botdojo.core.shapes import Box\n{function}")
    playback = open_playback(played)
    assert [playback.scene(index)[0].x for index in range(5)] == [3, 4, 5, 6, 6]
    assert (playback.scene(3, seat=1)[0].x, playback.stage().width) == (6, 7)


def test_a_failing_picture_shows_its_line_from_the_turn_on_which_it_fails():
    Path("draw.py").write_text("def scene(text):\n    return [] * (1 // (5 - int(text[0])))")
    playback = open_playback(replay())
    assert playback.scene(1) == []
    assert "turn 2. draw.py, line 2: ZeroDivisionError" in playback.scene(2)[0].text


def ladder_game(name, scores):
    frames = [{"agentId": n % 2, "stdout": f"{1 + n % 2}\n", "stderr": f"n={n}"} for n in range(8)]
    game = {
        "frames": [{"agentId": -1}, *frames],
        "refereeInput": "seed=-1000000000007\n",
        "scores": scores,
        "agents": [{"index": 1, "codingamer": {"pseudo": "rival"}}],
    }
    Path(name).write_text(json.dumps({"gameResult": game}), "utf-8-sig")
    return name


def test_a_ladder_game_is_imported_with_its_input_if_it_ends_the_same_here():
    Path("foreign.json").write_text("[1]")
    files = [ladder_game("same.json", [7, 8]), ladder_game("other.json", [7, 9]), "foreign.json"]
    with pytest.raises(botdojo.UserError, match=r"(?s)7 to 8, not 7 to 9.*foreign.json is not"):
        botdojo.import_games("g", *files)
    report = botdojo.report()
    assert [(bot.bot, bot.wins) for bot in report.bots] == [("player 0", 0), ("rival", 1)]
    imported = botdojo.Replay.load(stored_replay())
    move = imported.frames[1].move(1)
    assert (move.input, move.reply, move.log) == (b"2 4\nluck 6\n", b"2\n", b"n=3")
    assert botdojo.Position.cut(imported, seat=1, turn=2).reply("1.sh") == "1"


def stored_replay():
    return next(Path(os.environ["BOTDOJO_HOME"]).glob("runs/*/*.replay"))


def test_verify_counts_the_turns_that_differ_and_shows_the_first():
    botdojo.match("g", "1.sh", "2.sh", games=2, seed=3, workers=1)
    Path("right.py").write_text(SIMULATOR.format(most=9))
    Path("wrong.py").write_text(SIMULATOR.format(most=1))
    right, wrong = (botdojo.verify("g", name) for name in ("right.py", "wrong.py"))
    assert [(one.turns, one.differing) for one in (right, wrong)] == [(6, 0), (6, 6)]
    first = wrong.first_difference
    assert (first.turn, first.replies, first.diff[1:3]) == (0, ["1", "2"], ["-4 1", "+4 2"])
    assert botdojo.verify("g", "wrong.py", first.replay, turn=1).turns == 1
    with pytest.raises(botdojo.UserError, match="failed on turn 0"):
        botdojo.verify("g", "true")


def by_brute_force(predicted, actual):
    if not predicted:
        return not actual
    if predicted[0] == ("??",):
        return any(by_brute_force(predicted[1:], actual[n:]) for n in range(len(actual) + 1))
    fits = actual and all(p in ("?", a) for p, a in zip(predicted[0], actual[0], strict=True))
    return bool(fits) and by_brute_force(predicted[1:], actual[1:])


def lines(words):
    return st.tuples(st.sampled_from(words), st.sampled_from(words))


@given(st.lists(lines("ab?") | st.just(("??",)), max_size=4), st.lists(lines("ab"), max_size=4))
def test_wildcards_match_as_by_brute_force(predicted, actual):
    assert matches(predicted, actual, any_order=False) == by_brute_force(predicted, actual)
    orders = itertools.product(itertools.permutations(predicted), itertools.permutations(actual))
    assert matches(predicted, actual, any_order=True) == any(by_brute_force(*o) for o in orders)


@pytest.mark.parametrize("words", ["sh java.sh", "java -XX:+UseG1GC -jar r.jar"])
def test_only_an_untuned_java_command_gets_options(words):
    with jvm.quick_start(words.split(), Path(), "") as command:
        assert command == words.split()


def test_a_jar_gives_the_same_result_from_its_class_archive(home):
    if not shutil.which("javac"):
        pytest.skip("no JDK")
    says = 'System.out.println(args[0] + " 1");'
    Path("R.java").write_text(f"class R {{ public static void main(String[] args) {{ {says} }} }}")
    subprocess.run("javac R.java && jar cfe r.jar R R.class", shell=True, check=True)
    Path("botdojo.toml").write_text('[games.g]\nreferee = "java -jar r.jar {seed}"')
    first, second = (botdojo.play_game("g", "true", "true", seed=5).result for _ in range(2))
    assert first.players[0].score == second.players[0].score == 5
    assert [path.stat().st_size > 0 for path in home.glob("builds/*.jsa")] == [True]


def test_a_diff_leaves_out_the_lines_that_a_wildcard_stands_for():
    lines = _diff(b"a 1\nb ?\n??\nz\n", b"a 2\nb 7\nc\nd\nz\n", any_order=False)
    assert [line for line in lines if line[0] in "+-"] == ["-a 1", "+a 2"]
