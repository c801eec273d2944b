"""Following the games that were recorded from the contest's referee."""

import gzip
import json

import numpy as np

from botdojo.core.engine import Reply
from botdojo.core.game import Map, Setup
from botdojo.core.replay import Seat
from botdojo.games.ants import GAME
from botdojo.games.ants.engine import AntsEngine
from botdojo.games.ants.maps import parse_map
from botdojo.games.ants.settings import FOOD_RANGES
from botdojo.play.loop import BotFailure, Player, run_game

TRACES = range(1, 18)


class Trace:
    def __init__(self, reference, number):
        (self.path,) = (reference / "ants" / "traces").glob(f"t{number:02}_*")
        with gzip.open(self.path) as file:
            self.header, *self.turns, self.end = map(json.loads, file)
        self.layout = parse_map(self.header["map"])
        self.players = self.header["players"]

    def cells(self, things):
        return np.array([self.layout.torus.index(*thing[:2]) for thing in things], np.int64)

    def engine(self):
        settings = GAME.settings.parse(self.header["settings"])
        setup = Setup(0, self.players, settings, Map("trace", self.header["map"].encode()))
        return AntsEngine(setup, RecordedChance(self))

    def reply(self, turn, seat):
        """Raises `BotFailure` where the recorded bot failed."""
        line = self.turns[turn - 1] if turn else self.header
        if drop := line["drops"][seat]:
            raise BotFailure("crash" if drop == "crashed" else drop, "as recorded")
        orders = line["orders"][seat] if turn else []
        return Reply("\n".join([*orders, "go\n"]).encode())

    def replay(self):
        engine = self.engine()
        players = [RecordedPlayer(self, engine, seat) for seat in range(self.players)]
        return run_game(GAME, engine, players, record=True)


class RecordedChance:
    def __init__(self, trace):
        self.trace = trace
        self.food = {name: trace.header["settings"][name] for name in FOOD_RANGES}
        hills = np.flatnonzero(trace.layout.hills >= 0)
        self.lots = (1.0 - np.isin(hills, trace.cells(turn["spawned"])) for turn in trace.turns)
        self.deals = (trace.cells(turn["food_drawn"]) for turn in trace.turns)

    def opening_food(self):
        return [
            self.trace.cells(self.trace.header[k]) for k in ("food_drawn_visible", "food_drawn")
        ]

    def new_food(self):
        return next(self.deals)


class RecordedPlayer(Player):
    def __init__(self, trace, engine, index):
        super().__init__(f"bot{index}", Seat())
        self.trace, self.engine, self.index = trace, engine, index

    def ask(self, request):
        return self.trace.reply(self.engine.turn, self.index)
