"""A recorded match: its scenes, its score board and each commander's input."""

import functools
from collections.abc import Iterator, Sequence

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.shapes import Shape
from botdojo.games.ctf.briefing import Briefing
from botdojo.games.ctf.constants import EventType, State
from botdojo.games.ctf.scene import Painter
from botdojo.games.ctf.settings import Dialect
from botdojo.games.ctf.snapshot import Board, EventRow, Snapshot, team_of
from botdojo.games.ctf.wire import bot_names

_HANDSHAKE_FRAMES = 2
_SHOT_FRAMES = 3
"""For how many frames of the replay a shot stays drawn."""


class CtfPlayback(Playback[Board, Snapshot]):
    board_type = Board
    state_type = Snapshot

    @functools.cached_property
    def _painter(self) -> Painter:
        return Painter(self.board.level)

    @functools.cached_property
    def _names(self) -> list[str]:
        return bot_names(self.board.level)

    def state(self, index: int) -> Snapshot:
        state, size = super().state(index), len(self._names)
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
        recent = [self.state(at) for at in range(max(index - _SHOT_FRAMES + 1, 0), index + 1)]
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
        marks, reds = [], self.board.level.sides[0].bots
        for index in range(len(self.replay.frames)):
            state = self.state(index)
            marks += [
                Mark(index, "skipped", seat, f"has a command skipped: {why}")
                for seat, why in state.skipped
            ]
            for event in state.events:
                seat, who = team_of(event.instigator >= reds), self._names[event.instigator]
                if event.type == EventType.KILLED:
                    marks.append(
                        Mark(index, "kill", seat, f"shoots {self._names[event.subject]} with {who}")
                    )
                elif event.type == EventType.CAPTURED:
                    marks.append(Mark(index, "capture", seat, f"scores with {who}"))
        return marks
