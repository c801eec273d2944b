"""The engine against games played under the original referee, and one from the contest itself."""

import gzip
import json

import pytest

from botdojo.core.engine import Reply, ranks
from botdojo.core.game import Setup
from botdojo.games.hypersonic.engine import HypersonicEngine
from botdojo.games.hypersonic.settings import Settings


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def play(engine, outputs):
    replies = {}
    for seat in engine.requests():
        if outputs[seat] is None:
            engine.fault(seat, "timeout", "no reply")
        else:
            replies[seat] = Reply(outputs[seat].encode() + b"\n")
    engine.step(replies)
    engine.check_invariants()


@pytest.mark.parametrize("number", range(41))
def test_a_trace_is_reproduced_byte_for_byte(reference, number):
    header, *turns, end = read(reference / "hypersonic" / "traces" / f"game{number:02}.jsonl.gz")
    settings = Settings(league=header["league"])
    engine = HypersonicEngine(Setup(int(header["seed"]), header["players"], settings))
    for turn in turns:
        sent = {seat: request.data.decode() for seat, request in engine.requests().items()}
        assert sent == {seat: text for seat, text in enumerate(turn["inputs"]) if text}
        play(engine, turn["outputs"])
    assert engine.requests() == {}
    assert engine.turns_played == end["turns"]
    assert engine.scores() == end["scores"]
    assert ranks(engine.scores()) == end["ranks"]


@pytest.mark.parametrize(("countdown", "length"), [(False, 200), (True, 95)])
def test_the_contest_recording_is_reproduced_byte_for_byte(reference, countdown, length):
    header, *turns = read(reference / "hypersonic" / "recorded" / "contest-2016-09-4p.jsonl.gz")
    engine = HypersonicEngine(Setup(0, 4, Settings(countdown=countdown)), header["grid"])
    for turn in turns[:length]:
        assert engine.requests()[header["viewer"]].data.decode() == turn["input"]
        play(engine, turn["inferred_outputs"] or ["MOVE 0 0"] * 4)
    assert engine.requests() == {}
