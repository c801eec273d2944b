"""Feeding a bot its recorded input."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from botdojo.cli import replaying
from botdojo.core.errors import UserError
from botdojo.core.overlay import parse_overlay
from botdojo.core.replay import Frame, Move, Replay, pack
from botdojo.play.replays.rerun import rerun
from tests.play.helpers import commit, script
from tests.viewer.counter import COUNTER
from tests.viewer.samples import walk


def test_a_timed_python_bot_thinks_the_same_thoughts_again_in_its_own_seat(botdojo, counted):
    status, out, err = botdojo("rerun", counted, COUNTER, "--json")
    assert (status, err.splitlines()[-1]) == (0, "turn 8")
    assert json.loads(out) == {
        "seat": 1,
        "turn": 7,
        "compared": 8,
        "differing": 0,
        "first_difference": None,
        "reply": Replay.load(counted).frames[7].move(1).reply.decode(),
        "failure": None,
    }


def test_a_past_revision_of_a_bot_can_be_rerun(botdojo, counted):
    source = "from tests.viewer.counter import Counter\nclass Mine(Counter):\n    {}\n"
    Path("mine.py").write_text(source.format("pass"))
    commit()
    Path("mine.py").write_text(source.format("act = None"))
    old, new = (rerun(Replay.load(counted), f"mine.py:Mine{at}", seat=1) for at in ("@HEAD", ""))
    assert (len(old.pairs()), bool(old.failure), bool(new.failure)) == (8, False, True)


def test_view_serves_the_copy_at_the_last_turn(botdojo, counted, monkeypatch):
    shown = []
    monkeypatch.setattr(replaying, "show", lambda *arguments: shown.extend(arguments))
    assert botdojo("rerun", counted, COUNTER, "--turn", 5, "--view")[0] == 0
    assert (bool(shown[0].frames[5].move(1).overlay), shown[1]) == (True, "#turn=5&seat=1")


def test_it_says_where_the_replies_first_differ(botdojo, counted, tmp_path):
    replay = Replay.load(counted)
    now = replay.frames[3].move(1).reply.decode().strip()
    replay.frames[3].move(1).reply = replay.frames[6].move(1).reply = b"BOMB 1 1 \x1b[2J\n"
    replay.save(tmp_path / "edited.replay")
    _, out, _ = botdojo("rerun", "edited.replay", COUNTER, "--turn", 5)
    assert "first differ on turn 3 (1 of 6 differ)" in out
    assert f"recorded:  BOMB 1 1 \ufffd[2J\n  now:       {now}\n" in out


def test_the_recorded_parameters_apply_to_the_recorded_bot_unless_others_are_typed(counted):
    replay = Replay.load(counted)
    replay.seats[1].params |= {"bias": 4, "since_removed": 1}
    adopted = rerun(replay, COUNTER)
    assert (adopted.params, len(adopted.differences())) == ({"bias": 4}, 8)
    assert rerun(replay, f"{COUNTER}:bias=0").differences() == []


def test_a_typed_node_budget_replaces_the_recorded_counts(counted):
    outcome = rerun(Replay.load(counted), f"{COUNTER}:nodes=150", turn=2)
    assert [move.nodes for move in outcome.moves.values()] == [(3,)] * 3


def test_a_copy_gets_fresh_overlays_and_keeps_the_game(botdojo, counted):
    original = counted.read_bytes()
    botdojo("rerun", counted, f"{COUNTER}:bias=1", "--turn", 4, "--replay", "copy.replay")
    before, after = Replay.load(counted), Replay.load("copy.replay")
    drawn = [len(parse_overlay(frame.moves[1].overlay).shapes) for frame in after.frames[:-1]]
    assert drawn == [1, 1, 1, 1, 1, 0, 0, 0]
    assert after.frames[4].move(1).log == b"turn 5\n"
    for frame in after.frames[:5]:
        frame.move(1).overlay = frame.move(1).log = b""
    assert after == before
    status, _, err = botdojo("rerun", counted, COUNTER, "--replay", counted)
    assert (status, counted.read_bytes()) == (2, original)
    assert "is the replay itself" in err


def test_past_the_cap_on_overlays_the_last_turns_are_kept(counted, monkeypatch):
    for module in ("process.stderr", "replays.rerun"):
        monkeypatch.setattr(f"botdojo.play.{module}.MAX_GAME_BYTES", 150)
    outcome = rerun(Replay.load(counted), COUNTER, draw=True)
    assert [bool(move.overlay) for move in outcome.moves.values()] == [False] * 6 + [True] * 2


def test_an_exception_ends_the_rerun_with_the_bots_own_traceback(botdojo, counted):
    status, out, _ = botdojo("rerun", counted, f"{COUNTER}:crash_on=2")
    assert status == 0
    assert "On turn 2 the bot raised an exception" in out
    assert 'counter.py", line' in out
    assert "LookupError: no way out" in out
    assert "understudies.py" not in out


def test_debug_stops_in_the_bots_own_file_on_that_turn_and_uses_up_no_budget(counted):
    command = [sys.executable, "-m", "botdojo", "rerun", counted, COUNTER, "--turn=6", "--debug"]
    typed = "p 'at', observation.turn, self.turns\ncontinue\n"
    out = subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout
    assert "counter.py" in out.splitlines()[0]
    assert "('at', 6, 6)" in out
    assert "All 7 replies are the same" in out


def test_a_program_has_no_time_limit_and_may_finish_its_profile(botdojo, counted):
    body = """
        import atexit
        if turn == 2:
            time.sleep(0.4)
            atexit.register(lambda: print("profile written", file=sys.stderr))
        print("[TERM] turn =", turn, file=sys.stderr)
        say("MOVE 0 0\\n")
    """
    _, out, err = botdojo("rerun", counted, script(body), "--seat", 0, "--replay", "copy.replay")
    assert "All 8 replies are the same" in out
    assert err.endswith("profile written\n")
    assert Replay.load("copy.replay").frames[5].move(0).overlay == b"[TERM] turn = 5\n"


def test_a_program_that_dies_is_reported(botdojo, counted):
    _, out, _ = botdojo("rerun", counted, script("sys.exit(3)"))
    assert "On turn 0 the bot exited with status 3" in out


@pytest.mark.parametrize(
    ("replies", "program", "differing"),
    [
        ([b"1\n2\n", b"2\n4\n"], "print(n); print(n * n)", [0]),
        ([b"W\n", b"W\nW\n"], "print('W\\n' * n, end='')", []),
        ([b"go\n", b"o\ngo\n"], "print('o\\n' * (n - 1) * 3 + 'go')", [1]),
    ],
)
def test_under_an_outside_referee_replies_end_as_the_recorded_ones_did(
    tmp_path, monkeypatch, replies, program, differing
):
    monkeypatch.chdir(tmp_path)
    Path("botdojo.toml").write_text('[games.walk]\nreferee = "true"\n')
    exchanges = zip([b"1\n", b"2\n", b"end\n"], [*replies, None], strict=True)
    frames = [
        Frame(turn, pack(None), [Move(0, reply, input=sent)])
        for turn, (sent, reply) in enumerate(exchanges)
    ]
    code = f"import sys\nfor n in map(int, sys.stdin): {program}"
    bot = shlex.join([sys.executable, "-Suc", code])
    outcome = rerun(msgspec.structs.replace(walk(), frames=frames), bot)
    assert (len(outcome.pairs()), outcome.failure) == (2, "")
    assert [difference.turn for difference in outcome.differences()] == differing


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": 2}, "seats 0 to 1, not 2"),
        ({"seat": -1}, "seats 0 to 1, not -1"),
        ({"turn": 99}, "not asked on turn 99. The nearest is 7"),
        ({"turn": -1}, "The nearest is 0"),
    ],
)
def test_a_seat_or_turn_that_is_not_there_is_named(counted, options, message):
    with pytest.raises(UserError, match=message):
        rerun(Replay.load(counted), "idle", **options)
