"""Scenes, numbers and bot input from the states of a replay."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.replay import Replay
from botdojo.core.shapes import Box, Circle, Dots, Point, Shape, Text, Tiles, seat_color
from botdojo.games.ants import recording
from botdojo.games.ants.geometry import DOWN, RIGHT, Grid
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.recording import Board, State, cells, things
from botdojo.games.ants.settings import MAX_PLAYERS, Settings

_ANT_RADIUS = 0.5
_FOOD_RADIUS = 0.36
_HILL_RADIUS = 1.3
_FOOD_COLOR = "#f3e9c6"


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

    def state(self, index: int) -> State:
        state = super().state(index)
        recording.check(state, self.board, self.players)
        return state

    def stage(self) -> Stage:
        rows, cols = self.torus.rows, self.torus.cols
        shapes: list[Shape] = [Box(0, 0, cols, rows, color="floor")]
        shapes.append(tiles(self.board.water_grid(), "water"))
        return Stage(cols, rows, shapes, turns_per_second=12, fog=True)

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        state = self.state(index)
        visible = np.ones(self.torus.rows * self.torus.cols, bool)
        shapes: list[Shape] = []
        if seat is not None:
            own = cells(state.ants, self.torus)[things(state.ants)["owner"] == seat]
            sight = self.torus.within(own, self.settings.viewradius2)
            shapes.append(tiles(~sight, "fog"))
            visible = sight.ravel()

        def seen(data: bytes, always: int | None = None) -> Grid:
            shown = visible[cells(data, self.torus)] | (things(data)["owner"] == always)
            return np.asarray(things(data)[shown])

        standing = set(cells(state.hills, self.torus).tolist())
        for row, col, owner, _ in seen(self._first_hills).tolist():
            shapes += _hill(row, col, owner, standing=self.torus.index(row, col) in standing)
        shapes.append(Dots(_centres(seen(state.food)), _FOOD_RADIUS, color=_FOOD_COLOR, tip="food"))
        for owner, ants in _by_owner(seen(state.dead, always=seat)):
            shapes.append(Dots(_centres(ants), 1.0, color="danger", alpha=0.35))
            shapes.append(_ants(ants, owner, 0.55, "an ant that has just died"))
        for owner, ants in _by_owner(seen(state.ants)):
            shapes.append(_ants(ants, owner, 1.0, f"one of {len(ants)} ants shown"))
        return shapes

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        state = self.state(index)
        last = index == len(self.replay.frames) - 1
        return {
            "ants": self._count(state.ants),
            "score": [s + b * last for s, b in zip(state.scores, self.board.bonus, strict=True)],
            "hills": self._count(state.hills),
            "hive": state.hives,
        }

    def marks(self) -> list[Mark]:
        marks, hills = [], self._first_hills
        for index in range(len(self.replay.frames)):
            if super().state(index).hills == hills:
                continue
            state = self.state(index)
            ants = {(row, col): owner for row, col, owner, _ in things(state.ants).tolist()}
            left = things(state.hills).tolist()
            for row, col, owner, _ in (h for h in things(hills).tolist() if h not in left):
                loser = self.replay.result.players[owner].bot
                razer = ants.get((row, col), owner)
                marks.append(Mark(index, "capture", razer, f"razes a hill of {loser}"))
            hills = state.hills
        for seat, fate in enumerate(self.board.fates):
            if fate == "eliminated":
                index = min(max(self.board.last_turns[seat] + 1, 0), len(self.replay.frames) - 1)
                marks.append(Mark(index, "kill", seat, "loses its last ant"))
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

    def _count(self, data: bytes) -> list[int]:
        return list(np.bincount(things(data)["owner"], minlength=self.players).tolist())


def tiles(marked: Grid, color: str, alpha: float = 1.0) -> Tiles:
    """The true cells of a grid, in one colour."""
    letters = np.where(marked, ord("#"), ord(" ")).astype(np.uint8)
    return Tiles([row.tobytes().decode().rstrip() for row in letters], {"#": color}, alpha=alpha)


def _hill(row: int, col: int, owner: int, *, standing: bool) -> list[Shape]:
    x, y, color = col + 0.5, row + 0.5, seat_color(owner)
    if not standing:
        ruin = Circle(x, y, _HILL_RADIUS, 0.15, color=color, alpha=0.45, tip="a razed hill")
        return [ruin, Text(x, y, "\N{MULTIPLICATION SIGN}", 2.2, color=color, alpha=0.6)]
    return [
        Circle(x, y, 1.8 * _HILL_RADIUS, color=color, alpha=0.18),
        Circle(
            x, y, _HILL_RADIUS, 0.4, color=color, id=f"hill {row} {col}", tip=f"hill {row} {col}"
        ),
    ]


def _ants(ants: Grid, owner: int, alpha: float, tip: str) -> Dots:
    """An ant that crosses an edge glides in from just outside the opposite one."""
    origins = _centres(ants, -DOWN[ants["came"]], -RIGHT[ants["came"]])
    return Dots(_centres(ants), _ANT_RADIUS, origins, color=seat_color(owner), alpha=alpha, tip=tip)


def _centres(found: Grid, down: Grid | int = 0, right: Grid | int = 0) -> list[Point]:
    x, y = found["col"] + 0.5 + right, found["row"] + 0.5 + down
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _by_owner(found: Grid) -> Iterator[tuple[int, Grid]]:
    for owner in np.unique(found["owner"]).tolist():
        yield owner, found[found["owner"] == owner]
