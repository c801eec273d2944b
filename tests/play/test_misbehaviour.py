"""Bots that fail lose as the rules say, and bots that are merely odd do not."""

import os
from pathlib import Path

import psutil
import pytest

from botdojo.core.replay import Replay
from botdojo.play.process.stderr import MAX_LOG_BYTES
from tests.play.helpers import STAY, play, script

FAILURES = {
    "exits": ("sys.exit(3)", "crash", "exited with status 3"),
    "segfaults": ("os.kill(os.getpid(), 11)", "crash", "SIGSEGV"),
    "closes stdout": ("os.close(1); time.sleep(99)", "crash", "closed its output"),
    "exits in mid-line": ("say('MOVE 0 0'); sys.exit()", "crash", "status 0"),
    "leaves a child on its pipe": ("os.fork() and os._exit(4); time.sleep(99)", "crash", "4"),
    "sleeps": ("time.sleep(99)", "timeout", "100 ms"),
    "is a little late": ("time.sleep(0.25)", "timeout", "100 ms"),
    "spins": ("burn(99)", "timeout", "100 ms"),
    "prints binary": (r"say(bytes(range(255, -1, -1)) + b'\n')", "invalid", "MOVE"),
    "prints nonsense": (r"say('JUMP 1 1\n')", "invalid", "JUMP"),
    "prints an endless line": ("[say('x' * 65536) for _ in range(10**6)]", "invalid", "4 MB"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failing_bot_loses_with_the_right_status_and_its_last_words(worker, name):
    deed, status, reason = FAILURES[name]
    bot = script(f"if turn == 2:\n    os.write(2, b'about to fail'); {deed}\n{STAY}")
    mine, other = play(worker, bot, "idle").result.players
    assert (mine.status, mine.rank, mine.score) == (status, 2, 200)
    assert mine.reason.startswith("turn 2:") and reason in mine.reason
    assert mine.stderr == "about to fail"
    assert (other.status, other.rank) == ("ok", 1)


ODDITIES = {
    "CRLF": r"say('MOVE 0 0\r\n')",
    "a reply in pieces": r"say('MOVE '); time.sleep(0.005); say('0 0\n')",
    "closed stderr": f"turn or os.close(2)\n{STAY}",
    "all replies in advance": r"turn or say('MOVE 0 0\n' * 500)",
    "slow on the first turn only": f"turn or time.sleep(0.3)\n{STAY}",
}


@pytest.mark.parametrize("name", ODDITIES)
def test_an_odd_bot_plays_on(worker, name):
    result = play(worker, script(ODDITIES[name], "my bot.py"), "idle").result
    assert (result.turns, result.faulty) == (5, False)


def test_a_bot_that_never_reads_cannot_block_the_referee(worker):
    result = play(worker, "yes 'MOVE 5 0'", "random:bombs=0", turns=200).result
    assert (result.turns, result.faulty) == (200, False)


def test_a_flood_of_stderr_harms_nothing_and_each_turn_keeps_its_end(worker):
    bot = script(f"os.write(2, b'chatter\\n' * 25_600 + b'turn %d\\n' % turn)\n{STAY}")
    outcome = play(worker, bot, "idle")
    assert not outcome.result.faulty
    for frame in Replay.from_bytes(outcome.replay).frames[:-1]:
        log = frame.move(0).log
        assert len(log) == MAX_LOG_BYTES and log.endswith(b"turn %d\n" % frame.turn)


def test_facts_and_overlays_are_taken_from_stderr(worker):
    bot = script(f"""
        print("[PDATA+] turns = 1", "[TDATA] kind = open", "hello", sep="\\n", file=sys.stderr)
        if os.environ["BOTDOJO_DRAW"] == "1":
            print("[TERM] luck =", turn, file=sys.stderr)
        {STAY}""")
    outcome = play(worker, bot, "idle")
    assert outcome.result.players[0].facts == {"turns": 5}
    assert outcome.result.facts == {"kind": "open"}
    move = Replay.from_bytes(outcome.replay).frames[3].move(0)
    assert move.overlay == b"[TERM] luck = 3\n" and b"hello" in move.log
    undrawn = Replay.from_bytes(play(worker, bot, "idle", draw=False).replay)
    assert not undrawn.frames[3].move(0).overlay


PYTHON_BOT = """
import os, time
from botdojo.games.hypersonic.bots.simple import Idle

class Mine(Idle):
    games = []
    turn = 0
    def act(self, observation, budget):
        self.turn += 1
        print("thinking")
        if self.turn == 3:
            {deed}
        return super().act(observation, budget)
"""


@pytest.mark.parametrize(
    ("deed", "status", "words"),
    [
        ("pass", "ok", ""),
        ("1 / 0", "crash", 'mine.py", line 12, in act'),
        ("os._exit(9)", "crash", "thinking"),
        ("time.sleep(99)", "timeout", "thinking"),
        ("return 'nonsense'", "crash", "Error"),
    ],
)
def test_a_python_bot_fails_alone_and_shows_its_own_traceback(worker, deed, status, words):
    Path("mine.py").write_text(PYTHON_BOT.format(deed=deed))
    mine, other = play(worker, "mine.py:Mine", "idle").result.players
    assert (mine.status, other.status) == (status, "ok")
    assert words in mine.stderr


def test_a_python_bot_carries_nothing_from_one_game_to_the_next(worker):
    deed = "self.games.append(1); assert len(self.games) == 1"
    Path("mine.py").write_text(PYTHON_BOT.format(deed=deed))
    assert not any(play(worker, "mine.py:Mine", "mine.py:Mine").result.faulty for _ in range(2))


def test_games_leak_no_descriptors(worker):
    bots = ["idle", script("sys.exit(1)", "a.py"), script("say('?\\n')", "b.py"), "random"]
    play(worker, *bots)
    host = psutil.Process(worker.call(os.getpid))
    before = [process.num_fds() for process in (host, *host.children())]
    for _ in range(5):
        play(worker, *bots)
    assert [process.num_fds() for process in (host, *host.children())] == before
