"""The referee: asks for the tokens, then plays ticks until a side is gone or time is up."""

from collections.abc import Mapping

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import ProtocolError
from botdojo.core.game import Setup
from botdojo.games.codeside import maps
from botdojo.games.codeside.messages import ReplyFramer, encode_token
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import cpu_seconds
from botdojo.games.codeside.rng import Random
from botdojo.games.codeside.snapshot import Snapshot, token_request, view_request
from botdojo.games.codeside.state import MAX_SHOTS
from botdojo.games.codeside.view import Event, Tile, UnitAction
from botdojo.games.codeside.wire import GAME_OVER, encode_arena, encode_lists


class CodeSideEngine(Engine):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.cpu_limit = cpu_seconds(setup.settings.max_tick_count)
        self._random = Random(setup.seed)
        self.arena, self.state = maps.start(setup, self._random)
        self.model = Model(self.arena)
        self.model.load(self.state)
        self.model.step({}, ticks=0)  # Loads the compiled rules before any bot's clock runs.
        self._draw_luck(MAX_SHOTS)
        self._board = encode_arena(self.arena)
        self._lists = encode_lists(self.state, self.arena.properties)
        self._events: list[Event] = []
        self._greeted = False
        self._framers: dict[int, ReplyFramer] = {}

    def requests(self) -> dict[int, Request]:
        seats = [seat for seat in range(2) if seat not in self.faults]
        if self._is_over():
            return {}
        if not self._greeted:
            return {seat: token_request() for seat in seats}
        self._framers = {seat: ReplyFramer() for seat in seats}
        return {
            seat: view_request(maps.PLAYERS[seat], self._board, self.snapshot(), framer)
            for seat, framer in self._framers.items()
        }

    def step(self, replies: Mapping[int, Reply]) -> None:
        if self._greeted:
            self._play(self._read_actions(replies))
        else:
            self._check_tokens(replies)
        while len(self.faults) == 2 and not self._is_over():
            self._play({})
        if self._is_over():
            for seat in {0, 1} - self.faults.keys():
                self.dismiss(seat, GAME_OVER)

    def scores(self) -> list[int]:
        return list(self.state.scores.values())

    def snapshot(self) -> Snapshot:
        return Snapshot(self.state.tick, self._lists, self._events, asks_token=not self._greeted)

    def board(self) -> bytes:
        return self._board

    def check_invariants(self) -> None:
        properties, level = self.arena.properties, self.arena.level
        for unit in self.state.units:
            assert 0 < unit.health <= properties.unit_max_health
            assert unit.mines >= 0
            assert level.tile(unit.x, unit.y) != Tile.WALL
            if unit.weapon:
                gun = properties.weapons[unit.weapon.kind]
                assert 0 < unit.weapon.magazine <= gun.magazine_size
                assert gun.min_spread <= unit.weapon.spread <= gun.max_spread
        for player, score in self.state.scores.items():
            enemies = sum(unit.player != player for unit in self.state.units)
            assert score >= (self.arena.team_size - enemies) * properties.kill_score

    def _is_over(self) -> bool:
        sides = {unit.player for unit in self.state.units}
        return len(sides) < 2 or self.turn >= self.arena.properties.max_tick_count

    def _check_tokens(self, replies: Mapping[int, Reply]) -> None:
        self._greeted = True
        for seat, reply in replies.items():
            if reply.data != encode_token(self.setup.token(seat)):
                self.fault(seat, "invalid", "it did not send the token that it was started with")

    def _read_actions(self, replies: Mapping[int, Reply]) -> dict[int, UnitAction]:
        actions = {}
        for seat, reply in replies.items():
            try:
                given = self._framers[seat].actions(reply.data)
            except ProtocolError as error:
                self.fault(seat, "invalid", str(error))
                continue
            for unit in self.state.units:
                if unit.player == maps.PLAYERS[seat] and unit.id in given:
                    actions[unit.id] = given[unit.id]
        return actions

    def _play(self, actions: dict[int, UnitAction]) -> None:
        self.model.step(actions)
        if shots := int(self.model.arena["shot_count"]):
            self._draw_luck(shots)
        self.state = self.model.state()
        self.turn = self.state.tick
        self._lists = encode_lists(self.state, self.arena.properties)
        self._events = self.model.events(pads=False)

    def _draw_luck(self, used: int) -> None:
        """Each shot takes one draw, so the kernels can be handed the coming ones in advance."""
        luck = self.model.arena["luck"]
        luck[:] = [*luck[used:].tolist(), *(self._random.fraction() for _ in range(used))]
