"""What the champion must do in positions, and what each of its techniques must be seen to do."""

import pytest

from botdojo.core.budget import Budget
from botdojo.core.overlay import parse_overlay
from botdojo.games.hypersonic import GAME
from botdojo.games.hypersonic.bots.champion.bot import Champion
from botdojo.games.hypersonic.bots.champion.race import Race, Stance
from botdojo.games.hypersonic.model import advance, observe, to_world
from botdojo.games.hypersonic.playback import HypersonicPlayback
from botdojo.games.hypersonic.protocol import Action, Bomb, parse_board
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.survey import Survey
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


def test_tailgating_can_be_charged_for():
    seen, heedless = sketch("AB.b 0X0X", stock=0), {"predict": False, "endgame": False}
    assert act(seen, **heedless) == Action(1, 0)
    assert act(seen, **heedless, tailgating=True, tailgating_cost=3) == Action(0, 0)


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
    race, playback = Race(), HypersonicPlayback(replay)
    for seen in seen_by_champion(replay):
        race.update(seen, Survey(seen))
        assert race.points == playback.state(seen.turn).points
    assert race.stance(0.5) is Stance.FLEE


@pytest.mark.parametrize(
    ("leads", "stance"),
    [([11], Stance.FLEE), ([10], Stance.FARM), ([-6], Stance.FIGHT), ([-6, 2], Stance.FARM)],
)
def test_it_fights_only_when_boxes_cannot_change_its_rank(leads, stance):
    race = Race()
    race.leads, race.boxes_left = dict(enumerate(leads)), 10
    assert race.stance(0.5) is stance


def test_a_kill_is_worth_more_the_further_behind_and_a_life_the_further_ahead():
    race, kills, lives = Race(), [], []
    for lead in range(-4, 5):
        race.leads, race.boxes_left = {1: lead}, 25
        kills.append(race.kill_worth(1))
        lives.append(race.life_worth())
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
    ["search=chokudai,depth=5,escape=9", "search=mcts", "territory=on,tailgating=on,urgency=off"],
)
def test_its_other_ways_of_playing_work(params):
    result = play_here(GAME, f"champion:nodes=3000,{params}", "idle", "idle", turns=60).result
    assert result.players[0].score >= 1_000_008


@pytest.mark.parametrize("league", ["wood3", "wood2", "wood1", "bronze"])
def test_it_beats_greedy_in_every_league(league):
    result = play_here(GAME, "greedy", "champion:nodes=30000", seed=5, league=league).result
    assert [player.rank for player in result.players] == [2, 1]
