"""Telling code from comments and strings."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal

Syntax = Literal["cpp", "rust", "java", "python"]

SYNTAXES: dict[str, Syntax] = {
    **dict.fromkeys(("c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl", "ipp", "tpp"), "cpp"),
    "java": "java",
    "py": "python",
    "rs": "rust",
}
ENCODING = "latin-1"
"""It turns any bytes into text and back, so an edit changes nothing but what it means to."""

_SLASHES = r"(?P<comment>//[^\r\n]*|/\*.*?\*/)"
_STRING = r'"(?:\\.|[^"\\\n])*"'
_CHARACTER = r"'(?:\\[^'\n]+|\\'|[^'\\\n]|[\xc0-\xff][\x80-\xbf]+)'"
_NOT_CODE: dict[Syntax, str] = {
    "cpp": rf'{_SLASHES}|R"(?P<mark>\w*)\(.*?\)(?P=mark)"|{_STRING}|(?<!\d){_CHARACTER}',
    "java": rf'{_SLASHES}|""".*?"""|{_STRING}|{_CHARACTER}',
    "rust": rf'{_SLASHES}|\bb?r(?P<mark>#*)".*?"(?P=mark)|"(?:\\.|[^"\\])*"|{_CHARACTER}',
    "python": r"""(?P<comment>#[^\r\n]*)|(?P<mark>"{3}|'{3}|"|')(?:\\.|[^\\])*?(?P=mark)""",
}


def syntax_of(name: str) -> Syntax | None:
    return SYNTAXES.get(PurePosixPath(name).suffix[1:].lower())


def comments_and_strings(text: str, syntax: Syntax) -> Iterator[re.Match[str]]:
    """A comment's match has the group `comment`."""
    return re.finditer(_NOT_CODE[syntax], text, re.S)


def blanked(text: str, syntax: Syntax, *, strings: bool = True) -> str:
    """The text with spaces for its comments and strings, so that all else keeps its place."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if strings or match["comment"] else match[0]

    return re.sub(_NOT_CODE[syntax], blank, text, flags=re.S)
