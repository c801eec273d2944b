"""Python: each module's source stands in the file as a string, from which it is imported.

So names in different modules cannot clash, and relative and circular imports work as they did.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.export.joining.reading import read_source
from botdojo.export.submission import Shrink
from botdojo.play.bots.sources.includes import reach

_SITE_VERSION = 3, 11
_TOO_NEW = {"annotationlib", "compression"}
_ON_THE_SITE = {*sys.stdlib_module_names, "numpy", "scipy", "pandas"} - _TOO_NEW
_IMPORTER = """\
import importlib.util, sys

class _Modules:
    def find_spec(self, name, path=None, target=None):
        if name in _SOURCES:
            return importlib.util.spec_from_loader(name, self, is_package=name in _PACKAGES)
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        module.__file__ = module.__name__ + ".py"
        exec(compile(_SOURCES[module.__name__], module.__file__, "exec", 0, True), vars(module))

sys.meta_path.insert(0, _Modules())
"""


def join_python(main: Path, shrink: Shrink) -> str:
    files = reach(main).code
    sources: dict[str, str] = {}
    packages: set[str] = set()
    for file in files[1:]:
        *folders, name = file.relative_to(main.parent).with_suffix("").parts
        packages |= {".".join(folders[: depth + 1]) for depth in range(len(folders))}
        parts = folders if name == "__init__" else [*folders, name]
        sources[".".join(parts)] = shrink(_for_the_site(file), "python")
    sources = dict.fromkeys(sorted(packages), "") | sources
    for file in files:
        _check_imports(file, {*_ON_THE_SITE, *sources})
    text = shrink(_for_the_site(main), "python")
    if not sources:
        return text
    lines = text.split("\n")
    top = max(
        (node.end_lineno or 0 for node in ast.parse(text).body if _is_future(node)), default=0
    )
    entries = (f"_SOURCES[{name!r}] = {_quoted(source)}" for name, source in sources.items())
    header = [f"_SOURCES, _PACKAGES = {{}}, {sorted(packages)}", *entries, _IMPORTER]
    return "\n".join([*lines[:top], *header, *lines[top:]])


def _for_the_site(file: Path) -> str:
    """The site's Python is older. It would also evaluate annotations that look ahead, and fail."""
    text = read_source(file)
    try:
        tree = ast.parse(text, feature_version=_SITE_VERSION)
    except SyntaxError as error:
        raise UserError(
            f"{file}, line {error.lineno}: {error.msg}. CodinGame has Python 3.{_SITE_VERSION[1]}."
        ) from None
    if not any(
        getattr(node, "annotation", None) or getattr(node, "returns", None)
        for node in ast.walk(tree)
    ):
        return text
    lines, top = text.split("\n"), tree.body[0].end_lineno if ast.get_docstring(tree) else 0
    return "\n".join([*lines[:top], "from __future__ import annotations", *lines[top:]])


def _is_future(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _quoted(source: str) -> str:
    escaped = source.replace("\\", "\\\\").replace("'''", r"\'\'\'")
    return f"'''\\\n{escaped}'''"


def _check_imports(file: Path, known: set[str]) -> None:
    """Those that always run. One inside `try` or `if` is the bot's own business."""
    for node in ast.parse(read_source(file)).body:
        for module in _imported(node):
            if module.partition(".")[0] not in known:
                raise UserError(f"{file}, line {node.lineno}: CodinGame has no module {module}.")


def _imported(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
