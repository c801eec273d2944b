"""Finding a kernel's syntax tree, and the comments around it and around the constants it reads."""

import ast
import builtins
import copy
import functools
import inspect
import io
import linecache
import sys
import tokenize
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from botdojo.core.errors import UserError

Namespace = Mapping[str, Any]


class Untranslatable(Exception):
    """What is wrong, and what to write instead. `File.refusal` adds where."""

    node: ast.AST | None = None


@dataclass(frozen=True, eq=False)
class File:
    path: str
    text: str
    tree: ast.Module
    comments: dict[int, str]
    """By line, without the `#`."""

    def refusal(self, line: int, reason: object) -> UserError:
        quoted = self.text.split("\n")[line - 1].strip()
        return UserError(f"{self.path}, line {line}, cannot be exported:\n    {quoted}\n{reason}")

    def comments_above(self, node: ast.stmt | ast.keyword) -> list[str]:
        lines, line = self.text.split("\n"), node.lineno
        while line - 1 in self.comments and lines[line - 2].lstrip().startswith("#"):
            line -= 1
        return [self.comments[above] for above in range(line, node.lineno)]

    def comments_in(self, first: int, last: int | None) -> list[str]:
        return [self.comments[n] for n in range(first, (last or first) + 1) if n in self.comments]

    def spelling(self, node: ast.expr) -> str:
        line = self.text.split("\n")[node.lineno - 1].encode()
        return line[node.col_offset : node.end_col_offset].decode()


@functools.lru_cache(maxsize=256)
def _parse(path: str, text: str) -> File:
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    comments = {
        token.start[0]: token.string[1:].strip()
        for token in tokens
        if token.type == tokenize.COMMENT and not token.string.startswith(("# type:", "# noqa"))
    }
    return File(path, text, ast.parse(text), comments)


def _file(path: str, namespace: Namespace) -> File:
    linecache.checkcache(path)
    return _parse(path, "".join(linecache.getlines(path, dict(namespace))))


def tree_of(function: FunctionType) -> tuple[File, ast.FunctionDef]:
    """A copy of a function's definition, for the caller to change."""
    code = function.__code__
    file = _file(code.co_filename, function.__globals__)
    for node in ast.walk(file.tree):
        if isinstance(node, ast.FunctionDef):
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if (node.name, first_line) == (code.co_name, code.co_firstlineno):
                return file, copy.deepcopy(node)
    raise UserError(
        f"{code.co_filename}, line {code.co_firstlineno}, cannot be exported: "
        f"the source of {code.co_name} is not there. Write it with `def`, in a file."
    )


def scope_of(function: FunctionType) -> dict[str, Any]:
    """All that a name which is not local can mean."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    free = {name: cell.cell_contents for name, cell in cells}
    return vars(builtins) | function.__globals__ | free


@dataclass(frozen=True)
class Definition:
    """The statement that gives a global its value."""

    file: File
    statement: ast.Assign | ast.AnnAssign
    notes: list[str]
    """Its comments, and the docstring below it."""


def definition_of(name: str, namespace: Namespace) -> Definition | None:
    """Follows imports to the module that assigns the name."""
    if not str(namespace.get("__file__")).endswith(".py"):
        return None
    file = _file(namespace["__file__"], namespace)
    body = file.tree.body
    for statement, below in zip(body, [*body[1:], None], strict=False):
        if isinstance(statement, ast.Assign | ast.AnnAssign) and name in _assigned(statement):
            notes = file.comments_above(statement) + file.comments_in(statement.lineno, None)
            return Definition(file, statement, notes + docstring_lines(below))
        if isinstance(statement, ast.ImportFrom) and statement.module in sys.modules:
            for alias in statement.names:
                if (alias.asname or alias.name) == name:
                    return definition_of(alias.name, vars(sys.modules[statement.module]))
    return None


def _assigned(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def docstring_lines(statement: ast.stmt | None) -> list[str]:
    """The text of a statement that is only a string."""
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return inspect.cleandoc(text).splitlines()
    return []


def comment(note: str) -> str:
    """A line of C++. A backslash at its end would swallow the next."""
    return f"// {note}".rstrip("\\ ")
