"""Coins: walk a square board, and pick up more coins than your rivals."""

from botdojo.core.game import BotParams, Builtin, Game
from botdojo.core.params import Params, param


class Settings(Params):
    size: int = param(9, 3, 50, "cells along each side of the board")
    turns: int = param(40, 1, 1000, "the most turns that a game lasts")


class ChampionParams(BotParams):
    crowding: float = param(0.5, 0, 5, "how much to avoid coins that a rival is nearer to")


GAME = Game(
    name="coins",
    summary="Pick up more coins than your rivals",
    players=(2, 4),
    settings=Settings,
    engine="coins.game:Coins",
    client="coins.game:CoinsClient",
    playback="coins.game:CoinsPlayback",
    bots={
        "idle": Builtin("coins.bots:Idle", "stands still"),
        "random": Builtin("coins.bots:Random", "steps at random"),
        "greedy": Builtin("coins.bots:Greedy", "walks to the nearest coin"),
        "champion": Builtin("coins.bots:Champion", "avoids lost races", ChampionParams),
    },
)
