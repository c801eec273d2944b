"""All that the champion knows as a turn begins."""

from dataclasses import dataclass

from botdojo.core.jit import Array
from botdojo.games.hypersonic.bots.champion.race import Race, Stance
from botdojo.games.hypersonic.protocol import Observation
from botdojo.games.hypersonic.settings import WOOD1
from botdojo.games.hypersonic.survey import Survey


def blasts_kill(worlds: Array) -> bool:
    return bool(worlds[0]["league"] >= WOOD1)


@dataclass(frozen=True)
class Situation:
    seen: Observation
    survey: Survey
    race: Race
    stance: Stance
    board: int
    """The board's hash. Searches track only changes to it, so any fresh random number will do."""

    @property
    def worlds(self) -> Array:
        return self.survey.worlds

    @property
    def is_duel(self) -> bool:
        return len(self.seen.players) == 2
