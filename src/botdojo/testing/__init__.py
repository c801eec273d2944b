"""The test kit that every game must pass, built in or not.

@pytest.mark.parametrize("check", CHECKS)
def test_kit(check):
    check(GAME)
"""

from botdojo.testing.checks import CHECKS
from botdojo.testing.transcripts import check_transcript, transcript

__all__ = ["CHECKS", "check_transcript", "transcript"]
