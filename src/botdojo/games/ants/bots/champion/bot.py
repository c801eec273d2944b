"""The champion's turn: jobs claim ants in order of urgency, and then the battles are searched.

The jobs come from GreenTea, second in 2011. Sending every ant that has none to a front, and the
net of scouts, are ideas of xathis, the winner.
"""

from collections.abc import Callable

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget, spend
from botdojo.games.ants.bots.champion import (
    campaign,
    escape,
    food,
    fronts,
    hills,
    roaming,
    scouting,
)
from botdojo.games.ants.bots.champion.battle import Battle
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.overlays import draw_thoughts
from botdojo.games.ants.bots.params import ChampionParams, OriginalParams
from botdojo.games.ants.geometry import DIRECTIONS, STAY
from botdojo.games.ants.protocol import Action, Info, Observation
from botdojo.games.ants.sketch import sketch

_CLOCK_STRIDE = 64
_EVERY_JOB = """
    a.a.a.a.%.....*..a.a..b.1
    ........%.............b..
"""


class Champion(Bot[Observation, Action]):
    Params = ChampionParams
    params: ChampionParams

    def __init__(self) -> None:
        self._colony: Colony | None = None

    @classmethod
    def warm_up(cls) -> None:
        # With nothing worth a scout, ants are left over for the later jobs.
        cls.create(visit_counts=True, scout_threshold=3000).act(sketch(_EVERY_JOB), Budget())

    def prepare(self, info: Info, budget: Budget) -> None:
        self._colony = Colony(info, self.params)
        self._battle = Battle(self._colony, self.seed)

    def act(self, observation: Observation, budget: Budget) -> Action:
        if self._colony is None:
            self.prepare(observation.info, budget)
        colony = self._colony
        assert colony is not None
        colony.observe(observation)
        self._battle.survey(observation)
        campaign.plan(colony)
        guard = (budget if self.params.time_guard else Budget()).meter()
        for job in self._jobs(colony):
            if spend(guard, 1):
                job(colony)
        self._battle.choose_moves(budget.meter(self.params.battle_share, stride=_CLOCK_STRIDE))
        fronts.note_jams(colony)
        if self.draw:
            draw_thoughts(self.draw, colony)
        moves = zip(observation.my_ants, colony.ants["move"].tolist(), strict=True)
        return {ant: DIRECTIONS[move] for ant, move in moves if move != STAY}

    def _jobs(self, colony: Colony) -> list[Callable[[Colony], None]]:
        on, trading = self.params, hills.would_trade_hills(colony)
        jobs = (
            (hills.pounce, on.raiding and trading),
            (hills.sound_alarm, on.hill_defence),
            (hills.pounce, on.raiding and not trading),
            (food.gather, on.gathering),
            (hills.stay_ahead, on.hill_races),
            (scouting.reserve, on.scouting),
            (hills.defend, on.hill_defence),
            (hills.raid, on.raiding),
            (fronts.hold, on.reinforcing),
            (scouting.scout, on.scouting),
            (fronts.reinforce, on.reinforcing),
            (fronts.besiege, on.siege),
            (roaming.follow_field, on.priority_field),
            (roaming.avoid_visited, on.visit_counts),
            (roaming.spread_out, on.spreading),
            (fronts.close_ranks, on.holding_line),
            (escape.keep_ways_out, on.escape_routes),
        )
        return [job for job, wanted in jobs if wanted]


class Original(Champion):
    """GreenTea as its write-up describes it."""

    Params = OriginalParams
