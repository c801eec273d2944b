"""What the champion must do in positions, and what each of its techniques must be seen to do."""

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.overlay import parse_overlay
from botdojo.games.hypersonic import GAME
from botdojo.games.hypersonic.bots.champion.bot import Champion, Original
from botdojo.games.hypersonic.bots.champion.race import (
    FARM,
    FIGHT,
    FLEE,
    RACE,
    kill_worth,
    life_worth,
    stance_in,
)
from botdojo.games.hypersonic.model import advance, observe, to_world
from botdojo.games.hypersonic.playback import HypersonicPlayback
from botdojo.games.hypersonic.protocol import Action, Bomb, parse_board
from botdojo.games.hypersonic.sketch import sketch
from botdojo.play.local import play_here

NODES = 8000


def act(seen, **params):
    return Champion.create(nodes=NODES, **params).act(seen, Budget(nodes=NODES))


def play_on(seen, turns, **params):
    """The champion's actions and the final world, while everyone else stands still."""
    bot, worlds, actions = Champion.create(nodes=NODES, **params), to_world(seen), []
    for _ in range(turns):
        actions.append(bot.act(observe(worlds), Budget(nodes=NODES)))
        advance(worlds, {0: actions[-1]})
    return actions, worlds[0]


def test_it_walks_into_a_dead_end_bombs_and_gets_out():
    seen = sketch(
        """
        .......
        .X.X0X.
        .A...0.
        .X.X0X.
        """
    )
    actions, world = play_on(seen, 12)
    assert actions[3] == Action(3, 2, bomb=True)
    assert (world["alive"], world["points"][0]) == (1, 3)


def test_it_lays_a_chain_on_purpose():
    """It could hit the box two steps sooner, but walks on into the line of a burning fuse."""
    actions, world = play_on(sketch("A......0", [Bomb(1, 4, 4, range=5)], range=6), 8)
    assert [action.bomb for action in actions[:5]] == [False] * 4 + [True]
    assert (world["alive"], world["points"][0]) == (1, 1)


CORRIDOR = """
    ..0.0..
    .X0X0X.
    A.B..b.
    .X0X0X.
"""


def furthest(actions):
    return max(action.x for action in actions)


def test_it_does_not_follow_an_enemy_down_a_corridor():
    seen = sketch(CORRIDOR, stock=2)
    assert furthest(play_on(seen, 3)[0]) < 2
    assert furthest(play_on(seen, 3, pessimism=False, predict=False)[0]) == 3


@pytest.mark.parametrize("on", [True, False])
def test_the_original_does_not_step_where_an_enemy_stands(on):
    action = Original.create(tailgating=on).act(sketch("AB...0"), Budget(nodes=NODES))
    assert (action != Action(1, 0)) == on


@pytest.mark.parametrize(("third", "on", "x"), [("C", True, 7), ("C", False, 5), (".", True, 5)])
def test_in_a_crowd_the_original_goes_for_the_box_that_it_is_nearest_to(third, on, x):
    seen = sketch("0.....A.....0 . B . . . . . . . " + third)
    assert Original.create(territory=on).act(seen, Budget(nodes=NODES)) == Action(x, 0)


FAR_BOXES = """
    ..A..........
    .X.X.X.X.X.X.
    0............
    .X.X.X.X.X0X.
    ...........0.
    .X.X.X.X.X0X.
"""


@pytest.mark.parametrize("on", [True, False])
def test_planning_in_walks_sees_both_a_near_box_and_three_far_ones_on_few_nodes(on):
    terms, _ = thoughts(sketch(FAR_BOXES), nodes=800, walks=on)
    assert (sum(terms.values()) > 3) == on


def test_walks_find_the_best_plan_on_a_fraction_of_the_nodes():
    terms, nodes = thoughts(sketch(FAR_BOXES), nodes=10**9, walks=True)
    all_terms, all_nodes = thoughts(sketch(FAR_BOXES), nodes=10**9)
    assert sum(terms.values()) == pytest.approx(sum(all_terms.values()), abs=0.02)
    assert nodes < all_nodes / 2


@pytest.mark.parametrize("on", [True, False])
def test_mcts_keeps_the_planner_out_of_a_dead_end_that_an_enemy_can_close(on):
    """The enemy needs two turns, and the exact search for such traps is off."""
    blind = {"traps": False, "predict": False, "endgame": False, "hunt": False}
    assert (act(sketch("bA.B 0X."), death_check=on, **blind)[:2] != (0, 0)) == on


@pytest.mark.parametrize("on", [True, False])
def test_the_planner_still_decides_what_mcts_finds_safe(on):
    actions, _ = play_on(sketch("..A...0 . . . . . . . . . ............B"), 3, death_check=on)
    assert actions[2].bomb


@pytest.mark.parametrize(("lead", "trades"), [(5, True), (0, False)])
def test_it_trades_lives_only_with_the_lead(lead, trades):
    """The old bomb would set off one dropped here, and so burn the whole pocket at once."""
    rest = " 0X0X0X0X0X0X0" + " ." * 6 + " 0000000"
    bot = Champion.create(nodes=NODES)
    for _ in range(lead):  # Each sight of this position is a box for us.
        bot.act(sketch("A.B.......0" + rest, [Bomb(0, 9, 0, timer=1)]), Budget(nodes=0))
    seen = sketch("B.A...0" + rest, [Bomb(1, 4, 0, timer=6)], range=9)
    assert bot.act(seen, Budget(nodes=NODES)).bomb == trades


@pytest.fixture(scope="module")
def replay():
    return play_here(GAME, "champion:nodes=4000", "survivor", "greedy", seed=3, draw=True)


def seen_by_champion(replay):
    playback = HypersonicPlayback(replay)
    turns = range(len(replay.frames) - 1)
    return [parse_board(playback.state(turn).board, 0, turn) for turn in turns]


def test_it_counts_the_boxes_that_the_protocol_does_not_report(replay):
    bot, playback = Champion.create(nodes=1), HypersonicPlayback(replay)
    now = bot.memory.thoughts[0]["now"]
    for seen in seen_by_champion(replay):
        bot.act(seen, Budget(nodes=1))
        assert now["world"]["points"][:3].tolist() == playback.state(seen.turn).points[:3]
    assert now["stance"] == FLEE


def race_of(leads, boxes_left):
    return np.array([(2 ** len(leads) - 1, (leads + [0] * 3)[:4], boxes_left)], RACE)[0]


@pytest.mark.parametrize(
    ("leads", "stance"), [([11], FLEE), ([10], FARM), ([-6], FIGHT), ([-6, 2], FARM)]
)
def test_it_fights_only_when_boxes_cannot_change_its_rank(leads, stance):
    assert stance_in(race_of(leads, boxes_left=10), 0.5) == stance


def test_a_kill_is_worth_more_the_further_behind_and_a_life_the_further_ahead():
    races = [race_of([lead], boxes_left=25) for lead in range(-4, 5)]
    kills, lives = [kill_worth(race, 0) for race in races], [life_worth(race) for race in races]
    assert kills == sorted(set(kills), reverse=True) == pytest.approx(lives[::-1])
    assert kills[4] == pytest.approx(3 * 1.2533, abs=1e-3)  # Mills' ratio at 0, for a drift of 3


def test_it_draws_its_plan_the_blasts_and_its_score(replay):
    overlay = parse_overlay(replay.frames[30].move(0).overlay)
    assert {"plan", "predictions", "burning"} <= {shape.layer for shape in overlay.shapes}
    assert {"boxes", "items", "prospects"} <= overlay.terms.keys()
    assert not overlay.skipped


def thoughts(seen, **params):
    bot, budget = Champion.create(draw=True, **params), Budget()
    bot.act(seen, budget)
    return parse_overlay(bot.draw.take()).terms, sum(budget.counts)


def test_the_memo_changes_no_thought(replay):
    """So the hash leaves out nothing on which a board's future depends."""
    for seen in seen_by_champion(replay)[20:80:6]:
        assert thoughts(seen, nodes=NODES, memo=False) == thoughts(seen, nodes=NODES)


def test_removing_duplicates_prunes_and_loses_nothing(replay):
    seen = seen_by_champion(replay)[30]
    exhaustive = {"nodes": 10**9, "depth": 6, "predict": False, "errands": False, "cell_cap": False}
    terms, nodes = thoughts(seen, **exhaustive)
    all_terms, all_nodes = thoughts(seen, **exhaustive, dedupe=False)
    assert sum(terms.values()) == pytest.approx(sum(all_terms.values()))
    assert nodes < all_nodes / 3


@pytest.mark.parametrize(
    "params",
    ["search=mcts", "walks=on,death_check=on", "territory=on,tailgating=on,urgency=off"],
)
def test_its_other_ways_of_playing_work(params):
    result = play_here(GAME, f"champion:nodes=3000,{params}", "idle", "idle", turns=60).result
    assert result.players[0].score >= 1_000_008


@pytest.mark.parametrize("league", ["wood3", "wood2", "wood1", "bronze"])
def test_it_beats_greedy_in_every_league(league):
    result = play_here(GAME, "greedy", "champion:nodes=30000", seed=5, league=league).result
    assert [player.rank for player in result.players] == [2, 1]


def test_the_original_ranks_between_greedy_and_the_champion():
    bots = "greedy", "original:nodes=10000", "champion:nodes=10000"
    assert [player.rank for player in play_here(GAME, *bots, seed=5).result.players] == [3, 2, 1]
