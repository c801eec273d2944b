"""The engine against 17 games of the contest's referee."""

import zlib

import numpy as np
import pytest

from botdojo.core.engine import ranks
from botdojo.games.ants import umpire
from botdojo.games.ants.chance import food_sets, visible_sets
from botdojo.games.ants.playback import AntsPlayback
from botdojo.games.ants.snapshot import things
from botdojo.games.ants.symmetry import symmetries
from botdojo.play.loop import BotFailure
from tests.ants.traces import TRACES, Trace


def state_of(engine):
    state = engine.snapshot()
    leader = int(engine.umpire["leader"])

    def rows(data, width):
        return sorted(list(thing[:width]) for thing in things(data).tolist())

    return {
        "ants": rows(state.ants, 3),
        "dead": rows(state.dead, 3),
        "food": rows(state.food, 2),
        "hills": rows(state.hills, 3),
        "hive": state.hives,
        "scores": state.scores,
        "status": engine.fates,
        "cutoff": [
            {-1: None, umpire.FOOD_LEADS: "food"}.get(leader, leader),
            engine.umpire["led_for"],
        ],
    }


def by_seat(values):
    return {seat: value for seat, value in enumerate(values or ()) if value is not None}


@pytest.mark.parametrize("number", TRACES)
def test_every_block_verdict_and_state_matches(reference, number):
    trace = Trace(reference, number)
    engine, farewells = trace.engine(), {}
    for turn, line in enumerate([trace.header, *trace.turns]):
        sent = {seat: request.data for seat, request in engine.requests().items()}
        if texts := line.get("setup") or line.get("obs"):
            assert {seat: data.decode() for seat, data in sent.items()} == by_seat(texts)
        replies = {}
        for seat in sent:
            try:
                replies[seat] = trace.reply(turn, seat)
            except BotFailure as failure:
                engine.fault(seat, failure.status, "")
        engine.step(replies)
        assert state_of(engine) == line["state"]
        if turn:
            assert {seat: zlib.crc32(sent[seat]) for seat in sent} == by_seat(line["obs_crc"])
            counts = {seat: list(counts) for seat, counts in engine.order_counts.items()}
            assert counts == by_seat(line["order_counts"])
        farewells |= by_seat(line.get("end_blocks"))
    end = trace.end
    farewells |= by_seat(end["end_blocks"])
    assert not engine.requests()
    assert {seat: text.decode() for seat, text in engine.farewells.items()} == farewells
    board = engine.board()
    assert (engine.turns_played, board.ending) == (end["game_length"], end["reason"])
    assert (engine.scores(), board.bonus) == (end["scores"], end["bonus"])
    assert [rank - 1 for rank in ranks(engine.scores())] == end["ranks"]
    assert (board.fates, board.last_turns) == (end["status"], end["playerturns"])


@pytest.mark.parametrize("number", TRACES)
def test_the_recorded_symmetry_is_found_and_food_came_in_its_sets(reference, number):
    trace = Trace(reference, number)
    recorded, layout = trace.header["symmetry"], trace.layout
    if recorded is None:
        assert trace.header["settings"]["food"] == "none"
        return
    (symmetry,) = (
        found
        for found in symmetries(layout, np.random.default_rng(0))
        if [[*view.anchor, view.orientation] for view in found] == recorded
    )
    sets = food_sets(layout, np.stack([view.images for view in symmetry], axis=1))
    near = visible_sets(layout, sets, trace.header["settings"]["viewradius2"])
    deals = [(sets, line["food_drawn"]) for line in (trace.header, *trace.turns)]
    for deck, drawn in [(near, trace.header["food_drawn_visible"]), *deals]:
        cells = trace.cells(drawn)
        assert set(deck[np.isin(deck, cells).any(axis=1)].ravel()) == set(cells)


@pytest.mark.parametrize("number", [4, 7, 11, 17])
def test_a_replay_gives_back_each_bots_input(reference, number):
    trace = Trace(reference, number)
    playback = AntsPlayback(trace.replay())
    for seat in range(trace.players):
        blocks = [trace.header["setup"][seat], *(line["obs"][seat] for line in trace.turns)]
        derived = [request.data.decode() for _, request in playback.requests(seat)]
        assert derived == [block for block in blocks if block]
