"""The champion's parameters."""

from botdojo.core.game import BotParams


class ChampionParams(BotParams):
    pass
