"""The champion's turn, as a sequence of ideas."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.hypersonic.bots.champion.outlook import new_memo
from botdojo.games.hypersonic.bots.champion.overlays import draw_thoughts
from botdojo.games.hypersonic.bots.champion.planner import Planner
from botdojo.games.hypersonic.bots.champion.race import Race, Stance
from botdojo.games.hypersonic.bots.champion.situation import Situation, blasts_kill
from botdojo.games.hypersonic.bots.champion.tactics import DEATH, Tactics
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.model import to_action
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.survey import Survey


class Champion(Bot[Observation, Action]):
    Params = ChampionParams
    params: ChampionParams

    def __init__(self) -> None:
        params = self.params
        memos = new_memo(params.discount if params.urgency else 1.0, enabled=params.memo)
        self._race = Race()
        self._tactics = Tactics(params, memos)
        self._planner = Planner(params, memos, self.seed)

    @classmethod
    def warm_up(cls) -> None:
        for search in ChampionParams.fields()["search"].choices:
            cls.create(search=search).act(sketch("A.B"), Budget(nodes=10))

    def act(self, observation: Observation, budget: Budget) -> Action:
        # 1. Count the box race, and decide whether to farm, fight or flee.
        now = self._take_stock(observation)
        # 2. Price each first move by the traps that it walks into and the traps that it sets.
        first_moves = self._tactics.first_moves(now, budget)
        # 3. Plan for each enemy from its seat.
        scripts = self._planner.predict(now, budget)
        # 4. Plan our own moves against those plans.
        plan = self._planner.plan(now, first_moves, scripts, budget)
        if self.draw:
            draw_thoughts(self.draw, now, first_moves, plan, scripts)
        # 5. No plan ends in death, so where a death is unavoidable or wins, tactics alone decide.
        move = int(first_moves.argmax())
        if plan.moves and first_moves[plan.moves[0]] > first_moves[move] - DEATH / 2:
            move = plan.moves[0]
        return to_action(observation, move)

    def _take_stock(self, seen: Observation) -> Situation:
        survey = Survey(seen)
        self._race.update(seen, survey)
        counts = self.params.endgame and blasts_kill(survey.worlds)
        stance = self._race.stance(self.params.hope) if counts else Stance.FARM
        return Situation(seen, survey, self._race, stance, self.rng.getrandbits(64))
