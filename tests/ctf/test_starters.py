import re
import shlex
import sys
from pathlib import Path

import botdojo
from botdojo.games.ctf import GAME
from botdojo.games.ctf.starters import standalone
from botdojo.games.ctf.starters.bot import MyBot
from botdojo.play.local import play_here
from tests.conftest import ROOT


def test_the_python_starter_beats_random():
    for seed in range(3):
        ours, theirs = play_here(GAME, MyBot, "random", seed=seed, duration=120).result.players
        assert ours.score > theirs.score and not ours.facts


def test_the_standalone_starter_beats_random_over_tcp():
    command = shlex.join([sys.executable, standalone.__file__])
    replay = botdojo.play_game("ctf", "random", command, seed=1, settings={"duration": 90})
    theirs, ours = replay.result.players
    assert ours.score > theirs.score >= 0 and not ours.facts


def test_the_manual_s_commander_scores():
    page, names = Path(ROOT, "docs/games/ctf.md").read_text(), {}
    exec(re.search(r"## Writing a commander\s+```python\n(.*?)```", page, re.S)[1], names)
    assert play_here(GAME, names["Rusher"], "idle", duration=60).result.players[0].score > 0
