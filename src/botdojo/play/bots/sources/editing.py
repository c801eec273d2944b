"""Changing a source's tunable constants: to other values, or to be read from the environment."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from botdojo.core.params import Value, variable
from botdojo.core.referee import Entrant
from botdojo.play.bots.sources.lexing import ENCODING, blanked, syntax_of
from botdojo.play.bots.sources.tunables import Tunable, find_tunables, literal_for

_BOM = "\xef\xbb\xbf"
_CPP_HEADER = "#include <stdlib.h>\n#line 1\n"
_RUST_CONSTANT = re.compile(r"\b(?:const|static)(\s+\w+\s*:\s*)(\w+)")

_Change = tuple[tuple[int, int], str]
"""A span of a file's text, and what replaces it."""


@dataclass(frozen=True)
class SourceEdit:
    """A `Build.edit`."""

    files: tuple[str, ...]
    values: tuple[tuple[str, Value], ...]
    read_at_start: tuple[str, ...]

    def __call__(self, folder: Path) -> None:
        files = {name: (folder / name).read_bytes() for name in self.files}
        for name, data in edited(files, dict(self.values), self.read_at_start).items():
            (folder / name).write_bytes(data)


def edit_for(entrant: Entrant) -> SourceEdit | None:
    """None if the bot's files are built as they are."""
    values = tuple(
        (name, value)
        for name, value in sorted(entrant.params.items() if entrant.sources else ())
        if name not in entrant.read_at_start and value != entrant.fields[name].default
    )
    changed = values or entrant.read_at_start
    return SourceEdit(entrant.sources, values, entrant.read_at_start) if changed else None


def edited(
    files: Mapping[str, bytes], values: Mapping[str, Value], read_at_start: Collection[str] = ()
) -> dict[str, bytes]:
    """The files with these values written in. Every other byte stays as it is."""
    tunables = find_tunables(files)
    result = {}
    for name, data in files.items():
        text = data.decode(ENCODING)
        changes: list[_Change] = []
        for tunable in tunables:
            field = tunable.field
            if field.name in read_at_start:
                changes += _reading_at_start(tunable, name, text)
            elif tunable.file == name and values.get(field.name, field.default) != field.default:
                changes.append((tunable.value, literal_for(tunable, text, values[field.name])))
        for span, new in sorted(set(changes), reverse=True):
            text = text[: span[0]] + new + text[span[1] :]
        result[name] = text.encode(ENCODING)
    return result


def _reading_at_start(tunable: Tunable, file: str, text: str) -> list[_Change]:
    syntax = syntax_of(tunable.file)
    if syntax == "rust":
        return _in_rust(tunable, file, text)
    if file != tunable.file:
        return []
    name, kind = f'"{variable(tunable.field.name)}"', tunable.field.kind
    if syntax == "python":
        convert = "bool(int({}))" if kind == "bool" else kind + "({})"
        return [(tunable.literal, convert.format(f'__import__("os").environ[{name}]'))]
    if syntax == "cpp":
        return _in_cpp(tunable, text, name)
    if text[slice(*tunable.value)].isalpha():
        return [(tunable.literal, f'System.getenv({name}).equals("1")')]
    java_type = re.search(r"\b(?:double|float|long|int|short|byte)\b", text[slice(*tunable.line)])
    parse = "Double.parseDouble" if kind == "float" else "Long.parseLong"
    return [(tunable.literal, f"({java_type and java_type[0]}) {parse}(System.getenv({name}))")]


def _in_cpp(tunable: Tunable, text: str, name: str) -> list[_Change]:
    """The lambda keeps the value, as a macro or a local constant may be in an inner loop."""
    is_float, literal = tunable.field.kind == "float", text[slice(*tunable.literal)]
    kind = "double" if is_float and literal.lstrip("+-").isdigit() else f"decltype({literal})"
    read = f"strtod(getenv({name}), 0)" if is_float else f"strtoll(getenv({name}), 0, 10)"
    top = len(_BOM) if text.startswith(_BOM) else 0
    changes = [
        ((top, top), _CPP_HEADER),
        (tunable.literal, f"[] {{ static const auto value = {kind}({read}); return value; }}()"),
    ]
    if keyword := re.compile(r"\bconstexpr\b").search(text, *tunable.line):
        words = text[slice(*tunable.line)].split()
        needs_inline = "static" in words and "inline" not in words  # For a class's member.
        changes.append((keyword.span(), "inline const" if needs_inline else "const"))
    return changes


def _in_rust(tunable: Tunable, file: str, text: str) -> list[_Change]:
    """The constant becomes a lazy static, so each use of it gets a `*`."""
    name = tunable.field.name
    code = re.sub(r"\buse\s[^;]*;", lambda use: " " * len(use[0]), blanked(text, "rust"))
    own = range(*tunable.line) if file == tunable.file else range(0)
    changes = [
        (use.span(), f"(*{use[0]})")
        for use in re.finditer(rf"(?<![\w.])(?:\w+::)*{name}\b|(?<=\.\.){name}\b", code)
        if use.start() not in own
    ]
    if declared := _RUST_CONSTANT.search(text, own.start, own.stop):
        convert = ' == "1"' if declared[2] == "bool" else ".parse().unwrap()"
        read = f'std::env::var("{variable(name)}").unwrap(){convert}'
        changes += [
            (declared.span(), f"static{declared[1]}std::sync::LazyLock<{declared[2]}>"),
            (tunable.literal, f"std::sync::LazyLock::new(|| {read})"),
        ]
    elif own:  # Such as a `let`. This cannot compile, so its values get a build each.
        changes.append((tunable.literal, 'compile_error!("no constant")'))
    return changes
