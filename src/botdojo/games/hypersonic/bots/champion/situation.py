"""All that the champion knows as a turn begins."""

from botdojo.core.jit import Record, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.outlook import random_key
from botdojo.games.hypersonic.bots.champion.race import FARM, RACE, count_race, stance_in
from botdojo.games.hypersonic.settings import MAX_PLAYERS, WOOD1
from botdojo.games.hypersonic.state import WORLD, distance
from botdojo.games.hypersonic.survey import SURVEY, try_moves
from botdojo.search.nodes import copy_record

SITUATION = record(
    world=WORLD,
    me="i8",
    board="u8",  # its hash: searches track only changes to it, so any fresh random number will do
    survey=SURVEY,
    race=RACE,
    stance="i8",
)


@kernel
def take_stock(now: Record, params: Record, turn: Record) -> None:
    copy_record(now["world"], turn["state"]["world"])
    now["me"], now["board"] = turn["player"], random_key(turn["rng"])
    try_moves(now["survey"], now["world"], now["me"])
    count_race(now["race"], now["survey"]["forecast"]["world"], now["me"])
    counts = params["endgame"] and blasts_kill(now)
    now["stance"] = stance_in(now["race"], params["hope"]) if counts else FARM


@kernel
def blasts_kill(now: Record) -> bool:
    return bool(now["world"]["league"] >= WOOD1)


@kernel
def enemy_count(now: Record) -> int:
    enemies = 0
    for player in range(MAX_PLAYERS):
        enemies += now["race"]["enemies"] >> player & 1
    return enemies


@kernel
def steps_to(now: Record, player: int) -> int:
    """From us, if nothing stood in the way."""
    return distance(now["world"]["cell"][now["me"]], now["world"]["cell"][player])
