"""CodeSide replays as scenes, numbers, marks and bot input."""

import functools
import io
import math
from collections.abc import Iterator, Sequence

from msgspec import structs

from botdojo.core.engine import Request
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.overlay import Overlay
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape, seat_color
from botdojo.games.codeside import scene
from botdojo.games.codeside.kills import causes
from botdojo.games.codeside.messages import ReplyFramer, drawings
from botdojo.games.codeside.scene import Owner
from botdojo.games.codeside.snapshot import Snapshot, token_request, view_request
from botdojo.games.codeside.view import EventKind, State, Unit, UnitAction
from botdojo.games.codeside.wire import Reader, read_arena, read_lists


class CodeSidePlayback(Playback[bytes, Snapshot]):
    board_type = bytes
    state_type = Snapshot

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        try:
            self.arena = read_arena(Reader(io.BytesIO(self.board)))
        except ProtocolError as error:
            raise _damaged(error) from None
        if self.players != 2:
            raise _damaged("a CodeSide game has two players")

    def position(self, index: int) -> State:
        snapshot = self.state(index)
        try:
            return read_lists(Reader(io.BytesIO(snapshot.lists)), snapshot.tick)
        except ProtocolError as error:
            raise _damaged(error) from None

    def stage(self) -> Stage:
        level, speed = self.arena.level, self.arena.properties.ticks_per_second
        shapes = scene.level_shapes(level)
        return Stage(
            level.width,
            level.height,
            shapes,
            y_up=True,
            turns_per_second=speed,
            layers=[scene.SPREAD],
        )

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        index %= len(self.replay.frames)
        state = self.position(index)
        shapes = scene.state_shapes(state, self.arena.properties, self._owner)
        for age in range(min(scene.AFTERGLOW, index + 1)):
            for event in self.state(index - age).events:
                shapes += scene.event_shapes(event, age, self._owner)
        return shapes

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        state = self.position(index)
        teams = [[unit for unit in state.units if unit.player == player] for player in state.scores]
        return {
            "score": list(state.scores.values()),
            "health": [sum(unit.health for unit in team) for team in teams],
            "mines": [sum(unit.mines for unit in team) for team in teams],
        }

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        player = list(self.position(0).scores)[seat]
        imported = not self.replay.frames[0].moves  # The original runner kept no replies.
        for index, frame in enumerate(self.replay.frames[:-1]):
            if imported or frame.move(seat):
                snapshot = self.state(index)
                if snapshot.asks_token:
                    yield index, token_request()
                else:
                    yield index, view_request(player, self.board, snapshot, ReplyFramer())

    def marks(self) -> list[Mark]:
        marks = []
        for index in range(1, len(self.replay.frames)):
            events = self.state(index).events
            if any(event.kind in (EventKind.HIT, EventKind.EXPLOSION) for event in events):
                before, alive = self.position(index - 1), self.position(index).units
                marks += [
                    self._death(index, unit, before)
                    for unit in before.units
                    if all(unit.id != other.id for other in alive)
                ]
        return marks

    def _death(self, index: int, unit: Unit, before: State) -> Mark:
        weapons: dict[str, list[str]] = {}
        for player, item in causes(unit, before, self.state(index).events, self.arena.properties):
            whose = "its own" if player == unit.player else f"{self._owner(player).name}'s"
            weapons.setdefault(whose, []).append(scene.name_of(item))
        blame = " and ".join(f"{whose} {' and '.join(items)}" for whose, items in weapons.items())
        text = f"loses unit {unit.id} to {blame}" if blame else f"loses unit {unit.id}"
        out = all(other.player != unit.player for other in self.position(index).units)
        return Mark(index, "kill", list(before.scores).index(unit.player), text, out)

    @functools.cached_property
    def _owners(self) -> dict[int, Owner]:
        seats = enumerate(zip(self.position(0).scores, self.names, strict=False))
        return {player: Owner(name, seat_color(seat)) for seat, (player, name) in seats}

    def _owner(self, player: int) -> Owner:
        if player not in self._owners:
            raise _damaged(f"there is no player {player}")
        return self._owners[player]

    def reply_text(self, reply: bytes) -> str:
        try:
            actions = ReplyFramer().actions(reply)
        except ProtocolError:
            return super().reply_text(reply)  # The token, or the bytes that broke the protocol.
        return "\n".join(f"unit {unit}: {_describe(actions[unit])}" for unit in sorted(actions))

    def overlay(self, index: int, seat: int) -> Overlay:
        overlay = super().overlay(index, seat)
        move = self.replay.frames[index].move(seat)
        if move and move.reply and not self.state(index).asks_token:
            level = self.arena.level
            for shape in drawings(move.reply, (1.3 + seat * level.width / 2, level.height - 1.0)):
                if shape is None:
                    overlay.skipped += 1
                else:
                    overlay.shapes.append(shape)
        return overlay


def _describe(action: UnitAction) -> str:
    words = [f"velocity {action.velocity:.4g}"]
    if action.aim_x or action.aim_y:
        words.append(f"aim {math.atan2(action.aim_y, action.aim_x):.3f}")
    words += [name for name, value in structs.asdict(action).items() if value is True]
    return ", ".join(words)


def _damaged(cause: object) -> UserError:
    return UserError(f"The replay is damaged: {cause}.")
