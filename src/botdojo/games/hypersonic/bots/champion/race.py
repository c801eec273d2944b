"""Counting the box race, which the protocol does not report, to know when to fight."""

import enum
import math
from statistics import NormalDist

from botdojo.games.hypersonic.protocol import Observation
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.survey import Survey
from botdojo.search.bitboard import count, load

_DRIFT, _LEAST_DRIFT = 0.5, 0.5
"""A lead will yet change by about this many times the root of the boxes left, plus so many."""
_DEAREST_LIFE = 30.0


class Stance(enum.Enum):
    FARM = enum.auto()
    FIGHT = enum.auto()
    """Boxes are unlikely to change our rank, so only a kill can raise it."""
    FLEE = enum.auto()
    """Nobody can catch us, so only a death loses it."""


class Race:
    """Call `update` every turn."""

    def __init__(self) -> None:
        self._points = [0] * MAX_PLAYERS
        self.points = [0] * MAX_PLAYERS
        """By player, as this turn begins."""
        self.boxes_left = 0
        """Those that no bomb has doomed yet."""
        self.leads: dict[int, int] = {}
        """Over each living enemy, counting doomed boxes."""

    def update(self, seen: Observation, survey: Survey) -> None:
        self.points = self._points
        self._points = [*map(sum, zip(self.points, survey.points_earned_now(), strict=True))]
        totals = (survey.settled["points"] + self.points).tolist()
        self.boxes_left = count(load(survey.settled["boxes"]))
        self.leads = {enemy.id: totals[seen.my_id] - totals[enemy.id] for enemy in seen.enemies}

    def stance(self, hope: float) -> Stance:
        """`hope` is the share of the boxes left by which a lead may still change."""
        if all(lead > self.boxes_left for lead in self.leads.values()):
            return Stance.FLEE
        if any(-hope * self.boxes_left < lead <= self.boxes_left for lead in self.leads.values()):
            return Stance.FARM
        return Stance.FIGHT

    def kill_worth(self, enemy: int) -> float:
        """In boxes. A kill raises our rank only if the enemy would have won the race."""
        return self._in_boxes(self._drift().cdf(-self.leads[enemy]))

    def life_worth(self) -> float:
        """In boxes. A death loses the races that we would have won."""
        return self._in_boxes(sum(map(self._drift().cdf, self.leads.values())))

    def _drift(self) -> NormalDist:
        return NormalDist(0, _DRIFT * math.sqrt(self.boxes_left) + _LEAST_DRIFT)

    def _in_boxes(self, ranks: float) -> float:
        ranks_a_box = sum(map(self._drift().pdf, self.leads.values()))
        return min(ranks / max(ranks_a_box, 1e-9), _DEAREST_LIFE)
