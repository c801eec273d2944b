"""The bots that every rules file gets, and their parameters. This imports no Numba."""

from typing import NamedTuple

from botdojo.core.game import BotParams
from botdojo.core.params import param


class NetworkParams(BotParams):
    net: str | None = param(None, doc="a network from `botdojo train`", tune=False, file=True)


class MctsParams(NetworkParams):
    exploration: float = param(0.8, 0.05, 5, "how much to try moves that look worse", log=True)
    puct: float = param(0.9, 0.1, 10, "the same, where moves have priors", log=True)
    minimax: float = param(
        0.7, 0, 1, "with a network and turns, how far values lean from the mean to the best move"
    )
    playouts: float = param(
        1.0, 0, 1, "a playout's share in a new node's value; the rest is the evaluation's"
    )
    solver: bool = param(True, doc="prove wins and losses, where players take turns")
    reuse: bool = param(True, doc="keep the tree between turns, where players take turns")
    depth: int = param(12, 1, 100, "turns to look ahead, where moves are simultaneous", log=True)


class AlphaBetaParams(NetworkParams):
    depth: int = param(100, 1, 100, "the most moves to look ahead", tune=False)
    table: bool = param(True, doc="remember positions in a transposition table")
    ordering: bool = param(True, doc="try first the moves that have caused cut-offs")
    windows: bool = param(True, doc="principal-variation search: null windows for later moves")


class BeamParams(BotParams):
    depth: int = param(12, 1, 200, "own moves to look ahead", log=True)
    width: int = param(300, 1, 10_000, "the most states to keep at each depth", log=True)


class EvolutionParams(BotParams):
    depth: int = param(10, 1, 200, "own moves in a plan", log=True)
    population: int = param(4, 1, 64, "how many plans to keep and mutate", log=True)
    random_share: float = param(0.2, 0, 1, "the share of new plans that are random")


class Entry(NamedTuple):
    summary: str
    params: type[BotParams] = BotParams


def bots_for(*, two_take_turns: bool) -> dict[str, Entry]:
    """The bots of a game. `botdojo.rules.bots.bot_class(rules, name)` makes each."""
    bots = {
        "idle": Entry("plays its first legal move"),
        "random": Entry("plays any legal move"),
        "greedy": Entry("plays the move that looks best one step ahead"),
        "mcts": Entry("Monte Carlo tree search", MctsParams),
        "alphabeta": Entry("alpha-beta search with iterative deepening", AlphaBetaParams),
        "beam": Entry("beam search against greedy rivals", BeamParams),
        "evolution": Entry("rolling-horizon evolution against greedy rivals", EvolutionParams),
        "champion": Entry("the strongest of these in most games: mcts", MctsParams),
    }
    if not two_take_turns:
        del bots["alphabeta"]
    return bots
