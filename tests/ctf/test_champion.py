"""A scenario for each role and each idea of the champion. It plays Red throughout."""

import math
import random

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.jit import entry
from botdojo.core.overlay import parse_overlay
from botdojo.games.ctf import GAME
from botdojo.games.ctf.bots.champion.bot import Champion
from botdojo.games.ctf.bots.champion.roles import Hunter, Sentry
from botdojo.games.ctf.bots.champion.visibility import OFFSETS, list_views, sight_table
from botdojo.games.ctf.constants import TICK, EventType, State
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.protocol import Attack, Charge, Move
from botdojo.games.ctf.sketch import sketch
from botdojo.play.local import play_here
from botdojo.search.rays import line_of_sight
from tests.ctf.field import (
    BLUE,
    EAST,
    NORTH,
    RED,
    SOUTH,
    WEST,
    deaths,
    field,
    place,
    set_off,
    state,
)

OUR_FLAG, OUR_SCORE, THEIR_FLAG, THEIR_SCORE = (10, 45), (10, 5), (78, 45), (78, 5)
ABSENT = (86, 25), EAST, State.DEAD
RAIDERS = {"guard_share": 0.0, "lane_share": 0.0, "play_the_score": False}
GUARDS = {"guard_share": 0.8, "goal_margin": 120}


class Scenario:
    def __init__(self, world, **params):
        self.world, self.bot = world, Champion.create(**params)
        self.events, self.orders, self.labels, self.trail = [], [], set(), []

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            for order in self.bot.act(self.world.observe(RED), Budget(nodes=100)):
                self.world.issue(order)
                self.orders.append(order)
            self.labels |= {soldier.role.label for soldier in self.bot.soldiers if soldier.role}
            self.trail.append(place(self.world, "Red0"))
            self.events += self.world.run(TICK)
        return self

    @property
    def dead(self):
        return set(deaths(self.events))

    def times(self, kind):
        return [event.time for event in self.events if event.type == kind]


@entry
def sight_by_rays(tall, free, offsets, table):
    for k, y, x in np.ndindex(table.shape):
        far_x, far_y = x + offsets[k, 0], y + offsets[k, 1]
        seen = line_of_sight(tall, x + 0.5, y + 0.5, far_x + 0.5, far_y + 0.5)
        table[k, y, x] = seen and free[y, x] and free[far_y, far_x]


def test_the_visibility_map_equals_casting_every_ray():
    speckled = np.random.default_rng(0).choice([0, 1, 2], (9, 20), p=[0.75, 0.1, 0.15])
    for heights in generate("mirrored", random.Random(1)).heights, speckled:
        expected = np.zeros((len(OFFSETS), *heights.shape), np.uint8)
        sight_by_rays(heights > 1, heights == 0, OFFSETS, expected)
        assert (sight_table(heights) == expected).all()
    views, width = list_views(sight_table(heights)), heights.shape[1]
    for cell in range(heights.size):
        offsets = OFFSETS[expected[:, cell // width, cell % width] == 1]
        listed = views.cell[views.first[cell] : views.first[cell + 1]]
        assert listed.tolist() == (cell + offsets @ (1, width)).tolist()


def test_a_runner_fetches_the_flag_and_a_carrier_scores_with_two_orders():
    play = Scenario(field(Red0=((60, 40), EAST), Blue0=ABSENT), **RAIDERS).run(25)
    assert play.times(EventType.CAPTURED) and play.labels == {"runner", "carrier"}
    assert [order.description for order in play.orders[:3]] == ["runner", "carrier", "runner"]


@pytest.mark.parametrize("risky_routes", [True, False])
def test_a_route_keeps_out_of_a_known_defender_s_cone(risky_routes):
    world = field(Red0=((20, 45), EAST), Blue0=((50, 45), WEST, State.DEFENDING))
    play = Scenario(world, **RAIDERS, duels=False, risky_routes=risky_routes).run(16)
    assert ("Red0" in play.dead) != risky_routes


def test_a_route_avoids_the_place_where_a_friend_died():
    def nearest_pass(graves):
        play = Scenario(field(Red0=((20, 45), EAST), Blue0=ABSENT), **RAIDERS)
        play.bot.prepare(play.world.observe(RED), Budget())
        play.bot.intel.graves += graves * play.bot.intel.atlas.within((50, 47), 4)
        return min(math.dist(point, (50, 47)) for point in play.run(10).trail)

    assert nearest_pass(0) < 3.5 < nearest_pass(3)


def test_a_second_runner_takes_the_flag_the_moment_that_it_is_back():
    world = field(Red0=((77, 45), WEST), Red1=((50, 45), EAST), Blue0=ABSENT)
    play = Scenario(world, **RAIDERS, escorts=0).run(24)
    assert "second runner" in play.labels
    assert play.times(EventType.PICKED_UP)[1] - play.times(EventType.CAPTURED)[0] < 0.1


def test_an_escort_runs_with_the_carrier():
    world = field(Red0=((77, 45), WEST), Red1=((77, 44), WEST), Blue0=ABSENT)
    world.run(0.1)
    play = Scenario(world, **RAIDERS).run(8)
    assert play.labels == {"carrier", "escort"} and place(world, "Red0")[0] < 50
    assert math.dist(place(world, "Red0"), place(world, "Red1")) < 2


def test_spare_bots_lie_in_ambush_by_the_enemy_s_flag():
    world = field(Red0=((77, 45), WEST), Red1=((60, 45), EAST), Red2=((58, 45), EAST), Blue0=ABSENT)
    world.run(0.1)
    play = Scenario(world, **RAIDERS, escorts=0).run(8)
    ambusher = play.bot.soldiers[2]
    assert ambusher.role.label == "ambush" and ambusher.role.spot.ward == THEIR_FLAG
    assert math.dist(ambusher.bot.position, ambusher.role.spot.at) < 0.5


def test_the_enemy_s_busiest_lane_is_ambushed():
    world = field(**{f"Red{i}": ((3, 20 + i), EAST) for i in range(5)}, Blue0=ABSENT)
    bot = Scenario(world).run(TICK).bot
    (ambush,) = [soldier.role for soldier in bot.soldiers if soldier.role.label == "ambush"]
    assert bot.intel.lanes[bot.intel.atlas.cell(ambush.spot.ward)] > 0.5
    assert 20 < math.dist(ambush.spot.ward, (86, 25)) < 45


def test_a_guard_hides_where_it_really_sees_the_flag_and_kills_a_thief():
    nook = (0, 38, 4, 39, 2), (0, 42, 3, 43, 2)
    world = field(*nook, Red0=((12, 30), SOUTH), Blue0=((80, 45), EAST))
    play = Scenario(world, **GUARDS, duels=False).run(8)
    assert state(world, "Red0") == State.IDLE and place(world, "Red0")[0] < 4
    world.issue(Charge("Blue0", [OUR_FLAG]))
    assert play.run(14).dead == {"Blue0"}


def test_a_guard_faces_the_way_that_the_enemy_really_comes():
    def heading(lane):
        play = Scenario(field(Red0=((12, 30), SOUTH), Blue0=ABSENT), spot_view=2).run(TICK)
        intel = play.bot.intel
        intel.lanes = intel.atlas.within(lane, 6).astype(float)
        spot = play.bot.staff.spots.choose((40, 25), [])
        dx, dy = lane[0] - spot.at[0], lane[1] - spot.at[1]
        return abs(math.remainder(math.atan2(dy, dx) - spot.heading, math.tau)), math.hypot(dx, dy)

    for lane in (48, 25), (40, 17), (33, 29):
        off_axis, distance = heading(lane)
        assert off_axis < 0.4 and distance < 13


def test_lanes_are_learnt_from_the_enemies_seen():
    world = field(Red0=((44, 49), NORTH), Blue0=((40, 2), EAST))
    world.issue(Move("Blue0", [(48, 2), (40, 2)] * 30))
    play = Scenario(world)
    for _ in range(80):
        play.bot.act(world.observe(RED), Budget(nodes=0))
        world.run(TICK)
    cell = play.bot.intel.atlas.cell((44, 2))
    assert play.bot.intel.lanes[cell] > play.bot.intel.atlas.lanes[cell] + 0.02


def test_a_spot_is_given_up_after_two_deaths_without_a_kill():
    spots = Scenario(field(Red0=((12, 30), SOUTH), Blue0=ABSENT)).run(TICK).bot.staff.spots
    first = spots.choose(OUR_FLAG, [])
    for note in spots.note_death, spots.note_kill, spots.note_death:
        note(first)
        assert spots.choose(OUR_FLAG, []).at == first.at
    spots.note_death(first)
    assert math.dist(spots.choose(OUR_FLAG, []).at, first.at) > 2


def test_the_enemy_is_expected_where_we_would_hide():
    nook = (84, 40, 88, 41, 2), (84, 44, 88, 45, 2)
    intel = Scenario(field(*nook, Red0=((12, 30), SOUTH), Blue0=ABSENT)).run(TICK).bot.intel
    assert any(camp["habit"] and camp["x"] > 84 and 41 < camp["y"] < 44 for camp in intel.camps)


def test_a_hunter_walks_round_a_camper_s_cone():
    world = field(Red0=((40, 45), EAST), Blue0=((82, 45), WEST, State.DEFENDING))
    play = Scenario(world, **RAIDERS, duels=False).run(14)
    assert play.dead == {"Blue0"} and "hunter" in play.labels


def test_at_most_two_hunt_one_enemy():
    reds = {f"Red{i}": ((30, 40 + i), EAST) for i in range(5)}
    play = Scenario(field(**reds, Blue0=((82, 45), WEST, State.DEFENDING)), **RAIDERS).run(1)
    assert [soldier.role for soldier in play.bot.soldiers].count(Hunter(0)) == 2


def test_a_pair_rushes_a_camper_that_cannot_be_flanked_and_one_alone_does_not():
    corridor = (60, 43, 88, 44, 2), (60, 47, 88, 48, 2)
    camper = (86, 45.5), WEST, State.DEFENDING
    alone = field(*corridor, Red0=((40, 45), EAST), Blue0=camper)
    pair = field(*corridor, Red0=((40, 45), EAST), Red1=((40, 46), EAST), Blue0=camper)
    assert Scenario(alone, **RAIDERS).run(15).dead == set()
    play = Scenario(pair, **RAIDERS).run(15)
    assert len(play.dead) == 2 and "Blue0" in play.dead and play.times(EventType.PICKED_UP)


@pytest.mark.parametrize("group_assault", [True, False])
def test_runners_gather_before_a_defended_flag(group_assault):
    world = field(Red0=((45, 45), EAST), Red1=((20, 45), EAST), Blue0=ABSENT)
    play = Scenario(world, **RAIDERS, group_assault=group_assault)
    play.bot.prepare(world.observe(RED), Budget())
    play.bot.intel.graves += play.bot.intel.atlas.within(THEIR_FLAG, 3)
    while not play.run(TICK).times(EventType.PICKED_UP):
        pass
    assert (math.dist(place(world, "Red0"), place(world, "Red1")) < 8) == group_assault


@pytest.mark.parametrize(
    ("thief", "start", "label"),
    [((10, 45), (70, 20), "goalkeeper"), ((60, 5), (82, 20), "interceptor")],
)
def test_a_thief_is_cut_off(thief, start, label):
    world = field(Red0=(start, SOUTH), Blue0=(OUR_FLAG, EAST))
    world.run(TICK)
    world.put("Blue0", thief, EAST)
    set_off(world, Move("Blue0", [THEIR_SCORE]))
    world.run(TICK)
    play = Scenario(world, **RAIDERS).run(14)
    assert label in play.labels and play.dead == {"Blue0"}
    assert world.observe(BLUE).score == 0


def test_a_standoff_does_not_last():
    world = field(Red0=((30, 45), EAST), Blue0=((50, 45), WEST, State.DEFENDING))
    set_off(world, Attack("Red0", [(50, 45)]))
    world.run(3)
    assert state(world, "Red0") == State.HOLDING
    play = Scenario(world, **RAIDERS).run(12)
    assert play.dead == {"Blue0"} and "hunter" in play.labels


@pytest.mark.parametrize(("duels", "dead"), [(True, {"Blue0"}), (False, {"Red0", "Blue0"})])
def test_a_bot_stops_in_time_to_outdraw_a_charger(duels, dead):
    corridor = (5, 43, 88, 44, 2), (5, 47, 88, 48, 2)
    world = field(*corridor, Red0=((20, 45), EAST), Blue0=((70, 45), WEST))
    set_off(world, Charge("Blue0", [(20, 45)]))
    world.run(TICK)
    assert Scenario(world, **RAIDERS, duels=duels, risky_routes=False).run(7).dead == dead


@pytest.mark.parametrize(("ours", "theirs", "guards"), [(0, 0, 4), (2, 0, 7), (0, 1, 2)])
def test_the_number_of_guards_follows_the_team_the_score_and_the_clock(ours, theirs, guards):
    world = field(**{f"Red{i}": ((3, 20 + i), EAST) for i in range(10)}, Blue0=ABSENT)
    world.match[0]["teams"]["score"], world.match[0]["frame"] = (ours, theirs), 8100
    play = Scenario(world, guard_share=0.4, lane_share=0, lead_shift=0.12).run(TICK)
    assert sum(isinstance(soldier.role, Sentry) for soldier in play.bot.soldiers) == guards


def test_the_belief_follows_an_enemy_out_of_sight_and_keeps_out_of_our_view():
    world = field((20, 30, 60, 32, 2), Red0=((64, 5), SOUTH), Blue0=((75, 40), WEST))
    set_off(world, Move("Blue0", [OUR_FLAG]))
    bot = Champion.create()
    for _ in range(40):
        world.run(TICK)
        bot.act(seen := world.observe(RED), Budget(nodes=0))
    assert seen.enemies[0].seen_last > 2
    guesses = [bot.intel.atlas.centre(cell) for cell in bot.intel.particles["cell"][0]]
    error = np.median([math.dist(guess, place(world, "Blue0")) for guess in guesses])
    assert error < 0.5 * math.dist(seen.enemies[0].position, place(world, "Blue0"))


def test_overlays_show_every_layer():
    replay = play_here(GAME, "champion", "defender", seed=2, draw=True, duration=3)
    overlay = parse_overlay(replay.frames[-2].move(0).overlay)
    assert not overlay.skipped
    assert {shape.layer.strip("()") for shape in overlay.shapes} == {
        *("risk map", "exposure", "enemy firing zones", "hidden enemies"),
        *("ambush spots", "routes", "roles"),
    }


@pytest.mark.parametrize(
    "picture",
    ["rb", "R r # b B", "R r . . 1 . b f B \n F S . . 1 . . s .", "\n".join("Rr.Ff.bB")],
)
def test_it_copes_with_tiny_and_divided_levels(picture):
    play = Scenario(sketch(picture, respawn=2)).run(6)
    assert play.labels


@pytest.mark.parametrize("rival", ["random", "greedy", "defender"])
def test_it_beats_the_simple_commanders(rival):
    ours, theirs = play_here(GAME, "champion", rival, seed=5, duration=150, bots=6).result.players
    assert ours.score > theirs.score and not ours.facts


@pytest.mark.parametrize("roaming", [True, False])
def test_a_spare_bot_roams_between_the_key_places(roaming):
    world = field(Red0=((60, 30), EAST), Red1=((77, 45), WEST), Blue0=ABSENT)
    world.run(0.1)
    play = Scenario(world, **RAIDERS, roaming=roaming, roaming_share=1).run(13)
    passed = [min(math.dist(at, key) for at in play.trail) < 4 for key in (THEIR_FLAG, THEIR_SCORE)]
    assert all(passed) == roaming


@pytest.mark.parametrize("roaming", [True, False])
def test_a_spare_bot_chases_an_enemy_on_the_move(roaming):
    world = field(Red0=((40, 24), NORTH), Red1=((77, 45), WEST), Blue0=((45, 3), WEST))
    set_off(world, Attack("Blue0", [(85, 3)]))
    world.run(TICK)
    play = Scenario(world, **RAIDERS, duels=False, second_runner=False, roaming=roaming).run(12)
    assert play.dead == ({"Blue0"} if roaming else set())


@pytest.mark.parametrize("roundabout", [True, False])
def test_a_group_goes_in_by_a_roundabout_route(roundabout):
    world = field(Red0=((45, 38), EAST), Red1=((44, 38), EAST), Blue0=ABSENT)
    play = Scenario(world, **RAIDERS, risky_routes=False, roundabout=roundabout)
    play.bot.prepare(world.observe(RED), Budget())
    play.bot.intel.graves += play.bot.intel.atlas.within(THEIR_FLAG, 3)
    while math.dist(place(world, "Red0"), THEIR_FLAG) > 8:
        play.run(TICK)
    (x, y), (flag_x, flag_y) = place(world, "Red0"), THEIR_FLAG
    direct = math.atan2(25 - flag_y, 2 - flag_x)
    off_the_direct_way = abs(math.remainder(math.atan2(y - flag_y, x - flag_x) - direct, math.tau))
    assert (off_the_direct_way > 0.7) == roundabout


@pytest.mark.parametrize(("respawn", "lead", "runners"), [(5, 0, 9), (5, 1, 4), (30, 0, 4)])
def test_with_fast_waves_and_no_lead_nearly_all_attack(respawn, lead, runners):
    reds = {f"Red{i}": ((3, 20 + i), EAST) for i in range(10)}
    world = field(**reds, Blue0=ABSENT, respawn=respawn)
    world.match[0]["teams"]["score"] = lead, 0
    soldiers = Scenario(world).run(TICK).bot.soldiers
    assert [soldier.role.label for soldier in soldiers].count("runner") == runners
