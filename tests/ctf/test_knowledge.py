"""What a commander is told, and that it is told nothing more."""

import math
import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from botdojo.games.ctf.briefing import Briefing
from botdojo.games.ctf.constants import FRAME, EventType, State
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.model import World
from botdojo.games.ctf.protocol import Attack, Charge, Move
from tests.ctf.field import BLUE, EAST, NORTH, RED, WEST, field, level, place, set_off


def test_a_seen_enemy_is_known_in_full_and_a_hidden_one_goes_stale():
    world = field((40, 0, 42, 20, 2), Red0=((20, 25), EAST), Blue0=((60, 25), WEST))
    world.run(0.1)
    seen = world.observe(RED)
    assert (seen.bots[0].visible_enemies, seen.bots[0].seen_by) == (("Blue0",), ("Blue0",))
    assert (seen.enemies[0].visible_enemies, seen.enemies[0].seen_by) == (("Red0",), ("Red0",))
    set_off(world, Move("Blue0", [(60, 2)]))
    world.run(5)
    enemy = world.observe(RED).enemies[0]
    assert (enemy.state, enemy.visible_enemies, enemy.seen_by) == (State.MOVING, (), ())
    assert math.dist(enemy.position, (60, 16)) < 0.3 and 3.4 < enemy.seen_last < 3.6


def test_a_watcher_that_we_do_not_see_stays_secret():
    world = field(Red0=((20, 25), WEST), Blue0=((60, 25), WEST))
    world.run(0.1)
    assert world.observe(RED).bots[0].seen_by == ()


def test_spawns_are_announced_once_and_deaths_keep_the_last_known_place():
    world = World(level(blocks=[(40, 0, 42, 50, 2)]))
    enemy = world.observe(RED).enemies[0]
    assert enemy.in_view and math.dist(enemy.position, place(world, "Blue0")) < 1e-3
    world = field(Red0=((20, 25), EAST), Blue0=((30, 25), EAST))
    world.run(3)
    dead = world.observe(RED).enemies[0]
    assert (dead.health, dead.state, dead.seen_last, dead.position) == (0, State.DEAD, 0, (30, 25))


def test_a_killer_is_given_away_and_may_be_perceived_at_a_stale_place():
    world = field(Red0=((20, 25), WEST), Red1=((30, 5), NORTH), Blue0=((60, 40), WEST))
    world.bot("Blue0")["x"], world.bot("Blue0")["y"] = 30, 25
    (kill,) = [event for event in world.run(0.2) if event.type == EventType.KILLED]
    set_off(world, Move("Blue0", [(60, 25)]))
    world.run(1)
    seen = world.observe(RED)
    killer = seen.enemies[0]
    assert (killer.position, killer.facing) == ((30, 25), WEST)
    assert math.isclose(killer.seen_last, seen.time - kill.time)
    assert seen.bots[1].visible_enemies == ("Blue0",)


def test_a_hidden_carrier_is_named_and_its_flag_is_placed():
    world = field(Red0=((20, 25), NORTH), Blue0=((60, 40), WEST))
    world.bot("Blue0")["x"], world.bot("Blue0")["y"] = 11, 45
    world.run(0.2)
    seen = world.observe(RED)
    assert (seen.enemies[0].flag, seen.enemies[0].position) == ("RedFlag", (60, 40))
    assert (seen.flag.carrier, seen.flag.position) == ("Blue0", (11, 45))


def test_a_holding_bot_always_names_an_enemy_even_as_that_one_dies():
    world = field(Red0=((30, 25), EAST), Red1=((46, 35), EAST), Blue0=((46, 25), WEST))
    set_off(world, Attack("Red0", [(46, 25)]))
    world.run(1)
    world.put("Red1", (46, 35), NORTH)
    while (seen := world.observe(RED)).enemies[0].alive:
        world.advance(1)
    assert (seen.bots[0].state, seen.bots[0].visible_enemies) == (State.HOLDING, ("Blue0",))


def could_see(level, bot, enemy):
    """The twin: march along the line, keeping a hair away from grazed corners."""
    dx, dy = enemy["x"] - bot["x"], enemy["y"] - bot["y"]
    turn = abs(
        math.remainder(math.atan2(dy, dx) - math.atan2(bot["face_y"], bot["face_x"]), math.tau)
    )
    along = np.linspace(0, 1, 400)
    cells = level.heights[(bot["y"] + along * dy).astype(int), (bot["x"] + along * dx).astype(int)]
    return (turn <= math.pi / 4 + 1e-9 or math.hypot(dx, dy) <= 2.5) and cells.max() < 2


def random_play(seed, seconds):
    """A crowded match, frame by frame."""
    rng = random.Random(seed)
    world = World(generate(rng.choice(["rotated", "mirrored"]), rng), rng)
    for name in world.numbers:
        world.put(name, (rng.uniform(20, 68), rng.uniform(5, 45)), (rng.uniform(-1, 1), 0.3))
    world.snapshot()
    for _ in range(round(seconds / FRAME)):
        if rng.random() < 0.3:
            goal = rng.uniform(0, 88), rng.uniform(0, 50)
            world.issue(rng.choice([Move, Charge, Attack])(rng.choice(list(world.numbers)), [goal]))
        world.advance(1)
        yield world, rng


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.sampled_from([RED, BLUE]))
def test_an_enemy_is_updated_only_when_seen_spawned_or_killing(seed, team):
    before = None
    for world, _ in random_play(seed, 5):
        seen = world.observe(team)
        shown = {e.instigator for e in seen.events if e.type == EventType.KILLED}
        shown |= {e.subject for e in seen.events if e.type == EventType.RESPAWNED}
        for enemy, old in zip(seen.enemies, before or seen.enemies, strict=True):
            changed = (enemy.position, enemy.facing) != (old.position, old.facing)
            if (changed or enemy.in_view) and enemy.name not in shown:
                watchers = [world.bot(name) for name in enemy.seen_by]
                assert watchers and all(
                    could_see(world.level, w, world.bot(enemy.name)) for w in watchers
                )
        before = seen.enemies


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.sampled_from([RED, BLUE]))
def test_nothing_about_a_hidden_enemy_reaches_the_bytes_sent(seed, team):
    briefing, scrambled = None, 0
    for world, rng in random_play(seed, 4):
        briefing = briefing or Briefing(world.level, team)
        snapshot = world.snapshot()
        sent = briefing.tick(snapshot, snapshot.events).data
        ours = [name.startswith(("Red", "Blue")[team]) for name in world.numbers]
        visible = 0
        for row, mine in zip(snapshot.bots, ours, strict=True):
            visible |= row.sees * mine
        for index, row in enumerate(snapshot.bots):
            if not ours[index] and not visible >> index & 1:
                row.x, row.y, row.face_x, row.face_y = (rng.randrange(9999) for _ in range(4))
                row.state, row.narrow, row.target = State(rng.randint(1, 8)), 1, 0
                row.sees = row.perceives = rng.getrandbits(len(ours))
                scrambled += 1
        assert briefing.tick(snapshot, snapshot.events).data == sent
    assert scrambled
