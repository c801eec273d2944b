"""A Python agent as Kaggle takes it: an archive with `main.py` at the top, or that file alone."""

import codecs
import io
import re
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant, Referee
from botdojo.export.submission import Submission
from botdojo.play.bots import bundles, spec
from botdojo.play.bots.bundles import File
from botdojo.play.bots.sources import editing
from botdojo.play.bots.sources.includes import reach
from botdojo.play.outside.kaggle.agents import MAIN, is_agent
from botdojo.play.referees import fitting_seats
from botdojo.play.single import play_game

MOST_BYTES = 100 << 20
ARCHIVES = (".tar.gz", ".tgz")

_IMPORTS_US = re.compile(rb"^\s*(?:import|from)\s+botdojo\b", re.MULTILINE)


def is_archive(output: str) -> bool:
    """Whether the name is that of an archive, and not of one file."""
    if not output.lower().endswith((*ARCHIVES, ".py")):
        raise UserError("For Kaggle, --output must end in .py or .tar.gz.")
    return output.lower().endswith(ARCHIVES)


def archive(files: Mapping[str, File]) -> bytes:
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as tar:
        for name, file in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(file.data), 0o755 if file.executable else 0o644
            tar.addfile(member, io.BytesIO(file.data))
    return data.getvalue()


def pack_agent(referee: Referee, entrant: Entrant, output: str) -> Submission:
    if not is_agent(entrant):
        raise UserError(f"For Kaggle, {entrant.name} must be a Python agent of a kaggle:ENV game.")
    files = _files(entrant)
    if len(files) > 1 and not is_archive(output):
        raise UserError(f"{entrant.name} has {len(files)} files, so --output must end in .tar.gz.")
    data = archive(files) if is_archive(output) else files[MAIN].data
    if len(data) > MOST_BYTES:
        raise UserError(f"It comes to {len(data) >> 20} MB, and Kaggle takes {MOST_BYTES >> 20}.")
    turns = _try(referee, archive(files))
    names = ", ".join(sorted(files)[:10]) + ", ..." * (len(files) > 10)
    played = f"Unpacked alone, it played a game of {turns:,} turns with no fault."
    return Submission(data, None, turns, [f"It holds {names}.", played])


def _files(entrant: Entrant) -> dict[str, File]:
    """All of a folder or an archive. Of a file, only what it imports or names."""
    frozen = bundles.unpack(entrant.bundle, bundles.Build("", editing.edit_for(entrant)))
    main = (frozen / entrant.sources[0]).resolve()
    reached = reach(main)
    paths = {*reached.code, *reached.data}
    if not entrant.folder or Path(spec.parse(entrant.name).head).is_dir():
        inside = (path.relative_to(main.parent) for path in main.parent.rglob("*"))
        shown = (path for path in inside if not re.search(r"(^|/)(\.|__pycache__)", str(path)))
        paths |= {main.parent / path for path in shown if (main.parent / path).is_file()}
    files = {}
    for path in paths:
        if not path.is_relative_to(main.parent):
            raise UserError(f"{path.name} must be in the folder of {main.name}, or below it.")
        if path != main and path == main.with_name(MAIN):
            raise UserError(f"{main.name} becomes {MAIN}, so rename the {MAIN} beside it.")
        data = path.read_bytes()
        if path in reached.code and _IMPORTS_US.search(data):
            raise UserError(f"{path.name} imports botdojo, which Kaggle does not have.")
        name = MAIN if path == main else str(path.relative_to(main.parent))
        data = data.removeprefix(codecs.BOM_UTF8) if path == main else data
        files[name] = File(data, bool(path.stat().st_mode & 0o100))
    return files


def _try(referee: Referee, data: bytes) -> int:
    """Play it against itself, as Kaggle does before it accepts one."""
    with tempfile.TemporaryDirectory() as empty:
        (path := Path(empty, "submission.tar.gz")).write_bytes(data)
        result = play_game(
            referee.name, *[str(path)] * fitting_seats(referee, 2), draw=False
        ).result
    problems = [f"{p.status}, {p.reason}\n{p.stderr}" for p in result.players if p.status != "ok"]
    if problem := result.void or next(iter(problems), ""):
        raise UserError(f"Nothing was written, as the submission failed: {problem.rstrip()}")
    return result.turns
