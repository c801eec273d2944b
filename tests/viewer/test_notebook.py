"""Reports and replays in a real Jupyter kernel, and their output in Chromium."""

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

import botdojo
from botdojo.core.registry import find_game
from botdojo.play.local import play_here
from tests.viewer.samples import HOSTILE, fill_store

CELLS = [
    "import botdojo\nbotdojo.report(2)",
    "games = botdojo.report(1, where=['map=cave']).to_dataframe()\nlen(games), len({*games.seat})",
    "game = botdojo.play_game('hypersonic', 'greedy', 'idle', seed=1, settings={'turns': 9})\ngame",
    "turn = game.replay.turns(seat=1)[4]\n(turn.turn, turn.observation.me.x, turn.action)",
]


@pytest.fixture
def outputs(home, tmp_path):
    fill_store(home)
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    return [cell.outputs[-1].data for cell in notebook.cells]


def test_a_report_is_a_table_and_a_replay_plays_inline(outputs, page):
    report, games, replay, turn = outputs
    assert (games["text/plain"], turn["text/plain"]) == ("(80, 2)", "(4, 12, 'MOVE 12 10')")
    page.set_content(report["text/html"] + replay["text/html"])
    expect(page.locator("tbody th")).to_have_text(["new", HOSTILE])
    expect(page.frame_locator("iframe").locator(".counter")).to_have_text("turn 9 / 9")


@pytest.mark.parametrize("game", ["ants", "codeside", "ctf", "connect4"])
def test_each_turn_has_its_own_observation_and_the_recorded_action(game):
    game = find_game(game)
    replay = play_here(game, "greedy", "random", seed=1, **game.short_game)
    turns = replay.turns(seat=1)
    assert 2 < len(turns) == len({id(turn.observation) for turn in turns})
    assert [turn.turn for turn in turns] == sorted({turn.turn for turn in turns})
    assert len({turn.action for turn in turns}) > 1


def test_a_kaggle_agents_observations_are_as_kaggle_gives_them():
    pytest.importorskip("kaggle_environments")
    first, second = botdojo.play_game("kaggle:connectx", "random", "random").replay.turns()[:2]
    assert first.observation["board"] == [0] * 42
    assert second.observation["board"][35 + int(first.action)] == 1
