"""The binary protocol: the official client's bytes, and bots that break it."""

import contextlib
import io
import json
import lzma
import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.budget import Budget
from botdojo.core.engine import Reply
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.game import Setup
from botdojo.core.shapes import Box, Line, Polygon, Text
from botdojo.games.codeside.bots.champion.bot import Champion
from botdojo.games.codeside.engine import CodeSideEngine
from botdojo.games.codeside.messages import (
    ReplyFramer,
    drawings,
    encode_action,
    encode_token,
    end_of_token,
)
from botdojo.games.codeside.official import import_replay
from botdojo.games.codeside.playback import CodeSidePlayback
from botdojo.games.codeside.protocol import Bullet, Item, Mine, UnitAction, read_observation
from botdojo.games.codeside.settings import Settings
from botdojo.games.codeside.sketch import sketch
from botdojo.games.codeside.wire import GAME_OVER, encode_arena, encode_lists, encode_view

NO_ACTIONS = encode_action({})


@pytest.fixture
def wire(reference):
    def load(name):
        example = json.loads((reference / "codeside" / "wire" / f"{name}.json").read_text())
        return bytes.fromhex(example["hex"]), example["decoded"]

    return load


def encode(seen):
    lists = encode_lists(seen, seen.properties)
    return encode_view(seen.me, seen.tick, encode_arena(seen.arena), lists)


def busy_view():
    seen = sketch("......\n.A.l.a\n#^HT##", A={"weapon": Item.ROCKET_LAUNCHER, "mines": 2})
    seen.bullets.append(Bullet(Item.ROCKET_LAUNCHER, 4, 2, 4.0, 2.0, -20.0, 0.0))
    seen.mines.append(Mine(1, 0.5, 1.0))
    return seen


def started_engine():
    setup = Setup(1, 2, Settings(max_tick_count=5))
    engine = CodeSideEngine(setup)
    engine.step({seat: Reply(encode_token(setup.token(seat))) for seat in engine.requests()})
    return engine


@pytest.mark.parametrize("name", ["view-first-tick", "view-busy"])
def test_views_are_the_official_bytes(wire, name):
    data, decoded = wire(name)
    seen, game = read_observation(io.BytesIO(data)), decoded["player_view"]["game"]
    assert [(u.id, u.x) for u in seen.units] == [
        (u["id"], u["position"]["x"]) for u in game["units"]
    ]
    ours, guns = encode(seen), slice(121, 121 + 3 * 77 + 12)  # A map's order is not fixed.
    assert ours[: guns.start] + ours[guns.stop :] == data[: guns.start] + data[guns.stop :]
    assert sorted(ours[guns]) == sorted(data[guns])


@pytest.mark.parametrize("name", ["actions", "actions-empty", "actions-legacy"])
def test_both_versions_of_the_action_message(wire, name):
    data, decoded = wire(name)
    expected = {
        int(unit): UnitAction(aim_x=given["aim"]["x"], aim_y=given.pop("aim")["y"], **given)
        for unit, given in decoded["actions"].items()
    }
    assert ReplyFramer().actions(data) == expected
    assert (encode_action(expected) == data) == (decoded["version"] == 1)


def test_token_and_farewell(wire):
    token = wire("token")[0]
    assert (encode_token("0" * 16), end_of_token(token + b"x")) == (token, len(token))
    assert wire("game-over")[0] == GAME_OVER
    assert read_observation(io.BytesIO(GAME_OVER)) is None


def test_drawings_are_framed_byte_by_byte_and_become_shapes(wire):
    names = ["draw-log", "draw-rect", "draw-line", "draw-polygon", "draw-text", "actions"]
    reply, framer = b"".join(wire(name)[0] for name in names), ReplyFramer()
    assert [framer(reply[:size]) for size in range(len(reply))] == [0] * len(reply)
    assert framer(reply + b"next") == len(reply)
    log, *shapes = drawings(reply, (0, 30))
    style = {"color": "#ff8040", "alpha": 0.75}
    assert log.text == "hello, мир"
    assert shapes == [
        Box(1.5, 2, 3, 0.5, layer="boxes", **style),
        Line([(1, 2), (3, 4)], 0.125, layer="lines", **style),
        Polygon([(0, 0), (2, 0), (1, 1.5)], layer="polygons", **style),
        Text(5, 6.75, "aim", 0.5, layer="text", **style),
    ]


@pytest.mark.parametrize(
    "start",
    [(7,), (0, 9), (0, 0, -1), (0, 0, 2**31 - 1), (0, 3, 2**30), (1, -5), (1, 0xABCD, 2**31 - 1)],
)
def test_absurd_tags_and_lengths_are_refused_at_once(start):
    with pytest.raises(ProtocolError):
        ReplyFramer()(struct.pack(f"<{len(start)}i", *start))


@pytest.mark.parametrize(
    "reply",
    [
        encode_action({3: UnitAction(velocity=math.nan)}),
        encode_action({3: UnitAction(aim_y=-math.inf)}),
        encode_action({3: UnitAction()})[:-1] + b"\2",
        encode_action({3: UnitAction()})[:-1],
        struct.pack("<3i", 0, 0, 1) + b"\xff" + NO_ACTIONS,
    ],
    ids=["nan", "infinite", "flag", "cut off", "not utf-8"],
)
def test_a_broken_reply_fails_that_bot_only_and_the_game_goes_on(reply):
    engine = started_engine()
    engine.requests()
    engine.step({0: Reply(reply), 1: Reply(NO_ACTIONS)})
    assert {seat: fault.status for seat, fault in engine.faults.items()} == {0: "invalid"}
    assert list(engine.requests()) == [1]
    assert len(engine.state.units) == 4


def test_a_wrong_token_fails_the_bot():
    engine = CodeSideEngine(Setup(1, 2, Settings(max_tick_count=5)))
    engine.step(dict.fromkeys(engine.requests(), Reply(encode_token(engine.setup.token(1)))))
    assert list(engine.faults) == [0]


def test_orders_for_the_other_players_units_are_dropped():
    engine, run = started_engine(), UnitAction(velocity=-3)
    engine.requests()
    engine.step({0: Reply(encode_action({3: run, 4: run, 99: run})), 1: Reply(NO_ACTIONS)})
    assert [unit.x for unit in engine.state.units] == pytest.approx([1.45, 38.5, 2.5, 37.5])


def test_a_huge_aim_keeps_its_direction_and_cannot_overflow():
    aim = ReplyFramer().actions(encode_action({3: UnitAction(aim_x=1.5e308, aim_y=-1.5e308)}))[3]
    assert aim.aim_x == -aim.aim_y > 1
    assert math.isfinite(aim.aim_x**2 + aim.aim_y**2)


@given(st.lists(st.integers(0, 4).map(struct.Struct("<i").pack) | st.binary(max_size=12)))
def test_any_reply_is_actions_or_a_protocol_error(parts):
    reply = b"".join(parts)
    assert all(shape is None or 0 <= shape.alpha <= 1 for shape in drawings(reply, (0, 0)))
    with contextlib.suppress(ProtocolError):
        assert isinstance(ReplyFramer().actions(reply), dict)


def test_a_view_survives_the_wire():
    assert read_observation(io.BytesIO(encode(busy_view()))) == busy_view()


@given(
    st.dictionaries(st.integers(1, len(encode(busy_view())) - 1), st.integers(0, 255), max_size=3)
)
def test_a_damaged_view_is_refused_or_safe_to_think_about(damage):
    data = bytearray(encode(busy_view()))
    for place, byte in damage.items():
        data[place] = byte
    with contextlib.suppress(ProtocolError):
        seen = read_observation(io.BytesIO(data))
        assert len(Champion.create().act(seen, Budget(nodes=200))) <= len(seen.my_units)


def test_the_original_runners_replays_open(reference, tmp_path):
    packed = reference / "codeside" / "recorded" / "simple-1v1-2020-01-09.rep.xz"
    plain, data = tmp_path / "game.rep", lzma.decompress(packed.read_bytes())
    plain.write_bytes(data)
    replay = import_replay(packed)
    assert import_replay(plain) == replay
    assert [(player.rank, player.score) for player in replay.result.players] == [(2, 0), (1, 1100)]
    playback = CodeSidePlayback(replay)
    assert [(mark.index, mark.seat) for mark in playback.marks()] == [(509, 0)]
    assert any(shape.id == "unit4" for shape in playback.scene(509))
    assert len(list(playback.requests(1))) == 509
    plain.write_bytes(data[:-10])
    with pytest.raises(UserError, match="damaged after 509 ticks"):
        import_replay(plain)


@pytest.mark.parametrize("data", [b"", b"{}", b"\xfd7zXZ\0junk", bytes(5000)])
def test_other_files_are_not_taken_for_its_replays(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert import_replay(tmp_path / "file") is None
