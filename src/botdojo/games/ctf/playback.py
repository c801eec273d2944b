"""A recorded match: its scenes, its score board and each commander's input."""

import functools
from collections.abc import Iterator, Sequence

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape
from botdojo.games.ctf.briefing import Briefing
from botdojo.games.ctf.constants import EventType, State
from botdojo.games.ctf.scene import Painter
from botdojo.games.ctf.settings import Dialect
from botdojo.games.ctf.snapshot import Board, EventRow, Snapshot, team_of

_HANDSHAKE_FRAMES = 2
_SHOT_FRAMES = 3
"""For how many frames of the replay a shot stays drawn."""
_KEPT_STATES = 64
_MARKED = {
    EventType.KILLED: ("kill", "shoots"),
    EventType.PICKED_UP: ("flag", "takes the flag"),
    EventType.DROPPED: ("flag", "drops the flag"),
    EventType.CAPTURED: ("capture", "scores"),
}


class CtfPlayback(Playback[Board, Snapshot]):
    board_type = Board
    state_type = Snapshot

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self._recent_state = functools.lru_cache(_KEPT_STATES)(self.state)

    @functools.cached_property
    def _painter(self) -> Painter:
        return Painter(self.board.level, self.names)

    def state(self, index: int) -> Snapshot:
        state, size = super().state(index), sum(side.bots for side in self.board.level.sides)
        numbers = [team.carrier for team in state.teams] + [bot.target for bot in state.bots]
        for event in state.events:
            of_bot = event.type in (EventType.KILLED, EventType.RESPAWNED)
            numbers += event.instigator, event.subject if of_bot or event.subject < 2 else size
        fits = len(state.bots) == len(state.labels) == size and max(numbers) < size
        if not fits or any((bot.sees | bot.perceives) >> size for bot in state.bots):
            raise UserError("The replay is damaged: a state does not fit its level.")
        return state

    def stage(self) -> Stage:
        return self._painter.stage()

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        recent = list(map(self._recent_state, range(max(index - _SHOT_FRAMES + 1, 0), index + 1)))
        return self._painter.scene(recent, None if seat is None else team_of(seat))

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        state, reds = self.state(index), self.board.level.sides[0].bots
        squads = state.bots[:reds], state.bots[reds:]
        teams = [team_of(seat) for seat in (0, 1)]
        return {
            "captures": [state.teams[team].score for team in teams],
            "alive": [sum(bot.state != State.DEAD for bot in squads[team]) for team in teams],
        }

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        dialect = Dialect.parse(self.replay.seats[seat].dialect)
        briefing = Briefing(self.board.level, team_of(seat), dialect)
        briefing.lockstep = self.board.lockstep[seat]
        untold: list[EventRow] = []
        for index, frame in enumerate(self.replay.frames):
            state = self.state(index)
            untold += state.events
            if frame.move(seat) is None:
                continue
            if index >= _HANDSHAKE_FRAMES:
                yield index, briefing.tick(state, untold)
                untold = []
            else:
                yield index, briefing.initialize(state) if index else briefing.connect()

    def marks(self) -> list[Mark]:
        marks = []
        for index in range(len(self.replay.frames)):
            state = self.state(index)
            marks += [
                Mark(index, "skipped", seat, f"has a command skipped: {why}")
                for seat, why in state.skipped
            ]
            marks += [self._mark(index, event) for event in state.events if event.type in _MARKED]
        return marks

    def _mark(self, index: int, event: EventRow) -> Mark:
        (kind, deed), painter = _MARKED[event.type], self._painter
        if event.type == EventType.KILLED:
            deed += f" {painter.full_names[event.subject]}"
        seat = team_of(painter.team(event.instigator))
        return Mark(index, kind, seat, f"{deed} with {painter.names[event.instigator]}")
