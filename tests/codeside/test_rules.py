"""The rules against their brute-force twin, the quick model, and figures from the rule book."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Bullet, Item, UnitAction
from botdojo.games.codeside.rng import chacha20
from botdojo.games.codeside.settings import Properties
from botdojo.games.codeside.sketch import sketch
from botdojo.games.codeside.view import MAX_BULLETS

BUSY = """
    ################
    #..............#
    #..m.....+.....#
    #.^^^H^^.##..l.#
    #....H.......^^#
    #....H.........#
    #rAB.Hm.Tpa.bm.#
    ################
"""
HALL = "\n".join(["#" * 20, *["#" + "." * 18 + "#"] * 14, "#.A..T..........a..#", "#" * 20])


def model_of(seen):
    model = Model(seen.arena)
    model.load(seen)
    return model


def any_action(chance):
    angle = chance.uniform(-math.pi, math.pi)
    flags = [chance.random() < share for share in (0.6, 0.05, 0.3, 0.2)]
    velocity = chance.choice([-10, 0, 10, chance.uniform(-12, 12)])
    moves = (velocity, chance.random() < 0.5, chance.random() < 0.2)
    return UnitAction(*moves, math.cos(angle), math.sin(angle), *flags)


@given(
    seed=st.integers(0, 10**6),
    changes=st.fixed_dictionaries(
        {},
        optional={
            "updates_per_tick": st.sampled_from([2, 7, 33]),
            "ticks_per_second": st.sampled_from([10.0, 200.0]),
            "unit_width": st.floats(0.2, 0.99),
            "unit_fall_speed": st.floats(1, 60),
            "jump_pad_jump_time": st.floats(0.1, 1),
            "rifle_fire_rate": st.floats(0.01, 0.1),
            "mine_trigger_radius": st.floats(0, 2),
        },
    ),
)
def test_skipping_calm_updates_changes_no_bit(seed, changes):
    chance, properties = random.Random(seed), Properties(unit_max_health=900, **changes)
    guns = {name: {"weapon": Item(chance.randrange(3)), "mines": 2} for name in "Aab"}
    seen = sketch(BUSY, properties, **guns)
    skipping, plain, actions = model_of(seen), model_of(seen), {}
    for _ in range(150):
        for unit in seen.units:
            if chance.random() < 0.15:
                actions[unit.id] = any_action(chance)
        skipping.step(actions)
        plain.step(actions, skip_calm=False)
        assert (skipping.state(), skipping.events()) == (plain.state(), plain.events())


@pytest.mark.parametrize(("walk", "height"), [(0, 1 + 5.5), (12, 2 + 10.5)])
def test_a_jump_rises_five_and_a_half_and_a_pad_throws_ten_and_a_half(walk, height):
    model, heights = model_of(sketch(HALL)), []
    model.step({3: UnitAction(velocity=10)}, ticks=walk)
    for _ in range(45):
        model.step({3: UnitAction(velocity=1, jump=True)})
        heights.append(model.state().units[0].y)
    assert max(heights) == pytest.approx(height, abs=0.17)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("lift", "health"), [(0.0, 80), (0.25, 100)])
def test_a_bullet_that_only_cuts_a_corner_still_hits(exact, lift, health):
    """It is outside the unit at the end of every tick, so one plain update a tick would miss."""
    seen = sketch(HALL)
    corner_x, corner_y, speed = 2.5 - 0.45, 1 + 1.8, 50 / math.sqrt(2)
    seen.bullets.append(
        Bullet(Item.PISTOL, 4, 2, corner_x - 0.3, corner_y - 0.3 + lift, speed, speed)
    )
    model = model_of(seen)
    model.step({}, ticks=3, exact=exact)
    assert model.state().units[0].health == health


@pytest.mark.parametrize("exact", [True, False])
def test_two_mines_and_a_shot_kill_both_and_pay_the_bomber_the_damage(exact):
    board = "########\n#......#\n#......#\n#.A..a.#\n########"
    model = model_of(sketch(board, A={"weapon": Item.PISTOL, "mines": 2}))
    model.step({3: UnitAction(plant_mine=True)}, exact=exact)
    model.step({3: UnitAction(plant_mine=True, shoot=True, aim_y=-1)}, exact=exact)
    assert (model.state().units, model.state().scores) == ([], {1: 1100, 2: 1000})


def test_bullets_lost_outside_an_open_level_make_room_for_new_ones():
    model = model_of(sketch("....\n.A.a\n####", A={"weapon": Item.RIFLE}))
    model.step({3: UnitAction(shoot=True, aim_y=1)}, ticks=3000)
    bullets = model.state().bullets
    assert len(bullets) == MAX_BULLETS
    assert bullets[-1].y < 60


def test_chacha20_gives_the_published_stream_for_the_zero_key():
    words = chacha20([0] * 8)
    stream = b"".join(next(words).to_bytes(4, "little") for _ in range(18))
    assert stream[:16].hex() == "76b8e0ada0f13d90405d6ae55386bd28"
    assert stream[64:].hex() == "9f07e7be5551387a"
