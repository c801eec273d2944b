"""One game of Hypersonic as the referee runs it: commands in, the end and the ranking out."""

from collections.abc import Mapping

import numpy as np

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.game import Setup
from botdojo.core.jit import Array, entry
from botdojo.games.hypersonic.maps import STARTS, generate
from botdojo.games.hypersonic.model import observe, to_world
from botdojo.games.hypersonic.protocol import (
    Bomb,
    Item,
    Observation,
    Player,
    encode_board,
    parse_action,
    request_for,
)
from botdojo.games.hypersonic.rules_file import STATE, count_turn, has_ended, score
from botdojo.games.hypersonic.settings import LEAGUES, MAX_PLAYERS
from botdojo.games.hypersonic.snapshot import Snapshot
from botdojo.games.hypersonic.state import point
from botdojo.games.hypersonic.umpire import Umpire
from botdojo.search.bitboard import members


@entry
def _close_turn(states: Array, befores: Array, turns: int, countdown: bool) -> bool:
    count_turn(states[0], befores[0])
    return has_ended(states[0], turns, countdown)


@entry
def _score(states: Array, player: int) -> int:
    return score(states[0], player)


class HypersonicEngine(Engine):
    def __init__(self, setup: Setup, rows: list[str] | None = None) -> None:
        """`rows` replaces the grid that the seed would give."""
        super().__init__(setup)
        if not 2 <= setup.players <= MAX_PLAYERS:
            raise UserError(f"Hypersonic is for 2 to {MAX_PLAYERS} players, not {setup.players}.")
        self._league = LEAGUES.index(setup.settings.league)
        players = [Player(seat, *STARTS[seat]) for seat in range(setup.players)]
        self._seen = Observation(0, 0, rows or generate(setup.seed, self._league), players, [], [])
        self._board = encode_board(self._seen)
        self._states = np.zeros(1, STATE)
        self._worlds = self._states["world"]
        self._worlds[:] = to_world(self._seen, self._league)
        self._world = self._worlds[0]
        self._umpire = Umpire(self._worlds)
        self._over = False

    def requests(self) -> dict[int, Request]:
        if self._over:
            return {}
        return {p.id: request_for(p.id, self.turn, self._board) for p in self._seen.players}

    def step(self, replies: Mapping[int, Reply]) -> None:
        actions = {}
        for seat, reply in replies.items():
            try:
                actions[seat] = parse_action(reply.data)
            except ProtocolError as error:
                self.fault(seat, "invalid", str(error))
        for seat in self.faults:
            self._world["alive"] &= ~(1 << seat)
        before, settings = self._worlds.copy(), self.setup.settings
        self._umpire.play(actions)
        self._over = _close_turn(self._states, before, settings.turns, settings.countdown)
        self.turn += 1
        self._seen = observe(self._worlds, 0, self._umpire.item_cells)
        self._board = encode_board(self._seen)
        if len(self._seen.players) < len(actions):
            for seat in actions.keys() - {player.id for player in self._seen.players}:
                self.dismiss(seat)

    def scores(self) -> list[int]:
        return [_score(self._states, seat) for seat in range(self.setup.players)]

    def snapshot(self) -> Snapshot:
        flames = [point(cell) for cell in members(self._umpire.flames)]
        return Snapshot(self._board, self._world["points"].tolist(), flames)

    def check_invariants(self) -> None:
        seen = self._seen
        things: list[Player | Bomb | Item] = [*seen.players, *seen.bombs, *seen.items]
        assert all(seen.rows[thing.y][thing.x] == "." for thing in things)
        assert set(seen.items) == set(observe(self._worlds).items)
        assert not {(i.x, i.y) for i in seen.items} & {(p.x, p.y) for p in seen.players}
        assert all(player.stock >= 0 and player.range >= 3 for player in seen.players)
        assert all(self._states[0]["lasted"][player.id] == self.turn for player in seen.players)
        assert to_world(seen)[0]["bomb_cells"] == self._world["bomb_cells"]
