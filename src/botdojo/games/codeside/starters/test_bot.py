"""Position tests: draw a board, ask the bot, check its answer. Run them with `pytest`."""

from bot import MyBot

from botdojo.core.budget import Budget
from botdojo.games.codeside.protocol import Item
from botdojo.games.codeside.sketch import sketch

# A is my unit, a the enemy, and p a pistol to pick up.
BOARD = """
    ############
    #..........#
    #..........#
    #.p..A...a.#
    ############
"""


def answer(seen):
    return MyBot.create().act(seen, Budget(nodes=1000))[seen.my_units[0].id]


def test_unarmed_it_runs_for_the_weapon():
    assert answer(sketch(BOARD)).velocity < 0


def test_armed_it_shoots_at_the_enemy():
    action = answer(sketch(BOARD, A={"weapon": Item.PISTOL}))
    assert action.shoot
    assert action.aim_x > 0
