"""The baseline: walk to the cell that breaks most boxes, bomb, repeat."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.hypersonic.protocol import Action, Observation
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.survey import Survey

_STEP_COST = 0.15
"""In boxes: of two good cells, the nearer is better."""
_FAR = 100
_TOO_LATE = 2
"""A cell that burns in this many turns kills whoever steps onto it now."""

Cell = tuple[int, int]


class Greedy(Bot[Observation, Action]):
    def __init__(self) -> None:
        self._rows: list[str] = []
        self._dead_ends: set[Cell] = set()
        """Cells where a bomb left no escape, since the grid last changed."""

    @classmethod
    def warm_up(cls) -> None:
        Survey(sketch("A"))

    def act(self, observation: Observation, budget: Budget) -> Action:
        me, survey = observation.me, Survey(observation)
        if observation.rows != self._rows:
            self._rows, self._dead_ends = observation.rows, set()
        routes = _routes(observation, survey)

        def appeal(cell: Cell) -> tuple[bool, float]:
            boxes = 0 if cell in self._dead_ends else survey.boxes_hit(*cell)
            worth = boxes - _STEP_COST * len(routes[cell]) if boxes else -_FAR - len(routes[cell])
            return survey.burns_in(*cell) is None, worth

        goal = max(routes, key=appeal)
        if routes[goal]:
            return Action(*routes[goal][0])
        if me.stock and survey.boxes_hit(*goal):
            if escapes := [action for action in survey.safe_actions() if action.bomb]:
                return escapes[0]
            self._dead_ends.add(goal)
        return Action(*goal)


def _routes(seen: Observation, survey: Survey) -> dict[Cell, list[Cell]]:
    """The shortest way to each cell that steps into no cell about to blow."""
    queue = [(seen.me.x, seen.me.y)]
    routes: dict[Cell, list[Cell]] = {queue[0]: []}
    for cell in queue:
        for onward in seen.steps(*cell):
            if onward not in routes and survey.burns_in(*onward) != len(routes[cell]) + _TOO_LATE:
                routes[onward] = [*routes[cell], onward]
                queue.append(onward)
    return routes
