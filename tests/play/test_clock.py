"""The fair clock, and the ways in which a request can end."""

import contextlib
import itertools
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from botdojo.core.engine import Request
from botdojo.core.referee import Entrant
from botdojo.play.loop import BotFailure
from botdojo.play.process import player as process_player
from botdojo.play.process.clock import Clock
from botdojo.play.process.launch import start_player
from tests.play.helpers import STAY, play, script

fair = pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="no scheduler data")


@contextlib.contextmanager
def crowded_core():
    """Yields a line of code that moves a bot to a core which five other processes fight over."""
    pin = f"os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    hogs = [
        subprocess.Popen([sys.executable, "-S", "-c", f"import os\n{pin}\nwhile True: pass"])
        for _ in range(5)
    ]
    try:
        yield pin
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@fair
@pytest.mark.parametrize(
    "work",
    [
        "burn(0.04)",
        "import threading; t = threading.Thread(target=burn, args=[0.04]); t.start(); t.join()",
        "os.fork() or (burn(0.04), os._exit(0)); os.wait()",
    ],
    ids=["itself", "a thread", "a child"],
)
def test_waiting_for_a_core_is_free_unless_the_clock_is_strict(worker, work):
    with crowded_core() as pin:
        bot = script(f"{pin}\n{work}\n{STAY}")
        assert play(worker, bot, "idle", turns=4).result.players[0].status == "ok"
        assert play(worker, bot, "idle", strict_clock=True).result.players[0].status == "timeout"


@fair
@pytest.mark.parametrize("deed", ["burn(0.2)", "time.sleep(0.3)"])
def test_a_busy_machine_excuses_neither_computing_nor_sleeping(worker, deed):
    with crowded_core() as pin:
        bot = script(f"{pin}\nturn and {deed}\n{STAY}")
        assert play(worker, bot, "idle").result.players[0].status == "timeout"


@contextlib.contextmanager
def started(code, arguments=(), **options):
    entrant = Entrant("bot", command=(sys.executable, "-S", "-u", "-c", code, *arguments))
    player = start_player("any", entrant, **options)
    try:
        yield player
    finally:
        player.leave()


def never(buffer):
    return 0


def test_a_quiet_window_stays_open_while_the_bot_computes():
    code = "import time\nprint('hi'); input(); print('a')\nwhile time.process_time() < 0.3: pass\n"
    with started(code + "print('b'); input()") as player:
        player.ask(Request(b"", 30))
        assert player.ask(Request(b"go\n", 30, never, optional=True, quiet=0.1)).data == b"a\nb\n"


def test_quiet_windows_keep_up_with_real_time_though_the_bot_never_gets_a_core(monkeypatch):
    looks, ticks = itertools.count(step=0.01), 20
    with started("print('hi'); input()") as player:
        player.ask(Request(b"", 30))
        monkeypatch.setattr(process_player, "time", SimpleNamespace(monotonic=looks.__next__))
        monkeypatch.setattr(Clock, "charged", lambda clock: 0.0)
        for _ in range(ticks):
            player.ask(Request(b"", 0.12, never, optional=True, quiet=0.03))
        assert next(looks) == pytest.approx(ticks * 0.12, abs=0.1)


@fair
def test_a_bot_that_thinks_in_a_quiet_window_and_says_nothing_has_a_time():
    code = "import time\nprint('hi'); input(); end = time.process_time() + 0.05\n"
    with started(code + "while time.process_time() < end: pass\ninput()") as player:
        player.ask(Request(b"", 30))
        assert player.ask(Request(b"go\n", 30, never, optional=True, quiet=0.1)).seconds > 0.04


def test_the_turn_that_timed_out_is_the_slowest(worker):
    late = play(worker, script(f"turn and time.sleep(5)\n{STAY}"), "idle").result.players[0]
    assert late.status == "timeout" and late.worst_ms >= 100


def test_an_optional_reply_is_whatever_has_arrived():
    with started("print('hi'); input(); print('half', end=''); input()") as player:
        player.ask(Request(b"", 30))
        assert player.ask(Request(b"go\n", 0.3, optional=True)).data == b"half"


def test_the_cpu_of_a_whole_game_is_limited():
    with started("import time\nwhile True: time.process_time() > 0.3 and print(input())") as player:
        player.cpu_limit = 0.2
        with pytest.raises(BotFailure, match="CPU"):
            while True:
                player.ask(Request(b"go\n", 30))


TCP_BOT = """
import socket, sys
host, port, token = sys.argv[1:]
stream = socket.create_connection((host, int(port))).makefile("rwb", 0)
print("on stdout")
stream.write(token.encode() + b"\\n")
stream.write(stream.readline().upper())
"""
ADDRESS = ("{host}", "{port}", "{token}")


@pytest.mark.parametrize("own", [(), ADDRESS], ids=["appended", "placed"])
def test_a_tcp_bot_gets_its_address_once(own):
    with started(TCP_BOT, own, tcp_arguments=ADDRESS, token="secret") as player:
        assert player.ask(Request(b"", 30)).data == b"secret\n"
        assert player.ask(Request(b"go\n", 30)).data == b"GO\n"
        with pytest.raises(BotFailure, match="status 0"):
            player.ask(Request(b"go\n", 30))
        assert player.log.last_words() == "on stdout"


def test_a_tcp_bot_that_exits_before_connecting_has_crashed():
    with started("raise SystemExit(5)", tcp_arguments=ADDRESS) as player:
        with pytest.raises(BotFailure, match="status 5") as failure:
            player.ask(Request(b"", 30))
        assert failure.value.status == "crash"


COMPILING_BOT = """
from botdojo.core.jit import entry
from botdojo.games.hypersonic.bots.simple import Idle
from helper import twice

@entry
def think(x):
    return twice(x) + 1

class Mine(Idle):
    turn = 0
    def act(self, observation, budget):
        self.turn += 1
        if self.turn == 3:
            print("[PDATA] answer =", think(20))
        return super().act(observation, budget)
"""
HELPER = "from botdojo.core.jit import kernel\n@kernel\ndef twice(x):\n    return {} * x\n"


def test_compiling_is_off_the_clock_and_an_edit_runs_no_stale_code(worker, monkeypatch, tmp_path):
    monkeypatch.setenv("BOTDOJO_CACHE", str(tmp_path / "cache"))
    Path("mine.py").write_text(COMPILING_BOT)
    for factor, answer in [(2, 41), (3, 61)]:
        Path("helper.py").write_text(HELPER.format(factor))
        with worker:
            mine = play(worker, "mine.py:Mine", "idle").result.players[0]
        assert (mine.status, mine.facts) == ("ok", {"answer": answer})
