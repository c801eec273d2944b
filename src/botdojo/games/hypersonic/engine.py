"""One game of Hypersonic as the referee runs it: commands in, the end and the ranking out."""

from collections.abc import Mapping

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.game import Setup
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
from botdojo.games.hypersonic.settings import BRONZE, COUNTDOWN, LEAGUES, MAX_PLAYERS, WOOD1
from botdojo.games.hypersonic.snapshot import Snapshot
from botdojo.games.hypersonic.state import point
from botdojo.games.hypersonic.umpire import Umpire
from botdojo.search.bitboard import load, members

_SURVIVAL_BONUS = 1_000_000
_BONUS_A_TURN = 100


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
        self._worlds = to_world(self._seen, self._league)
        self._world = self._worlds[0]
        self._umpire = Umpire(self._worlds)
        self._turns_lasted: dict[int, int] = {}
        """For the players who are out."""
        self._idle_turns = self._bare_turns = 0

    def requests(self) -> dict[int, Request]:
        if self._is_over():
            return {}
        return {p.id: request_for(p.id, self.turn, self._board) for p in self._seen.players}

    def step(self, replies: Mapping[int, Reply]) -> None:
        actions = {}
        for seat, reply in replies.items():
            try:
                actions[seat] = parse_action(reply.data)
            except ProtocolError as error:
                self.fault(seat, "invalid", str(error))
        for seat in self.faults.keys() - self._turns_lasted.keys():
            self._world["alive"] &= ~(1 << seat)
            self._turns_lasted[seat] = self.turn
        self._umpire.play(actions)
        self.turn += 1
        before, self._seen = self._seen, observe(self._worlds, 0, self._umpire.item_cells)
        self._board = encode_board(self._seen)
        if len(self._seen.players) < len(actions):
            for seat in actions.keys() - {player.id for player in self._seen.players}:
                self._turns_lasted[seat] = self.turn
                self.dismiss(seat)
        self._idle_turns = self._idle_turns + 1 if _nothing_happened(before, self._seen) else 0
        self._bare_turns += not load(self._world["boxes"])

    def _is_over(self) -> bool:
        settings = self.setup.settings
        return bool(
            len(self._seen.players) < 2
            or self.turn >= settings.turns
            or self._idle_turns >= COUNTDOWN
            or (self._league < WOOD1 and self._bare_turns)
            or (self._league == BRONZE and settings.countdown and self._bare_turns >= COUNTDOWN)
        )

    def scores(self) -> list[int]:
        """Survivors come first, then later deaths; boxes destroyed decide within each group."""
        bonus = {seat: _BONUS_A_TURN * turns for seat, turns in self._turns_lasted.items()}
        points = self._world["points"].tolist()
        return [points[s] + bonus.get(s, _SURVIVAL_BONUS) for s in range(self.setup.players)]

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
        assert len(seen.players) + len(self._turns_lasted) == self.setup.players
        assert to_world(seen)[0]["bomb_cells"] == self._world["bomb_cells"]


def _nothing_happened(before: Observation, after: Observation) -> bool:
    return not before.bombs and not after.bombs and all(p in before.players for p in after.players)
