"""The contest's fixed numbers, and what a user may set."""

from typing import Literal, get_args

from botdojo.core.params import Params, param

WIDTH, HEIGHT = 13, 11
MAX_PLAYERS = 4
MAX_TURNS = 200
FIRST_STOCK, FIRST_RANGE = 1, 3
FUSE = 8
"""The timer of a bomb when it is first shown."""
COUNTDOWN = 20
"""The turns that end a game if they pass with no box on the grid, or with nothing happening."""
FIRST_TURN_SECONDS, TURN_SECONDS = 1.0, 0.1
EXTRA_RANGE, EXTRA_BOMB = 1, 2
"""The kinds of item."""

League = Literal["wood3", "wood2", "wood1", "bronze"]
LEAGUES: tuple[League, ...] = get_args(League)
WOOD3, WOOD2, WOOD1, BRONZE = range(len(LEAGUES))


def is_wall(x: int, y: int, league: int) -> bool:
    return league >= WOOD1 and x % 2 == 1 and y % 2 == 1


class Settings(Params):
    league: League = param("bronze", doc="the rules to play by; bronze is the full game")
    turns: int = param(MAX_TURNS, 1, MAX_TURNS, "the most turns that a game lasts")
    countdown: bool = param(True, doc="in bronze, end the game 20 turns after the last box")
