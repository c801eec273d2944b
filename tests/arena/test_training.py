"""`botdojo train` on Nim, whose perfect play is known."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import botdojo
from botdojo.core.budget import Budget
from botdojo.rules import load_rules
from botdojo.rules.bot import Observation
from botdojo.rules.bots import bot_class
from tests.arena.helpers import wait_until

NIM = str(Path(__file__).parents[1] / "search" / "games" / "nim.py")
QUICK = {"workers": 1, "max_games": 2, "seed": 1, "width": 64}


def winning_share(network):
    """Of the won positions, the share that a search of one node a move keeps won."""
    rules, right = load_rules(NIM), []
    bot = bot_class(rules, "mcts").create(net=network, solver=False, reuse=False)
    for heaps, player in itertools.product(itertools.product(range(6), repeat=3), range(2)):
        now = Observation(rules, np.array([(heaps, player)], rules.STATE)[0], player)
        if np.bitwise_xor.reduce(heaps):
            (move,) = bot.act(now, Budget(nodes=len(now.moves) + 1))
            right.append(not np.bitwise_xor.reduce(now.after({player: move}).state["heaps"]))
    return np.mean(right)


def test_self_play_learns_nim():
    from botdojo.learn.selfplay import self_play
    from botdojo.learn.trainer import Trainer

    rules, batches = load_rules(NIM), 25
    trainer = Trainer(rules, 64, seed=1)
    Path("before.safetensors").write_bytes(trainer.network_file())
    for seed in range(batches):
        trainer.add(*self_play(rules, trainer.weights(), examples=8192, nodes=32, seed=seed))
        while trainer.has_news:
            trainer.fit(seed / batches)
    Path("after.safetensors").write_bytes(trainer.network_file())
    assert winning_share("before.safetensors") < 0.5
    assert winning_share("after.safetensors") > 0.95
    botdojo.train(NIM, net="after.safetensors", seconds=0.01, output="on.safetensors", **QUICK)
    assert winning_share("on.safetensors") > 0.8


def test_self_play_searches_deeper_as_examples_mount_up_to_a_limit():
    from botdojo.learn.trainer import Trainer

    trainer, nodes = Trainer(load_rules(NIM), 64, seed=1), []
    for examples in (0, 10**3, 10**6, 10**12):
        trainer.totals.examples = examples
        nodes.append(trainer.nodes())
    assert 32 == nodes[0] == nodes[1] < nodes[2] < nodes[3] == 256


def test_a_run_that_is_killed_goes_on_from_its_checkpoint(home):
    words = ["train", NIM, "--time", "8s", "--workers", "1", "--max-games", "2", "--width", "64"]
    with subprocess.Popen([sys.executable, "-m", "botdojo", *words]) as process:
        wait_until(lambda: list(home.rglob("checkpoint.safetensors")), seconds=300)
        process.send_signal(signal.SIGKILL)
    stopped = botdojo.report(1)
    assert stopped.games and not stopped.finished and not stopped.output
    done = subprocess.run(
        [sys.executable, "-m", "botdojo", "resume", "1", "--workers", "1", "--json"],
        capture_output=True,
        check=True,
    )
    report = json.loads(done.stdout)
    assert report["games"] > stopped.games and report["losses"]
    assert (report["run"], report["output"]) == (1, "nim-1.safetensors")
    assert report["verdict"] == "undecided" and "not proved better" in report["headline"]
    assert botdojo.report(2).bots[0].bot.endswith("net=nim-1.safetensors")
    assert Path(report["output"]).exists()


def test_stored_games_give_arrays_and_a_network():
    match = botdojo.match(NIM, "mcts:nodes=5000", "random", games=20, keep="all", workers=1)
    positions = botdojo.positions(NIM, match.run)
    taken = positions.moves[:, 0]
    assert len(taken) > 40 and positions.legal[np.arange(len(taken)), 0, taken].all()
    assert (positions.players == positions.states["player"]).all()
    last = positions.states["heaps"].sum(axis=1) == taken % 5 + 1
    assert last.sum() == 20 and (positions.results[last] == 1).all()
    report = botdojo.train(NIM, sources=[match.run], output="net.safetensors", **QUICK)
    assert report.games == 20 and report.finished

    # A run plays the network as it was, and tells it from a later one.
    shutil.copy("net.safetensors", "mine.safetensors")
    botdojo.add(NIM, "mcts:nodes=50,net=mine.safetensors", "frozen")
    Path("mine.safetensors").write_bytes(b"not a network")
    assert botdojo.match(NIM, "frozen", "random", games=2, workers=1).faulty == 0
    for words in (
        ["export", NIM, "frozen", "--output", "bot.cpp", "--turns", "5"],
        ["bot", NIM, "frozen"],
        ["bot", NIM, "frozen:net=net.safetensors"],
        ["play", NIM, "frozen", "random", "--replay", "game.replay"],
        ["rerun", "game.replay", "frozen"],
    ):
        command = [sys.executable, "-m", "botdojo", *words]
        done = subprocess.run(command, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    with pytest.raises(botdojo.UserError, match=r"^mine.safetensors is damaged"):
        botdojo.match(NIM, "mcts:net=mine.safetensors", "random", workers=1)


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("ants", {}, "no rules file"),
        (NIM, {"output": "nowhere/net.safetensors"}, "Cannot write"),
        (NIM, {"output": NIM}, "there already"),
        (NIM, {"net": NIM}, "not a network"),
        (NIM, {"nodes": 0}, "--nodes must be"),
        (NIM, {"seconds": 0}, "more than nothing"),
    ],
)
def test_mistakes_are_refused_before_any_training(game, options, words):
    with pytest.raises(botdojo.UserError, match=words):
        botdojo.train(game, **options)


def test_kaggles_games_give_the_positions_of_the_rules_file_and_no_other_games():
    pytest.importorskip("kaggle_environments")
    match = botdojo.match("kaggle:connectx", "idle", "idle", games=2, keep="all", workers=1)
    positions = botdojo.positions("connect4", match.run)
    open_columns = (np.flatnonzero(legal) for legal in positions.legal[:, 0])
    nearest_centre = [min(columns, key=lambda column: abs(column - 3)) for columns in open_columns]
    assert len(nearest_centre) > 12 and positions.moves[:, 0].tolist() == nearest_centre
    assert (positions.players == positions.states["turn"] % 2).all()
    with pytest.raises(botdojo.UserError, match="another game"):
        botdojo.positions(NIM, match.run)
    own = botdojo.match("connect4", "idle", "random", games=2, keep="all", workers=1)
    with pytest.raises(botdojo.UserError, match="another game"):
        botdojo.positions(NIM, own.run)
