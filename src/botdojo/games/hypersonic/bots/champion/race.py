"""Counting the box race, which the protocol does not report, to know when to fight."""

import enum

from botdojo.games.hypersonic.protocol import Observation
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.survey import Survey
from botdojo.search.bitboard import count, load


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
