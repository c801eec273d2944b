"""`botdojo.toml`: named bots, outside games and build rules."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, cast

import msgspec

from botdojo.core.errors import UserError, suggestion
from botdojo.core.params import RESERVED_VARIABLES, Field, Kind
from botdojo.core.registry import KAGGLE
from botdojo.play.bots.revisions import WorkingCopy
from botdojo.play.home import CONFIG_NAME, project_folder

MAX_BYTES = 1 << 20
NAME = re.compile(r"\w[\w.+-]*")
"""What a bot may be called."""

Scalar = bool | int | float | str
Convention = Literal["brutaltester", "relayed", "psyleague", "cgarena", "halite"]


class ParamConfig(msgspec.Struct, forbid_unknown_fields=True):
    default: Scalar
    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    choices: tuple[str, ...] = ()
    tune: bool = True
    doc: str = ""


class BotConfig(msgspec.Struct, forbid_unknown_fields=True):
    run: str
    files: list[str] = []
    build: str = ""
    params: dict[str, Scalar | ParamConfig] = {}
    dialect: dict[str, Scalar] = {}

    def fields(self) -> dict[str, Field]:
        return {name: declared_field(name, given) for name, given in self.params.items()}


class GameConfig(msgspec.Struct, forbid_unknown_fields=True):
    referee: str
    protocol: Convention = "brutaltester"
    players: int | tuple[int, int] = 2
    files: list[str] = []
    build: str = ""
    settings: dict[str, Scalar | ParamConfig] = {}
    picture: str = ""
    """`FILE.py:FUNCTION`, from a bot's input to shapes."""
    timeout: float = 600.0
    """Seconds for a whole game, after which it is void."""
    negative_is_fault: bool = True
    """brutaltester: whether a negative score means that the bot failed."""
    send_seed: bool = False
    """relayed: whether the referee understands `###Seed`. Most would take it for `###Start`."""
    first_turn_ms: float = 1000.0
    turn_ms: float = 100.0
    """relayed: the bots' time limits."""

    @property
    def player_range(self) -> tuple[int, int]:
        return self.players if isinstance(self.players, tuple) else (self.players, self.players)


class BuildRule(msgspec.Struct, forbid_unknown_fields=True):
    """How a source file is built and run, with `{file}`, `{stem}`, `{more}` and `{class}`."""

    run: str
    build: str = ""


@dataclass
class Config:
    folder: Path
    bots: dict[str, BotConfig] = field(default_factory=dict)
    games: dict[str, GameConfig] = field(default_factory=dict)
    languages: dict[str, BuildRule] = field(default_factory=dict)
    """By suffix, without the dot."""
    pictures: dict[str, str] = field(default_factory=dict)
    """By game, its `picture`."""


_SECTIONS: dict[str, Any] = {"bots": BotConfig, "games": GameConfig, "languages": BuildRule}


def load_config() -> Config:
    """The project's configuration, which is empty if it has no file."""
    return read_config(WorkingCopy(project_folder()))


def read_config(source: WorkingCopy) -> Config:
    """The configuration in a folder, now or as of a revision."""
    path, label = source.path(CONFIG_NAME), str(source.folder / CONFIG_NAME)
    label += f" as of {source.revision}" if source.revision else ""
    if not path.is_file():
        return Config(source.folder)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"it is larger than the limit of {MAX_BYTES >> 20} MB.")
        text = path.read_text("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")  # Pasted from a page.
        return _parse(source.folder, tomllib.loads(text))
    except UnicodeDecodeError:
        raise UserError(f"{label} is not UTF-8 text.") from None
    except (OSError, tomllib.TOMLDecodeError, RecursionError, UserError) as error:
        raise UserError(f"{label}: {error}") from None


def _parse(folder: Path, document: dict[str, Any]) -> Config:
    sections: dict[str, Any] = {}
    for title, tables in _lower_keys(document).items():
        if title not in _SECTIONS:
            raise UserError(f"unknown section [{title}]. {suggestion(title, _SECTIONS)}")
        if not isinstance(tables, dict):
            raise UserError(f"{title} must hold tables, such as [{title}.NAME].")
        if title == "games":
            tables = _lower_keys(tables)
            sections["pictures"] = _take_kaggle_pictures(tables)
        sections[title] = {
            name.lstrip("."): _convert(table, _SECTIONS[title], f"[{title}.{name}]")
            for name, table in _lower_keys(tables).items()
        }
    config = Config(folder, **sections)
    config.pictures |= {name: game.picture for name, game in config.games.items() if game.picture}
    _check(config)
    return config


class _KaggleConfig(msgspec.Struct, forbid_unknown_fields=True):
    picture: str


def _take_kaggle_pictures(games: dict[str, Any]) -> dict[str, str]:
    """A Kaggle environment needs no declaring, so a picture is all that its table may hold."""
    names = [name for name in games if name.startswith(KAGGLE)]
    return {n: _convert(games.pop(n), _KaggleConfig, f'[games."{n}"]').picture for n in names}


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {key.strip().lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise UserError(f"two of {', '.join(table)} differ only in letter case.")
    return lowered


def _convert[S: msgspec.Struct](table: object, kind: type[S], where: str) -> S:
    if not isinstance(table, dict):
        raise UserError(f"{where} must be a table of keys and values.")
    table = _lower_keys(table)
    for key, value in table.items():
        if key not in kind.__struct_fields__:
            hint = suggestion(key, kind.__struct_fields__)
            raise UserError(f"{where} has an unknown key {key!r}. {hint}")
        if key in ("params", "settings") and isinstance(value, dict):
            _lower_keys(value)
            for name, given in value.items():
                if isinstance(given, dict):
                    value[name] = _convert(given, ParamConfig, f"{where} {key}.{name}")
        if key in ("run", "referee") and not str(value).strip():
            raise UserError(f"{where} has an empty {key!r}, which must be a command.")
    if isinstance(table.get("files"), str):
        table["files"] = [table["files"]]
    if isinstance(protocol := table.get("protocol"), str):
        table["protocol"] = protocol = protocol.strip().lower()
        if protocol not in (known := Convention.__args__):  # type: ignore[attr-defined]
            raise UserError(f"{where} has an unknown protocol. {suggestion(protocol, known)}")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise UserError(f"{where}: {str(error).replace('$.', '')}.") from None


def _check(config: Config) -> None:
    for name in (*config.bots, *config.games):
        if not NAME.fullmatch(name):
            raise UserError(f"the name {name!r} may hold only letters, digits and _ . + -")
    for bot in config.bots.values():
        for name in bot.fields():
            if name.lower() in RESERVED_VARIABLES or not name.isidentifier():
                raise UserError(f"a parameter cannot be called {name!r}.")
    for name, game in config.games.items():
        if not 1 <= game.player_range[0] <= game.player_range[1]:
            raise UserError(f"[games.{name}] players must be [fewest, most].")
        if not min(game.timeout, game.turn_ms, game.first_turn_ms) > 0:
            raise UserError(f"[games.{name}] time limits must be above 0.")


def declared_field(name: str, given: Scalar | ParamConfig) -> Field:
    """A parameter or setting of `botdojo.toml`. Its type is that of its default and bounds."""
    about = given if isinstance(given, ParamConfig) else ParamConfig(given)
    kind = cast(Kind, type(about.default).__name__)
    if kind == "int" and float in (type(about.low), type(about.high)):
        kind = "float"
    if about.log and not (about.low or 0) > 0:
        raise UserError(f"{name} has log = true, so it needs a low above 0.")
    made = Field(name=name, kind=kind, **msgspec.structs.asdict(about))
    made.convert(about.default)
    return made
