"""A Hypersonic bot: it never walks into a blast that it can foresee, and bombs where boxes are."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.core.shapes import Circle
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.survey import Survey


class MyBot(Bot[Observation, Action]):
    class Params(BotParams):
        step_cost: float = param(1.5, 0.02, 3, "boxes given up to save one step", log=True)

    def __init__(self) -> None:
        self.tried: dict[tuple[int, int], int] = {}
        """The turn until which to leave a spot alone: its bomb may have had no way out."""

    def act(self, observation: Observation, budget: Budget) -> Action:
        me, survey = observation.me, Survey(observation)
        steps = walk(observation, (me.x, me.y))
        fresh = [cell for cell in steps if self.tried.get(cell, 0) <= observation.turn]
        spots = [cell for cell in fresh if survey.boxes_hit(*cell)] or [(me.x, me.y)]
        goal = max(spots, key=lambda c: survey.boxes_hit(*c) - self.params.step_cost * steps[c])
        self.draw("goal", Circle(goal[0] + 0.5, goal[1] + 0.5, stroke=0.06, color="good"))

        wants_bomb = steps[goal] == 0 and survey.boxes_hit(*goal) > 0
        if wants_bomb and me.stock:
            self.tried[goal] = observation.turn + 15
        to_goal = walk(observation, goal)

        def appeal(action: Action) -> tuple[bool, float]:
            distance = to_goal.get((action.x, action.y), len(to_goal))
            return action.bomb == wants_bomb, self.rng.random() - distance

        return max(survey.safe_actions(), key=appeal, default=Action(me.x, me.y))


def walk(observation: Observation, start: tuple[int, int]) -> dict[tuple[int, int], int]:
    """The number of steps to each cell that can be reached."""
    steps, queue = {start: 0}, [start]
    for cell in queue:
        for onward in observation.steps(*cell):
            if onward not in steps:
                steps[onward] = steps[cell] + 1
                queue.append(onward)
    return steps
