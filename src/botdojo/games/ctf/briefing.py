"""What the referee tells one commander, and how it waits for the answer. The fog is all here."""

import functools
import re
from collections.abc import Sequence

import msgspec

from botdojo.core.engine import Framer, Request
from botdojo.games.ctf import wire
from botdojo.games.ctf.constants import HEALTH, TEAMS, THINKING_TIME, EventType, State
from botdojo.games.ctf.level import Level
from botdojo.games.ctf.settings import Dialect
from botdojo.games.ctf.snapshot import UNIT, BotRow, EventRow, Snapshot, seconds
from botdojo.games.ctf.state import NOBODY
from botdojo.games.ctf.wire import BotInfo, FlagInfo, GameInfo, MatchInfo, Typed, flag_name

CONNECT_SECONDS = 25.0
"""The original's 15 s to connect and 10 s to speak."""
SILENCE_SECONDS = 10.0


def _ending_with(pattern: bytes) -> Framer:
    search = re.compile(pattern).search
    return lambda buffer: found.end() if (found := search(buffer)) else 0


def _ending_with_line(tag: bytes) -> Framer:
    # No JSON line ends in a tag, and not anchoring it lets a reply start in mid-line.
    return _ending_with(tag + rb"[ \t\r]*\n")


_after_connect = _ending_with(rb"\A\s*+[^\n]++\n\s*+[^\n]++\n")
_after_ready = _ending_with_line(wire.READY)
_after_end = _ending_with_line(wire.END)


def _never(buffer: bytearray) -> int:
    return 0


class Briefing:
    """One team's requests."""

    def __init__(self, level: Level, team: int, dialect: Dialect | None = None) -> None:
        self.level, self.team, self.dialect = level, team, dialect or Dialect()
        self.lockstep = False
        self._names = wire.bot_names(level)
        reds = level.sides[0].bots
        self._members = range(reds), range(reds, len(self._names))
        self._teams = msgspec.Raw(wire.encode({TEAMS[t]: self._team_info(t) for t in (0, 1)}))
        self._named = functools.lru_cache(maxsize=1024)(self._names_in)

    def connect(self) -> Request:
        hello = wire.message(wire.CONNECT, wire.ConnectServer(self.dialect.version))
        return Request(hello, CONNECT_SECONDS, _after_connect)

    def initialize(self, snapshot: Snapshot) -> Request:
        data = wire.message(wire.INITIALIZE, wire.LevelInfo.of(self.level), self.view(snapshot, ()))
        return Request(data, self.level.initialization, _after_ready, optional=True)

    def tick(self, snapshot: Snapshot, events: Sequence[EventRow]) -> Request:
        data = wire.message(wire.TICK, self.view(snapshot, events))
        if self.lockstep:
            return Request(data, SILENCE_SECONDS, _after_end)
        quiet = None if self.dialect.real_time else self.dialect.quiet
        return Request(data, THINKING_TIME, _never, optional=True, quiet=quiet)

    def view(self, snapshot: Snapshot, events: Sequence[EventRow]) -> GameInfo:
        passed = seconds(snapshot.frame)
        match = MatchInfo(
            {name: team.score for name, team in zip(TEAMS, snapshot.teams, strict=True)},
            max(self.level.duration - passed, 0.0),
            seconds(snapshot.wave_in),
            passed,
            [Typed("MatchCombatEvent", self.event(event)) for event in events],
        )
        return GameInfo(
            TEAMS[self.team],
            TEAMS[1 - self.team],
            Typed("MatchInfo", match),
            self._teams,
            self._bots(snapshot),
            {flag_name(team): self._flag(snapshot, team) for team in (0, 1)},
        )

    def _bots(self, snapshot: Snapshot) -> dict[str, Typed[BotInfo]]:
        rows, named, names = snapshot.bots, self._named, self._names
        ours, theirs = self._members[self.team], self._members[1 - self.team]
        seen_by = [0] * len(rows)
        _add_watchers(seen_by, rows, ours)
        _add_watchers(seen_by, rows, [index for index in theirs if seen_by[index]])
        carried = {row.carrier: flag_name(team) for team, row in enumerate(snapshot.teams)}
        bots = {}
        for team, members in zip(TEAMS, self._members, strict=True):
            for index in members:
                row = rows[index]
                if members is ours:
                    state, age, perceives = row.state, 0.0, row.perceives
                    position = row.x / UNIT, row.y / UNIT
                    facing = row.face_x / UNIT, row.face_y / UNIT
                else:
                    state, age = row.known_state, seconds(snapshot.frame - row.known_frame)
                    perceives = row.perceives if seen_by[index] else 0
                    position = row.known_x / UNIT, row.known_y / UNIT
                    facing = row.known_face_x / UNIT, row.known_face_y / UNIT
                info = BotInfo(
                    names[index],
                    team,
                    0.0 if state == _DEAD else HEALTH,
                    state,
                    position,
                    facing,
                    age,
                    carried.get(index),
                    named(perceives),
                    named(seen_by[index]),
                )
                bots[info.name] = Typed("BotInfo", info)
        return bots

    def _flag(self, snapshot: Snapshot, team: int) -> Typed[FlagInfo]:
        row = snapshot.teams[team]
        carrier, timer = self._name(row.carrier), seconds(row.flag_timer)
        return Typed("FlagInfo", FlagInfo(flag_name(team), TEAMS[team], row.flag, carrier, timer))

    def event(self, event: EventRow) -> wire.Event:
        of_bot = event.type in (EventType.KILLED, EventType.RESPAWNED)
        subject = self._names[event.subject] if of_bot else flag_name(event.subject)
        return wire.Event(event.type, subject, self._name(event.instigator), seconds(event.frame))

    def _team_info(self, team: int) -> Typed[wire.TeamInfo]:
        side, members = self.level.sides[team], [self._names[i] for i in self._members[team]]
        info = wire.TeamInfo(
            TEAMS[team], members, flag_name(team), side.flag, side.score, side.base
        )
        return Typed("TeamInfo", info)

    def _name(self, index: int) -> str | None:
        return None if index == NOBODY else self._names[index]

    def _names_in(self, mask: int) -> tuple[str, ...]:
        return tuple(name for index, name in enumerate(self._names) if mask >> index & 1)


_DEAD = int(State.DEAD)


def _add_watchers(seen_by: list[int], rows: Sequence[BotRow], watchers: Sequence[int]) -> None:
    for watcher in watchers:
        mask = rows[watcher].sees
        while mask:
            seen = mask.bit_length() - 1
            seen_by[seen] |= 1 << watcher
            mask ^= 1 << seen
