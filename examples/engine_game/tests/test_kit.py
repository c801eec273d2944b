import pytest

from botdojo.core.registry import find_game
from botdojo.testing import CHECKS


@pytest.mark.parametrize("check", CHECKS)
def test_kit(check):
    check(find_game("coins"))
