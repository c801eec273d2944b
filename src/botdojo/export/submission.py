"""A file for a contest, and making source text fit CodinGame's limit."""

import ast
import bisect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from botdojo.core.errors import UserError
from botdojo.play.bots.sources.lexing import Syntax, comments_and_strings

MOST_CHARACTERS = 100_000

Shrink = Callable[[str, Syntax], str]

_HIDDEN = "\0"
"""Stands for a string or a comment while the spacing around it changes."""
_WORD, _SIGN = rf"[\w'\"$\x80-\U0010ffff{_HIDDEN}]", r"[-+*/%&|^<>=!:.#?~]"
_NEEDED_SPACE = re.compile(rf"{_WORD} {_WORD}|{_SIGN} {_SIGN}|\d \.|\. \d|[eEpP] [-+]|/ {_HIDDEN}")
"""A space and its two neighbours, which without it might run together."""


@dataclass(frozen=True)
class Submission:
    data: bytes
    characters: int | None
    verified_turns: int
    notes: list[str]


def characters(text: str) -> int:
    """UTF-16 code units, which is what the site counts."""
    return len(text.encode("utf-16-le")) // 2


def fitted(write: Callable[[Shrink], str]) -> tuple[str, list[str]]:
    """The text that has lost least and fits, and a note of what it has lost.

    `write` makes the text, passing each of its sources through the function that it is given.
    """
    for shrink, loss in _STAGES:
        text = write(shrink)
        if characters(text) <= MOST_CHARACTERS:
            return text, [f"To fit in {MOST_CHARACTERS:,} characters, {loss}."] if loss else []
    raise UserError(
        f"The file has {characters(text):,} characters even without comments and spacing, "
        f"and CodinGame takes {MOST_CHARACTERS:,}."
    )


def _outside_strings(text: str, syntax: Syntax, change: Callable[[str], str]) -> str:
    hidden, pieces, end = [], [], 0
    for match in comments_and_strings(text, syntax):
        hidden.append(match[0])
        pieces.append(text[end : match.start()])
        end = match.end()
    changed = change(_HIDDEN.join([*pieces, text[end:]])).split(_HIDDEN)
    return "".join(code + kept for code, kept in zip(changed, [*hidden, ""], strict=True))


def _narrowed(text: str, syntax: Syntax) -> str:
    """With one character for each level of indentation."""
    levels: list[int] = []
    if syntax == "python":
        statements = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt))
        levels = sorted({statement.col_offset for statement in statements})

    def indentation(old: re.Match[str]) -> str:
        if syntax == "python":
            return " " * bisect.bisect_left(levels, len(old[0]))
        return old[0].replace("    ", "\t")

    return _outside_strings(text, syntax, lambda code: re.sub(r"(?m)^[ \t]+", indentation, code))


def _without_comments(text: str, syntax: Syntax) -> str:
    pieces, end = [], 0
    for match in comments_and_strings(text, syntax):
        if match["comment"] or (syntax == "python" and _is_docstring(match)):
            pieces.append(text[end : match.start()] + (" " if match["comment"] else '""'))
            end = match.end()
    text = _narrowed("".join(pieces) + text[end:], syntax)
    return _outside_strings(text, syntax, _without_empty_lines)


def _is_docstring(string: re.Match[str]) -> bool:
    """Whether it starts the file, or a line of its own below a `def` or a `class`."""
    before = string.string[max(0, string.start() - 300) : string.start()]
    follows = re.search(r"(?:^|\n)[ \t]*(?:def|class) .*:\n[ \t]+$", before)
    return string[0].startswith('"""') and bool(follows or not before)


def _without_empty_lines(code: str) -> str:
    """An empty line after a backslash ends a macro, so that one stays."""
    code = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", code)
    return re.sub(r"(?<!\\)\n\n+", "\n", code)


def _without_spacing(text: str, syntax: Syntax) -> str:
    def lines(code: str) -> Iterator[str]:
        in_macro = False
        for line in code.split("\n"):
            bare = line.lstrip()
            in_macro = in_macro or (syntax == "cpp" and bare.startswith("#"))
            yield line if in_macro else line.removesuffix(bare) + _squeezed(bare)
            in_macro = in_macro and line.endswith("\\")

    return _outside_strings(_narrowed(text, syntax), syntax, lambda code: "\n".join(lines(code)))


def _squeezed(line: str) -> str:
    line = re.sub(r"[ \t]+", " ", line)
    return re.sub(" ", lambda gap: " " * bool(_NEEDED_SPACE.match(line, gap.start() - 1)), line)


def _bare(text: str, syntax: Syntax) -> str:
    text = _without_spacing(_without_comments(text, syntax), syntax)
    if syntax == "python":
        return text
    return _outside_strings(text, syntax, lambda code: re.sub(r"(?m)(?<!\\\n)^[ \t]+", "", code))


_STAGES: list[tuple[Shrink, str]] = [
    (lambda text, syntax: text, ""),
    (_narrowed, "its indentation is narrowed"),
    (_without_spacing, "the spaces within its lines are left out"),
    (_without_comments, "its comments are left out"),
    (_bare, "its comments and spacing are left out"),
]
