"""Rust: each `mod name;` gets its file as a body, and each `include!` its file's text.

The library of a Cargo package becomes a module of its name.
"""

import re
from pathlib import Path

from botdojo.export.joining.reading import mistake, read_source
from botdojo.play.bots.sources import cargo
from botdojo.play.bots.sources.includes import RUST_MODULE, reach, rust_module_file
from botdojo.play.bots.sources.lexing import blanked

_INCLUDE = re.compile(r'\binclude(_str)?!\(\s*"([^"]+)"\s*\)')
_INNER_ATTRIBUTES = re.compile(r"\A(?:\s*#!\[[^\]]*\])*\s*")
"""They must come first in a file."""


def join_rust(main: Path) -> str:
    text, package = _expanded([main]), cargo.package_of(main)
    if not (package and package.library in reach(main).code):
        return text
    name = package.name
    library = _in_code(r"\bcrate::(?!\w+!)", f"crate::{name}::", _expanded([package.library]))
    text = _in_code(rf"(?:#\[macro_use\]\s*)?\bextern\s+crate\s+{name}\s*;", "", text)
    text = _in_code(rf"(?<![\w:]){name}::", f"crate::{name}::", text)
    start = len(text) - len(_INNER_ATTRIBUTES.sub("", blanked(text, "rust"), count=1))
    return f"{text[:start]}#[macro_use]\npub mod {name} {{\n{library}}}\n{text[start:]}"


def _in_code(pattern: str, new: str, text: str) -> str:
    """Replace outside strings and comments."""
    for match in reversed(list(re.finditer(pattern, blanked(text, "rust")))):
        text = text[: match.start()] + new + text[match.end() :]
    return text


def _expanded(chain: list[Path]) -> str:
    """The last of `chain`, each of which brings in the next."""
    path = chain[-1]
    text = read_source(path)
    code, bare = blanked(text, "rust", strings=False), blanked(text, "rust")
    found = [*RUST_MODULE.finditer(code), *_INCLUDE.finditer(code)]
    for match in sorted(found, key=lambda match: -match.start()):
        is_module = match.re is RUST_MODULE
        file = rust_module_file(match, path, chain[0]) if is_module else path.parent / match[2]
        if not (file and file.is_file()) or bare[match.end() - 1] == " ":
            continue
        if any(file.samefile(outer) for outer in chain):
            raise mistake(path, text, match.start(), f"{file.name} ends up including itself.")
        start, end = match.span()
        if is_module:
            start, new = end - 1, f" {{\n{_expanded([*chain, file])}}}"
        elif match[1]:
            new = _raw_string(file.read_text("utf-8"))
        else:  # As an item, it needs no semicolon.
            new = _expanded([*chain, file])
            end += not code[:start].rpartition("\n")[2].strip() and code[end] == ";"
        text = text[:start] + new + text[end:]
    return text


def _raw_string(text: str) -> str:
    marks = "#" * (1 + max(map(len, re.findall("#+", text)), default=0))
    return f'r{marks}"{text}"{marks}'
