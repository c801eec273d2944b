import io

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.bot import Mind
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.replay import pack
from botdojo.games.hypersonic import GAME
from botdojo.games.hypersonic.bots.simple import Idle
from botdojo.games.hypersonic.model import observe, to_world
from botdojo.games.hypersonic.playback import HypersonicPlayback
from botdojo.games.hypersonic.protocol import (
    Action,
    Bomb,
    HypersonicClient,
    encode_action,
    encode_board,
    parse_action,
    parse_board,
)
from botdojo.games.hypersonic.sketch import sketch
from botdojo.play.local import play_here

SEEN = sketch("A.1r0B .XbX2", [Bomb(1, 6, 6, timer=2, range=9), Bomb(0, 0, 2, timer=7)], turn=13)
BOARD = encode_board(SEEN)
int32 = st.integers(-(2**31), 2**31 - 1)


@given(int32, int32, st.booleans())
def test_an_action_survives_the_wire(x, y, bomb):
    assert parse_action(encode_action(Action(x, y, bomb))) == (x, y, bomb)


@pytest.mark.parametrize(
    "line", [b"bOmB\t007  -0\r\n", b"BOMB 7 0 \xff any\n", b"BOMB " + b"0" * 9000 + b"7 0"]
)
def test_odd_replies_that_the_contest_accepts(line):
    assert parse_action(line) == Action(7, 0, bomb=True)


@pytest.mark.parametrize(
    "line",
    [b"\n", b" MOVE 1 2\n", b"MOVE +3 2\n", b"MOVE 1 2x\n", b"MOVE 1\n", b"MOVE 2147483648 0\n"],
)
def test_replies_that_it_does_not(line):
    with pytest.raises(ProtocolError, match="MOVE x y"):
        parse_action(line)


@given(st.sampled_from([b"", b"MOVE ", b"BOMB 1 "]), st.binary(max_size=30))
def test_any_reply_is_an_action_or_an_error(start, rest):
    try:
        action = parse_action(start + rest)
    except ProtocolError:
        return
    assert parse_action(encode_action(action)) == action


def test_a_board_survives_the_wire_and_the_forward_model():
    assert parse_board(BOARD.replace(b"\n", b" \r\n"), turn=13) == SEEN
    assert observe(to_world(SEEN)) == SEEN


@given(st.integers(0, len(BOARD)), st.integers(0, 4), st.text("0123456789 -.X\n", max_size=5))
def test_a_damaged_board_is_refused_or_fits_the_forward_model(start, length, noise):
    try:
        seen = parse_board(BOARD[:start] + noise.encode() + BOARD[start + length :])
    except ProtocolError:
        return
    assert set(observe(to_world(seen)).boxes) == set(seen.boxes)


@pytest.mark.parametrize("header", [b"12 11 0\n", b"13 11 3\n", b"13 11\n", b"\xff\n"])
def test_the_client_refuses_a_wrong_header(header):
    with pytest.raises(ProtocolError):
        HypersonicClient(Mind(Idle.create())).answer(io.BytesIO(header + BOARD))


@pytest.mark.parametrize("picture", ["B", "A?", "A ..", "AX", "A" + "." * 13])
def test_a_wrong_picture_is_explained(picture):
    with pytest.raises(UserError):
        sketch(picture)


def test_playback_marks_a_death_and_refuses_a_damaged_state():
    replay = play_here(GAME, "idle", "random:bombs=1", seed=1)
    playback = HypersonicPlayback(replay)
    assert [(mark.index, mark.seat) for mark in playback.marks()] == [(replay.result.turns, 1)]
    assert {shape.id for shape in playback.scene(-1)} & {"player0", "player1"} == {"player0"}
    replay.frames[0].state = pack(msgspec.structs.replace(playback.state(0), board=b"13 11"))
    with pytest.raises(UserError, match="damaged"):
        playback.scene(0)
