"""Two toy contests: `toy` is imagined in this process, and `dice` has a real outside referee."""

import math
import random
import subprocess
import sys
import threading
from concurrent.futures import Future

import pytest

from botdojo.arena import session
from botdojo.core.engine import ranks
from botdojo.core.referee import Outcome
from botdojo.core.result import Result, Standing

CONFIG = """
[games.toy]
referee = "true {seed} {size}"
players = [2, 10]
settings.size = 5

[games.mapped]
referee = "true {seed} {map}"

[games.opened]
referee = "true {opening}"

[games.seedless]
referee = "true"

[games.dice]
referee = "sh dice.sh {seed} {mode}"
files = ["dice.sh"]
settings.mode = "fair"

[bots.bot]
run = "true"
params.skill = { default = 0.0, low = -20, high = 20, tune = false }
params.aim = { default = 0.2, low = 0.0, high = 1.0 }
params.depth = { default = 2, low = 1, high = 6 }
params.greed = { default = 1.0, low = 0.01, high = 100, log = true }
params.style = { default = "calm", choices = ["calm", "wild", "sly"] }
params.dodge = true
params.taunt = true
params.hum = false

[bots.strong]
files = ["strong.sh"]
build = "cp strong.sh built.sh"
run = "sh built.sh"

[bots.weak]
run = "echo 1"
"""

# Each bot prints a number, to which the seed adds a little luck.
DICE = """
seed=$1
case $2 in
    null) printf 'null\\nnull\\n'; exit ;;
    crash) echo 'no such league' >&2; exit 3 ;;
    slow) sleep 0.02 ;;
    deaf) seed=$$ ;;
    sly) echo $(($$ % 97)) 50; exit ;;
esac
echo $(($($4) + seed % 7)) $(($($6) + seed % 5))
echo seed=$seed
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my project"
    folder.mkdir()
    (folder / "botdojo.toml").write_text(CONFIG)
    (folder / "dice.sh").write_text(DICE)
    (folder / "strong.sh").write_text("echo 4\n")
    monkeypatch.chdir(folder)
    return folder


def strength(values):
    """In log-odds. `greed` and `hum` do nothing."""
    if not values:
        return 0.0
    return (
        values["skill"]
        - 3 * (values["aim"] - 0.7) ** 2
        - 0.1 * (values["depth"] - 4) ** 2
        + 0.6 * (values["style"] == "sly")
        + 1.0 * values["dodge"]
        - 0.7 * values["taunt"]
    )


class Imagined:
    """An executor that makes up results from the bots' parameters, and hands them back shuffled."""

    width, backlog = 3, 6

    def __init__(self):
        self.played = []
        self.tamper = lambda fixture, result: result
        self.interrupt_after = math.inf
        self._held = []
        self._disorder = random.Random(0)
        self._lock = threading.Lock()
        self._timer = None

    def prepare(self, referee, fixture):
        pass

    def submit(self, referee, fixture):
        if len(self.played) >= self.interrupt_after:
            self.interrupt_after = math.inf
            raise KeyboardInterrupt
        self.played.append(fixture)
        result = self.tamper(fixture, self._imagine(referee, fixture))
        future = Future()
        with self._lock:
            self._held.append(
                (future, Outcome(result, b"replay" if fixture.keeps(result) else None))
            )
            if len(self._held) >= 4:
                self._release()
            if self._timer is None:
                self._timer = threading.Timer(0.005, self._flush)
                self._timer.start()
        return future

    def close(self):
        self._flush()

    def _release(self):
        future, outcome = self._held.pop(self._disorder.randrange(len(self._held)))
        future.set_result(outcome)

    def _flush(self):
        with self._lock:
            self._timer = None
            while self._held:
                self._release()

    @staticmethod
    def _imagine(referee, fixture):
        rng = random.Random(repr((fixture.seed, [seat.values() for seat in fixture.seats])))
        # With Gumbel noise, one bot beats another with the logistic of its lead.
        scores = [strength(s.values()) - math.log(rng.expovariate(1)) for s in fixture.seats]
        return Result(
            game=referee.name,
            seed=fixture.seed,
            map=fixture.map.name if fixture.map else "",
            facts={"width": float(10 + fixture.seed % 2)},
            players=[
                Standing(bot=seat.name, rank=rank, score=score, facts={"nodes": 100.0 * rank})
                for seat, rank, score in zip(fixture.seats, ranks(scores), scores, strict=True)
            ],
        )


@pytest.fixture
def imagined(monkeypatch):
    executor = Imagined()
    monkeypatch.setattr(session, "open_executor", lambda *_: executor)
    return executor


BOTDOJO = (sys.executable, "-m", "botdojo")


@pytest.fixture
def cli():
    def run(*words, status=0):
        done = subprocess.run(
            [*BOTDOJO, *map(str, words)], capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
