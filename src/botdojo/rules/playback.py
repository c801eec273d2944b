"""The replays of a rules file. A frame holds the state's bytes."""

from collections.abc import Iterator, Sequence

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.playback import Playback, Stage
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape
from botdojo.rules.engine import request
from botdojo.rules.simulator import Simulator, Situation


class RulesPlayback(Playback[None, bytes]):
    state_type = bytes

    def __init__(self, simulator: Simulator, replay: Replay) -> None:
        super().__init__(replay)
        self._simulator = simulator

    def situation(self, index: int) -> Situation:
        data = self.state(index)
        if len(data) != self._simulator.rules.STATE.itemsize:
            raise UserError("The replay is damaged, or was played under other rules.")
        return self._simulator.survey(self._simulator.state_from(data))

    def stage(self) -> Stage:
        rules = self._simulator.rules
        return Stage(*rules.SIZE, [], turns_per_second=3, pointer=rules.POINTER)

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        simulator = self._simulator
        return list(simulator.call(simulator.rules.picture, self.situation(index).state))

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        return {"score": self.situation(index).scores}

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        asked = [index for index, frame in enumerate(self.replay.frames) if frame.move(seat)]
        for index in asked:
            first = index == asked[0]
            yield index, request(self._simulator, self.situation(index), seat, first=first)
