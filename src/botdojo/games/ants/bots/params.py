"""The parameters of the built-in bots."""

from botdojo.core.game import BotParams


class ChampionParams(BotParams):
    pass
