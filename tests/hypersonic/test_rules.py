"""The rules, one consequence a test, and the forecast against brute force."""

import random

import numpy as np
import pytest

from botdojo.core.engine import Reply
from botdojo.core.game import Setup
from botdojo.games.hypersonic.engine import HypersonicEngine
from botdojo.games.hypersonic.maps import JAVA_MULTIPLIER, JAVA_RANDOM, generate, next_int
from botdojo.games.hypersonic.model import advance, observe, to_world
from botdojo.games.hypersonic.protocol import Action, Bomb, Item, Player
from botdojo.games.hypersonic.settings import BRONZE, EXTRA_BOMB, WOOD1, WOOD2, Settings
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.survey import Survey


def after(seen, *actions, league=None):
    worlds = to_world(seen, league)
    advance(worlds, dict(enumerate(actions)))
    return observe(worlds), worlds[0]["points"].tolist()


def test_a_player_on_a_blasted_cell_dies_before_moving_but_may_step_into_the_blast():
    seen, _ = after(sketch("..AB", [Bomb(1, 0, 0, timer=1)]), Action(2, 1), Action(2, 0))
    assert seen.players == [Player(1, 2, 0, stock=2)]


def test_a_chain_scores_for_each_bombs_owner_and_an_item_stops_a_ray():
    picture = """
        ....2.A
        rX.X.XB
        0.0
    """
    seen, points = after(sketch(picture, [Bomb(0, 0, 0, timer=1), Bomb(1, 2, 0, timer=7)]))
    assert points[:2] == [0, 2]
    assert (seen.boxes, seen.items, seen.bombs) == ([(0, 2)], [Item(4, 0, EXTRA_BOMB)], [])


def test_a_box_counts_once_for_each_player_who_hits_it():
    bombs = [Bomb(0, 1, 0, timer=1), Bomb(0, 0, 0, timer=5), Bomb(1, 3, 0, timer=1)]
    assert after(sketch("..0....AB", bombs))[1][:2] == [1, 1]


def test_players_who_arrive_together_each_get_the_item_and_may_stack_bombs():
    seen, _ = after(sketch("ArB"), Action(1, 0), Action(1, 0))
    assert [player.range for player in seen.players] == [4, 4]
    seen, _ = after(seen, Action(0, 0, bomb=True), Action(1, 0, bomb=True))
    assert seen.bombs == [Bomb(0, 1, 0, 8, 4), Bomb(1, 1, 0, 8, 4)]


def test_a_bomb_that_explodes_now_is_not_back_in_hand_yet():
    seen, _ = after(sketch("A", [Bomb(0, 8, 8, timer=1)], stock=0), Action(0, 0, bomb=True))
    assert (seen.bombs, seen.me.stock) == ([], 1)


@pytest.mark.parametrize(
    ("target", "step"), [((4, 0), (2, 1)), ((3, 0), (2, 0)), ((-50, 0), (1, 0)), ((0, 2), (1, 0))]
)
def test_a_step_leads_to_the_nearest_cell_that_can_be_reached(target, step):
    me = after(sketch("..A0"), Action(*target))[0].me
    assert (me.x, me.y) == step


@pytest.mark.parametrize(("league", "alive"), [(BRONZE, []), (WOOD1, [0]), (WOOD2, [0, 1])])
def test_whom_a_blast_kills_depends_on_the_league(league, alive):
    seen, _ = after(sketch(".AB", [Bomb(0, 0, 0, timer=1)]), league=league)
    assert [player.id for player in seen.players] == alive


def test_the_generator_is_javas():
    dice = np.array([(42 ^ JAVA_MULTIPLIER,)], JAVA_RANDOM)
    assert [next_int(dice[0], 10) for _ in range(5)] == [0, 3, 8, 4, 0]


@pytest.mark.parametrize("seed", [-(2**63), -1, 0, 7, 2**64 - 1])
def test_maps_are_symmetric(seed):
    rows = generate(seed, BRONZE)
    assert rows == rows[::-1] == [row[::-1] for row in rows]
    assert 30 <= sum(cell in "012" for cell in "".join(rows)) <= 68


def test_twenty_idle_turns_end_the_game_and_an_invalid_line_eliminates():
    engine = HypersonicEngine(Setup(1, 3, Settings()))
    while requests := engine.requests():
        lines = [
            b"MOVE 0 0\r\n",
            b"move 12 10 hello\n",
            b"MOVE 12 0\n" if engine.turn < 5 else b"?\n",
        ]
        engine.step({seat: Reply(lines[seat]) for seat in requests})
    assert (engine.turn, engine.scores()) == (20, [1_000_000, 1_000_000, 500])
    assert engine.faults[2].status == "invalid"


def survives(seen, action):
    """Try every walk under the real rules."""
    start = to_world(seen)
    advance(start, {0: action})
    worlds = [start]
    for _ in range(8):
        onward = {}
        for world in worlds:
            now = observe(world)
            for cell in now.steps(now.me.x, now.me.y) if now.players else ():
                trial = world.copy()
                advance(trial, {0: Action(*cell)})
                if trial[0]["alive"]:
                    onward[cell] = trial
        worlds = onward.values()
    return bool(worlds)


@pytest.mark.parametrize("seed", range(25))
def test_safe_actions_are_those_that_some_walk_survives(seed):
    rng = random.Random(seed)
    cells = [(x, y) for x in range(5) for y in range(5) if not x % 2 == y % 2 == 1]
    rng.shuffle(cells)
    grid = [
        ["X" if x % 2 == y % 2 == 1 else "0" if 5 in (x, y) else "." for x in range(6)]
        for y in range(6)
    ]
    for (x, y), symbol in zip(cells, "A000", strict=False):
        grid[y][x] = symbol
    timers = rng.sample(range(2, 9), 4)
    bombs = [
        Bomb(1, *cell, timer, rng.randint(2, 5))
        for cell, timer in zip(cells[4:], timers, strict=False)
    ]
    seen = sketch(" ".join(map("".join, grid)), bombs, turn=seed)
    actions = [Action(*cell, bomb) for cell in seen.steps(*cells[0]) for bomb in (False, True)]
    assert set(Survey(seen).safe_actions()) == {act for act in actions if survives(seen, act)}


def test_the_survey_knows_when_a_chain_burns_and_what_is_doomed():
    survey = Survey(sketch("....0.0A", [Bomb(0, 0, 0, timer=2), Bomb(0, 2, 0, timer=8)]))
    assert [survey.burns_in(x, 0) for x in range(6)] == [2, 2, 2, 2, 2, None]
    assert survey.boxes_hit(5, 0) == 1


def test_hiding_behind_an_item_that_must_be_walked_over_is_not_safe():
    seen = sketch("A.r.0 0X0X", range=5)
    assert not survives(seen, Action(1, 0, bomb=True))
    assert not any(action.bomb for action in Survey(seen).safe_actions())
