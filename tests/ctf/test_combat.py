"""The duel table and the quirks, as they were observed in the SDK's own logic."""

import math

import pytest

from botdojo.games.ctf.constants import FRAME, State
from botdojo.games.ctf.protocol import Attack, Charge, Defend, Move
from tests.ctf.field import (
    EAST,
    NORTH,
    WEST,
    deaths,
    field,
    place,
    set_off,
    state,
    time_until,
)

BOTH = {"Red0", "Blue0"}
STANDING = {"defend": State.DEFENDING, "idle": State.IDLE}


def about(seconds):
    return pytest.approx(seconds, abs=2 * FRAME + 1e-6)


def duel(red, blue, gap):
    """Two settled bots face each other. The result's clock starts as they take their targets."""
    world = field(
        Red0=((30, 25), EAST, STANDING.get(red, State.IDLE)),
        Blue0=((30 + gap, 25), WEST, STANDING.get(blue, State.IDLE)),
    )
    for name, kind, goal in ("Red0", red, (80, 25)), ("Blue0", blue, (8, 25)):
        if kind not in STANDING:
            set_off(world, kind(name, [goal]))
    return world


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("red", "blue", "dead", "when"),
    [
        *((a, b, BOTH, 0) for a in STANDING for b in STANDING),
        *((a, b, {"Blue0"}, 0) for a in STANDING for b in (Attack, Charge, Move)),
        (Attack, Attack, BOTH, 0.63),
        (Attack, Charge, {"Blue0"}, 0.63),
        (Attack, Move, {"Blue0"}, 0.63),
        (Charge, Charge, BOTH, 1.08),
        (Charge, Move, {"Blue0"}, 1.08),
        (Move, Move, set(), None),
    ],
)
def test_duel_from_ten_metres(red, blue, dead, when, swap):
    if swap:
        red, blue, dead = blue, red, {"Red0"} if len(dead) == 1 else dead
    targets_taken = 2 * FRAME
    assert deaths(duel(red, blue, 10).run(5)) == {
        name: about(when + targets_taken) for name in dead
    }


@pytest.mark.parametrize(
    ("red", "blue", "dead", "holding", "gap"),
    [
        *((a, b, set(), set(), 30) for a in STANDING for b in STANDING),
        *((a, Attack, set(), {"Blue0"}, 16.5) for a in STANDING),
        *((a, b, {"Blue0"}, set(), 15) for a in STANDING for b in (Charge, Move)),
        (Attack, Attack, set(), BOTH, 16.5),
    ],
)
def test_standoff_from_thirty_metres(red, blue, dead, holding, gap):
    world = duel(red, blue, 30)
    assert set(deaths(world.run(20))) == dead
    assert {name for name in BOTH if state(world, name) == State.HOLDING} == holding
    assert math.dist(place(world, "Red0"), place(world, "Blue0")) == pytest.approx(gap, abs=0.45)


@pytest.mark.parametrize(
    ("red", "blue", "dead"),
    [(Charge, Charge, BOTH), (Charge, Move, {"Blue0"}), (Move, Move, set())],
)
def test_runners_from_thirty_metres(red, blue, dead):
    assert set(deaths(duel(red, blue, 30).run(8))) == dead


@pytest.mark.parametrize("runner", [Charge, Move])
def test_an_attacker_holds_and_then_kills_a_runner(runner):
    world = duel(Attack, runner, 30)
    time_until(world, lambda: state(world, "Red0") == State.HOLDING)
    assert set(deaths(world.run(3))) == {"Blue0"}
    assert state(world, "Red0") == State.ATTACKING


def test_two_chargers_beat_one_defender_and_lose_one():
    world = field(
        Red0=((30, 25), EAST, State.DEFENDING), Blue0=((55, 25), WEST), Blue1=((55, 25.2), WEST)
    )
    for name in "Blue0", "Blue1":
        world.issue(Charge(name, [(30, 25)]))
    assert set(deaths(world.run(10))) == {"Red0", "Blue0"}


def test_an_attacker_outside_the_cone_wins_unharmed():
    world = field(Red0=((30, 25), EAST, State.DEFENDING), Blue0=((50, 35), WEST))
    world.issue(Attack("Blue0", [(30, 25)]))
    assert set(deaths(world.run(10))) == {"Red0"}


def test_aiming_adds_to_the_delay():
    angle = 0.7
    spot = 30 + 10 * math.cos(angle), 25 + 10 * math.sin(angle)
    world = field(Red0=((30, 25), EAST), Blue0=(spot, EAST))
    assert deaths(world.run(2)) == {"Blue0": about(2 * FRAME + (angle - 0.05) / 2.5)}


def test_a_defender_cycles_and_pays_for_each_turn():
    world = field(Red0=((30, 25), EAST), Blue0=((30, 15), NORTH))
    world.issue(Defend("Red0", [(EAST, 0.2), ((0, 0), 5), (NORTH, 3)]))
    turn = 0.5 + (math.pi / 2 - 0.01) / 2.5
    assert deaths(world.run(6)) == {"Blue0": about(2 + 1 + turn)}


def test_the_second_shot_waits_for_the_reload():
    world = field(Red0=((30, 25), EAST), Blue0=((40, 25), EAST), Blue1=((42, 25), EAST))
    first, second = deaths(world.run(3)).values()
    assert second - first == about(1.52)


def test_losing_a_locked_victim_to_a_friend_costs_a_moment():
    world = field(
        Red0=((30, 25), EAST), Red1=((30, 25), EAST), Blue0=((40, 25), EAST), Blue1=((42, 25), EAST)
    )
    first, second = deaths(world.run(3)).values()
    assert second - first == about(0.3)


def test_a_shot_gives_the_shooter_away_for_a_while():
    world = field(Red0=((30, 25), EAST), Blue0=((40, 25), EAST), Blue1=((30, 15), NORTH))
    shot = deaths(world.run(0.2))["Blue0"]
    heard = time_until(world, lambda: state(world, "Blue1") == State.SHOOTING)
    assert 0.2 + heard - shot == about(0.7)
    assert set(deaths(world.run(2))) == {"Red0"}


def test_a_bot_notices_an_enemy_close_behind_it():
    for gap, dead in (2.4, {"Blue0"}), (2.6, set()):
        world = field(Red0=((30, 25), EAST), Blue0=((30 - gap, 25), WEST))
        world.bot("Blue0")["targeting"] = False
        assert set(deaths(world.run(3))) == dead


@pytest.mark.parametrize(("height", "dead"), [(1, BOTH), (2, set()), (4, set())])
def test_only_tall_blocks_stop_fire(height, dead):
    world = field((35, 20, 36, 30, height), Red0=((30, 25), EAST), Blue0=((40, 25), WEST))
    assert set(deaths(world.run(2))) == dead


def test_a_target_is_kept_to_twenty_metres():
    for start, dead in (12, {"Blue0"}), (14.5, set()):
        world = duel(Charge, Move, start)
        set_off(world, Move("Blue0", [(80, 25)]))
        assert set(deaths(world.run(1.5))) == dead


def test_quirk_passing_straight_to_a_second_target_loses_the_order():
    for second, after in (42, State.IDLE), (60, State.DEFENDING):
        world = field(
            Red0=((30, 25), EAST, State.DEFENDING),
            Blue0=((40, 25), EAST),
            Blue1=((second, 25), EAST),
        )
        world.run(4)
        assert state(world, "Red0") == after


def test_quirk_a_lock_outlasts_sight_and_range():
    world = field((45, 0, 46, 50, 2), Red0=((30, 25), EAST), Blue0=((40, 25), EAST))
    world.bot("Red0")["reload"] = 1.5
    world.run(0.5)
    world.bot("Blue0")["x"] = 70
    assert deaths(world.run(2)) == {"Blue0": about(1.5)}


@pytest.mark.parametrize(("order", "delay"), [(Move("Red0", [(9, 9)]), 1.0), (Defend("Red0"), 2.0)])
def test_quirk_shooting_restarts_an_order_delay(order, delay):
    world = field(Red0=((30, 25), EAST), Blue0=((60, 25), EAST))
    world.issue(order)
    world.run(0.3)
    world.put("Blue0", (40, 25), EAST)
    time_until(world, lambda: state(world, "Blue0") == State.DEAD)
    assert state(world, "Red0") == State.TAKING_ORDERS
    assert time_until(world, lambda: state(world, "Red0") != State.TAKING_ORDERS) == about(delay)


def test_quirk_an_order_to_a_shooter_spares_its_target_and_keeps_the_saved_order():
    world = field(Red0=((30, 25), EAST), Blue0=((44, 25), EAST))
    set_off(world, Charge("Red0", [(33, 25), (33, 40)]))
    time_until(world, lambda: state(world, "Red0") == State.SHOOTING)
    world.issue(Attack("Red0", [(36, 25)]))
    assert deaths(world.run(10)) == {}
    assert math.dist(place(world, "Red0"), (33, 40)) <= 0.3


def test_quirk_a_second_order_cuts_the_delay_of_leaving_defend():
    world = field(Red0=((30, 25), EAST, State.DEFENDING), Blue0=((80, 25), EAST))
    world.issue(Move("Red0", [(9, 9)]))
    world.run(0.2)
    world.issue(Move("Red0", [(9, 9)]))
    assert time_until(world, lambda: state(world, "Red0") == State.MOVING) == about(1.0)
