"""Constants that a comment makes tunable: `const double FEAR = 0.9;  // tune 0.1..5 log`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from botdojo.core.errors import UserError
from botdojo.core.params import RESERVED_VARIABLES, Field, Kind, Value
from botdojo.play.bots.sources.lexing import (
    ENCODING,
    Syntax,
    blanked,
    comments_and_strings,
    syntax_of,
)

_NUMBER = r"[-+]?(?:\d[\d_']*(?:\.(?!\.)[\d_']*)?|\.\d+)(?:[eE][-+]?\d+)?"
_LITERAL = rf"(?P<literal>(?P<value>{_NUMBER}|[tT]rue|[fF]alse)(?P<suffix>[fFdDlLuUi]\w*)?)"
_DECLARATION = re.compile(
    rf"(?P<before>[^=]*?)\b(?P<name>[A-Za-z_]\w*)\s*(?P<annotation>:[^=]+)?[={{]\s*{_LITERAL}[\s}};,]*"
)
_MACRO = re.compile(
    rf"(?P<before>[^#]*#\s*define)\s+(?P<name>\w+)(?P<annotation>)\s+\(?\s*{_LITERAL}[\s)]*"
)
_COMMENT = re.compile(r"(?:/[/*]+|#+)\s*tune\b:?\s*(?P<rest>.*?)\s*(?:\*/)?", re.I | re.S)
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.=?\s*({_NUMBER})(?![\w.])\s*(log\b)?[\s:,;-]*(.*)", re.I)
_PROSE = re.compile(r"(?!log\b|\S*\.\.\S*\d)[a-z]", re.I)
"""As in `// tune this later`."""
_FLOAT_TYPE = re.compile(r"\b(?:double|float|f32|f64)\b")
_INTEGER_TYPE = re.compile(
    r"\b(?:int|long|short|byte|unsigned|size_t|u?int\d+_t|[iu](?:\d+|size))\b"
)
_EXAMPLE = "as in: const int DEPTH = 8;  // tune 4..16"


Span = tuple[int, int]


@dataclass(frozen=True)
class Tunable:
    field: Field
    file: str
    line: Span
    """Where its line is in the file's text, up to the comment."""
    value: Span
    """Where its number or its truth value is, without any suffix such as `f`."""
    literal: Span
    """The same with the suffix."""


def find_tunables(files: Mapping[str, bytes]) -> list[Tunable]:
    """Raises `UserError`, with the file and line, for a comment that makes no sense."""
    found: dict[str, Tunable] = {}
    for name, data in files.items():
        syntax = syntax_of(name)
        if syntax is None or b"tune" not in data.lower():
            continue
        text = data.decode(ENCODING)
        code = blanked(text, syntax)
        for line, rest in _tune_comments(text, code, syntax):
            try:
                tunable = _tunable(name, code, line, rest)
                if other := found.get(key := tunable.field.name.lower()):
                    raise UserError(f"{other.file} has a tunable {other.field.name} already.")
            except UserError as error:
                number = text.count("\n", 0, line[0]) + 1
                raise UserError(f"{name}, line {number}: {error}") from None
            found[key] = tunable
    return list(found.values())


def literal_for(tunable: Tunable, text: str, value: Value) -> str:
    """A value, spelt as the one that it replaces."""
    old = text[slice(*tunable.value)]
    if tunable.field.kind != "bool":
        return repr(value)
    if old.isdigit():
        return str(int(bool(value)))
    return str(value) if old.istitle() else str(value).lower()


def _tune_comments(text: str, code: str, syntax: Syntax) -> Iterator[tuple[Span, str]]:
    for match in comments_and_strings(text, syntax):
        words = (match["comment"] or "").encode(ENCODING).decode(errors="replace")
        comment = _COMMENT.fullmatch(words)
        if comment and not _PROSE.match(comment["rest"]):
            line = (text.rfind("\n", 0, match.start()) + 1, match.start())
            if code[slice(*line)].strip() or comment["rest"]:
                yield line, comment["rest"]


def _tunable(file: str, code: str, line: Span, rest: str) -> Tunable:
    declared = _MACRO.fullmatch(code, *line) or _DECLARATION.fullmatch(code, *line)
    if declared is None:
        raise UserError(f"a tune comment follows one constant with a plain value, {_EXAMPLE}")
    if declared["name"].lower() in RESERVED_VARIABLES:
        raise UserError(f"a tunable cannot be called {declared['name']}.")
    return Tunable(
        _field(declared, rest), file, line, declared.span("value"), declared.span("literal")
    )


def _field(declared: re.Match[str], rest: str) -> Field:
    name, value = declared["name"], declared["value"].lower()
    if value in ("true", "false") or (value in ("0", "1") and not rest):
        if rest:
            raise UserError(f"{name} is a switch, so its comment is just 'tune'.")
        return Field(name, "bool", value in ("true", "1"))
    if (bounds := _RANGE.fullmatch(rest)) is None:
        raise UserError(f"{name} needs a range, {_EXAMPLE}")
    default, low, high = (_number(text) for text in (value, bounds[1], bounds[2]))
    kind = _kind(declared, default, low, high)
    if not low < high:
        raise UserError(f"the range of {name} must go from low to high.")
    if bounds[3] and low <= 0:
        raise UserError(f"{name} is tuned by ratios, so its range must begin above 0.")
    default = float(default) if kind == "float" else default
    field = Field(name, kind, default, low, high, doc=bounds[4], log=bool(bounds[3]))
    field.convert(default)
    return field


def _kind(declared: re.Match[str], *numbers: float) -> Kind:
    types = " ".join(declared[part] or "" for part in ("before", "annotation", "suffix"))
    if _FLOAT_TYPE.search(types) or declared["suffix"] in ("f", "F", "d", "D"):
        return "float"
    if not _INTEGER_TYPE.search(types):
        return "float" if any(isinstance(number, float) for number in numbers) else "int"
    if any(number % 1 for number in numbers) or isinstance(numbers[0], float):
        raise UserError(f"{declared['name']} is an integer, so it takes whole numbers only.")
    return "int"


def _number(text: str) -> float:
    digits = re.sub(r"[_']", "", text)
    return float(digits) if re.search(r"[.eE]", digits) else int(digits)
