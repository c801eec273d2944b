"""Position tests: set a position up, and say what the bot must do there. Run them with pytest."""

from bot import MyBot

from botdojo.core.budget import Budget
from botdojo.rules import load_rules
from botdojo.rules.bot import first_observation


def test_its_first_move_is_legal():
    observation = first_observation(load_rules("mygame"), seed=1)
    action = MyBot.create().act(observation, Budget(nodes=1000))
    assert action[0] in observation.moves
