"""The shared kit and the golden transcripts, on every registered game."""

from pathlib import Path

import pytest

from botdojo.core.registry import find_game, game_names
from botdojo.testing import CHECKS, check_transcript

GOLDEN = sorted(Path(__file__).with_name("golden").glob("*.txt"))


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("game", game_names())
def test_inputs(game, check):
    check(find_game(game))


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_the_rules_still_give_the_golden_transcript(path):
    check_transcript(path.read_text())


@pytest.mark.parametrize("game", game_names())
def test_every_game_has_a_golden_transcript(game):
    assert any(path.stem.startswith(game) for path in GOLDEN)


def test_a_transcript_notices_a_change():
    text = next(path for path in GOLDEN if path.stem.startswith("hypersonic")).read_text()
    with pytest.raises(AssertionError, match="golden"):
        check_transcript(text.replace('"seed": ', '"seed": 1', 1))
