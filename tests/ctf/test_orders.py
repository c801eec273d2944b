"""Order delays, paths, flags and respawning."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from botdojo.games.ctf.constants import FRAME, EventType, State
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.model import World
from botdojo.games.ctf.protocol import Attack, Charge, Defend, Move
from botdojo.games.ctf.sketch import sketch
from tests.ctf.field import (
    BLUE,
    EAST,
    RED,
    WEST,
    deaths,
    field,
    level,
    place,
    set_off,
    state,
    time_until,
)

GO = Charge("Red0", [(60, 10)])


def alone(*blocks, at=(30, 25)):
    return field(*blocks, Red0=(at, EAST), Blue0=((87, 1), EAST))


def delay_of(world, order):
    world.issue(order)
    return time_until(world, lambda: state(world, "Red0") != State.TAKING_ORDERS)


def travel_time(world, order):
    set_off(world, order)
    return time_until(world, lambda: state(world, "Red0") == State.IDLE, limit=90)


def test_order_delays():
    world = alone()
    assert delay_of(world, GO) == pytest.approx(0.5)
    assert delay_of(world, GO) == pytest.approx(1.0)
    assert delay_of(world, Defend("Red0")) == pytest.approx(2.0)
    assert delay_of(world, GO) == pytest.approx(2.0)
    world = field(Red0=((30, 25), EAST), Blue0=((50, 25), WEST))
    world.issue(Attack("Red0", [(50, 25)]))
    time_until(world, lambda: state(world, "Red0") == State.HOLDING)
    assert delay_of(world, GO) == pytest.approx(FRAME)


@pytest.mark.parametrize(
    ("order", "speed"),
    [
        (Move("Red0", [(60, 25)]), 6),
        (Charge("Red0", [(60, 25)]), 6),
        (Attack("Red0", [(60, 25)]), 3),
        (Attack("Red0", [(60, 25)], (0, 0)), 3),
        (Attack("Red0", [(60, 25)], (60, 49)), 2.5),
    ],
)
def test_speeds_and_facing(order, speed):
    world = alone()
    assert travel_time(world, order) == pytest.approx(29.7 / speed, abs=2.5 * FRAME)
    facing = world.bot("Red0")["face_x"], world.bot("Red0")["face_y"]
    assert facing == pytest.approx((0, 1) if speed == 2.5 else (1, 0), abs=0.02)


def test_attack_drops_close_waypoints_even_the_last():
    for kind, end in (Attack, 40), (Charge, 41.4):
        world = alone()
        travel_time(world, kind("Red0", [(40, 25), (41.4, 25)]))
        assert place(world, "Red0")[0] == pytest.approx(end - 0.15, abs=0.151)


def test_the_cone_keeps_its_width_until_another_order_takes_effect():
    world = field(Red0=((30, 25), EAST, State.DEFENDING), Blue0=((50, 35), EAST))
    world.issue(Attack("Red0", [(31, 25)]))
    world.run(1.9)
    assert not world.observe(RED).visible_enemies
    world.run(0.3)
    assert world.observe(RED).visible_enemies


@pytest.mark.parametrize(
    ("goal", "end"),
    [((40.3, 25), (39.75, 25)), ((-50, 10), (0.25, 10)), ((1e9, 1e9), (87.75, 49.75))],
)
def test_a_bad_waypoint_moves_to_the_nearest_free_point(goal, end):
    world = alone((40, 20, 44, 30, 2))
    travel_time(world, Move("Red0", [goal]))
    assert math.dist(place(world, "Red0"), end) < 0.31


def test_an_unreachable_waypoint_drops_the_order():
    world = alone((40, 0, 41, 50, 1))
    world.issue(Move("Red0", [(35, 25), (60, 25)]))
    world.run(2)
    assert (state(world, "Red0"), place(world, "Red0")) == (State.IDLE, (30, 25))


def test_a_way_with_more_corners_than_fit_is_walked_to_its_end():
    combs = [(x, 2 * (x % 4 == 0), x + 1, 4 - 2 * (x % 4 != 0), 2) for x in range(2, 80, 2)]
    world = alone((0, 4, 88, 5, 2), *combs, at=(0.5, 0.5))
    world.put("Blue0", (80, 40), EAST)
    travel_time(world, Move("Red0", [(85, 2)]))
    assert math.dist(place(world, "Red0"), (85, 2)) <= 0.3


def shortest_length(level, start, goal):
    """The twin: a visibility graph over the corners of the blocks, grown by a bot's radius."""
    rows, columns = np.nonzero(level.heights)
    low, high = np.c_[columns, rows] - 0.249, np.c_[columns, rows] + 1.249
    near = (-0.25, 1.25)
    corners = {
        (x + dx, y + dy) for y, x in zip(rows, columns, strict=True) for dx in near for dy in near
    }
    points = np.array([start, goal, *(c for c in corners if level.is_free(c, 0.249))])
    lengths = np.zeros((len(points),) * 2)
    for i, j in itertools.combinations(range(len(points)), 2):
        step = points[j] - points[i] + 1e-12
        times = np.sort([(low - points[i]) / step, (high - points[i]) / step], axis=0)
        if not (np.maximum(times[0].max(1), 0) < np.minimum(times[1].min(1), 1)).any():
            lengths[i, j] = np.hypot(*step)
    return shortest_path(lengths, directed=False, indices=0)[1]


def test_ways_keep_clear_of_blocks_and_are_nearly_the_shortest():
    blocks = (20, 10, 21, 14, 2), (24, 13, 25, 17, 1), (28, 9, 30, 14, 2)
    rng = random.Random(1)
    for _ in range(4):
        start, goal = (15, rng.uniform(10, 16)), (35, rng.uniform(10, 16))
        world = alone(*blocks, at=start)
        set_off(world, Move("Red0", [goal]))
        trail = [start]
        while state(world, "Red0") != State.IDLE:
            world.advance(1)
            trail.append(place(world, "Red0"))
        assert all(world.level.is_free(point, 0.2499) for point in trail)
        walked = sum(itertools.starmap(math.dist, itertools.pairwise([*trail, goal])))
        assert 0.99 < walked / shortest_length(world.level, start, goal) < 1.08


def kinds(events):
    return [(event.type, event.subject, event.instigator) for event in events]


def test_a_flag_is_taken_through_a_wall_by_the_lowest_number_and_scored():
    world = sketch(
        """
        R . . . . . . . . . # # # # #
        F S . . . . . r . . # . . . b
        . . . . . . . r . # f . . s B
        """
    )
    world.run(1)
    for name in "Red1", "Red0":
        world.put(name, (8.6, 2.5), EAST)
    assert kinds(world.run(0.1)) == [(EventType.PICKED_UP, "BlueFlag", "Red0")]
    set_off(world, Move("Red0", [(1.5, 1.5)]))
    time_until(world, lambda: world.observe(RED).score == 1)
    assert math.dist(place(world, "Red0"), (1.5, 1.5)) == pytest.approx(1.63, abs=0.105)


def test_a_dropped_flag_ignores_its_owners_and_goes_home_after_thirty_seconds():
    world = field(Red0=((78, 44), WEST), Red1=((5, 5), WEST), Blue0=((80, 5), EAST))
    world.run(0.2)
    world.put("Red0", (50, 25), WEST)
    world.put("Blue0", (51, 25), WEST)
    world.bot("Red0")["targeting"] = False
    events = world.run(31)
    assert [event.type for event in events] == [
        EventType.KILLED,
        EventType.DROPPED,
        EventType.RESTORED,
    ]
    assert events[2].time - events[1].time == pytest.approx(30, abs=2 * FRAME)
    assert world.observe(BLUE).flag.position == (78, 45)


def test_a_dropped_flag_has_a_shorter_reach_and_its_timer_survives_a_capture():
    world = field(Red0=((78, 44), WEST), Red1=((51.8, 25), EAST), Blue0=((80, 5), EAST))
    world.run(0.2)
    world.put("Red0", (50, 25), EAST)
    world.put("Blue0", (40, 25), EAST)
    world.run(0.2)
    world.put("Blue0", (80, 5), EAST)
    assert world.run(5) == []
    world.put("Red1", (51.7, 25), EAST)
    assert kinds(world.run(40)) == [(EventType.PICKED_UP, "BlueFlag", "Red1")]
    world.put("Red1", (10, 5), EAST)
    captured, restored = world.run(30)
    assert (captured.type, restored.type) == (EventType.CAPTURED, EventType.RESTORED)
    assert restored.time - captured.time == pytest.approx(25, abs=0.3)


def test_the_match_opens_with_respawns_and_both_flags_restored():
    world = World(level(2, 1))
    world.run(0.2)
    assert [(event.type, event.subject, event.time) for event in world.observe(RED).events] == [
        *((EventType.RESPAWNED, name, 0) for name in ("Red0", "Red1", "Blue0")),
        *((EventType.RESTORED, flag, 0.1) for flag in ("RedFlag", "BlueFlag")),
    ]


def test_a_wave_brings_the_dead_back_protected_and_harmless():
    world = field(Red0=((74, 25), EAST), Blue0=((80, 25), EAST), respawn=5.0)
    assert set(deaths(world.run(4.9))) == {"Blue0"}
    assert kinds(world.run(0.1)) == [(EventType.RESPAWNED, "Blue0", None)]
    reborn = world.observe(BLUE).bots[0]
    (x, y), (face_x, face_y) = reborn.position, reborn.facing
    assert 84 <= x <= 87.7 and 22 <= y <= 28 and reborn.state == State.IDLE
    assert math.atan2(face_y, face_x) == pytest.approx(math.atan2(45 - y, 78 - x), abs=1e-3)
    world.bot("Blue0")["face_x"], world.bot("Blue0")["face_y"] = WEST
    assert deaths(world.run(4)) == {"Blue0": pytest.approx(7.6, abs=0.15)}


def test_protection_ends_at_the_edge_of_the_base():
    world = field(Red0=((74, 25), EAST), Blue0=((80, 25), EAST), respawn=5.0)
    world.run(5)
    world.issue(Move("Blue0", [(74, 25)]))
    assert deaths(world.run(2.4))


def test_the_forward_model_starts_from_what_a_commander_knows():
    world = World(generate("rotated", random.Random(3)))
    world.issue(Charge("Red0", [world.level.sides[BLUE].flag]))
    world.run(4)
    seen = world.observe(RED)
    model = World.from_observation(seen)
    again = model.copy()
    again.issue(Charge("Red1", [(44, 25)]))
    again.run(3)
    assert [bot.position for bot in model.observe(RED).bots] == [bot.position for bot in seen.bots]
    assert again.observe(RED).bots[1].position != seen.bots[1].position
    assert again.observe(RED).time == seen.time + 3
