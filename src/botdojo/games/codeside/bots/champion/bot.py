"""The champion."""

from botdojo.games.codeside.bots.greedy import Greedy
from botdojo.games.codeside.bots.params import ChampionParams


class Champion(Greedy):
    Params = ChampionParams
