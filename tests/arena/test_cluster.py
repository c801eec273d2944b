"""A real Dask scheduler and two workers, all on loopback, each in a folder of its own."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import botdojo
from botdojo.arena.store import Store
from botdojo.core.replay import Replay
from tests.arena.helpers import history, stored, wait_until

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def dask(folder, *words, **more):
    folder.mkdir()
    environment = os.environ | {"BOTDOJO_HOME": str(folder / "home"), "TMPDIR": str(folder)}
    command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, env=environment | more) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(tmp_path, project):
    bots = ("dice", "strong", "weak")
    options = {"games": 80, "seed": 1, "settings": {"mode": "slow"}}
    botdojo.match(*bots, **options)
    card = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as running:
        running.enter_context(
            dask(tmp_path / "s", "scheduler", "--port", "0", "--scheduler-file", card)
        )
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = [
            running.enter_context(
                dask(tmp_path / name, "worker", address, "--nthreads", "1", "--no-nanny")
            )
            for name in ("one", "two")
        ]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)

        def kill_one(progress):
            if all(
                any((tmp_path / name).glob("home/builds/*/built.sh")) for name in ("one", "two")
            ):
                workers[0].kill()

        report = botdojo.match(*bots, cluster=address, progress=kill_one, **options)
        assert workers[0].poll() is not None
        assert (report.games, report.void) == (80, 0)
        assert history(2) == history(1)

        botdojo.match(*bots, cluster=address, games=2, draw=True)
        with Store() as store:
            assert Replay.load(store.replay(3, stored(3)[0])).result == stored(3)[0].result
        with pytest.raises(botdojo.UserError, match="needs"):
            (project / "botdojo.toml").write_text("[games.odd]\nreferee = 'true {size}'")
            botdojo.match("odd", "true", "true", cluster=address)


def test_a_worker_whose_code_differs_by_one_line_is_refused(tmp_path, project):
    copy = shutil.copytree(Path(botdojo.__file__).parent, tmp_path / "other" / "botdojo")
    with (copy / "games" / "hypersonic" / "rules.py").open("a") as rules:
        rules.write("EDITED = True\n")
    card = tmp_path / "scheduler.json"
    with dask(tmp_path / "s", "scheduler", "--port", "0", "--scheduler-file", card):
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with (
            dask(tmp_path / "w", "worker", address, "--no-nanny", PYTHONPATH=str(copy.parent)),
            pytest.raises(botdojo.UserError, match="runs other code of botdojo"),
        ):
            botdojo.match("dice", "strong", "weak", cluster=address, games=2)


def test_an_address_with_no_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr("botdojo.arena.run.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(botdojo.UserError, match="Cannot reach"):
            botdojo.match("dice", "weak", "weak", cluster=f"127.0.0.1:{ours.getsockname()[1]}")
