"""A position for each technique: it must be played well with the technique, and not without."""

import dataclasses

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.overlay import parse_overlay
from botdojo.games.ants.bots.champion.bot import Champion, Original
from botdojo.games.ants.bots.params import ChampionParams
from botdojo.games.ants.model import Model
from botdojo.games.ants.sketch import sketch

ALL_IN_SIGHT = 10_000
TESTED = set()


def technique(switch, **others):
    """Turn `plays_well(bot)` into a test. `bot()` makes a champion."""

    def wrap(plays_well):
        def test():
            assert plays_well(lambda: Champion.create(**others, **{switch: True}))
            assert not plays_well(lambda: Champion.create(**others, **{switch: False}))

        TESTED.add(switch)
        return test

    return wrap


def look(drawing, **settings):
    return sketch(drawing, **{"viewradius2": ALL_IN_SIGHT} | settings)


def moves(bot, drawing, **settings):
    return bot.act(look(drawing, **settings), Budget())


def deaths(drawing, *actions):
    """Ours and theirs."""
    model = Model(look(drawing))
    model.play(*actions)
    ours = sum(owner == 0 for _, owner in model.dead)
    return ours, len(model.dead) - ours


def all_go(drawing, direction):
    return dict.fromkeys(look(drawing).enemy_ants, direction)


@technique("true_distances")
def test_the_way_to_food_leads_around_water(bot):
    return moves(bot(), """
        .a%*
        .%%.
        ....
    """) == {(0, 1): "w"}  # fmt: skip


@technique("straight_paths")
def test_of_equal_paths_the_straightest_is_taken(bot):
    wide = """
        a......
        ......*
    """
    tall = "a. .. .. .. .. .. .*"
    return moves(bot(), wide) == {(0, 0): "e"} and moves(bot(), tall) == {(0, 0): "s"}


@technique("gathering")
def test_the_nearest_ant_leaves_a_fight_for_food(bot):
    position = """
        *...a....b
        .....a...b
        .....a....
    """
    action = moves(bot(), position)
    return action.get((0, 4)) == "w" and action.get((2, 5)) != "w"


@technique("food_races", reinforcing=False)
def test_food_that_the_enemy_reaches_first_is_left(bot):
    return moves(bot(), "*........a......*..b") == {(0, 9): "w"}


@technique("food_races", reinforcing=False, priority_field=False, holding_line=False)
def test_a_tied_race_gets_a_second_ant(bot):
    return moves(bot(), "..a.a......*......b") == {(0, 2): "e", (0, 4): "e"}


@technique("food_approach")
def test_food_is_reached_from_the_side_of_the_next(bot):
    east = """
        a.....*
        .*.....
    """
    south = "a. .* .. .. .. .. *."
    return moves(bot(), east) == {(0, 0): "e"} and moves(bot(), south) == {(0, 0): "s"}


@technique("food_approach")
def test_a_cluster_is_preferred_to_one_nearer_piece(bot):
    position = """
        *....a.....**
        ...........**
    """
    return moves(bot(), position) == {(0, 5): "e"}


@technique("spreading")
def test_ants_on_open_ground_move_apart(bot):
    position = """
        .......
        ...a...
        ..a.a..
        ...a...
        .......
    """
    return moves(bot(), position) == {(1, 3): "n", (2, 2): "w", (2, 4): "e", (3, 3): "s"}


@technique("map_kind")
def test_ants_in_a_maze_do_not_repel_each_other(bot):
    position = """
        0%.....%...
        .%.%%%.%.%.
        .%.%.%.%.%.
        .%.%.%.%.%.
        ...%.aa..%.
    """
    return moves(bot(), position) == {}


@technique("visit_counts")
def test_an_ant_leaves_the_land_that_has_been_watched_most(bot):
    champion = bot()
    moves(champion, "a.a.................")
    return moves(champion, "..........a.........", turn=2) == {(0, 10): "e"}


@technique("priority_field", siege=False, raiding=False, reinforcing=False)
def test_the_field_draws_an_ant_to_a_hill_rather_than_to_an_ant_as_far(bot):
    return moves(bot(), "1...........a...........b") == {(0, 12): "w"}


@technique("scouting", priority_field=False, spreading=False)
def test_scouts_share_out_the_unseen_land(bot):
    position = " ".join(["." * 31] * 2 + ["..............aa..............."] + ["." * 31] * 2)
    return sorted(moves(bot(), position, viewradius2=77).values()) == ["e", "w"]


@technique("calculator", holding_line=False)
def test_a_cornered_enemy_is_killed_for_nothing(bot):
    position = """
        ......%%
        ...a..%%
        ...a..b%
        ...a..%%
    """
    trap = """
        ..a..bb.
        .....bb.
    """
    killed = deaths(position, moves(bot(), position)) == (0, 1)
    return killed and deaths(trap, moves(bot(), trap), all_go(trap, "w")) == (0, 0)


@technique("safest_first")
def test_of_the_moves_that_can_lose_nothing_one_that_can_kill_is_played(bot):
    position = """
        .a.....
        .......
        .a..b..
    """
    action = moves(bot(), position)
    replies = [{}] + [all_go(position, way) for way in look(position).moves((2, 4))]
    return {deaths(position, action, reply) for reply in replies} == {(0, 0), (0, 1)}


@technique("spawns", safest_first=True, hill_defence=False)
def test_an_ant_about_to_spawn_is_not_left_to_two_enemies(bot):
    before = """
        *..a.....
        ..*0.....
        .a.......
    """
    position = """
        *..a.....
        ...0...b.
        ..a...b..
    """
    champion = bot()
    moves(champion, before)  # The ant that steps to (2, 2) gathers a food.
    return moves(champion, position, turn=2) == {(0, 3): "s", (2, 2): "e"}


@technique("holding_line", calculator=False)
def test_without_any_search_a_line_advances_and_a_straggler_falls_back(bot):
    line = """
        ..a.......
        ..a....b..
        ..a.......
    """
    straggler = """
        ....a..b..
        .......b..
    """
    return moves(bot(), line)[1, 2] == "e" and moves(bot(), straggler) == {(0, 4): "w"}


@technique("front_search", holding_line=False, escape_routes=False)
def test_a_long_thin_front_loses_nothing_to_a_thick_one(bot):
    position = """
        ..........................
        a..a..a..a..a..a..a..a..a.
        ..........................
        ..........................
        bbbbbbbbbbbbbbbbbbbbbbbbbb
    """
    action = moves(bot(), position)
    return deaths(position, action) == deaths(position, action, all_go(position, "n")) == (0, 0)


@technique("crowd_caution", price=1.0, crowd_price=0.0)
def test_among_three_opponents_an_even_trade_is_not_risked(bot):
    position = "..a..b..........c....d"
    return deaths(position, moves(bot(), position), {(0, 5): "w"}) == (0, 0)


@pytest.mark.parametrize(("others", "lost"), [("b..........b....b", 1), ("b..........c....d", 0)])
def test_an_even_trade_is_for_duels_only(others, lost):
    position = f"..a..{others}"
    reply = moves(Champion.create(price=1.0), position)
    assert deaths(position, reply, {(0, 5): "w"}) == (lost, lost)


@technique("escape_routes", food_pull=0.05)
def test_an_outnumbered_ant_does_not_back_into_a_dead_end(bot):
    position = """
        %%%%%%*%%%%%%
        %%%%%%.%%%%%%
        %%%%%%.%%%%%%
        ......a..b...
        %%%%%%%%%bb..
    """
    return moves(bot(), position) == {(3, 6): "w"}


@technique("habits", caution=0.3, price=1.0, push=0.08)
def test_an_enemy_that_never_moves_is_attacked_where_that_is_a_gamble(bot):
    position = """
        .........
        ..a..bb..
        ..a...b..
        .........
    """
    champion = bot()
    actions = [moves(champion, position, turn=turn) for turn in range(1, 40)]
    return deaths(position, actions[-1]) == (0, 1)


@technique("hill_defence", reinforcing=False, priority_field=False)
def test_an_intruder_is_headed_off(bot):
    position = """
        0...........b
        %%%%.%%%%%%%%
        %%%%.%%%%%%%%
        %%%%a%%%%%%%%
    """
    return moves(bot(), position) == {(3, 4): "n"}


def test_a_few_ants_do_not_defend_several_hills():
    position = "0.0.....a.......b"
    bot = Champion.create(reinforcing=False, priority_field=False, alarm_range=0, ants_per_hill=10)
    assert moves(bot, position) == {}


@technique("hill_trade")
def test_a_spare_hill_is_traded_for_the_enemys_and_the_last_is_not(bot):
    spare, last = "b.....0....a...1............0", "b.....0....a...1............."
    return moves(bot(), spare) == {(0, 11): "e"} and moves(bot(), last) == {(0, 11): "w"}


@technique("raiding", siege=False, priority_field=False)
def test_an_open_hill_comes_before_food(bot):
    return moves(bot(), "*..a.....1") == {(0, 3): "e"}


@technique("reinforcing", priority_field=False, spreading=False)
def test_ants_go_to_the_squad_that_is_not_yet_outnumbered(bot):
    return moves(bot(), "b....aa......a.................b").get((0, 13)) == "e"


@technique("siege", priority_field=False)
def test_spare_ants_march_on_a_far_hill(bot):
    return moves(bot(), "..a" + "." * 50 + "1") == {(0, 2): "e"}


@technique("hill_races", food_pull=0.2)
def test_the_only_ant_that_can_get_home_first_does_not_leave_for_food(bot):
    return moves(bot(), "*....a........0.........b") == {(0, 5): "e"}


@technique("frontage", pressing=False, scouting=False, holding_line=False)
def test_ants_for_which_a_corridor_has_no_room_march_on_a_hill(bot):
    position = "bbbb....aa.........a" + "." * 30 + "2" + "." * 50 + "c"
    return moves(bot(), position).get((0, 19)) == "e"


@technique("pressing", reinforcing=False)
def test_in_a_crowd_a_far_open_hill_is_pressed_rather_than_a_near_held_one(bot):
    position = "1bbbbbb" + "." * 15 + "a0" + "." * 28 + "2" + "." * 20 + "c"
    return moves(bot(), position) == {(0, 22): "e"}


@technique("storming", eagerness=0.0)
def test_in_a_crowd_a_trade_is_risked_for_a_hills_last_defender(bot):
    position = "aaaaaa...b.1" + "." * 40 + "c" + "." * 10 + "d"
    return deaths(position, moves(bot(), position), {(0, 9): "w"}) == (1, 1)


@technique("time_guard")
def test_with_no_time_left_the_jobs_are_skipped(bot):
    return bot().act(look("a...*"), Budget(seconds=0)) == {}


@technique("symmetry", draw=True, symmetry_evidence=25)
def test_a_mirror_shows_the_hill_and_the_water_beyond_sight(bot):
    rng = np.random.default_rng(0)
    half = np.where(rng.random((14, 30)) < 0.3, "%", ".")
    half[7] = "."
    board = np.hstack([half, half[:, ::-1]])
    truth = board == "%"
    board[7, 10], board[7, 20], board[7, 29] = "A", "a", "a"
    seen = sketch(" ".join(map("".join, board)), wrap=True)
    seen = dataclasses.replace(seen, water=seen.water & seen.visible)
    champion = bot()
    champion.act(seen, Budget())
    shapes = [s for s in parse_overlay(champion.draw.take()).shapes if s.layer == "symmetry"]
    if not shapes:
        return False
    water, hill = shapes
    drawn = np.array([[mark == "#" for mark in row.ljust(60)] for row in water.rows])
    return (hill.x, hill.y) == (49.5, 7.5) and drawn.any() and not (drawn & ~truth).any()


def test_the_original_is_the_champion_with_other_defaults():
    position = "*.a..b.........1"
    preset = Champion.create(**Original.create().params.values())
    assert moves(Original.create(), position) == moves(preset, position)
    assert Original.Params.fields()["window"].high == ChampionParams.fields()["window"].high


def test_every_switch_has_a_position():
    switches = {name for name, field in ChampionParams.fields().items() if field.kind == "bool"}
    assert switches - TESTED == {"skip_repeats"}  # It changes no move: see the calculator's tests.


@pytest.mark.parametrize("drawing", ["a", "Ab", "a%*1", "0 a", "aaa aaa bbb", "*"])
@pytest.mark.parametrize("radius2", [0, 5, 225])
def test_tiny_boards_and_odd_radii_get_legal_moves(drawing, radius2):
    for wrap in (False, True):
        seen = sketch(drawing, wrap=wrap, attackradius2=radius2, viewradius2=radius2)
        action = Champion.create(draw=True).act(seen, Budget(nodes=2000))
        ends = [seen.moves(ant)[action[ant]] if ant in action else ant for ant in seen.my_ants]
        assert len(set(ends)) == len(ends)


def test_a_stand_off_at_the_hill_does_not_take_every_ant_from_scouting():
    position = """
        ...............0a.aa....bbbb
        %%%%%%%%%%%%%%%%%%%a%%%%%%%%
    """
    for share, way in ((0.25, "w"), (0, "e")):
        bot = Champion.create(scout_reserve=share, scout_threshold=30)
        assert moves(bot, position, viewradius2=77).get((0, 16)) == way
