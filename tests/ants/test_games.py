"""Whole games: the ladder of bots, the starters, and what a replay shows."""

import subprocess
import sys

import msgspec
import numpy as np
import pytest

import botdojo
from botdojo.core.errors import UserError
from botdojo.core.game import Map
from botdojo.core.replay import pack
from botdojo.core.shapes import Dots, Line, Tiles
from botdojo.games.ants import GAME
from botdojo.games.ants.playback import AntsPlayback
from botdojo.games.ants.snapshot import things
from botdojo.games.ants.starters import standalone
from botdojo.games.ants.starters.bot import MyBot
from botdojo.play.local import play_here


@pytest.fixture(scope="module")
def duel():
    return play_here(GAME, "champion:nodes=3000", "greedy", seed=3, map=Map("open"), draw=True)


def test_the_champion_razes_greedys_hill_and_never_collides(duel):
    playback = AntsPlayback(duel)
    assert [player.score for player in duel.result.players] == [3, 0]
    assert ("capture", 0) in [(mark.kind, mark.seat) for mark in playback.marks()]
    for index in range(len(duel.frames)):
        own = [ant[:2] for ant in things(playback.state(index).dead).tolist() if ant[2] == 0]
        assert len(set(own)) == len(own)


def test_the_champion_draws_its_targets_battles_and_field(duel):
    playback = AntsPlayback(duel)
    overlays = [playback.overlay(index, 0) for index in range(len(duel.frames))]
    layers = {shape.layer for overlay in overlays for shape in overlay.shapes}
    assert {"targets", "battles", "(priority field)"} <= layers
    assert not any(overlay.skipped for overlay in overlays)
    assert sum(overlays[30].terms.values()) == playback.stats(30)["ants"][0]


def test_a_seats_scene_shows_the_ants_that_it_was_told_of(duel):
    playback = AntsPlayback(duel)
    for index, request in list(playback.requests(1))[1::7]:
        lines = [line.split() for line in request.data.decode().splitlines()]
        told = {(int(w[2]) + 0.5, int(w[1]) + 0.5) for w in lines if w[0] in "af"}
        scene = playback.scene(index, 1)
        assert {point for s in scene if isinstance(s, Dots) for point in s.points} == told


def test_a_seats_scene_hides_the_water_that_it_was_never_told_of(duel):
    playback, told = AntsPlayback(duel), set()
    water = {(row, col) for row, col in np.argwhere(playback.board.water_grid()).tolist()}
    for index, request in list(playback.requests(1))[1:60]:
        lines = [line.split() for line in request.data.decode().splitlines()]
        told |= {(int(w[1]), int(w[2])) for w in lines if w[0] == "w"}
        covered = {
            s.tip: {(y, x) for y, row in enumerate(s.rows) for x, c in enumerate(row) if c == "#"}
            for s in playback.scene(index, 1)
            if isinstance(s, Tiles)
        }
        assert water - covered["never seen"] == told
        assert not covered["remembered"] & covered["never seen"]
    assert covered["remembered"] & told


def test_the_dead_are_crosses_and_tips_name_the_owner(duel):
    playback = AntsPlayback(duel)
    index = next(i for i in range(len(duel.frames)) if playback.state(i).dead)
    scene = playback.scene(index)
    crosses = [shape for shape in scene if isinstance(shape, Line)]
    assert len(crosses) == len(things(playback.state(index).dead))
    row, col, _, _ = next(h for h in things(playback.state(0).hills).tolist() if h[2] == 1)
    assert {
        "ant of greedy",
        "dead ant of greedy",
        f"hill of greedy at row {row}, col {col}",
    } <= {shape.tip for shape in scene}


@pytest.mark.parametrize(
    "thing", [(255, 0, 0, 0), (0, 255, 0, 0), (0, 0, 2, 0), (0, 0, -1, 0), (0, 0, 0, 6)]
)
def test_a_state_that_does_not_fit_its_board_is_refused(duel, thing):
    state = AntsPlayback(duel).state(1)
    state.ants = np.array([thing], things(b"").dtype).tobytes()
    frames = [duel.frames[0], msgspec.structs.replace(duel.frames[1], state=pack(state))]
    with pytest.raises(UserError, match="damaged"):
        list(AntsPlayback(msgspec.structs.replace(duel, frames=frames)).requests(0))


@pytest.mark.parametrize("bot", ["greedy", MyBot])
def test_simple_bots_beat_random(bot):
    replay = play_here(GAME, bot, "random", seed=3, map=Map("open"), turns=400)
    assert [player.rank for player in replay.result.players] == [1, 2]


def test_the_standalone_starter_beats_random():
    command = f"{sys.executable} {standalone.__file__}"
    outcome = botdojo.play_game("ants", command, "random", seed=3, map="open")
    assert [(player.rank, player.status) for player in outcome.result.players] == [
        (1, "ok"),
        (2, "ok"),
    ]


COLD_ENTRIES = """
from botdojo.core.jit_cache import CachedDispatcher
from botdojo.games.ants.bots.champion.bot import Champion
Champion.warm_up()
for entry in CachedDispatcher.everyone:
    if "champion" in entry.py_func.__module__ and not entry.overloads:
        print(entry.py_func.__name__)
"""


def test_warming_up_reaches_every_entry_of_the_champion():
    assert subprocess.check_output([sys.executable, "-c", COLD_ENTRIES], text=True) == ""
