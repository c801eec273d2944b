"""`botdojo add`: keeping a bot as it is now, under a name."""

import dataclasses
import os
import re
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant, Referee
from botdojo.play.bots import added
from botdojo.play.bots.resolve import resolve
from botdojo.play.bots.sources.freezing import is_plain_script, source_bot
from botdojo.play.bots.spec import AnyBot, ClassInFile, parse
from botdojo.play.config import NAME, Config, load_config
from botdojo.play.home import CONFIG_NAME
from botdojo.play.outside.kaggle.referee import Kaggle
from botdojo.play.process.launch import make_ready
from botdojo.play.process.worker import Worker
from botdojo.play.referees import find_referee


def add(game: str, file: AnyBot | Path, name: str) -> Entrant:
    """Freeze and build a source file, a folder, a program or any named bot, with its parameters."""
    config, referee = load_config(), find_referee(game)
    _check_name(referee, name, config)
    bot = str(file) if isinstance(file, os.PathLike) else file
    # As a BOT, a script would run in place.
    if isinstance(bot, str) and is_plain_script(Path(bot)) and not isinstance(referee, Kaggle):
        entrant = source_bot(name, Path(bot), "", config)
    else:
        entrant = dataclasses.replace(resolve(referee, bot), name=name)
    if entrant.command and not entrant.bundle:
        raise UserError(
            f"{bot} runs in place, so there is no version to keep. Add its source file, or list "
            f"its `files` in {CONFIG_NAME}."
        )
    with Worker() as worker:
        worker.call(make_ready, referee.locator, [entrant])
    added.keep(referee.name, entrant)
    return entrant


def default_name(bot: str) -> str:
    """A file's name less its suffix, followed by any revision and parameters."""
    spec = parse(bot)
    path = spec.file if isinstance(spec, ClassInFile) else Path(spec.head).resolve()
    words = " ".join([path.stem, spec.revision, spec.typed_params])
    return "-".join(re.findall(r"[\w.+]+", words))


def _check_name(referee: Referee, name: str, config: Config) -> None:
    game = referee.name
    if not NAME.fullmatch(name):
        raise UserError(f"The name {name!r} may hold only letters, digits and _ . + -")
    builtin = referee.game.bots if referee.game else {}
    agents = referee.about.agents if isinstance(referee, Kaggle) else ()
    if name.lower() in (*added.everyone(game), *config.bots, *builtin, *agents):
        raise UserError(f"There is already a bot called {name!r}. Choose another name.")
