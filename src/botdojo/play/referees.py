"""From the GAME that a user types to its referee."""

import random

from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Referee
from botdojo.core.registry import game_names
from botdojo.play.config import load_config
from botdojo.play.native import Native
from botdojo.play.outside import Outside

AnyReferee = Native | Outside

FRESH_SEEDS = 10**9
"""Fresh seeds are below this: short to type, and within every referee's range."""


def find_referee(name: str) -> AnyReferee:
    """A game of `botdojo.toml`, or else an installed one."""
    config, key = load_config(), name.strip().lower()
    if key in config.games:
        return Outside.declared(key, config)
    if key not in game_names():
        raise unknown("game", name, [*game_names(), *config.games])
    return Native(key)


def check_players(referee: Referee, count: int, advice: str = "") -> None:
    fewest, most = referee.players
    if not fewest <= count <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        usual = "Name more bots; one may play twice." if count < fewest else "Name fewer bots."
        raise UserError(f"{referee.name} is for {wanted} players, not {count}. {advice or usual}")


def fitting_seats(referee: Referee, wanted: int) -> int:
    """The nearest count of players that the game allows and that compares bots."""
    return min(max(wanted, 2, referee.players[0]), referee.players[1])


def choose_seed(referee: Referee, seed: int | None) -> int:
    if seed is None:
        return random.SystemRandom().randrange(FRESH_SEEDS)
    if (seeds := referee.seeds) and seed not in seeds:
        raise UserError(f"A seed for {referee.name} runs from {seeds[0]} to {seeds[-1]}.")
    return seed
