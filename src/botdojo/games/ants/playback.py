"""Scenes, numbers and bot input from the states of a replay."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape
from botdojo.games.ants.geometry import DOWN, RIGHT, Grid
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.scene import Painter, View
from botdojo.games.ants.settings import MAX_PLAYERS, Settings
from botdojo.games.ants.snapshot import Board, State, cells, check, things


class AntsPlayback(Playback[Board, State]):
    board_type = Board
    state_type = State

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        board = self.board
        by_seat = (board.fates, board.last_turns, board.bonus)
        if self.players > MAX_PLAYERS or any(len(values) != self.players for values in by_seat):
            raise UserError("The replay is damaged: its board does not fit its seats.")
        self.settings = Settings.parse(replay.settings, "setting")
        self.torus = board.torus
        self._first_seen = functools.cache(self._find_first_seen)

    def state(self, index: int) -> State:
        state = super().state(index)
        check(state, self.board, self.players)
        return state

    def stage(self) -> Stage:
        return self._painter.stage()

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        state, view = self.state(index), None
        if seat is not None:
            view = View(seat, self._sight(state, seat), self._first_seen(seat) <= index)
        return self._painter.scene(state, view)

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        state = self.state(index)
        last = index == len(self.replay.frames) - 1
        return {
            "ants": self._count(state.ants),
            "score": [s + b * last for s, b in zip(state.scores, self.board.bonus, strict=True)],
            "hills": self._count(state.hills),
            "hive": state.hives,
        }

    def summary(self) -> dict[str, Sequence[float]]:
        """With the steps that each side's ants took, to show whether a bot moves at all."""
        moves = np.zeros(self.players, int)
        for index in range(len(self.replay.frames)):
            ants = things(self.state(index).ants)
            moved = (DOWN[ants["came"]] != 0) | (RIGHT[ants["came"]] != 0)
            moves += np.bincount(ants["owner"][moved], minlength=self.players)
        return super().summary() | {"moves": moves.tolist()}

    def marks(self) -> list[Mark]:
        marks, hills = [], self._first_hills
        for index in range(len(self.replay.frames)):
            if super().state(index).hills == hills:
                continue
            state = self.state(index)
            ants = {(row, col): owner for row, col, owner, _ in things(state.ants).tolist()}
            left = things(state.hills).tolist()
            for row, col, owner, _ in (h for h in things(hills).tolist() if h not in left):
                loser = self.names[owner]
                razer = ants.get((row, col), owner)
                marks.append(Mark(index, "capture", razer, f"razes a hill of {loser}"))
            hills = state.hills
        for seat, fate in enumerate(self.board.fates):
            if fate == "eliminated":
                index = min(max(self.board.last_turns[seat] + 1, 0), len(self.replay.frames) - 1)
                marks.append(Mark(index, "kill", seat, "loses its last ant", out=True))
        return sorted(marks, key=lambda mark: mark.index)

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        # Only this needs compiled code, so a replay opens without loading Numba.
        from botdojo.games.ants.state import STANDING, fill, new_world
        from botdojo.games.ants.views import Views

        water = self.board.water_grid()
        nothing = np.full(water.shape, NOBODY)
        layout = Layout(self.players, water, np.zeros_like(water), nothing, nothing)
        world = new_world(layout, self.settings.attackradius2, self.settings.spawnradius2)
        views = Views(world, layout, self.settings, self.board.player_seed)
        for index, frame in enumerate(self.replay.frames):
            if frame.move(seat) is None:
                return
            state = self.state(index)
            for name in ("ants", "dead", "food", "hills"):
                found = things(getattr(state, name))
                fill(world, name, found["row"], found["col"], found["owner"])
            world["hills"]["razed"] = STANDING
            world["owner_at"][cells(state.ants, self.torus)] = things(state.ants)["owner"]
            views.look()
            yield index, views.request(frame.turn, seat)

    @functools.cached_property
    def _first_hills(self) -> bytes:
        return self.state(0).hills

    @functools.cached_property
    def _painter(self) -> Painter:
        return Painter(self.board, self._first_hills, self.names)

    def _sight(self, state: State, seat: int) -> Grid:
        own = cells(state.ants, self.torus)[things(state.ants)["owner"] == seat]
        return self.torus.within(own, self.settings.viewradius2)

    def _find_first_seen(self, seat: int) -> Grid:
        """By row and column, the first frame in which a seat had the cell in sight."""
        frames = len(self.replay.frames)
        first = np.full((self.torus.rows, self.torus.cols), frames)
        for index in reversed(range(frames)):
            first[self._sight(self.state(index), seat)] = index
        return first

    def _count(self, data: bytes) -> list[int]:
        return list(np.bincount(things(data)["owner"], minlength=self.players).tolist())
