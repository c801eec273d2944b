"""The referee of Ants."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Setup
from botdojo.games.ants import GAME, umpire
from botdojo.games.ants.chance import Chance
from botdojo.games.ants.generators import generate
from botdojo.games.ants.maps import NOBODY, Layout, parse_map
from botdojo.games.ants.orders import read_orders
from botdojo.games.ants.settings import Settings
from botdojo.games.ants.snapshot import Board, Fate, State, pack_things
from botdojo.games.ants.state import FOOD, LAND, boxed, listed, new_world
from botdojo.games.ants.views import Views

_FATES: dict[str, Fate] = {"timeout": "timeout", "crash": "crashed", "invalid": "invalid"}
_QUOTED_BYTES = 80


class AntsEngine(Engine):
    def __init__(self, setup: Setup, chance: Chance | None = None) -> None:
        """`chance` replaces the seed's own, to follow a recorded game."""
        super().__init__(setup)
        self.settings: Settings = setup.settings
        entropy = np.random.SeedSequence([abs(setup.seed), setup.seed < 0])
        for_map, for_chance = map(np.random.default_rng, entropy.spawn(2))
        self.layout = _opening(_choose_layout(setup, for_map), self.settings)
        self.chance = chance or Chance(self.layout, self.settings, for_chance)
        self.world = new_world(self.layout, self.settings.attackradius2, self.settings.spawnradius2)
        self.umpire = umpire.new_umpire(self.settings.cutoff_percent, self.settings.cutoff_turn)
        for cells in self.chance.opening_food():
            umpire.deal_food(self.world, self.umpire, cells)
        given = self.settings.player_seed
        self.player_seed = setup.bot_seed(NOBODY) if given is None else given
        self.ending = umpire.GOING_ON
        self.fates: list[Fate] = ["survived"] * setup.players
        self.last_turns = [0] * setup.players
        self.bonus = [0] * setup.players
        self.order_counts: dict[int, tuple[int, ...]] = {}
        """By seat, how many of the last turn's lines were valid, ignored and invalid."""
        self._playing = list(range(setup.players))
        self._views = Views(self.world, self.layout, self.settings, self.player_seed)
        self._views.look()

    def requests(self) -> dict[int, Request]:
        return {seat: self._views.request(self.turn, seat) for seat in self._playing}

    def step(self, replies: Mapping[int, Reply]) -> None:
        for seat in self._playing:
            self.last_turns[seat] = self.turn
        if self.turn == 0 or len(replies) < len(self._playing):
            for seat in self._playing:
                if seat not in replies:
                    self._drop(seat)
            self._playing = [seat for seat in self._playing if seat in replies]
            self.ending = umpire.ending(self.world, self.umpire)
        if self.turn > 0:
            self.order_counts = {}
            for seat in () if self.ending else self._playing:
                self._take_orders(seat, replies[seat].data)
            lots, food = next(self.chance.lots), self.chance.new_food()
            self.ending = umpire.run_turn(boxed(self.world), boxed(self.umpire), lots, food)
            self._views.look()
        self._dismiss_the_fallen()
        if self.ending or self.turn == self.settings.turns:
            self._finish()
        self.turn += 1

    @property
    def turns_played(self) -> int:
        return int(self.world["turn"])

    def scores(self) -> list[int]:
        return list(self.world["score"][: self.setup.players].tolist())

    def snapshot(self) -> State:
        world = self.world
        hills = listed(world, "hills")
        return State(
            ants=pack_things(listed(world, "ants")),
            dead=pack_things(listed(world, "dead")),
            food=pack_things(listed(world, "food")),
            eaten=pack_things(listed(world, "eaten")),
            hills=pack_things(hills[hills["razed"] > world["turn"]]),
            scores=[score - bonus for score, bonus in zip(self.scores(), self.bonus, strict=True)],
            hives=world["hive"][: self.setup.players].tolist(),
        )

    def board(self) -> Board:
        return Board(
            rows=self.layout.torus.rows,
            cols=self.layout.torus.cols,
            water=np.packbits(self.layout.water).tobytes(),
            player_seed=self.player_seed,
            food=self.chance.food,
            ending=umpire.ENDINGS[self.ending],
            fates=self.fates,
            last_turns=self.last_turns,
            bonus=self.bonus,
        )

    def check_invariants(self) -> None:
        world, size = self.world, self.layout.water.size
        ants, food = listed(world, "ants"), listed(world, "food")
        ant_cells, food_cells = (
            self.layout.torus.index(pieces["row"].astype(int), pieces["col"])
            for pieces in (ants, food)
        )
        assert (world["ant_at"][ant_cells] == np.arange(len(ants))).all()
        assert (world["owner_at"][ant_cells] == ants["owner"]).all()
        assert np.count_nonzero(world["owner_at"][:size] != NOBODY) == len(ants)
        assert (world["ground"][ant_cells] == LAND).all()
        assert sorted(food_cells) == np.flatnonzero(world["ground"] == FOOD).tolist()
        assert (world["hive"] >= 0).all()

    def _take_orders(self, seat: int, reply: bytes) -> None:
        valid, ignored, invalid, start = read_orders(boxed(self.world), seat, reply)
        self.order_counts[seat] = valid, ignored, invalid
        if invalid and self.settings.strict:
            line = reply[start : start + _QUOTED_BYTES].partition(b"\n")[0].strip()
            self.fault(seat, "invalid", f"invalid order {line.decode(errors='replace')!r}")
            self._drop(seat)

    def _drop(self, seat: int) -> None:
        self.fates[seat] = _FATES[self.faults[seat].status]
        umpire.drop(self.world, self.umpire, seat)

    def _dismiss_the_fallen(self) -> None:
        alive = int(self.umpire["alive"])
        if alive.bit_count() == len(self._playing):
            return
        for seat in [seat for seat in self._playing if not alive >> seat & 1]:
            if self.fates[seat] == "survived":
                self.fates[seat] = "eliminated"
            self._playing.remove(seat)
            self._say_farewell(seat)

    def _finish(self) -> None:
        self.ending = self.ending or umpire.TURN_LIMIT
        if len(self._playing) == 1:
            before = self.scores()
            umpire.pay_bonus(self.world, self._playing[0])
            self.bonus = [new - old for new, old in zip(self.scores(), before, strict=True)]
        for seat in self._playing:
            self._say_farewell(seat)
        self._playing = []

    def _say_farewell(self, seat: int) -> None:
        self.dismiss(seat, self._views.end_block(seat, self.fates, self.last_turns))


def _choose_layout(setup: Setup, rng: np.random.Generator) -> Layout:
    if setup.map is None or setup.map.data is None:
        drawn = str(rng.choice(GAME.map_kinds))
        kind = setup.map.name if setup.map else drawn
        if kind not in GAME.map_kinds:
            raise unknown("kind of map", kind, GAME.map_kinds)
        return generate(kind, setup.players, rng)
    layout = parse_map(setup.map.data.decode(errors="replace"), setup.map.name)
    if layout.players != setup.players:
        raise UserError(f"{setup.map.name} is for {layout.players} players, not {setup.players}.")
    return layout


def _opening(layout: Layout, settings: Settings) -> Layout:
    """The layout with the ants and food that the game starts with."""
    if not settings.scenario:
        layout = dataclasses.replace(layout, food=np.zeros_like(layout.food), ants=layout.hills)
    elif (layout.ants == NOBODY).all():
        layout = dataclasses.replace(layout, ants=layout.hills)
    if (layout.ants == NOBODY).all():
        raise UserError("The map has no hills. To play with its ants alone, --set scenario=on.")
    return layout
