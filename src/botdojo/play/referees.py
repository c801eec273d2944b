"""From the GAME that a user types to its referee."""

import random
from pathlib import Path

from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Referee
from botdojo.core.registry import KAGGLE, game_names, is_rules_file, rules_file_of
from botdojo.play.bots.commands import missing_file
from botdojo.play.bots.sources.freezing import frozen_module
from botdojo.play.config import load_config
from botdojo.play.home import project_folder
from botdojo.play.native import Native
from botdojo.play.outside import Outside
from botdojo.play.outside.kaggle.referee import Kaggle

AnyReferee = Native | Outside | Kaggle

FRESH_SEEDS = 10**9
"""Fresh seeds are below this: short to type, and within every referee's range."""


def find_referee(name: str) -> AnyReferee:
    """A game of `botdojo.toml`, an installed one, one of Kaggle's, or a rules file as it is now."""
    config, key = load_config(), name.strip().lower()
    if key in config.games:
        return Outside.declared(key, config)
    if key.startswith(KAGGLE):
        return Kaggle.named(key.removeprefix(KAGGLE).strip())
    if is_rules_file(key):
        return _of_rules_file(name.strip())
    if key not in game_names():
        raise unknown("game", name, [*game_names(), *config.games])
    path = rules_file_of(key)
    return Native(key, *frozen_module(Path(path))) if path else Native(key)


def _of_rules_file(typed: str) -> Native:
    """Its name is its path from the project's folder, so that it has only one."""
    project = project_folder().resolve()
    path = next((p for p in (Path(typed), project / typed) if p.is_file()), None)
    if path is None:
        raise missing_file(Path(), typed)
    path = path.parent.resolve() / path.name
    name = path.relative_to(project) if path.is_relative_to(project) else path
    return Native(str(name), *frozen_module(path))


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
