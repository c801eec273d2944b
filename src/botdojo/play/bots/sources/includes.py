"""Finding the local files that a source file includes or imports, and those that they do."""

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.play.bots.sources import cargo
from botdojo.play.bots.sources.lexing import ENCODING, blanked, syntax_of

MAX_FILES = 2000
SCRIPTS = (".py", ".js", ".rb")
KAGGLE_FOLDER = "/kaggle_simulations/agent"
"""Where Kaggle unpacks an agent, and so what its code calls its own folder."""
ENTRY_POINT = re.compile(r"\b(?:int|void|auto|fn|func)\s+main\s*\(")

_INCLUDE = re.compile(r'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)', re.M)
_INCLUDE_FOLDERS = (".", "include", "src", "..", "../include")
"""From the main file's folder: where a build of the user's own would look for headers."""
_UNIT_SUFFIXES = (".cpp", ".cc", ".cxx", ".c")
RUST_MODULE = re.compile(
    r'(?:#\[path\s*=\s*"([^"]+)"\]\s*)?(?:pub(?:\([^)]*\))?\s+)?\bmod\s+(\w+)\s*;'
)
_JAVA_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")
_JAVA_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w.]+)")
_QUOTED_PATH = re.compile(r"""["']([\w./ +-]{1,200})["']""")
_SHELL_WORD = re.compile(r"(?<![\w.+-])[\w.][\w./+-]*")


@dataclass
class Reached:
    """Absolute paths, in the order in which they were found."""

    code: list[Path]
    """The main file first."""
    units: list[Path] = field(default_factory=list)
    """Those to give the compiler beside the main file."""
    include_folders: list[Path] = field(default_factory=list)
    data: list[Path] = field(default_factory=list)
    """The other files that strings in the code name."""


_Needs = Callable[[Path, str, Reached], Iterator[Path]]


def reach(main: Path) -> Reached:
    reached = Reached([main])
    needs = _shell_needs if main.suffix == ".sh" else _needs_of(main)
    for path in reached.code:  # It grows meanwhile.
        text = path.read_bytes().decode(ENCODING)
        for found in map(_normal, needs(path, text, reached)):
            _add(reached.code, found)
        if syntax := syntax_of(path.name):
            text = blanked(text, syntax, strings=False)
        for name in _QUOTED_PATH.findall(text.replace(f"{KAGGLE_FOLDER}/", "")):
            for found in _files(_normal(folder / name) for folder in (path.parent, main.parent)):
                if not name.startswith("/") and found.suffix not in (".log", ""):
                    _add(reached.data, found)
        if len(reached.code) + len(reached.data) > MAX_FILES:
            raise UserError(f"{main.name} needs more than the limit of {MAX_FILES:,} files.")
    reached.data = [path for path in reached.data if path not in reached.code]
    return reached


def find_include(name: str, includer: Path, main: Path) -> tuple[Path, Path] | None:
    """The local file of an `#include`, and the folder that it was found from."""
    for folder in (includer.parent, *(main.parent / each for each in _INCLUDE_FOLDERS)):
        if (folder / name).is_file():
            return _normal(folder / name), _normal(folder)
    return None


def _cpp_needs(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    main = reached.code[0]
    for bracket, name in _INCLUDE.findall(blanked(text, "cpp", strings=False)):
        # A program called `random` beside the source is not what `<random>` means.
        is_local = not name.startswith("/") and (bracket == '"' or "." in name)
        if not (found := is_local and find_include(name, path, main)):
            continue
        header, folder = found
        if bracket == "<" or folder != path.parent:
            _add(reached.include_folders, folder)
        yield header
        if header in reached.units:
            reached.units.remove(header)
        folders = (header.parent, header.parent / "../src", main.parent)
        twins = (_normal(f / f"{header.stem}{s}") for f in folders for s in _UNIT_SUFFIXES)
        unit = next(_files(twins), None)
        if unit and unit not in reached.code and not _has_entry_point(unit):
            reached.units.append(unit)
            yield unit


def rust_module_file(declaration: re.Match[str], declarer: Path, main: Path) -> Path | None:
    """The file of a match of `RUST_MODULE`."""
    given, name = declaration.groups()
    owns_folder = declarer == main or declarer.name in ("mod.rs", "lib.rs")
    folder = declarer.parent if owns_folder else declarer.with_suffix("")
    folder = folder.joinpath(*_open_modules(declaration.string[: declaration.start()]))
    usual = [folder / f"{name}.rs", folder / name / "mod.rs"]
    return next(_files([declarer.parent / given] if given else usual), None)


def _open_modules(code: str) -> list[str]:
    """The names of each `mod name {` that this much of a file has not closed."""
    blocks: list[str] = []
    for brace in re.finditer(r"(?:\bmod\s+(\w+)\s*)?\{|\}", blanked(code, "rust")):
        blocks = blocks[:-1] if brace[0] == "}" else [*blocks, brace[1]]
    return list(filter(None, blocks))


def _rust_needs(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    if (package := cargo.package_of(reached.code[0])) and cargo.uses([path], package.name):
        yield from _files([package.library])
    for declaration in RUST_MODULE.finditer(blanked(text, "rust", strings=False)):
        if file := rust_module_file(declaration, path, reached.code[0]):
            yield file
    yield from _files(path.parent / name for name in re.findall(r'include!\("([^"]+)"', text))


def _java_needs(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    code = blanked(text, "java")
    package = _JAVA_PACKAGE.search(code)
    root = _normal(path.parent.joinpath(*[".."] * (package[1].count(".") + 1 if package else 0)))
    folders = [path.parent]
    for imported in _JAVA_IMPORT.findall(code):
        parts = imported.strip(".").split(".")
        folders += [root.joinpath(*parts[:length]) for length in range(1, len(parts) + 1)]
    declared = set(re.findall(r"\b(?:class|enum|interface|record)\s+(\w+)", code))
    names = set(re.findall(r"\b[A-Z]\w*", code)) - declared
    for folder in dict.fromkeys(folders):
        for found in sorted(folder.glob("*.java")):
            if found.stem in names and found not in reached.code:
                reached.units.append(found)
                yield found


def _python_needs(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    try:
        tree = ast.parse(text.encode(ENCODING), path.name)
    except (SyntaxError, ValueError) as error:
        raise UserError(f"Cannot read {path.name}: {error}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            folder, modules = reached.code[0].parent, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            up = path.joinpath(*[".."] * node.level)
            folder = _normal(up) if node.level else reached.code[0].parent
            modules = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for module in modules:
            yield from module_files(module, [folder])


def module_files(module: str, folders: Iterable[Path]) -> Iterator[Path]:
    """The files, below any of `folders`, of a Python module and of the packages that it is in."""
    parts = [part for part in module.split(".") if part]
    for folder in folders:
        for length in range(1, len(parts) + 1):
            stem = folder.joinpath(*parts[:length])
            yield from _files([Path(f"{stem}.py"), stem / "__init__.py"])


def _quoted_code(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    """In any other language: files of the same kind that a string names, as `require` does."""
    for name in _QUOTED_PATH.findall(text) if "\0" not in text else ():
        named = (Path(f"{path.parent / name}{suffix}") for suffix in ("", path.suffix))
        yield from (f for f in _files(named) if f.suffix == path.suffix and name[0] != "/")


def _shell_needs(path: Path, text: str, reached: Reached) -> Iterator[Path]:
    """A shell script names files without quotes, and may start a script of any language."""
    if path.suffix != ".sh":
        yield from _needs_of(path)(path, text, reached)
        return
    words = _SHELL_WORD.findall(re.sub(r"(?m)(^|\s)#.*|>+\s*\S+", "", text))
    for found in _files(_normal(reached.code[0].parent / word) for word in words):
        if found.suffix in (".sh", *SCRIPTS):
            yield found
        else:
            _add(reached.data, found)


def _needs_of(path: Path) -> _Needs:
    return _NEEDS.get(syntax_of(path.name) or "", _quoted_code)


_NEEDS: dict[str, _Needs] = {
    "cpp": _cpp_needs,
    "java": _java_needs,
    "python": _python_needs,
    "rust": _rust_needs,
}


def _has_entry_point(path: Path) -> bool:
    return bool(ENTRY_POINT.search(blanked(path.read_bytes().decode(ENCODING), "cpp")))


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    return filter(os.path.isfile, paths)


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _add(paths: list[Path], path: Path) -> None:
    if path not in paths:
        paths.append(path)
