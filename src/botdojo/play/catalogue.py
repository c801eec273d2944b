"""Descriptions of the games and bots that can be named here. Imports none of their code."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from botdojo.core.game import BotParams
from botdojo.core.params import Field
from botdojo.core.registry import game_names
from botdojo.play.bots import added
from botdojo.play.config import load_config
from botdojo.play.native import Native
from botdojo.play.outside.kaggle.referee import Kaggle
from botdojo.play.referees import find_referee


@dataclass
class BotInfo:
    name: str
    summary: str
    params: Mapping[str, Field]


@dataclass
class GameInfo:
    name: str
    summary: str
    players: tuple[int, int]
    settings: Mapping[str, Field]
    bots: list[BotInfo] = field(default_factory=list)
    maps: list[str] = field(default_factory=list)
    dialect: Mapping[str, Field] = field(default_factory=dict)
    common_params: Mapping[str, Field] = field(default_factory=dict)


def all_games() -> list[GameInfo]:
    return [describe_game(name) for name in sorted({*game_names(), *load_config().games})]


def describe_game(name: str) -> GameInfo:
    referee = find_referee(name)
    if isinstance(referee, Native):
        game = referee.game
        about = GameInfo(game.name, game.summary, game.players, game.settings.fields())
        about.bots = [BotInfo(n, bot.summary, bot.params.fields()) for n, bot in game.bots.items()]
        about.maps = [*game.map_kinds, *([f"FILE{game.map_suffix}"] if game.read_map else [])]
        about.dialect, about.common_params = game.dialect.fields(), BotParams.fields()
    elif isinstance(referee, Kaggle):
        about = GameInfo(referee.name, referee.about.title, referee.players, referee.about.settings)
        bots = referee.game.bots if referee.game else {}
        found = {
            name: BotInfo(name, bot.summary, bot.params.fields()) for name, bot in bots.items()
        }
        found |= {name: BotInfo(name, "Kaggle's own", {}) for name in referee.about.agents}
        about.bots = list(found.values())
    else:
        summary = f"{referee.config.referee} ({referee.config.protocol})"
        about = GameInfo(referee.name, summary, referee.players, referee.setting_fields())
    about.bots += [BotInfo(n, bot.run, bot.fields()) for n, bot in load_config().bots.items()]
    for version in added.everyone(referee.name).values():
        bot, state = version.entrant, "retired" if version.retired else "added"
        runs = bot.python or shlex.join(bot.command)
        about.bots.append(BotInfo(bot.name, f"{state}: {runs}", bot.fields))
    return about
