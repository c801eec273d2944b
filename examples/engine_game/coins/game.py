"""The rules, the protocol and the picture. A bot reads a line of JSON and replies with a step."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

import msgspec

from botdojo.core.bot import Client
from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.game import Setup
from botdojo.core.playback import Playback, Stage
from botdojo.core.shapes import Circle, Dots, Shape, seat_color

Cell = tuple[int, int]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0), "STAY": (0, 0)}
TURN_SECONDS, FIRST_TURN_SECONDS = 0.1, 1.0


class State(msgspec.Struct):
    size: int
    players: list[Cell]
    scores: list[int]
    coins: list[Cell]


class Observation(msgspec.Struct):
    me: int
    state: State


def request(state: State, seat: int, turn: int) -> Request:
    line = msgspec.json.encode(Observation(seat, state)) + b"\n"
    return Request(line, TURN_SECONDS if turn else FIRST_TURN_SECONDS)


class Coins(Engine):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        size = setup.settings.size
        cells = [(x, y) for x in range(size) for y in range(size)]
        drawn = random.Random(setup.seed).sample(cells, setup.players + len(cells) // 4)
        self.state = State(
            size, drawn[: setup.players], [0] * setup.players, drawn[setup.players :]
        )

    def requests(self) -> dict[int, Request]:
        if self.turn == self.setup.settings.turns or not self.state.coins:
            return {}
        seats = (seat for seat in range(self.setup.players) if seat not in self.faults)
        return {seat: request(self.state, seat, self.turn) for seat in seats}

    def step(self, replies: Mapping[int, Reply]) -> None:
        state = self.state
        for seat, reply in replies.items():
            word = reply.data.decode(errors="replace").strip()
            if word not in STEPS:
                self.fault(seat, "invalid", f"expected one of {', '.join(STEPS)}: {word[:40]!r}")
                continue
            (x, y), (dx, dy) = state.players[seat], STEPS[word]
            if 0 <= x + dx < state.size and 0 <= y + dy < state.size:
                state.players[seat] = (x + dx, y + dy)
            state.scores[seat] += state.players[seat] in state.coins
        state.coins = [coin for coin in state.coins if coin not in state.players]
        self.turn += 1

    def scores(self) -> Sequence[float]:
        return [-1 if seat in self.faults else s for seat, s in enumerate(self.state.scores)]

    def snapshot(self) -> State:
        return self.state

    def check_invariants(self) -> None:
        assert not set(self.state.coins) & set(self.state.players)


class CoinsClient(Client):
    def answer(self, stream: BinaryIO) -> bytes:
        observation = msgspec.json.decode(stream.readline(), type=Observation)
        return f"{self.mind.act(observation, TURN_SECONDS)}\n".encode()


class CoinsPlayback(Playback[None, State]):
    state_type = State

    def stage(self) -> Stage:
        return Stage(self.state(0).size, self.state(0).size, [])

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        state = self.state(index)
        shapes: list[Shape] = [Dots([(x + 0.5, y + 0.5) for x, y in state.coins], 0.15)]
        for owner, (x, y) in enumerate(state.players):
            shapes.append(Circle(x + 0.5, y + 0.5, 0.35, color=seat_color(owner), id=f"p{owner}"))
        return shapes

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        return {"coins": self.state(index).scores}

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        for index, frame in enumerate(self.replay.frames):
            if frame.move(seat):
                yield index, request(self.state(index), seat, frame.turn)
