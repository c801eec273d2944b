"""A rules file as the GAME of the workbench."""

import io
import itertools
from pathlib import Path

import pytest

import botdojo
from botdojo import Position, UserError
from botdojo.core.game import load
from botdojo.core.registry import find_game
from botdojo.core.replay import Replay
from botdojo.play.local import play_here
from botdojo.play.process.worker import Worker
from botdojo.play.replays.files import open_playback, referee_of
from botdojo.play.replays.rerun import rerun
from botdojo.play.single import plan_game
from botdojo.rules import load_rules, predict
from botdojo.rules.simulator import simulator_of
from tests.rules.files import HERDS, TRON, write_nim


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_game_and_its_replay_keep_to_the_rules_as_they_were_when_named(tmp_path):
    Path("sizes.py").write_text("STONES = 4")
    write_nim(tmp_path, "15 + below(rng, 10)", "STONES", "from sizes import STONES")
    referee, fixture = vars(plan_game("./nim.py", "idle", "idle")).values()
    Path("sizes.py").write_text("STONES = 7")
    with Worker() as worker:
        replay = Replay.from_bytes(worker.play(referee, fixture).replay)
    assert (replay.result.game, replay.result.turns) == ("nim.py", 4)
    assert botdojo.play_game("nim.py", "idle", "idle").result.turns == 7
    Path("nim.py").unlink()
    assert open_playback(replay).stats(4) == {"score": [0, 1]}


def test_a_replay_from_elsewhere_chooses_no_code_to_run(tmp_path):
    Path("script.py").write_text("open('ran', 'w')")
    replay = play_here(find_game("connect4"), "idle", "idle")
    for name in ("script.py", str(tmp_path / "script.py"), "../script.py"):
        for frozen in (None, ("abc", name)):
            replay.result.game, replay.rules_file = name, frozen
            for opener in (open_playback, referee_of):
                with pytest.raises(UserError, match="project"):
                    opener(replay)
    assert not Path("ran").exists()


def test_two_bots_that_never_vary_get_varied_games():
    report = botdojo.match("connect4", "idle", "alphabeta:depth=1", games=20, workers=1, seed=1)
    assert report.distinct == 20


def test_a_bot_that_tracks_its_own_moves_follows_the_recorded_game():
    replay = play_here(find_game("uttt"), "random", "random", seed=2)
    outcome = rerun(replay, "idle", seat=0)
    assert not outcome.failure and outcome.differences()
    state = open_playback(replay).situation(30).state
    assert Position.cut(replay, seat=0, turn=30).observation().state == state


@pytest.mark.parametrize("game", ["uttt", TRON, HERDS], ids=["uttt", "tron", "herds"])
def test_the_rules_predict_their_own_games(game):
    replay = play_here(find_game(game), "random", "random", seed=1)
    asked = list(load(find_game(game).playback)(replay).requests(1))
    questions, answers = b"", io.BytesIO()

    def block(text):
        return b"%d\n%s" % (text.count(b"\n"), text)

    for (index, request), (end, _) in itertools.pairwise(asked):
        moves = [move for frame in replay.frames[index:end] for move in frame.moves]
        said = [b"".join(move.reply for move in moves if move.seat == seat) for seat in (1, 0)]
        questions += block(request.data) + b"2\n" + b"".join(map(block, said))
    predict.serve(simulator_of(load_rules(game)), io.BytesIO(questions), answers)
    predictions = answers.getvalue().split(b"END\n")[:-1]
    for predicted, (_, request) in zip(predictions, asked[1:], strict=True):
        pairs = list(zip(predicted.split(), request.data.split(), strict=True))
        assert all(ours in (theirs, b"?") for ours, theirs in pairs)
        assert predicted.count(b"?") in (range(1, 5) if game == HERDS else [0])


def test_the_example_on_engine_passes_the_kit(monkeypatch):
    monkeypatch.syspath_prepend(Path(TRON).with_name("engine_game"))
    from coins import GAME

    from botdojo.testing import CHECKS, checks

    for check in set(CHECKS) - {checks.nothing_compiles_on_the_clock}:  # That needs an install.
        check(GAME)
