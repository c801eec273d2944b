"""The parts of the contest's replay JSON that describe a game. Times are turn numbers."""

from typing import Annotated

import msgspec

from botdojo.games.ants.settings import MAX_PLAYERS, MAX_TURNS, Settings
from botdojo.games.ants.snapshot import Side

REVISION = 3
MOVE_LETTERS = "nesw-"

Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_TURNS + 1)]
Owner = Annotated[int, msgspec.Meta(ge=0, lt=MAX_PLAYERS)]
Number = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31)]


class Ant(msgspec.Struct, array_like=True):
    row: Count
    col: Count
    born: Count
    end: Count
    """When it died, or one after the last turn."""
    owner: Owner
    moves: str


class Food(msgspec.Struct, array_like=True):
    row: Count
    col: Count
    placed: Count
    end: Count
    owner: Owner | None = None


class Hill(msgspec.Struct, array_like=True):
    row: Count
    col: Count
    owner: Owner
    end: Count


class Picture(msgspec.Struct):
    rows: Side
    cols: Side
    data: list[str]


class Data(msgspec.Struct, kw_only=True):
    revision: int = REVISION
    players: Annotated[int, msgspec.Meta(ge=2, le=MAX_PLAYERS)]
    loadtime: int = Settings.loadtime
    turntime: int = Settings.turntime
    turns: int = Settings.turns
    viewradius2: int = Settings.viewradius2
    attackradius2: int = Settings.attackradius2
    spawnradius2: int = Settings.spawnradius2
    engine_seed: int = 0
    player_seed: int = 0
    food_rate: int | None = None
    food_turn: int | None = None
    food_start: int | None = None
    map: Picture
    ants: list[Ant]
    food: list[Food]
    hills: list[Hill]
    scores: list[list[Number]]
    hive_history: list[list[Number]]
    bonus: list[Number]
    cutoff: str = ""
    winning_turn: int | None = None
    ranking_turn: int | None = None


class Document(msgspec.Struct, kw_only=True):
    challenge: str
    replayformat: str = "json"
    game_id: int | str | None = 0
    location: str | None = "localhost"
    playernames: list[str | None] = []
    game_length: Annotated[int, msgspec.Meta(ge=0, le=MAX_TURNS)]
    score: list[Number]
    rank: list[int] = []
    status: list[str]
    playerturns: list[Count]
    replaydata: Data
