"""What a Python commander imports: the `Observation` that it gets and the orders that it gives."""

from dataclasses import dataclass

from botdojo.core.bot import Bot
from botdojo.games.ctf.constants import TEAMS, EventType, State
from botdojo.games.ctf.level import Level, Point, Side
from botdojo.games.ctf.wire import (
    Attack,
    BotInfo,
    Charge,
    Defend,
    Event,
    FlagInfo,
    GameInfo,
    Move,
    Order,
    flag_name,
)

__all__ = [
    "Action",
    "Attack",
    "BotInfo",
    "Charge",
    "Commander",
    "Defend",
    "Event",
    "EventType",
    "FlagInfo",
    "Level",
    "Move",
    "Observation",
    "Order",
    "Point",
    "State",
]

Action = list[Order]


@dataclass(slots=True)
class Observation:
    """One tick, from one team's side. Bots keep their places in the two lists all match."""

    level: Level
    team: int
    """0 for Red, 1 for Blue."""
    bots: list[BotInfo]
    enemies: list[BotInfo]
    flag: FlagInfo
    """Ours."""
    enemy_flag: FlagInfo
    score: int
    enemy_score: int
    time: float
    time_left: float
    respawn_in: float
    events: list[Event]
    """Since the tick before."""

    @classmethod
    def of(cls, level: Level, game: GameInfo) -> Observation:
        team, match = TEAMS.index(game.team), game.match.value
        everyone = [bot.value for bot in game.bots.values()]
        return cls(
            level,
            team,
            [bot for bot in everyone if bot.team == game.team],
            [bot for bot in everyone if bot.team != game.team],
            game.flags[flag_name(team)].value,
            game.flags[flag_name(1 - team)].value,
            match.scores[game.team],
            match.scores[game.enemy_team],
            match.time_passed,
            match.time_remaining,
            match.time_to_next_respawn,
            [event.value for event in match.combat_events],
        )

    @property
    def side(self) -> Side:
        """Our base, our flag's home, and where we score."""
        return self.level.sides[self.team]

    @property
    def enemy_side(self) -> Side:
        return self.level.sides[1 - self.team]

    @property
    def idle(self) -> list[BotInfo]:
        """Our bots that have nothing to do."""
        return [bot for bot in self.bots if bot.state == State.IDLE]

    @property
    def visible_enemies(self) -> list[BotInfo]:
        return [enemy for enemy in self.enemies if enemy.in_view]


Commander = Bot[Observation, Action]
"""The base class of a Capture the Flag bot. Its `prepare` gets an `Observation` too."""
