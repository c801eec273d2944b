import json
import resource
import signal
import sqlite3
import subprocess
from pathlib import Path

import psutil
import pytest

import botdojo
from botdojo import UserError
from botdojo.arena.session import Interrupted
from botdojo.arena.store import FILE_NAME, Store
from tests.arena.conftest import BOTDOJO
from tests.arena.helpers import games_of, history, stored, wait_until

RUNS = {
    "match": lambda: botdojo.match("toy", "bot", "weak", "bot:aim=1", games=90, players=2, seed=1),
    "test": lambda: botdojo.test("toy", "bot:skill=1", "bot", seed=1),
    "league": lambda: botdojo.league(
        "toy", "bot", "weak", "bot:aim=1", games=90, players=[2, 4], seed=1
    ),
    "ablate": lambda: botdojo.ablate("toy", "bot", games=90, seed=1),
    "tune": lambda: botdojo.tune("toy", "bot", games=60, seed=1, max_games=60),
}
SLOW_MATCH = ("match", "dice", "strong", "weak", "--games", "60", "--seed", "1", "--workers", "2")


@pytest.mark.parametrize("kind", RUNS)
@pytest.mark.parametrize("cuts", [(3,), (41, 35)])
def test_a_resumed_run_has_the_same_games_as_an_unbroken_one(imagined, kind, cuts):
    whole = RUNS[kind]()
    go = RUNS[kind]
    for cut in cuts:
        imagined.interrupt_after = len(imagined.played) + cut
        with pytest.raises(Interrupted):
            go()
        go = botdojo.resume
        assert not botdojo.report().finished
    resumed = botdojo.resume()
    assert history(resumed.run) == history(whole.run)
    assert (resumed.bots, resumed.llr, resumed.params) == (whole.bots, whole.llr, whole.params)
    assert (resumed.finished, games_of(resumed.run)) == (True, whole.games)
    if kind == "tune":
        assert history(resumed.confirmation) == history(whole.confirmation)


def start(*words, **options):
    return subprocess.Popen(
        [*BOTDOJO, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_loses_no_game_and_a_later_edit_changes_none(cli, project, number, status):
    cli(*SLOW_MATCH)
    with start(
        *SLOW_MATCH,
        "--set",
        "mode=slow",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: games_of(2) >= 6)
        with pytest.raises(UserError, match="another process"), Store() as store, store.claim(2):
            pass
        seen, family = history(2), psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        process.communicate()
    assert process.returncode == status
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in family))
    assert all(game in history(2) for game in seen)
    (project / "strong.sh").write_text("echo 0\n")
    assert json.loads(cli("resume", 2, "--json").stdout)["games"] == 60
    assert history(2) == history(1)


def test_a_dead_worker_costs_no_game():
    with start(*SLOW_MATCH, "--set", "mode=slow", "--json") as process:
        wait_until(lambda: games_of(1) >= 4)
        psutil.Process(process.pid).children()[0].children()[0].kill()
        report = json.loads(process.communicate()[0])
    assert (report["games"], report["void"], report["bots"][0]["faults"]) == (60, 0, 0)


def test_a_full_disk_stops_the_run_and_it_can_go_on(cli):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    with start(*SLOW_MATCH, preexec_fn=limit_files) as process:
        complaint = process.communicate()[1]
    assert process.returncode == 2
    assert "botdojo resume 1" in complaint
    assert 0 < len(stored(1)) == games_of(1) < 60
    cli("resume")
    cli(*SLOW_MATCH)
    assert history(1) == history(2)


def test_two_runs_share_a_new_store_while_a_third_reads():
    with start(*SLOW_MATCH) as one, start(*SLOW_MATCH) as other:
        wait_until(lambda: games_of(1) + games_of(2) == 120)
        assert (one.wait(), other.wait()) == (0, 0)
    assert history(1) == history(2)


def make_newer(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()


def make_foreign(path):
    path.unlink()
    connection = sqlite3.connect(path)
    connection.execute("CREATE TABLE recipes (name)")
    connection.close()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (make_newer, "newer botdojo"),
        (make_foreign, "not a botdojo store"),
        (lambda path: path.write_bytes(b"Dear diary" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"\7" * 8192), "damaged"),
    ],
)
def test_a_store_that_cannot_be_trusted_is_refused_and_left_alone(imagined, home, spoil, words):
    RUNS["match"]()
    spoil(path := home / FILE_NAME)
    before = path.read_bytes()
    for use in (botdojo.report, RUNS["match"]):
        with pytest.raises(UserError, match=words):
            use()
    assert path.read_bytes() == before


def test_reading_creates_no_store(home):
    assert botdojo.runs() == []
    assert not home.exists()


def test_a_store_in_format_1_opens_whole(home):
    home.mkdir()
    connection = sqlite3.connect(home / FILE_NAME)
    connection.executescript(Path(__file__).with_name("store-format-1.sql").read_text())
    connection.close()
    report = botdojo.report(where=["width=12"])
    new, old = report.bots
    assert (report.seed, report.note, report.verdict) == (2**64 - 1, "wider beam", "undecided")
    assert (new.wins, new.version, new.facts, old.statuses) == (
        3,
        "0f3a",
        {"depth": 7},
        {"timeout": 1},
    )
    assert botdojo.report().voids[0].reason == "The referee hung."
