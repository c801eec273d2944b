"""Positions that come out right with one technique or term on, and wrong with it off."""

import pytest

from botdojo.games.codeside import GAME
from botdojo.games.codeside.bots.champion import goals
from botdojo.games.codeside.bots.champion.outlook import TERMS
from botdojo.games.codeside.bots.params import ChampionParams
from botdojo.games.codeside.playback import CodeSidePlayback
from botdojo.games.codeside.protocol import Bullet, Item, UnitAction, Weapon
from botdojo.games.codeside.sketch import sketch
from botdojo.play.local import play_here
from tests.codeside.positions import PISTOL, ROCKET, hall, health, play

RELOADING = {"weapon": Weapon(Item.PISTOL, magazine=8, spread=0.05, fire_timer=50)}
NO_TERMS = dict.fromkeys(TERMS, 0) | {"path": 0.1, "engaged_path": 0, "mine_blast": False}

DETOUR = """
    #############
    #...........#
    #...........#
    #..#######..#
    #...........#
    #A....a....p#
    #############
"""
PILLAR = """
    ############
    #..........#
    #..........#
    #..........#
    #....A.....#
    #...##.....#
    #...##...a.#
    ############
"""
NOOK = """
    ##############
    #............#
    #............#
    #............#
    ###..........#
    #............#
    #A.......a...#
    ##############
"""
LEDGE = """
    ############
    #..........#
    #..........#
    #.A........#
    ###........#
    #..........#
    #..........#
    #..........#
    #..........#
    #.........a#
    ############
"""
PIT = "\n".join(["#" * 10, *["#........#"] * 2, "#...A..a.#", *["#..#######"] * 7, "#" * 10])
SHAFT = "\n".join(["#" * 7, *["#...#.#"] * 15, *["#..H#.#"] * 7, "#.AH#a#", "#" * 7])
ATTIC = "\n".join(
    [
        "##################",
        *["#................#"] * 3,
        *["#....#......#....#"] * 4,
        "#....#A..p..#....#",
        "#..############..#",
        *["#................#"] * 9,
        "#.....a..........#",
        "##################",
    ]
)


@pytest.mark.parametrize("pause", [goals._SWAP_PAUSE, 0])
def test_an_enemy_that_jumps_below_does_not_keep_it_dithering_over_a_weapon(pause, monkeypatch):
    def shadow(seen):
        enemy, me = seen.enemies[0], seen.my_units[0]
        return {enemy.id: UnitAction(velocity=60 * (me.x - enemy.x), jump=seen.tick > 20)}

    monkeypatch.setattr(goals, "_SWAP_PAUSE", pause)
    seen = sketch(ATTIC, A={"weapon": Item.RIFLE})
    seen, _ = play(seen, 300, shadow, until=lambda seen: seen.my_units[0].y < 10, nodes=1500)
    assert (seen.my_units[0].y < 10) == bool(pause)


@pytest.mark.parametrize("toll", [20, 0])
def test_a_path_goes_round_a_unit_that_blocks_a_corridor(toll):
    seen, _ = play(sketch(DETOUR), 150, until=lambda seen: not seen.loot, unit_toll=toll)
    assert bool(seen.my_units[0].weapon) == bool(toll)


@pytest.mark.parametrize("height", [8, 4], ids=["over its reach", "through it"])
@pytest.mark.parametrize("passes", [True, False])
def test_an_unarmed_unit_gets_past_a_mine_carrier(height, passes):
    seen = sketch(hall("A.........a.....p", height), a=ROCKET | {"mines": 1})
    seen, _ = play(seen, 220, until=lambda seen: not seen.loot, patience=60, pass_carriers=passes)
    assert bool(seen.my_units[0].weapon) == passes


@pytest.mark.parametrize(
    ("term", "weight", "board", "units", "ticks", "heeded"),
    [
        ("exposure", 3, PILLAR, {}, 40, lambda me: me.x < 4 and me.y < 1.5),
        ("head_seen", 3, PILLAR, {}, 40, lambda me: me.x < 4 and me.y < 1.5),
        ("feet_seen", 3, PILLAR, {}, 40, lambda me: me.x < 4 and me.y < 1.5),
        ("freedom", 10, NOOK, {}, 25, lambda me: me.x > 3),
        ("walls", 20, hall("....A.....a", 12), {"a": ROCKET}, 25, lambda me: me.y > 3),
        (
            "reload_attack",
            3,
            hall("A......a"),
            {"A": PISTOL, "a": RELOADING},
            9,
            lambda me: me.x > 2,
        ),
    ],
)
def test_each_of_lamas_terms_moves_a_unit(term, weight, board, units, ticks, heeded):
    def after(weight):
        seen = sketch(board, **{"A": RELOADING, "a": PISTOL} | units)
        seen.scores[1] = 5  # With a lead, it has nowhere to go.
        return play(seen, ticks, **NO_TERMS | {term: weight})[0].my_units[0]

    assert heeded(after(weight))
    assert not heeded(after(0))


@pytest.mark.parametrize("weight", [20, 0])
def test_it_does_not_drop_off_a_ledge_under_fire(weight):
    terms = NO_TERMS | {"helpless": weight, "range": 1, "fighting_range": 3}
    seen, _ = play(sketch(LEDGE, A=RELOADING, a=PISTOL), 40, **terms)
    assert (seen.my_units[0].y >= 7) == bool(weight)


def test_the_original_shows_lamas_terms_in_the_viewer():
    shown = set()
    for seed in 8, 39:
        replay = play_here(
            GAME, "original:nodes=1500", "greedy", seed=seed, draw=True, preset="Round2"
        )
        playback = CodeSidePlayback(replay)
        terms = (playback.overlay(index, 0).terms for index in range(len(replay.frames)))
        shown |= {name.split()[-1] for turn in terms for name in turn}
    assert {
        "freedom",
        "helpless",
        "exposure",
        "head_seen",
        "feet_seen",
        "reload_attack",
        "walls",
    } <= shown
    assert not {"peril", "opening", "mine_threat"} & shown


@pytest.mark.parametrize("weight", [25, 0])
def test_team_mates_part_before_a_rocket_launcher(weight):
    seen = sketch(hall(".....A.B......a"), A=RELOADING, B=RELOADING, a=ROCKET)
    seen.scores[1] = 5
    one, other = play(seen, 30, **NO_TERMS | {"spacing": weight})[0].my_units
    assert (max(abs(one.x - other.x), abs(one.y - other.y)) > 5) == bool(weight)


@pytest.mark.parametrize("weight", [2, 0])
def test_it_gives_ground_without_dropping_into_a_pit(weight):
    seen = sketch(PIT, A=RELOADING, a=PISTOL)
    seen.scores[1] = 5
    seen, _ = play(seen, 90, **NO_TERMS | {"range": 1, "height": weight})
    assert (seen.my_units[0].y >= 8) == bool(weight)


def test_it_leaves_a_shaft_before_a_blast_that_comes_after_its_plan():
    seen = sketch(SHAFT)
    seen.scores[1] = 5
    seen.bullets.append(Bullet(Item.ROCKET_LAUNCHER, 4, 2, 1.3, 12.0, 0.0, -20.0))
    assert health(play(seen, 40, depth=12)[0])[3] == 100  # The way out takes 20 ticks.


@pytest.mark.parametrize("heal_below", [ChampionParams().heal_below, 0.55])
def test_one_wound_is_reason_to_take_a_pack_from_the_enemy(heal_below):
    seen = sketch(hall("+.......A............a"), A=RELOADING | {"health": 80})
    assert bool(play(seen, 60, heal_below=heal_below)[0].loot) == (heal_below < 0.8)


@pytest.mark.parametrize("stacked", [ChampionParams().stacked, 0])
def test_it_does_not_jump_onto_an_enemy_that_keeps_below_it(stacked):
    def shadow(seen):
        enemy, me = seen.enemies[0], seen.my_units[0]
        return {enemy.id: UnitAction(velocity=60 * (me.x - enemy.x) * (me.y > 2))}

    def is_riding(seen):
        enemy, me = seen.enemies[0], seen.my_units[0]
        return abs(me.x - enemy.x) < 0.9 and 1.7 < me.y - enemy.y < 1.9

    seen = sketch(hall("A.....a.....+", 12), A=RELOADING | {"health": 80}, a=RELOADING)
    seen, _ = play(seen, 150, shadow, until=is_riding, stacked=stacked)
    assert is_riding(seen) != bool(stacked)


@pytest.mark.parametrize(("enemy", "taken"), [(RELOADING, Item.RIFLE), ({}, Item.ROCKET_LAUNCHER)])
def test_under_fire_it_takes_the_nearest_weapon(enemy, taken):
    seen = sketch(hall("l.........A.r.....a"), a=enemy)
    seen, _ = play(seen, 90, until=lambda seen: seen.my_units[0].weapon)
    assert seen.my_units[0].weapon.kind == taken


@pytest.mark.parametrize("mate", [PISTOL, {}])
def test_it_does_not_leave_an_unarmed_team_mate_alone(mate):
    seen = sketch(hall("a.A.........B.........b"), A=PISTOL | {"mines": 2}, B=mate, b=RELOADING)
    assert any(action.plant_mine for action in play(seen, 2)[1]) == bool(mate)
