"""Where two bots part: one seat's recorded input, put to another bot too."""

import dataclasses

from botdojo.core.playback import Mark
from botdojo.core.replay import Replay


@dataclasses.dataclass(frozen=True)
class Comparison:
    replay: Replay
    """The same game, with the other bot's replies, overlays and logs in the seat."""
    seat: int
    bot: str
    differing: list[int]
    """The frames in which it replied otherwise."""

    def marks(self) -> list[Mark]:
        text = f"chooses otherwise than {self.bot}"
        return [Mark(index, "difference", self.seat, text) for index in self.differing]
