"""The settings of a game, under the contest's names, and the limits of this engine."""

from typing import Literal

from botdojo.core.params import Params, param

MAX_PLAYERS = 10
MAX_SIDE = 256
"""The most rows or columns. The contest's maps had at most 200."""
MAX_HILLS = 1000
MAX_TURNS = 10_000
MAX_VIEW_RADIUS = 100
MAX_REACH = 15
"""The longest radius of battle and of picking up food."""

FOOD_RANGES = {
    "food_rate": (5, 11),
    "food_turn": (19, 37),
    "food_start": (75, 175),
    "food_visible": (3, 5),
}
"""What the contest's server drew from for each game, ends included."""


class Settings(Params):
    turns: int = param(1000, 1, MAX_TURNS, "the last turn")
    loadtime: int = param(3000, 1, 3_600_000, "milliseconds to answer the setup block")
    turntime: int = param(500, 1, 3_600_000, "milliseconds to answer a turn")
    viewradius2: int = param(77, 0, MAX_VIEW_RADIUS**2, "squared range of sight")
    attackradius2: int = param(5, 0, MAX_REACH**2, "squared range of battle")
    spawnradius2: int = param(1, 0, MAX_REACH**2, "squared range of picking up food")
    attack: Literal["focus"] = param("focus", doc="the battle rule")
    food: Literal["symmetric", "none"] = param("symmetric", doc="how food appears")
    food_rate: int | None = param(
        None, 0, 1000, "food for each player in food_turn turns; drawn from 5 to 11 if unset"
    )
    food_turn: int | None = param(None, 1, 10_000, "see food_rate; drawn from 19 to 37 if unset")
    food_start: int | None = param(
        None, 1, 1_000_000, "land cells for each opening food; drawn from 75 to 175 if unset"
    )
    food_visible: int | None = param(
        None, 0, 1000, "opening food in sight of each player; drawn from 3 to 5 if unset"
    )
    cutoff_percent: float = param(0.85, 0.51, 1, "the share of all ants and food that dominates")
    cutoff_turn: int = param(150, 1, MAX_TURNS, "turns of fruitless dominance that end the game")
    strict: bool = param(False, doc="an invalid order removes the bot")
    scenario: bool = param(False, doc="start with the ants and food that the map shows")
    player_seed: int | None = param(None, doc="the seed that bots are told; drawn if unset")
