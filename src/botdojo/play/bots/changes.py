"""Noticing that a program which runs in place has changed."""

import dataclasses
import functools
import hashlib
import itertools
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.play.bots.commands import INTERPRETER, bot_words
from botdojo.play.bots.sources.includes import module_files

SCRIPT_SUFFIXES = {".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".rb", ".pl", ".lua", ".php"}
SOURCE_SUFFIXES = SCRIPT_SUFFIXES | {".c", ".cc", ".cpp", ".h", ".hpp", ".go", ".java", ".rs"}
MAX_FOLDER_FILES = 2000
"""How much of a folder is searched for code."""

_CODE_SUFFIXES = SCRIPT_SUFFIXES | {".class", ".jar", ".dll", ".so", ".wasm"}
_MODEL_SUFFIXES = {".npy", ".npz", ".pt", ".pth", ".onnx", ".safetensors", ".nnue", ".weights"}
_INPUT_SUFFIXES = _MODEL_SUFFIXES | {".bin", ".pkl", ".toml", ".yaml", ".yml", ".ini", ".cfg"}
"""Other files that a command names may be logs, which change with every game."""
_MAX_SCRIPT_BYTES = 1 << 20
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_PATH = re.compile(r"[\w./+-]+")
_IMPORT = re.compile(r"\b(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|[^\n;]*)")


def fingerprints(words: Sequence[str], folder: Path) -> dict[str, str]:
    """A digest of each file that makes up a command's program, by its path from `folder`.

    Those are the code that the command names, and the code that its scripts name or import.
    """
    found: set[Path] = set()
    waiting = list(_named_by_command(words, folder))
    while waiting:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found and os.access(path, os.R_OK):
            found.add(path)
            waiting += _named_by_script(path, folder)
    return {
        str(path.relative_to(folder) if path.is_relative_to(folder) else path): _digest(path)
        for path in sorted(found)
    }


def watched(entrant: Entrant) -> Entrant:
    """A bot that runs in place, with the digests of its program as it is now."""
    digests = fingerprints(bot_words(entrant), Path(entrant.folder))
    return dataclasses.replace(entrant, watched=digests)


def changed_file(folder: str, digests: Mapping[str, str]) -> str:
    """The first of these files that is no longer as it was, if any."""
    base = Path(folder) if digests and Path(folder).is_dir() else Path()
    return next((name for name, digest in digests.items() if _digest(base / name) != digest), "")


def check_unchanged(owner: str, folder: str, digests: Mapping[str, str]) -> None:
    if name := changed_file(folder, digests):
        raise UserError(
            f"{owner} runs in place, and {name} has changed since the run began. Put it back to "
            "go on, or start a new run. With `files` in botdojo.toml, it would be frozen."
        )


def _named_by_command(words: Sequence[str], folder: Path) -> Iterator[Path]:
    program = words[0] if "/" in words[0] else shutil.which(words[0])
    if program and not INTERPRETER.fullmatch(Path(program).name) and _is_file(folder / program):
        yield folder / program
    elif script := next((w for w in words[1:] if not w.startswith("-")), ""):
        yield from filter(_is_file, [folder / script])
    text = " ".join(words[1:])
    for name in {*words[1:], *_PATH.findall(text)}:
        if _is_file(path := folder / name) and (_is_code(path) or path.suffix in _INPUT_SUFFIXES):
            yield path
    for option, name in itertools.pairwise(words):
        if option == "-m":
            yield from module_files(f"{name}.__main__", [folder])
    yield from _named_in_text(" ".join(words), [folder])


def _named_by_script(path: Path, folder: Path) -> Iterator[Path]:
    if path.stat().st_size > _MAX_SCRIPT_BYTES or b"\0" in (data := path.read_bytes()):
        return
    text = data.decode(errors="replace")
    yield from _named_in_text(text, [path.parent, folder])
    if path.suffix == ".py" or "python" in text.partition("\n")[0]:
        quoted = set(_QUOTED.findall(text))
        added = (path.parent / name for name in quoted if "sys.path" in text)
        bases = [path.parent, path.parent.parent, folder, *filter(os.path.isdir, added)]
        modules = {name for name in quoted if "import_module" in text or "__import__" in text}
        for origin, names in _IMPORT.findall(text):
            modules |= {f"{origin}.{name}" for name in re.findall(r"[\w.]+|\*", names)}
        for module in modules:
            yield from module_files(module, bases)


def _named_in_text(text: str, bases: Sequence[Path]) -> Iterator[Path]:
    names = {*_PATH.findall(text), *_QUOTED.findall(text)}
    names |= {name.lstrip("/") for name in names}  # As in "$HERE/bot".
    names |= {f"{name}.js" for name in names if name.startswith("./")}
    for base, name in itertools.product(dict.fromkeys(bases), names):
        path = base / name
        if INTERPRETER.fullmatch(path.name) or name.startswith(("/usr/", "/bin/")):
            continue
        if _is_file(path) and (_is_code(path) or path.suffix in _MODEL_SUFFIXES):
            yield path
    for arguments in re.findall(r"\bjava\s(?!.*-jar\b)(.*)", text):
        class_path = re.search(r"(?:-cp|-classpath|--class-path)\s+(\S+)", arguments)
        for entry in class_path[1].strip("\"'").split(":") if class_path else ["."]:
            files = itertools.islice((bases[-1] / entry.rstrip("*")).rglob("*"), MAX_FOLDER_FILES)
            suffix = ".jar" if entry.endswith("*") else ".class"
            yield from (file for file in files if file.suffix == suffix)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (`Path.is_file` raises for a text that is too long.)


def _is_code(path: Path) -> bool:
    runs = path.suffix in ("", ".exe", ".out") and os.access(path, os.X_OK)
    return runs or path.suffix in _CODE_SUFFIXES


def _digest(path: Path) -> str:
    try:
        about = path.stat()
        return _read_digest(path, about.st_ino, about.st_size, about.st_ctime_ns)
    except OSError:
        return ""


@functools.lru_cache(maxsize=1 << 14)
def _read_digest(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]
