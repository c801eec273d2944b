from bot import MyBot

from botdojo.core.budget import Budget
from botdojo.games.ants.sketch import sketch


def test_an_ant_walks_around_water_to_food():
    seen = sketch("""
        .a%*
        .%%.
        ....
    """)
    bot = MyBot.create(food_reach=12)
    bot.prepare(seen.info, Budget())
    assert bot.act(seen, Budget()) == {(0, 1): "w"}
