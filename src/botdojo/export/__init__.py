"""One file to submit: kernels translated to C++, or a program's source files joined."""

import os
from pathlib import Path

import msgspec

from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Entrant
from botdojo.core.registry import KAGGLE
from botdojo.export.joining import join_sources
from botdojo.export.kaggle_archive import pack_agent
from botdojo.export.submission import Submission
from botdojo.play import referees
from botdojo.play.bots import resolve, spec
from botdojo.play.bots.sources.freezing import source_bot
from botdojo.play.config import load_config
from botdojo.play.home import write_atomically
from botdojo.play.process.worker import Worker, WorkerLost

SITES = ("codingame", "kaggle")


class Exported(msgspec.Struct):
    output: str
    characters: int | None
    """As CodinGame counts them. None for Kaggle, which does not."""
    verified_turns: int
    """0 if the file could not be checked."""
    notes: list[str]
    """How it was checked, and anything that was changed to suit the site."""


def export_bot(
    game: str, bot: str, output: str | Path, *, site: str = "codingame", turns: int = 300
) -> Exported:
    """Write nothing unless the checks pass. `turns` is the fewest to check a translation on."""
    site, path = site.strip().lower(), Path(output)
    if site not in SITES:
        raise unknown("site", site, SITES)
    referee = referees.find_referee(game)
    site = "kaggle" if referee.name.startswith(KAGGLE) else site
    entrant = resolve.resolve(referee, bot, freeze=False)
    named = spec.parse(bot)
    if not (entrant.python or entrant.sources) and isinstance(named, spec.Source):
        entrant = source_bot(bot, Path(named.head), named.revision, load_config())  # A script.
    _check_output(path, entrant, game)
    if entrant.python:
        assert referee.game is not None
        submission = _translated(referee.game.name, entrant, site, path, turns)
    elif not entrant.sources:
        raise UserError(f"{bot} is a command. To export it, name its main source file.")
    elif site == "codingame":
        submission = join_sources(game, entrant)
    else:
        submission = pack_agent(referee, entrant, path.name)
    write_atomically(path, submission.data)
    return Exported(str(path), submission.characters, submission.verified_turns, submission.notes)


def _check_output(path: Path, entrant: Entrant, game: str) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give --output the name of a file.")
    own = (*entrant.sources, entrant.python.rpartition(":")[0])
    for source in (Path(game), Path(entrant.name), *(Path(entrant.folder, name) for name in own)):
        if source.is_file() and path.exists() and os.path.samefile(path, source):  # noqa: PTH121
            raise UserError(f"{path} is one of the sources. Give --output another name.")


def _translated(game: str, entrant: Entrant, site: str, path: Path, turns: int) -> Submission:
    """In a process of its own, as the bot's kernels run there."""
    with Worker() as worker:
        try:
            return worker.call(_translate, game, entrant, site, path.name, turns)
        except WorkerLost:
            raise UserError(
                f"{entrant.name} crashed. NUMBA_BOUNDSCHECK=1 finds an index that is out of range."
            ) from None


def _translate(game: str, entrant: Entrant, site: str, name: str, turns: int) -> Submission:
    from botdojo.export.translating import translate  # It imports Numba.

    return translate(game, entrant, site, name, turns)
