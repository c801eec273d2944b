"""A replay as the player reads it: named parts in JSON, each made when it is asked for.

    header                 the game, its players and its stage
    timeline               every frame's numbers, and the marks
    scenes/VIEW/CHUNK      a run of scenes, as `all` or a seat saw them
    thoughts/SEAT/CHUNK    what that bot drew, said and logged in the same frames

The server answers with one part at a time, and a saved page holds them all.
"""

import functools
import math
import threading
import typing
import zlib
from collections import Counter
from collections.abc import Callable

import msgspec

from botdojo.core.params import show
from botdojo.core.playback import Mark, wire_text
from botdojo.core.replay import Move, Replay
from botdojo.core.shapes import Shape, encode_json
from botdojo.play.process.stderr import MAX_GAME_BYTES
from botdojo.play.replays.files import open_playback

_CHUNK_SECONDS = 0.5  # Short, so that a seek waits for little; playing reads ahead.
_CHUNK_FRAMES = (4, 60)

_SHAPE_DEFAULTS = {
    kind.__struct_config__.tag: {
        field.name: field.default for field in msgspec.structs.fields(kind) if not field.required
    }
    for kind in typing.get_args(Shape)
}


class Reel:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self._playback = open_playback(replay)
        self._turnstile = threading.Lock()  # A game's playback need not be safe in threads.
        self._stage = self._playback.stage()
        self._seats = range(len(replay.seats))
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
        every_frame = range(len(self.replay.frames))
        for number, start in enumerate(every_frame[:: self._chunk]):
            frames = every_frame[start : start + self._chunk]
            parts[f"scenes/all/{number}"] = functools.partial(self._scenes, frames, None)
            for seat in self._seats:
                parts[f"thoughts/{seat}/{number}"] = functools.partial(self._thoughts, frames, seat)
                if self._stage.fog:
                    parts[f"scenes/{seat}/{number}"] = functools.partial(self._scenes, frames, seat)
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
        return {
            "fingerprint": self.fingerprint,
            "settings": {name: show(value) for name, value in replay.settings.items()},
            "players": result.players,
            "firstSeat": next((seat for seat in drawing if seat in self._seats), 0),
            "turns": [frame.turn for frame in replay.frames],
            "chunk": self._chunk,
            "stage": self._stage,
            "defaults": _SHAPE_DEFAULTS,
        }

    def _timeline(self) -> dict[str, object]:
        frames = self.replay.frames
        playback = open_playback(self.replay)  # Its own, so that scenes need not wait for it.
        stats = [playback.stats(index) for index in range(len(frames))]
        names = dict.fromkeys(name for numbers in stats for name in numbers)
        return {
            "stats": [
                {"name": name, "values": [numbers.get(name, ()) for numbers in stats]}
                for name in names
            ],
            "milliseconds": [
                [_milliseconds(frame.move(seat)) for seat in self._seats] for frame in frames
            ],
            "marks": sorted([*playback.marks(), *self._faults()], key=lambda m: m.index),
        }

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

    def _thoughts(self, frames: range, seat: int) -> list[dict[str, object]]:
        with self._turnstile:
            return [self._thought(index, seat) for index in frames]

    def _thought(self, index: int, seat: int) -> dict[str, object]:
        overlay = self._playback.overlay(index, seat)
        move = self.replay.frames[index].move(seat) or Move(seat, None)
        return {
            "shapes": overlay.shapes,
            "terms": list(overlay.terms.items()),
            "skipped": overlay.skipped,
            "capped": index >= self._capped_at.get(seat, math.inf) and not move.overlay,
            "nodes": sum(move.nodes),
            "log": move.log.decode(errors="replace"),
            "input": wire_text(move.input or b""),
            "reply": self._playback.reply_text(move.reply) if move.reply else "",
        }


def _milliseconds(move: Move | None) -> float | None:
    """None where no time was measured, as in a contest's own replays."""
    return round(move.seconds * 1000, 2) if move and move.seconds else None
