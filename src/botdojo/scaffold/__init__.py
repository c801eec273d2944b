"""Working starters for a bot or a game of one's own. Nothing that exists is ever overwritten."""

import importlib.util
import json
import keyword
import re
import tomllib
from importlib import resources
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.game import Game, load
from botdojo.play import referees
from botdojo.play.catalogue import describe_game
from botdojo.play.home import CONFIG_NAME, project_folder
from botdojo.play.native import Native
from botdojo.rules.game import STARTERS

_PLACEHOLDER_GAME = "mygame"
_GAME_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "package/__init__.py": "{name}/__init__.py",
    "package/rules.py": "{name}/rules.py",
    "tests/test_kit.py": "tests/test_kit.py",
}


def new_bot(game: str, name: str, *, standalone: bool = False) -> list[Path]:
    """Write a starter bot into the current folder and name it in `botdojo.toml`."""
    referee = referees.find_referee(game)
    if not isinstance(referee, Native) or referee.game.starters is None:
        raise UserError(f"{referee.name} has no starter bot.")
    module = _module_name(name)
    if name.lower() in (bot.name.lower() for bot in describe_game(game).bots):
        raise UserError(f"There is already a bot called {name!r}. Choose another name.")
    config = project_folder() / CONFIG_NAME
    script = Path(f"{module}.py")
    place = script.absolute().relative_to(config.parent).as_posix()
    if standalone:
        files = {script: _starter(referee.game, "standalone.py")}
        entry = f"[bots.{name}]\nfiles = ['{place}']\nrun = 'python3 \"{place}\"'\n"
    else:
        test = _starter(referee.game, "test_bot.py")
        files = {
            script: _starter(referee.game, "bot.py"),
            Path(f"test_{module}.py"): test.replace("from bot import", f"from {module} import"),
        }
        entry = f"[bots.{name}]\nrun = '{place}:MyBot'\n"
    if config.exists():
        entry = f"\n{entry}"
        try:
            tomllib.loads(config.read_text("utf-8-sig") + entry)
        except tomllib.TOMLDecodeError as error:
            raise UserError(f"Cannot add [bots.{name}] to {config}: {error}") from None
    _write_new(files)
    with config.open("a") as file:
        file.write(entry)
    return [*files, config]


def _starter(game: Game, file: str) -> str:
    """The game's own template, or else the one that every rules file has."""
    own = resources.files(game.starters or STARTERS) / file
    if game.starters != STARTERS and own.is_file():
        return own.read_text()
    text = (resources.files(STARTERS) / file).read_text().replace(_PLACEHOLDER_GAME, game.name)
    if file != "standalone.py":
        return text
    rules = load(game.rules or "")
    if rules.given & {"read_input", "write_move"}:
        raise UserError(f"{game.name} has its contest's protocol: start from the contest's bot.")
    fields = json.dumps(rules.field_names())
    return text.replace('["myfields"]', fields).replace("UNITS = 1", f"UNITS = {rules.UNITS}")


def new_game(name: str) -> Path:
    """Write a package with a rules file into a new folder, and return the folder."""
    module, template = _module_name(name).lower(), resources.files(__name__) / "game"
    folder = Path(name)
    _write_new(
        {
            folder / target.format(name=module): (template / source)
            .read_text()
            .replace(_PLACEHOLDER_GAME, module)
            for source, target in _GAME_FILES.items()
        }
    )
    return folder


def _module_name(name: str) -> str:
    module = name.replace("-", "_")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", module) or keyword.iskeyword(module):
        raise UserError(f"The name {name!r} must be a letter, then letters, digits, _ or -.")
    taken = importlib.util.find_spec(module)
    if taken and taken.origin and not Path(taken.origin).is_relative_to(Path(name).absolute()):
        raise UserError(f"Python already has a module called {module}. Choose another name.")
    return module


def _write_new(files: dict[Path, str]) -> None:
    for path in files:
        if path.exists():
            raise UserError(f"{path} exists already. Choose another name.")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
