"""The tree search that every rules file gets. It knows no more of Hypersonic than `rules_file`."""

from botdojo.games.hypersonic.bots.kernel_bot import HypersonicKernelBot
from botdojo.games.hypersonic.bots.params import MctsParams
from botdojo.rules.bots import mcts


class Mcts(HypersonicKernelBot, mcts.Mcts):
    Params = MctsParams
