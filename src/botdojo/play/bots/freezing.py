"""Choosing what to freeze: the `files` that are listed, or else all that a Python bot can reach."""

import os
import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

import msgspec

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles
from botdojo.play.bots.bundles import File
from botdojo.play.bots.changes import SOURCE_SUFFIXES
from botdojo.play.bots.commands import missing_file
from botdojo.play.bots.isolation import LEFT_OUT
from botdojo.play.bots.revisions import WorkingCopy, is_tool_folder, repository, snapshot
from botdojo.play.home import project_folder

MAX_UNLISTED_FILES = 2000
MAX_UNLISTED_BYTES = 32 << 20
"""For data that no `files` lists and no module names."""

_LIST_IT = "so the bot needs an entry in botdojo.toml that lists its `files`"
_TOO_MUCH = f"it is among more than is frozen unasked, {_LIST_IT}"
_HIDDEN = f"hidden files are not frozen unasked, {_LIST_IT}"
_IGNORED = "git ignores it, so no revision holds it. Commit it, or delete it if it is not needed"
_CLUTTER = re.compile(r"(^|/)\.|(\.log|\.pyc|\.d|~)$")
LOOKS_UP = re.compile(rb"""["']\.\.["'/]|parent\.parent|parents\[|pardir|dirname\([\w.]*dirname""")
_WORD = re.compile(rb"[\w.+-]+")


def listed_files(source: WorkingCopy, patterns: Sequence[str], build: str) -> dict[str, File]:
    """What `files` stands for. If there is a build, what earlier builds left is not among it."""
    files = source.collect(patterns, sources=bool(build))
    refuse_absolute_paths(source.folder, files)
    return files


def relative_command(command: str, folder: Path, patterns: Sequence[str]) -> str:
    """A frozen program's command, with absolute paths to its listed files made relative."""

    def relative(match: re.Match[str]) -> str:
        name = PurePosixPath(match[1] or ".")
        listed = (path.relative_to(folder) for p in patterns for path in _matches(folder, p))
        if any(name.is_relative_to(path) or path.is_relative_to(name) for path in listed):
            return f"./{name}"
        _refuse_path(repr(command), folder, str(name))
        return match[0]

    return _paths_below(folder).sub(relative, command)


def _matches(folder: Path, pattern: str) -> Iterable[Path]:
    if pattern.startswith("/"):
        return []
    return [folder / pattern] if (folder / pattern).exists() else folder.glob(pattern)


def _paths_below(folder: Path) -> re.Pattern[str]:
    return re.compile(rf"""(?<![\w.]){re.escape(str(folder))}(?:/([^\s"'`;:)<>]*)|(?![\w.-]))""")


def _refuse_path(owner: str, folder: Path, name: str) -> None:
    path = folder / name
    in_library = any(is_tool_folder(up) for up in path.parents if up.is_relative_to(folder))
    if path.exists() and not in_library and not _CLUTTER.search(name):
        raise UserError(
            f"{owner} names {path}, in the working copy, which a frozen program must not read. "
            "Use a relative path, and list it in `files`."
        )


def refuse_absolute_paths(folder: Path, files: Mapping[str, File]) -> None:
    """Raise `UserError` if a source file leads back to the working copy that it was frozen from."""
    for name, file in files.items():
        if Path(name).suffix in SOURCE_SUFFIXES or Path(name).name == "Makefile":
            for target in _paths_below(folder).findall(os.fsdecode(file.data)):
                _refuse_path(name, folder, target)


def refuse_ignored(
    source: WorkingCopy, patterns: Sequence[str], bundle: str, build: bundles.Build
) -> None:
    """Raise `UserError` if a revision lacks listed files only because git ignores them."""
    ignored = set(map(PurePosixPath, source.ignored()))
    present = WorkingCopy(source.folder)
    for pattern in patterns if ignored else ():
        for name in present.find(pattern, sources=bool(build.command)):
            path = PurePosixPath(name)
            if (
                not ignored.isdisjoint((path, *path.parents))
                and not _CLUTTER.search(name)
                and not (bundles.unpack(bundle, build) / name).exists()
            ):
                raise UserError(f"Cannot freeze {name} as of {source.revision}: {_IGNORED}.")


def class_in_file(text: str, file: Path, name: str, revision: str, freeze: bool) -> Entrant:
    """The class `name` of a file, by default frozen with all that it can reach."""
    if not (revision or file.is_file()):
        raise missing_file(Path(), str(file))
    if not (revision or freeze):
        return Entrant(text, python=f"{file.name}:{name}", folder=str(file.parent.absolute()))
    script = file.parent.resolve() / file.name
    root = python_root(script)
    with snapshot(root, revision) as source:
        files = python_files(source, str(script.relative_to(root)), stand_ins=True)
    return Entrant(
        text,
        python=f"{script.relative_to(root)}:{name}",
        folder=str(root),
        bundle=bundles.freeze(files),
        workdir=workdir(root, script.parent),
    )


def workdir(root: Path, otherwise: Path) -> str:
    """The current folder, as a path among files frozen from `root`."""
    return str((Path.cwd() if Path.cwd().is_relative_to(root) else otherwise).relative_to(root))


def python_root(script: Path) -> Path:
    """The folder that holds all that a Python file may import or load."""
    if top := repository(script.parent):
        return top
    root = project_folder() if script.is_relative_to(project_folder()) else script.parent
    while (root / "__init__.py").exists():
        root = root.parent
    looks_up = script.is_file() and LOOKS_UP.search(script.read_bytes())
    return root.parent if looks_up and root == script.parent else root


def python_files(source: WorkingCopy, script: str, *, stand_ins: bool) -> dict[str, File]:
    """A script with the code and data around it, nearest first, as far as the limits go.

    With `stand_ins`, an empty file takes the place of each that is left out, and `isolation`
    stops a bot that opens one. Without, it is an error for the code to name one.
    """
    source.collect([script])
    names, left_out = _survey(source, script)
    files = source.read([name for name in names if name.endswith(".py")])
    words = {os.fsdecode(word) for file in files.values() for word in _WORD.findall(file.data)}
    sizes = {name: source.path(name).stat().st_size for name in names if name not in files}
    room = {True: bundles.MAX_BYTES - 2 * MAX_UNLISTED_BYTES, False: MAX_UNLISTED_BYTES}
    for name in sorted(sizes, key=sizes.__getitem__):
        is_named = Path(name).name in words
        room[is_named] -= sizes[name]
        if room[is_named] < 0:
            left_out[name] = _TOO_MUCH
    files |= source.read([name for name in sizes if name not in left_out])
    if stand_ins:
        return files | _stand_ins(source, left_out)
    for name, reason in left_out.items():
        if Path(name).name in words and reason != _HIDDEN:
            raise UserError(f"Cannot freeze {name}: {reason}.")
    return files


def python_modules(
    source: WorkingCopy, script: str, listed: Mapping[str, File], *, stand_ins: bool
) -> dict[str, File]:
    """A Python class's listed files, with every module around them.

    A build must get no `stand_ins` for the rest: it could take them for its inputs or outputs.
    """
    files = source.collect([script]) | dict(listed)
    names, left_out = _survey(source, str(PurePosixPath(script)))
    files |= source.read([name for name in names if name.endswith(".py")])
    if not stand_ins:
        return files
    left_out |= dict.fromkeys(names, "it is not among the bot's `files`")
    kept = {str(path) for name in files for path in (Path(name), *Path(name).parents)}
    return files | _stand_ins(source, {n: why for n, why in left_out.items() if n not in kept})


def _stand_ins(source: WorkingCopy, left_out: Mapping[str, str]) -> dict[str, File]:
    files = {LEFT_OUT: File(msgspec.json.encode(left_out, order="sorted"))}
    for name in left_out:
        is_folder = source.path(name).is_dir() or (source.folder / name).is_dir()
        files[f"{name}/.empty" if is_folder else name] = File(b"")
    return files


def _survey(source: WorkingCopy, script: str) -> tuple[list[str], dict[str, str]]:
    """The files that can be frozen, and the reason for each file or folder that cannot."""
    above = [str(folder) for folder in PurePosixPath(script).parents]
    names, left_out = [script], {}
    waiting = deque(above)
    while waiting:
        folder = waiting.popleft()
        children = source.children(folder) if os.access(source.path(folder), os.R_OK) else []
        if len(names) + len(children) > MAX_UNLISTED_FILES:
            if folder not in above:
                left_out[folder] = _TOO_MUCH
                continue
            left_out |= {name: _TOO_MUCH for name in children if name not in (script, *above)}
            children = [name for name in children if name.endswith(".py")]
            left_out = {name: why for name, why in left_out.items() if name not in children}
        for name in (name for name in children if name != script and name not in above):
            path = source.path(name)
            if reason := _HIDDEN if path.name.startswith(".") else source.obstacle(name):
                left_out[name] = reason
            elif path.is_dir():
                waiting.append(name)
            elif path.is_file() and os.access(path, os.R_OK):
                names.append(name)
    for name in _ignored_files(source):
        if left_out.keys().isdisjoint(map(str, PurePosixPath(name).parents)):
            left_out.setdefault(name, _IGNORED)
    return names, left_out


def _ignored_files(source: WorkingCopy) -> list[str]:
    """What a revision lacks because git ignores it: file by file, as far as the limit goes."""
    present, found = WorkingCopy(source.folder), list[str]()
    waiting = deque(source.ignored())
    while waiting:
        name = waiting.popleft()
        children = present.children(name) if present.path(name).is_dir() else []
        if children and len(found) + len(waiting) + len(children) <= MAX_UNLISTED_FILES:
            waiting += children
        elif not os.path.lexists(source.path(name)):
            found.append(name)
    return found
