"""Small Hypersonic bots, written as scripts, and a way to seat them."""

import shlex
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

from botdojo.play.single import plan_game

TEMPLATE = """\
import os, subprocess, sys, time
def say(text):
    os.write(1, text if isinstance(text, bytes) else text.encode())
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
input()
for turn in range(1000):
    rows = [input() for _ in range(11)]
    entities = [input() for _ in range(int(input()))]
{body}
"""
STAY = 'say("MOVE 0 0\\n")'


def script(body=STAY, name="bot.py"):
    """The command of a bot that runs `body` after reading each turn."""
    path = Path(name).absolute()
    path.write_text(TEMPLATE.format(body=textwrap.indent(textwrap.dedent(body), "    ")))
    return shlex.join([sys.executable, "-S", str(path)])


def play(worker, *bots, game="hypersonic", turns=5, **options):
    settings = {"turns": turns} if game == "hypersonic" else options.pop("settings", {})
    plan = plan_game(game, *bots, seed=options.pop("seed", 1), settings=settings, **options)
    worker.prepare(plan.referee, plan.fixture)
    return worker.play(plan.referee, plan.fixture)


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def commit():
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "A version"]):
        subprocess.run(["git", *words], check=True)
