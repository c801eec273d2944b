import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core import replay as replays
from botdojo.core.errors import UserError
from botdojo.core.registry import find_game
from botdojo.core.replay import Replay
from botdojo.play.local import play_here

HEADER = b"BOTDOJO REPLAY 1\n"


@pytest.fixture(scope="module")
def data():
    return play_here(find_game("hypersonic"), "random", "idle", turns=3).to_bytes()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"{}", "not a botdojo replay"),
        (lambda data: data.replace(b"REPLAY 1", b"REPLAY 2"), "newer botdojo"),
        (lambda data: data[:-9], "cut off"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: HEADER + zlib.compress(b"\x01"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, spoil, words):
    with pytest.raises(UserError, match=words):
        Replay.from_bytes(spoil(data))


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(replays, "MAX_BYTES", 1 << 20)
    with pytest.raises(UserError, match="limit of 1 MB"):
        Replay.from_bytes(HEADER + zlib.compress(bytes(8 << 20)))


@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=3))
def test_any_damage_inside_is_a_replay_or_a_clear_error(data, place, junk):
    body = zlib.decompress(data.removeprefix(HEADER))
    place %= len(body)
    spoilt = HEADER + zlib.compress(body[:place] + junk + body[place + len(junk) :])
    try:
        assert Replay.from_bytes(spoilt).frames
    except UserError as error:
        assert "damaged" in str(error)
