"""Rust: each `mod name;` gets its file as a body, and each `include!` its file's text."""

import re
from pathlib import Path

from botdojo.export.joining.reading import mistake, read_source
from botdojo.play.bots.sources.includes import RUST_MODULE, rust_module_file
from botdojo.play.bots.sources.lexing import blanked

_INCLUDE = re.compile(r'\binclude(_str)?!\(\s*"([^"]+)"\s*\)')


def join_rust(main: Path) -> str:
    return _expanded([main])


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
