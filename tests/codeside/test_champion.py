"""Positions that the champion must get right. They are played out under the exact rules."""

import math

import pytest
from msgspec import structs

from botdojo.core.game import Setup
from botdojo.games.codeside import GAME, maps
from botdojo.games.codeside.bots.champion.blast import Detonator
from botdojo.games.codeside.bots.champion.outlook import TERMS
from botdojo.games.codeside.bots.champion.paths import LOST, PHASES, Atlas
from botdojo.games.codeside.bots.champion.sight import Sight
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.playback import CodeSidePlayback
from botdojo.games.codeside.protocol import (
    Bullet,
    Item,
    Jump,
    Loot,
    Observation,
    UnitAction,
    Weapon,
)
from botdojo.games.codeside.rng import Random
from botdojo.games.codeside.settings import Settings
from botdojo.games.codeside.sketch import sketch
from botdojo.play.local import play_here
from tests.codeside.positions import PISTOL, ROCKET, bomber, hall, health, play


@pytest.mark.parametrize(
    ("params", "left"), [({}, 100), ({"damage": 0, "range": 0, "height": 0}, 80)]
)
def test_it_jumps_over_a_bullet(params, left):
    seen = sketch(hall("A.............a"))
    seen.scores[1] = 5
    seen.bullets.append(Bullet(Item.PISTOL, 4, 2, 10.0, 1.9, -50.0, 0.0))
    assert health(play(seen, 20, **params)[0])[3] == left


def test_it_sees_that_a_bullet_will_cut_its_corner():
    seen = sketch(hall("......A.......a"))
    seen.scores[1], speed = 5, 50 / math.sqrt(2)
    x, y = 7.5 + 0.45 - 2.06, 2.8 + 2.06  # Three and a half ticks from the top right corner.
    seen.bullets.append(Bullet(Item.PISTOL, 4, 2, x, y, speed, -speed))
    assert health(play(seen, 8, damage=0)[0])[3] == 80
    assert health(play(seen, 8)[0])[3] == 100


def test_it_runs_out_of_a_rockets_blast():
    seen = sketch(hall("........A.........a", height=12))
    seen.scores[1] = 5
    seen.bullets.append(Bullet(Item.ROCKET_LAUNCHER, 4, 2, 8.0, 6.0, 0.0, -20.0))
    assert health(play(seen, 25, damage=0, height=0)[0])[3] == 50
    assert health(play(seen, 25)[0])[3] == 100


@pytest.mark.parametrize(("held", "turns"), [(0.12, False), (1.0, True)])
def test_it_does_not_turn_the_gun_for_nothing(held, turns):
    """A wide cone that already holds the whole enemy only gets wider by turning."""
    gun = Weapon(Item.PISTOL, magazine=5, spread=0.4, fire_timer=0.05, angle=held)
    _, (action,) = play(sketch(hall("A.........a"), A={"weapon": gun}), 1)
    assert (abs(math.atan2(action.aim_y, action.aim_x) - held) > 1e-9) == turns


def test_it_shoots_an_enemy_that_cannot_dodge():
    seen, actions = play(sketch(hall("A.......a", height=2), A=PISTOL), 12)
    assert actions[0].shoot
    assert health(seen)[4] == 80


@pytest.mark.parametrize(
    ("floor", "changes", "fires"),
    [
        ("A........a", {}, True),
        ("Aa", {"A": ROCKET | {"health": 50}}, False),
        ("A...B....a", {}, False),
        ("A........aB", {"B": {"health": 50}}, False),
    ],
)
def test_it_rockets_neither_itself_nor_a_friend(floor, changes, fires):
    _, (action,) = play(sketch(hall(floor, height=2), **{"A": ROCKET} | changes), 1)
    assert action.shoot == fires


def test_it_backs_off_to_fire_a_rocket():
    seen, _ = play(sketch(hall("..........A.a"), A=ROCKET), 90)
    assert health(seen)[3] == 100 > health(seen).get(4, 0)


def test_it_returns_fire_in_a_mine_stand_off():
    """Neither can get at the other, and the enemy's gun is empty for longer than ours would be."""
    board = "#########\n#.......#\n#.......#\n#A.....a#\n##.....##" + "\n#.......#" * 6
    empty = Weapon(Item.PISTOL, magazine=8, spread=0.05, fire_timer=0.9)
    seen = sketch(board, A=PISTOL | {"mines": 2}, a={"weapon": empty, "mines": 2})
    for on in True, False:
        _, actions = play(seen, 4, return_fire=on, strike=0.5)
        assert any(action.shoot for action in actions) == on


@pytest.mark.parametrize("seed", [1, 2])
def test_it_reaches_every_item_of_a_maze(seed):
    arena, state = maps.start(Setup(seed, 2, Settings(team_size=1)), Random(seed))
    boxes = state.loot
    state.units[1].x = state.units[1].y = 100.0  # Out of the way.
    for box in boxes[::2]:  # The others are their mirror images.
        state.loot = [Loot(box.x, box.y, Item.PISTOL)]
        seen = Observation(*structs.astuple(state), 1, arena)
        seen, _ = play(seen, 900, until=lambda seen: not seen.loot, nodes=2000)
        assert seen.my_units[0].weapon, f"stuck at {seen.my_units[0]} on the way to {box}"


@pytest.mark.parametrize("one_way", [True, False])
def test_only_one_way_paths_use_a_jump_pad(one_way):
    seen = sketch("\n".join([".....", "p....", "##...", *["....."] * 8, "A.T.a", "#####"]))
    model = Model(seen.arena)
    model.load(seen)
    atlas = Atlas(seen.level, model.arena, one_way=one_way)
    field = atlas.field((atlas.cell(seen.loot[0].x, seen.loot[0].y),))
    assert (field[atlas.cell(0.5, 1) * PHASES] < LOST) == one_way


def test_visibility_is_the_same_both_ways():
    level = maps.maze(Random(1)).level
    sight, cells = Sight(level), range(31, 1200, 37)
    pairs = [(sight.seen_from(a)[b], sight.seen_from(b)[a]) for a in cells for b in cells]
    assert set(pairs) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("mine", "victim", "scores", "ticks"),
    [
        (PISTOL | {"mines": 2}, 100, {1: 1100, 2: 1000}, 2),
        (ROCKET | {"mines": 1}, 100, {1: 1100, 2: 1000}, 1),
        (PISTOL | {"mines": 2}, 50, {1: 1050, 2: 0}, 1),  # One mine is enough, and it lives.
        (ROCKET | {"mines": 1}, 50, {1: 1050, 2: 0}, 3),  # So is the rocket alone.
    ],
)
def test_the_mine_blast_goes_through_a_wall(mine, victim, scores, ticks):
    board = "#######\n#..#..#\n#..#..#\n#.A#a.#\n#######"
    seen, actions = play(sketch(board, A=mine, a={"health": victim}), 5)
    assert (seen.scores, len(actions)) == (scores, ticks)


def test_it_does_not_blow_itself_up_into_a_lost_game():
    seen = sketch(hall("A.a"), A=PISTOL | {"mines": 2})
    seen.scores[2] = 150
    assert not any(action.plant_mine for action in play(seen, 5)[1])


def test_it_waits_for_a_falling_enemy_that_only_the_slowest_shot_would_catch():
    seen = sketch(hall("A.a"), A=ROCKET | {"mines": 1}, a={"y": 4.356, "jump": Jump.FALL})
    assert Detonator(seen).action(seen.units[0], seen, {3: UnitAction()}) is None
    assert play(seen, 4)[0].scores == {1: 1100, 2: 1000}


def test_it_does_not_blow_up_a_friend():
    _, (action,) = play(sketch(hall("B.A.a.........b"), A=PISTOL | {"mines": 2}), 1)
    assert not action.plant_mine


def test_a_friend_that_runs_into_the_blast_stops_it():
    seen = sketch(hall("B...A.a.........b"), A=ROCKET | {"mines": 1}, B=PISTOL | {"x": 2.0})
    planned = {3: UnitAction(), 5: UnitAction()}
    assert Detonator(seen).action(seen.units[0], seen, planned).plant_mine
    assert Detonator(seen).action(seen.units[0], seen, planned | {5: UnitAction(10)}) is None


def test_it_answers_a_half_made_blast_with_its_own():
    seen = sketch(hall("A.a.........B.b"), A=PISTOL | {"mines": 1}, a=PISTOL | {"mines": 2})
    model = Model(seen.arena)
    model.load(seen)
    model.step({4: UnitAction(plant_mine=True)})
    seen = Observation(*structs.astuple(model.state()), seen.me, seen.arena)
    finish = {4: UnitAction(plant_mine=True, shoot=True, aim_y=-1)}
    assert play(seen, 1, lambda seen: finish)[0].scores == {1: 1050, 2: 1050}


def test_the_berserk_run_catches_a_cornered_enemy_without_the_search():
    board = hall("......A.....a", height=3)
    seen = sketch(board, A=PISTOL | {"mines": 2})
    settings = {"nodes": 0, "pacifist": True, "enemy": lambda seen: {4: UnitAction(10, jump=True)}}
    assert play(seen, 40, **settings)[0].scores == {1: 1100, 2: 1000}
    assert play(seen, 40, berserk=False, **settings)[0].scores == {1: 0, 2: 0}


@pytest.mark.parametrize("pacifist", [True, False])
def test_a_pacifist_with_mines_holds_its_fire(pacifist):
    board = hall("A..............a", height=2)
    _, actions = play(sketch(board, A=PISTOL | {"mines": 2}), 3, pacifist=pacifist)
    assert any(action.shoot for action in actions) != pacifist


@pytest.mark.parametrize("defence", [True, False])
def test_it_keeps_away_from_a_mine_carrier(defence):
    """The weapon that it wants lies right before the enemy."""
    seen = sketch(hall(f"{'.' * 20}A...p...a"), a=ROCKET | {"mines": 1})
    seen, _ = play(seen, 80, bomber, mine_defence=defence, peril=0, range=0)
    assert bool(seen.my_units) == defence


def test_every_term_has_a_weight():
    assert all(ChampionParams.fields()[term].tunable for term in TERMS)


def test_it_plays_with_every_switch_off():
    switches = [name for name, field in ChampionParams.fields().items() if field.kind == "bool"]
    bot = ",".join(["champion:nodes=2000", *(f"{name}=off" for name in switches)])
    assert play_here(GAME, bot, "idle", seed=1, preset="Round2").result.players[0].score >= 2000


def test_it_beats_greedy():
    games = [
        play_here(
            GAME, "greedy", "champion:nodes=2000", seed=seed, preset=preset, max_tick_count=600
        )
        for seed, preset in enumerate(["Round1", "Round2", "Finals"] * 2)
    ]
    assert sum(game.result.players[0].rank == 2 for game in games) >= 4


def test_it_draws_each_idea_on_a_layer():
    replay = play_here(GAME, "champion:nodes=1000", "greedy", seed=2, draw=True)
    playback = CodeSidePlayback(replay)
    overlays = [playback.overlay(index, 0) for index in range(0, len(replay.frames), 5)]
    assert not any(overlay.skipped for overlay in overlays)
    assert any("unit 3 path" in overlay.terms for overlay in overlays)
    assert {shape.layer.strip("()") for overlay in overlays for shape in overlay.shapes} == {
        *("plan", "dodge tracks", "bullet tracks", "path", "waypoints"),
        *("visibility", "coverage", "blast reach"),
    }


def test_it_stops_waiting_for_an_enemy_that_never_walks_into_its_blast():
    board = """
        ############
        #..........#
        #..........#
        #..........#
        #..........#
        #....#^^^^^#
        #....#.....#
        #....#.....#
        #....#.....#
        #a...#A....#
        ############
    """
    seen = sketch(board, A={**PISTOL, "mines": 2}, a={**PISTOL, "health": 20})
    seen.scores[2] = 100
    assert not play(seen, 300, patience=60)[0].enemies
