"""Position tests: draw a position, and say what must come of it. Run them with pytest."""

from bot import MyBot

from botdojo.core.budget import Budget
from botdojo.games.ctf.sketch import sketch

RED = 0


def test_it_fetches_an_unguarded_flag():
    world = sketch(
        """
        R . S . . . . . . . . . # . . b
        . r . . . . . # . . . . # # # #
        F . . . . . . # . . . . . . f .
        """
    )
    bot = MyBot.create()
    for _ in range(20):
        for order in bot.act(world.observe(RED), Budget(nodes=1000)):
            world.issue(order)
        world.run(0.5)
    assert world.observe(RED).score >= 1
