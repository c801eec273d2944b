"""Counting and sharing cores, and playing a starved game again."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from botdojo.arena.run import cores, gate, pool
from botdojo.core.referee import Fixture, Outcome
from botdojo.core.result import Result


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Eight hardware threads on four cores, with no other run. Returns a writer of its files."""

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    for cpu in range(8):
        write(f"cpus/cpu{cpu}/topology/thread_siblings_list", f"{cpu % 4},{cpu % 4 + 4}\n")
    monkeypatch.setattr(cores, "_CPUS", tmp_path / "cpus")
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path / "groups")
    monkeypatch.setattr(cores, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(cores, "allowed_cpus", lambda: list(range(8)))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return write


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/a", {"a/cpu.max": "max 100000"}, 4),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 2),
        ("0::/unseen", {"cpu.max": "50000 100000"}, 1),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
    ],
)
def test_cores_are_physical_and_within_every_quota(machine, own, files, expected):
    machine("own", own + "\n")
    for name, text in files.items():
        machine(f"groups/{name}", text + "\n")
    assert cores.cores() == expected


def test_runs_share_the_cores_and_each_keeps_one(machine):
    claims = [cores.CoreClaim(None) for _ in range(3)]
    assert sorted(claim.share() for claim in claims) == [1, 1, 2]
    claims.append(cores.CoreClaim(9))
    assert [claim.share() for claim in claims] == [1, 1, 1, 9]
    for claim in claims[1:]:
        claim.close()
    assert claims[0].share() == 4
    claims[0].close()


def test_a_killed_run_gives_its_cores_back(machine, tmp_path):
    code = "from botdojo.arena.run.cores import *; c = CoreClaim(3); print(flush=True); input()"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    claim = cores.CoreClaim(None)
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=-1, stdout=-1, env=environment
    ) as run:
        run.stdout.readline()
        assert claim.share() == 1
        run.kill()
    assert claim.share() == 4
    claim.close()


def test_a_starved_game_is_played_once_more_and_alone(monkeypatch):
    playing, company, lock = set(), {}, threading.Lock()

    def play(self, referee, fixture):
        seed = fixture.seed
        with lock:
            playing.add(seed)
            company.setdefault(seed, []).append(set())
            for other in playing:
                company[other][-1] |= playing
        time.sleep(0.005)
        with lock:
            playing.remove(seed)
        return Outcome(Result(game="any", seed=seed, starved=seed % 4 == 0))

    monkeypatch.setattr(pool.Worker, "play", play)
    monkeypatch.setattr(gate, "CALM_SECONDS", 0)
    workers = pool.WorkerPool(gate.Gate(lambda: 3))
    with ThreadPoolExecutor(6) as threads:
        outcomes = list(threads.map(lambda seed: workers.play(None, Fixture((), seed)), range(16)))
    for seed, outcome in enumerate(outcomes):
        assert outcome.result.replayed == (seed % 4 == 0)
        assert company[seed][1:] == ([{seed}] if seed % 4 == 0 else [])
