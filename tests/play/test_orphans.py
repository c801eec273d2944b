"""No process outlives its game, however the game ends."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from botdojo.play.process.worker import WorkerLost
from tests.play.helpers import eventually, play, running, script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts orphans")

# A child, and a daemon: a grandchild in a session of its own whose parent has gone.
BREEDER = """
if turn == 0:
    child = subprocess.Popen(["sleep", "999"]).pid
    daemon = subprocess.check_output("setsid sleep 999 >/dev/null & echo $!", shell=True, text=True)
    with open("draft", "w") as file:
        file.write(f"{os.getpid()} {child} {daemon}")
    os.rename("draft", "pids")
time.sleep(0.03)
say(f"MOVE {turn % 2} 0\\n")
"""


def brood():
    assert eventually(Path("pids").exists)
    return [int(word) for word in Path("pids").read_text().split()]


def test_a_finished_game_leaves_nothing_running(worker):
    assert not play(worker, script(BREEDER), "idle").result.faulty
    assert not any(map(running, brood()))


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_coordinator(blow):
    command = [sys.executable, "-m", "botdojo", "play", "hypersonic", script(BREEDER), "idle"]
    with subprocess.Popen(command, process_group=0, stderr=subprocess.PIPE) as coordinator:
        pids = brood() + [p.pid for p in psutil.Process(coordinator.pid).children(recursive=True)]
        os.killpg(coordinator.pid, blow)
        assert b"Traceback" not in coordinator.communicate()[1]
    assert eventually(lambda: not any(map(running, pids)))


@pytest.mark.parametrize("victim", [os.getpid, os.getppid], ids=["host", "guardian"])
def test_a_killed_table_takes_its_bots_with_it_and_starts_again(worker, victim):
    pid = worker.call(victim)
    threading.Thread(target=lambda: brood() and os.kill(pid, signal.SIGKILL)).start()
    with pytest.raises(WorkerLost):
        play(worker, script(BREEDER), "idle", turns=200)
    assert eventually(lambda: not any(map(running, brood())))
    assert play(worker, "idle", "idle").result.turns == 5


def test_another_thread_can_end_a_game(worker):
    closer = threading.Thread(target=lambda: brood() and worker.close())
    closer.start()
    with pytest.raises(WorkerLost):
        play(worker, script(BREEDER), "idle", turns=200)
    closer.join()
    assert not any(map(running, brood()))
