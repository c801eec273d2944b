"""The parameters of Hypersonic's bots. A value is in boxes unless it says otherwise."""

from typing import Literal

from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.rules import params

MOST_BOMB_TURNS, MOST_ESCAPE_TURNS = 40, 12
MOST_TRAP_TURNS = 10


class RandomParams(BotParams):
    bombs: float = param(0.1, 0, 1, "the chance of a bomb each turn")


class SurvivorParams(BotParams):
    pessimism: bool = param(True, doc="expect every enemy to drop a bomb now")
    box_pull: float = param(0.1, 0, 1, "cost a turn of each step from the nearest box")
    item: float = param(3.0, 0, 10, "value of an item")


class MctsParams(params.MctsParams):
    clock: float = 0.7
    exploration: float = 0.2  # A box is worth about this much to the evaluation.
    playouts: float = 0.0  # A random game says less than the evaluation, and costs far more.


class ChampionParams(BotParams):
    # A late reply is death, and the last milliseconds of thought gain next to nothing.
    clock: float = param(0.7, 0.01, 1, "share of the turn's time to think for", tune=False)

    # The search
    search: Literal["beam", "chokudai", "mcts"] = param("beam", doc="how to plan", tune=False)
    depth: int = param(28, 1, MOST_BOMB_TURNS, "turns of a plan in which it may drop bombs")
    escape: int = param(0, 0, MOST_ESCAPE_TURNS, "further turns, without bombs")
    dedupe: bool = param(True, doc="expand only the best of equal states")
    memo: bool = param(True, doc="remember what each board's bombs will do")
    cell_cap: bool = param(True, doc="limit the states in the beam that stand on one cell")
    crowding: float = param(0.08, 0.01, 0.5, "that limit, as a share of the beam", log=True)
    errands: bool = param(True, doc="never turn back while nothing happens")
    walks: bool = param(False, doc="plan in walks to a few goals, rather than step by step")

    # The evaluation
    urgency: bool = param(True, doc="count a gain for more the sooner it comes")
    discount: float = param(0.992, 0.9, 1, "what a gain keeps of its value for each turn's delay")
    bomb_item: float = param(1.3, 0, 8, "value of the first extra bomb")
    bomb_decay: float = param(0.6, 0.1, 1, "what each further bomb keeps of that")
    range_item: float = param(0.45, 0, 4, "value of the first extra range")
    range_decay: float = param(0.75, 0.1, 1, "what each further one keeps of that")
    late_items: float = param(0.15, 0, 1, "what items keep of their value once the boxes are gone")
    fuse_cost: float = param(0.03, 0, 0.3, "cost of each turn that a bomb has yet to tick")
    box_pull: float = param(0.075, 0, 0.2, "cost of ending a step further from the nearest box")
    territory: bool = param(
        False, doc="against several enemies, value the boxes that we are nearest to"
    )
    territory_box: float = param(0.002, 0, 0.02, "value a turn of each such box")

    # The enemies
    predict: bool = param(True, doc="plan for each enemy first, and expect that plan")
    predict_share: float = param(0.2, 0.05, 0.6, "share of the turn spent on that")
    predict_depth: int = param(16, 1, MOST_BOMB_TURNS, "turns of each such plan")
    predict_discount: float = param(0.94, 0.8, 1, "`discount` for those plans: most bots are hasty")
    trust: int = param(12, 1, MOST_BOMB_TURNS, "turns for which an enemy is expected to follow it")
    rivalry: float = param(0.6, 0, 1.5, "cost of a box that the enemy gets")
    tailgating: bool = param(False, doc="avoid stepping into the cell where an enemy stands")
    tailgating_cost: float = param(0.3, 0, 3, "cost of that step")

    # Life and death
    pessimism: bool = param(True, doc="avoid moves that lose if the enemies drop bombs now")
    traps: bool = param(True, doc="avoid moves after which an enemy can force a kill")
    trap_depth: int = param(6, 2, MOST_TRAP_TURNS, "turns of the search for traps")
    trap_cost: float = param(0.8, 0.02, 5, "cost, in lives, of risking a two-turn trap", log=True)
    guess: float = param(0.35, 0, 1, "what a trap counts for if the enemy must guess our steps")
    hunt_depth: int = param(7, 1, MOST_TRAP_TURNS, "turns of the search for traps to lay")
    trap_decay: float = param(
        0.45, 0.05, 1, "what a trap keeps of its threat for each turn it needs"
    )
    hunt: bool = param(True, doc="lay traps")
    hunt_value: float = param(1.1, 0, 10, "value, in kills, of a trap, times its chance")
    chances: bool = param(True, doc="also lay traps that work only if the enemy steps wrong")
    ambush: float = param(0.1, 0, 1, "value, in kills, of a bomb that cuts an enemy's plan off")
    death_check: bool = param(False, doc="ask MCTS, where all reply, which moves risk death")
    death_check_cost: float = param(1.0, 0, 10, "cost, in lives, of a move on which it always dies")
    trade: bool = param(True, doc="in a duel, die with the enemy where that wins")
    endgame: bool = param(
        True, doc="count the box race: fight when it is lost, flee when it is won"
    )
    hope: float = param(0.3, 0, 1, "the lead that we may still gain, as a share of the boxes left")
    enemy_pull: float = param(0.08, 0, 0.3, "value a turn of each step in a fight or a flight")


class OriginalParams(ChampionParams):
    """p_shiki37's choices, and none of our additions."""

    # His search: five turns with bombs, then nine to escape them
    search: Literal["beam", "chokudai", "mcts"] = "chokudai"
    depth: int = 5
    escape: int = 9
    cell_cap: bool = False
    errands: bool = False

    # His evaluation: every item is worth the same, and less than a box
    bomb_item: float = 0.8
    bomb_decay: float = 1.0
    range_item: float = 0.4
    range_decay: float = 1.0
    late_items: float = 1.0
    fuse_cost: float = 0.0
    rivalry: float = 0.0
    territory: bool = True
    tailgating: bool = True

    # He expected each enemy to bomb at once, and no more
    predict: bool = False
    traps: bool = False
    hunt: bool = False
    chances: bool = False
    trade: bool = False
    endgame: bool = False
