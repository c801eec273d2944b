"""The referee: the handshake, the ticks, and the delay that slow thinking puts on orders."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from botdojo.core.engine import MAX_REPLY_BYTES, Engine, Reply, Request
from botdojo.core.errors import ProtocolError, UserError, unknown
from botdojo.core.game import Setup
from botdojo.games.ctf import wire
from botdojo.games.ctf.briefing import Briefing
from botdojo.games.ctf.constants import (
    FRAME,
    FRAMES_PER_TICK,
    RADIUS,
    TEAMS,
    THINKING_TIME,
    EventType,
    State,
)
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.level import Level
from botdojo.games.ctf.model import World, frames
from botdojo.games.ctf.settings import MAP_KINDS
from botdojo.games.ctf.snapshot import Board, EventRow, Snapshot, team_of
from botdojo.games.ctf.state import NOBODY
from botdojo.games.ctf.wire import Order

FORFEIT = -1
MAX_COMMANDS = 200
"""Lines read from one reply. The rest are skipped."""
MAX_LABEL = 40
_REPORTED_SKIPS = 3
"""How many of one reply's malformed commands the replay explains."""


@dataclass
class _Commander:
    briefing: Briefing
    unread: bytes = b""
    """The start of a line that the last reply broke off."""
    untold: list[EventRow] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    due: int = 0
    """The frame at which `orders` arrive. Until then it is still thinking, and gets no tick."""
    skipped: int = 0
    first_skip: str = ""


class CtfEngine(Engine):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        rng = random.Random(f"ctf {setup.seed}")
        self.level = choose_level(setup, rng)
        self.world = World(self.level, rng)
        self._commanders = [
            _Commander(Briefing(self.level, team_of(seat), setup.dialects.get(seat)))
            for seat in (0, 1)
        ]
        self._connected = self._over = False
        self._frame, self._last_frame = 0, frames(self.level.duration)
        self._labels = [""] * len(self.world.numbers)
        self._skipped: list[tuple[int, str]] = []
        self._take_snapshot()

    def requests(self) -> dict[int, Request]:
        if self._over:
            return {}
        requests = {}
        for seat, commander in enumerate(self._commanders):
            if not self._connected:
                requests[seat] = commander.briefing.connect()
            elif self.turn == 0:
                requests[seat] = commander.briefing.initialize(self._snapshot)
            elif commander.due <= self._frame:
                requests[seat] = commander.briefing.tick(self._snapshot, commander.untold)
                commander.untold = []
        return requests

    def step(self, replies: Mapping[int, Reply]) -> None:
        for seat, reply in replies.items():
            if not self._connected:
                self._greet(seat, reply.data)
            elif self.turn == 0:  # Commands before <ready> are discarded.
                self._commanders[seat].unread = reply.data.rpartition(b"\n")[2]
            else:
                self._read_orders(seat, reply)
        if self._connected and not self.faults:
            self._play_tick()
            while self._frame < min(self._last_frame, *(c.due for c in self._commanders)):
                self._play_tick()
        self._connected = True
        self._take_snapshot()
        if self.faults or self._frame >= self._last_frame:
            self._over = True
            for seat in {0, 1} - self.faults.keys():
                self.dismiss(seat, wire.message(wire.SHUTDOWN))

    def scores(self) -> Sequence[float]:
        teams = self._snapshot.teams
        return [FORFEIT if seat in self.faults else teams[team_of(seat)].score for seat in (0, 1)]

    def snapshot(self) -> Snapshot:
        return self._snapshot

    def board(self) -> Board:
        first, second = (commander.briefing.lockstep for commander in self._commanders)
        return Board(self.level, (first, second))

    def facts(self, seat: int) -> dict[str, float | str]:
        commander = self._commanders[seat]
        if not commander.skipped:
            return {}
        return {"skipped_commands": commander.skipped, "first_skipped": commander.first_skip}

    def check_invariants(self) -> None:
        s = self.world.match[0]
        for bot in s["bots"][: s["size"]]:
            assert self.level.is_free((bot["x"], bot["y"]), RADIUS - 1e-4)
            assert math.isclose(math.hypot(bot["face_x"], bot["face_y"]), 1)
            assert bot["current"] != bot["saved"] or bot["saved"] == NOBODY
            if bot["state"] == State.DEAD:
                assert (bot["lock"], bot["target"], bot["sees"]) == (NOBODY, NOBODY, 0)
        for number, team in enumerate(s["teams"]):
            if team["carrier"] != NOBODY:
                carrier = s["bots"][team["carrier"]]
                assert carrier["team"] != number and carrier["state"] != State.DEAD

    def _greet(self, seat: int, data: bytes) -> None:
        tag, _, line = data.strip().partition(b"\n")
        try:
            if tag.strip() != wire.CONNECT:
                raise ProtocolError(f"it began with {tag[:40]!r}")
            hello = wire.decode(line, wire.Typed[wire.ConnectClient]).value
        except ProtocolError as error:
            self.fault(seat, "invalid", f"expected <connect> and a ConnectClient: {error}")
        else:
            self._commanders[seat].briefing.lockstep = hello.lockstep

    def _read_orders(self, seat: int, reply: Reply) -> None:
        commander = self._commanders[seat]
        text, _, commander.unread = (commander.unread + reply.data).rpartition(b"\n")
        lines = [line for line in map(bytes.strip, text.split(b"\n")) if line not in _NO_COMMAND]
        reasons = []
        for line in lines[:MAX_COMMANDS]:
            try:
                order = wire.decode_order(line)
                if order.bot not in self.world.numbers:
                    raise ProtocolError(f"there is no bot {order.bot[:MAX_LABEL]!r}")
            except ProtocolError as error:
                reasons.append(str(error)[:200])
            else:
                if order.bot.startswith(TEAMS[team_of(seat)]):
                    commander.orders.append(order)
        if len(lines) > MAX_COMMANDS:
            reasons.append(f"a tick takes at most {MAX_COMMANDS} commands")
        if len(commander.unread) > MAX_REPLY_BYTES:
            commander.unread = b""
            reasons.append(f"a line is longer than {MAX_REPLY_BYTES >> 20} MB")
        if reasons:
            commander.skipped += len(reasons)
            commander.first_skip = commander.first_skip or f"turn {self.turn}: {reasons[0]}"
            self._skipped += [(seat, reason) for reason in reasons[:_REPORTED_SKIPS]]
        commander.due = self._frame + math.ceil(max(reply.seconds - THINKING_TIME, 0) / FRAME)

    def _play_tick(self) -> None:
        end = min(self._frame + FRAMES_PER_TICK, self._last_frame)
        while self._frame < end:
            self._deliver_orders()
            stop = min(end, *(c.due if c.orders else end for c in self._commanders))
            self.world.advance(stop - self._frame)
            self._frame = stop
        self._deliver_orders()
        self.turn += 1

    def _deliver_orders(self) -> None:
        for commander in self._commanders:
            if commander.orders and commander.due <= self._frame:
                for order in commander.orders:
                    self.world.issue(order)
                    label = order.description or type(order).__name__
                    self._labels[self.world.numbers[order.bot]] = label[:MAX_LABEL]
                commander.orders = []

    def _take_snapshot(self) -> None:
        self._snapshot = snapshot = self.world.snapshot()
        for event in snapshot.events:
            if event.type == EventType.KILLED:
                self._labels[event.subject] = ""
        snapshot.labels, snapshot.skipped, self._skipped = self._labels.copy(), self._skipped, []
        for commander in self._commanders:
            commander.untold += snapshot.events


# A command is known by its own line, so its tag is not insisted on. A late <ready> is harmless.
_NO_COMMAND = {b"", wire.COMMAND, wire.READY, wire.END}


def choose_level(setup: Setup, rng: random.Random) -> Level:
    """The map's level, or a generated one, with the settings laid over it."""
    if setup.players != len(TEAMS):
        raise UserError(f"Capture the Flag takes two players, not {setup.players}.")
    if setup.map and setup.map.data is not None:
        try:
            level = msgspec.json.decode(setup.map.data, type=Level)
        except msgspec.DecodeError as error:
            raise UserError(f"Cannot use the map {setup.map.name}: {error}.") from None
    elif setup.map and setup.map.name not in MAP_KINDS:
        raise unknown("map", setup.map.name, MAP_KINDS)
    else:
        level = generate(setup.map.name if setup.map else rng.choice(MAP_KINDS), rng)
    settings = setup.settings
    return replace(
        level,
        sides=tuple(replace(side, bots=settings.bots or side.bots) for side in level.sides),
        duration=settings.duration or level.duration,
        respawn=settings.respawn or level.respawn,
    )
