"""Position tests: draw a position, and say what the bot must do there. Run them with pytest."""

from bot import MyBot

from botdojo.core.budget import Budget
from botdojo.games.hypersonic.protocol import Action, Bomb
from botdojo.games.hypersonic.sketch import sketch


def test_it_steps_round_the_corner_before_the_blast():
    observation = sketch(
        """
        ..A..
        .X.X.
        ....B
        """,
        [Bomb(owner=1, x=0, y=0, timer=2, range=5)],
        stock=0,
    )
    assert MyBot.create().act(observation, Budget(nodes=1000)) == Action(2, 1)
