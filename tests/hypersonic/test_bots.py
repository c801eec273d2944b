"""The baselines and the starters."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import botdojo
from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.hypersonic import GAME
from botdojo.games.hypersonic.bots.greedy import Greedy
from botdojo.games.hypersonic.bots.survivor import Survivor
from botdojo.games.hypersonic.protocol import Action, Bomb, encode_board, parse_action, request_for
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.starters import standalone
from botdojo.games.hypersonic.starters.bot import MyBot
from botdojo.play.local import play_here


def wins(bot, opponent, games=10):
    results = [play_here(GAME, bot, opponent, seed=seed).result for seed in range(games)]
    return sum(result.players[0].rank < result.players[1].rank for result in results)


@pytest.mark.parametrize("bot", ["greedy", "survivor", MyBot])
def test_it_beats_random_and_outscores_idle(bot):
    assert wins(bot, "random") >= 9
    assert wins(bot, "idle", games=3) == 3


def test_the_standalone_starter_beats_random():
    programs = []

    class Standalone(Bot):
        def __init__(self):
            command = [sys.executable, "-I", "-S", standalone.__file__]
            programs.append(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            )

        def act(self, seen, budget):
            programs[-1].stdin.write(request_for(seen.my_id, seen.turn, encode_board(seen)).data)
            return parse_action(programs[-1].stdout.readline())

    assert wins(Standalone, "random") >= 9
    for program in programs:
        program.communicate()
        assert program.returncode == 0


def test_greedy_goes_to_the_cell_that_breaks_most_boxes_but_not_through_a_blast():
    picture = """
        0A..0
        .X0X.
    """
    assert Greedy.create().act(sketch(picture), Budget()) == Action(2, 0)
    blocked = sketch(picture, [Bomb(1, 3, 0, timer=2, range=2)])
    assert Greedy.create().act(blocked, Budget())[:2] != (2, 0)


def test_survivor_leaves_an_item_that_an_enemys_bomb_would_make_a_trap():
    seen = sketch("bAB 0X.")
    assert Survivor.create(pessimism=False).act(seen, Budget()) == Action(0, 0)
    assert Survivor.create().act(seen, Budget()) == Action(2, 0)


def test_the_manuals_examples_run(tmp_path):
    page = Path(__file__).parents[2] / "docs" / "games" / "hypersonic.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    (tmp_path / "examples.py").write_text("\n".join(examples))
    subprocess.run([sys.executable, tmp_path / "examples.py"], check=True)


def test_the_example_with_a_compiled_search_beats_greedy():
    example = Path(__file__).parents[2] / "examples" / "beam_bot.py"
    ours, theirs = botdojo.play_game(
        "hypersonic", f"{example}:BeamBot:nodes=5000", "greedy", seed=3
    ).result.players
    assert (ours.status, ours.rank, theirs.rank) == ("ok", 1, 2)
