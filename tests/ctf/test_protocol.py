"""The engine as a client meets it: messages, waiting, late orders and bad commands."""

import contextlib
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.bot import Mind
from botdojo.core.engine import Reply
from botdojo.core.errors import ProtocolError
from botdojo.core.game import Setup
from botdojo.games.ctf import GAME
from botdojo.games.ctf.bots.greedy import Greedy
from botdojo.games.ctf.client import CtfClient
from botdojo.games.ctf.constants import State
from botdojo.games.ctf.engine import CtfEngine
from botdojo.games.ctf.settings import Dialect
from tests.ctf.field import as_map, level, state


def typed(kind, **value):
    return json.dumps({"__class__": kind, "__value__": value}).encode() + b"\n"


def hello(**more):
    return b"<connect>\n" + typed("ConnectClient", commanderName="T", language="C", **more)


def command(kind="Move", bot="Blue0", **fields):
    return b"<command>\n" + typed(
        kind, bot=bot, **{"target": [[40, 25]], "description": ""} | fields
    )


def untyped(line):
    return json.loads(line, object_hook=lambda typed: typed.get("__value__", typed))


def new_engine(**dialect):
    setup = Setup(
        1, 2, GAME.settings(), as_map(level(2, 2, duration=20.0)), {0: Dialect(**dialect)}
    )
    return CtfEngine(setup)


def exchange(engine, first=b"", second=b"", seconds=0.0):
    """Seat 0, which is Blue, answers with `first` after `seconds`."""
    requests = engine.requests()
    replies = {0: Reply(first, seconds), 1: Reply(second)}
    engine.step({seat: replies[seat] for seat in requests})
    return requests


def started(lockstep=True, **dialect):
    engine = new_engine(**dialect)
    exchange(engine, hello(lockstep=lockstep), hello())
    exchange(engine, b"<ready>\n", b"<ready>\n")
    return engine


def test_the_handshake():
    engine = new_engine(version="1.3")
    connect = exchange(engine, hello(), hello())
    assert [untyped(r.data.split(b"\n")[1])["protocolVersion"] for r in connect.values()] == [
        "1.3",
        "1.4",
    ]
    assert connect[0].end(bytearray(hello()[:-1])) == 0
    assert connect[0].end(bytearray(hello() + b"<rea")) == len(hello())
    start = exchange(engine, command() + b"<ready>\n")[0]
    tag, level_line, game_line, rest = start.data.split(b"\n")
    info, game = untyped(level_line), untyped(game_line)
    assert (tag, rest, start.seconds, start.optional) == (b"<initialize>", b"", 15, True)
    assert (len(info["blockHeights"]), len(info["blockHeights"][0])) == (88, 50)
    assert len(info["fieldOfViewAngles"]) == 10 and info["botSpawnAreas"]["Red"] == [
        [0, 22],
        [4, 28],
    ]
    assert (game["team"], game["match"]["combatEvents"]) == ("Blue", [])
    assert state(engine.world, "Blue0") == State.IDLE and not engine.faults
    first, second = (untyped(exchange(engine)[0].data.split(b"\n")[1]) for _ in range(2))
    assert [event["type"] for event in first["match"]["combatEvents"]] == [6] * 4 + [5] * 2
    assert second["match"]["combatEvents"] == []


def shape(value):
    """The keys of every typed object in a message, by class."""
    found = {}
    json.loads(
        value,
        object_hook=lambda o: (
            found.update({o["__class__"]: set(o["__value__"])} if "__class__" in o else {}) or o
        ),
    )
    return found


def test_a_tick_has_the_shape_of_the_recorded_one(reference):
    recorded = shape((reference / "ctf/recorded/tick-protocol-1.0.txt").read_text().split("\n")[1])
    recorded["BotInfo"].remove("currentAction")  # Dropped after 1.0.
    recorded["MatchInfo"] |= {"scores", "timePassed"}  # Added after it.
    assert shape(started().requests()[0].data.split(b"\n")[1]) == recorded


def test_how_each_kind_of_client_is_waited_for():
    lockstep, original = started().requests().values()
    assert (lockstep.seconds, lockstep.optional, lockstep.quiet) == (10, False, None)
    reply = command(description="<end>") + b"<end>\r\n"
    assert lockstep.end(bytearray(reply[:-1])) == 0
    assert lockstep.end(bytearray(reply + b"<com")) == len(reply)
    assert (original.seconds, original.optional, original.quiet) == (0.12, True, 0.03)
    assert original.end(bytearray(reply)) == 0
    assert started(False, quiet=0.01).requests()[0].quiet == 0.01
    assert started(False, real_time=True).requests()[0].quiet is None


def test_a_late_ready_is_harmless():
    engine = new_engine()
    exchange(engine, hello(), hello())
    exchange(engine, b"<rea")
    exchange(engine, b"dy>\n" + command())
    assert state(engine.world, "Blue0") == State.TAKING_ORDERS and not engine.facts(0)


def test_a_command_may_be_split_across_ticks():
    engine = started(lockstep=False)
    exchange(engine, command()[:30])
    assert state(engine.world, "Blue0") == State.IDLE
    exchange(engine, command()[30:])
    assert state(engine.world, "Blue0") == State.TAKING_ORDERS and not engine.facts(0)


@pytest.mark.parametrize(("seconds", "late_frames"), [(0.12, 0), (0.15, 1), (0.6, 15)])
def test_slow_thinking_delays_orders(seconds, late_frames):
    engine = started()
    start = engine.world.bot("Blue0")["x"]
    exchange(engine, command(target=[[40, engine.world.bot("Blue0")["y"]]]), seconds=seconds)
    asked = [0 in exchange(engine) for _ in range(14)]
    assert start - engine.world.bot("Blue0")["x"] == pytest.approx((60 - 15 - late_frames) * 0.2)
    assert asked.count(False) == late_frames // 4


def test_events_wait_for_a_commander_that_is_still_thinking():
    engine = started()
    exchange(engine, seconds=2)
    engine.world.put("Blue0", (11, 45), (1, 0))
    while 0 not in (requests := exchange(engine)):
        pass
    assert [
        e["type"] for e in untyped(requests[0].data.split(b"\n")[1])["match"]["combatEvents"]
    ] == [2]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"<command>\n{oops\n", "JSON is malformed"),
        (command("Dance"), "no command 'Dance'"),
        (command(bot="Blue7"), "no bot 'Blue7'"),
        (command(target=[]), "length >= 1"),
        (command(target=[[1, 2]] * 2049), "length <= 2048"),
        (command(target=[[1e300, 2]]), "target"),
        (command(target=[[float("nan"), 2]]), "JSON is malformed"),
        (command("Defend", facingDirections=[[1, 0]]), "facingDirections"),
    ],
)
def test_a_malformed_command_is_skipped_and_reported(bad, cause):
    engine = started()
    exchange(engine, bad + command(bot="Blue1") + command(bot="Red0") + b"<end>\n")
    states = [state(engine.world, name) for name in ("Blue0", "Blue1", "Red0")]
    assert states == [State.IDLE, State.TAKING_ORDERS, State.IDLE] and not engine.faults
    assert engine.facts(0)["skipped_commands"] == 1 and cause in engine.facts(0)["first_skipped"]
    assert [seat for seat, _ in engine.snapshot().skipped] == [0]


def test_a_commander_that_leaves_scores_minus_one_and_ends_the_match():
    engine = started()
    engine.requests()
    engine.fault(0, "crash", "gone")
    engine.step({1: Reply(b"")})
    assert (engine.requests(), engine.scores(), engine.farewells) == (
        {},
        [-1, 0],
        {1: b"<shutdown>\n"},
    )


numbers = st.floats(allow_nan=True) | st.floats(-5, 95) | st.integers()
vectors = st.lists(numbers, min_size=2, max_size=2)
commands = st.builds(
    command,
    st.sampled_from(["Move", "Charge", "Attack", "Defend"]),
    st.sampled_from(["Blue0", "Blue1", "Red0", ""]),
    target=st.lists(vectors, max_size=3),
    lookAt=st.none() | vectors,
    facingDirections=st.none() | st.lists(st.tuples(vectors, numbers), max_size=3),
    description=st.text(max_size=60),
)


@given(st.lists(commands | st.binary(max_size=30), max_size=8))
def test_no_reply_breaks_the_engine(replies):
    engine = started()
    for reply in replies:
        exchange(engine, reply)
        engine.world.run(2.2)
        engine.check_invariants()
    assert not engine.faults


@given(
    st.integers(0, 2), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4) | st.just(b"999")
)
def test_no_request_breaks_the_client(which, where, cut, junk):
    engine = new_engine()
    requests = [exchange(engine, hello(), hello())[0].data for _ in range(3)]
    at = int(where * len(requests[which]))
    requests[which] = requests[which][:at] + junk + requests[which][at + cut :]
    client = CtfClient(Mind(Greedy.create()))
    with contextlib.suppress(ProtocolError):
        replies = [client.answer(io.BytesIO(data)) for data in requests]
        assert replies[1] == b"<ready>\n" and replies[2].endswith(b"<end>\n")
