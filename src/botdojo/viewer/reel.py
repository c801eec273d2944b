"""A replay as the player reads it: named parts in JSON, each made when it is asked for.

    header                 the game, its players and its stage
    timeline               every frame's numbers, and the marks
    scenes/VIEW/CHUNK      a run of scenes, as `all` or a seat saw them
    thoughts/SEAT/CHUNK    what that bot drew, said and logged in the same frames
    thoughts/other/CHUNK   the same for a bot that it is compared with
    layers/SEAT            every layer on which that bot ever draws; or `layers/other`

The server answers with one part at a time, and a saved page holds them all.
"""

import functools
import math
import threading
import typing
import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec

from botdojo.core.params import show
from botdojo.core.playback import Mark, Playback, wire_text
from botdojo.core.replay import Move, Replay
from botdojo.core.shapes import Shape, encode_json
from botdojo.play.process.stderr import MAX_GAME_BYTES
from botdojo.play.replays.files import open_playback
from botdojo.viewer.comparison import Comparison

_CHUNK_SECONDS = 0.5  # Short, so that a seek waits for little; playing reads ahead.
_CHUNK_FRAMES = (4, 60)

_SHAPE_DEFAULTS = {
    kind.__struct_config__.tag: {
        field.name: field.default for field in msgspec.structs.fields(kind) if not field.required
    }
    for kind in typing.get_args(Shape)
}


class Reel:
    def __init__(self, replay: Replay, comparison: Comparison | None = None) -> None:
        self.replay, self.comparison = replay, comparison
        self._playback = open_playback(replay)
        self._turnstile = threading.Lock()  # A game's playback need not be safe in threads.
        self._stage = self._playback.stage()
        self._seats = range(len(replay.seats))
        self._bots = {str(seat): (self._playback, seat) for seat in self._seats}
        """By the name in a part, where to find a bot's moves."""
        if comparison:
            self._bots["other"] = open_playback(comparison.replay), comparison.seat
        self._written = Counter[int]()
        self._capped_at: dict[int, int] = {}
        """By seat, the first frame whose log and overlay were dropped for lack of room."""
        self._measure_logs()
        about = encode_json([replay.result, list(self._written.items())])
        self.fingerprint = f"{zlib.crc32(about):08x}"
        """Tells a page that was left open that its address now serves another replay."""
        fewest, most = _CHUNK_FRAMES
        self._chunk = min(max(round(self._stage.turns_per_second * _CHUNK_SECONDS), fewest), most)

    @functools.cached_property
    def parts(self) -> dict[str, Callable[[], object]]:
        """By name, what makes each part."""
        parts: dict[str, Callable[[], object]] = {
            "header": self._header,
            "timeline": self._timeline,
        }
        parts |= {f"layers/{bot}": functools.partial(self._layers, bot) for bot in self._bots}
        every_frame = range(len(self.replay.frames))
        for number, start in enumerate(every_frame[:: self._chunk]):
            frames = every_frame[start : start + self._chunk]
            parts[f"scenes/all/{number}"] = functools.partial(self._scenes, frames, None)
            for seat in self._seats if self._stage.fog else ():
                parts[f"scenes/{seat}/{number}"] = functools.partial(self._scenes, frames, seat)
            for bot in self._bots:
                parts[f"thoughts/{bot}/{number}"] = functools.partial(self._thoughts, frames, bot)
        return parts

    def part(self, name: str) -> bytes:
        return encode_json(self.parts[name]())

    def _measure_logs(self) -> None:
        for index, frame in enumerate(self.replay.frames):
            for move in frame.moves:
                if self._written[move.seat] >= MAX_GAME_BYTES:
                    self._capped_at.setdefault(move.seat, index)
                self._written[move.seat] += len(move.log) + len(move.overlay)

    def _header(self) -> dict[str, object]:
        replay, result = self.replay, self.replay.result
        drawing = (move.seat for frame in replay.frames for move in frame.moves if move.overlay)
        turns = [frame.turn for frame in replay.frames]
        if turns[:2] == [0, 0]:
            turns[0] = -1  # A handshake, before the game's own first turn.
        return {
            "fingerprint": self.fingerprint,
            "settings": {name: show(value) for name, value in replay.settings.items()},
            "players": result.players,
            "firstSeat": next((seat for seat in drawing if seat in self._seats), 0),
            "turns": turns,
            "lastTurn": min(result.turns or turns[-1], turns[-1]),
            "compared": self.comparison
            and {"seat": self.comparison.seat, "bot": self.comparison.bot},
            "chunk": self._chunk,
            "stage": self._stage,
            "defaults": _SHAPE_DEFAULTS,
        }

    def _timeline(self) -> dict[str, object]:
        frames = self.replay.frames
        playback = open_playback(self.replay)  # Its own, so that scenes need not wait for it.
        stats = [playback.stats(index) for index in range(len(frames))]
        names = dict.fromkeys(name for numbers in stats for name in numbers)
        differences = self.comparison.marks() if self.comparison else []
        return {
            "stats": [
                {"name": name, "values": [numbers.get(name, ()) for numbers in stats]}
                for name in names
            ],
            "milliseconds": [
                [_milliseconds(frame.move(seat)) for seat in self._seats] for frame in frames
            ],
            "marks": sorted(
                [*playback.marks(), *self._faults(), *differences], key=lambda m: m.index
            ),
        }

    def _layers(self, bot: str) -> list[tuple[str, str]]:
        """Each layer with the kind of its first shape, in the order of their first use."""
        playback, seat = self._bots[bot]
        found: dict[str, Shape] = {}
        for index in range(len(self.replay.frames)):
            with self._turnstile:
                shapes = playback.overlay(index, seat).shapes
            for shape in shapes:
                found.setdefault(shape.layer, shape)
        return [(layer, type(shape).__name__.lower()) for layer, shape in found.items()]

    def _faults(self) -> list[Mark]:
        """Each on the last frame where its bot was asked: that is where its last words are."""
        marks = []
        for seat, standing in enumerate(self.replay.result.players):
            if standing.status != "ok":
                asked = [i for i, frame in enumerate(self.replay.frames) if frame.move(seat)]
                text = f"fails ({standing.status}, {standing.reason})"
                marks.append(Mark(max(asked, default=0), "fault", seat, text))
        return marks

    def _scenes(self, frames: range, seat: int | None) -> list[list[Shape]]:
        with self._turnstile:
            return [self._playback.scene(index, seat) for index in frames]

    def _thoughts(self, frames: range, bot: str) -> list[dict[str, object]]:
        with self._turnstile:
            return [self._thought(index, *self._bots[bot]) for index in frames]

    def _thought(self, index: int, playback: Playback[Any, Any], seat: int) -> dict[str, object]:
        overlay = playback.overlay(index, seat)
        move = playback.replay.frames[index].move(seat) or Move(seat, None)
        return {
            "shapes": overlay.shapes,
            "terms": list(overlay.terms.items()),
            "skipped": overlay.skipped,
            "capped": index >= self._capped_at.get(seat, math.inf) and not move.overlay,
            "nodes": sum(move.nodes),
            "log": move.log.decode(errors="replace"),
            "input": wire_text(move.input or b""),
            "reply": playback.reply_text(move.reply) if move.reply else "",
        }


def _milliseconds(move: Move | None) -> float | None:
    """None where no time was measured, as in a contest's own replays."""
    return round(move.seconds * 1000, 2) if move and move.seconds else None
