from botdojo.games.ctf.bots.greedy import Greedy
from botdojo.games.ctf.bots.params import ChampionParams


class Champion(Greedy):
    Params = ChampionParams
