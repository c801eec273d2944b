"""The grammar of a BOT. Nothing else takes one apart."""

import os
import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from botdojo.core.params import Value, assignments, split_assignments
from botdojo.play.bots.sources.languages import RULES
from botdojo.play.config import NAME

if TYPE_CHECKING:
    from botdojo.core.bot import Bot

type AnyBot = str | type[Bot[Any, Any]]
"""What the Python API takes for a BOT."""

_ENDINGS = r"(?:@(?P<rev>[^:]+))?(?::(?P<params>.*?))?(?:@(?P<late_rev>[^:=,]+))?"
_CLASS = re.compile(rf"(?P<head>(?P<file>.+\.py):(?P<class>\w+)){_ENDINGS}")
_NAMED = re.compile(rf"(?P<head>{NAME.pattern}){_ENDINGS}")
_PATH = re.compile(rf"(?P<head>[^:]+?){_ENDINGS}")


@dataclass(frozen=True)
class _Spec:
    head: str
    """The BOT without its revision and parameters."""
    revision: str = ""
    typed_params: str = ""

    @property
    def params(self) -> dict[str, str]:
        return split_assignments(filter(str.strip, self.typed_params.split(",")))

    def with_params(self, values: Mapping[str, Value]) -> str:
        """The BOT that has these parameters instead."""
        revision = f"@{self.revision}" if self.revision else ""
        return f"{self.head}{revision}:{','.join(assignments(values))}"


@dataclass(frozen=True)
class Named(_Spec):
    """Built in, added, or in `botdojo.toml`. If no bot has the name, a program on the PATH."""


@dataclass(frozen=True, kw_only=True)
class ClassInFile(_Spec):
    file: Path
    name: str


@dataclass(frozen=True)
class Source(_Spec):
    """A source file, or a folder of them."""


@dataclass(frozen=True)
class CommandLine(_Spec):
    pass


BotSpec = Named | ClassInFile | Source | CommandLine


def parse(text: str, names: Container[str] = (), suffixes: Container[str] = RULES) -> BotSpec:
    """`names`, in lower case, come before files. `suffixes` are those of source files."""
    text = text.strip()
    if match := _CLASS.fullmatch(text):
        return ClassInFile(*_parts(match), file=Path(match["file"]), name=match["class"])
    named = _NAMED.fullmatch(text)
    if named and named["head"].lower() in names:
        return Named(*_parts(named))
    if _is_source(Source(text), suffixes):  # Its path may hold any character.
        return Source(text)
    if (match := _PATH.fullmatch(text)) and _is_source(Source(*_parts(match)), suffixes):
        return Source(*_parts(match))
    return Named(*_parts(named)) if named else CommandLine(text)


def _parts(match: re.Match[str]) -> tuple[str, str, str]:
    return match["head"], match["rev"] or match["late_rev"] or "", match["params"] or ""


def _is_source(spec: Source, suffixes: Container[str]) -> bool:
    # Unlike those of `Path`, these tests do not raise for a command line that is too long.
    if os.path.isdir(spec.head):  # noqa: PTH112
        return True
    is_one_word = not re.search(r"\s", spec.head)
    is_there = os.path.isfile(spec.head) or is_one_word  # noqa: PTH113 (Else it is reported missing.)
    return is_there and Path(spec.head).suffix[1:].lower() in suffixes
