"""C++: each local `#include` is replaced by its file, and the other units follow the main one."""

import re
from pathlib import Path

from botdojo.export.joining.reading import mistake, read_source
from botdojo.play.bots.sources.includes import find_include, reach
from botdojo.play.bots.sources.lexing import blanked

_DIRECTIVE = re.compile(
    r"^[ \t]*#[ \t]*(?:(?P<opens>if)|(?P<closes>endif)|(?P<once>pragma[ \t]+once)"
    r'|include[ \t]*[<"](?P<name>[^>"\n]+)[>"])',
    re.MULTILINE,
)
_GUARD = re.compile(
    r"\s*(?:#\s*pragma\s+once\s*)?#\s*(?:ifndef\s+|if\s*!\s*defined[\s(]+)(\w+)[\s)]*#\s*define\s+\1\b"
)


def join_cpp(main: Path) -> str:
    reached = reach(main)
    joiner = _Joiner(main, set(reached.code))
    return "".join(joiner.expanded(unit, certain=True) for unit in (main, *reached.units))


class _Joiner:
    def __init__(self, main: Path, local: set[Path]) -> None:
        self._main, self._local = main, local
        self._open: list[Path] = []
        self._done: set[Path] = set()
        """Guarded files that are in already, whatever the macros are."""
        self._guards: dict[Path, str] = {}
        """Made up for `#pragma once`, where a file is included under an `#if`."""

    def expanded(self, path: Path, *, certain: bool) -> str:
        """`certain`: that no `#if` stands around this inclusion."""
        if path in self._done:
            return ""
        text = read_source(path)
        code = blanked(text, "cpp", strings=False)
        bare = blanked(text, "cpp")
        directives = [d for d in _DIRECTIVE.finditer(code) if "#" in bare[d.start() : d.end()]]
        has_guard, once = bool(_GUARD.match(code)), any(d["once"] for d in directives)
        if path in self._open and (has_guard or once):
            return ""
        if certain and (has_guard or once):
            self._done.add(path)
        self._open.append(path)
        pieces, end, depth = [], 0, -has_guard
        for directive in directives:
            depth += bool(directive["opens"]) - bool(directive["closes"])
            header = self._header(directive["name"], path)
            if header and self._open.count(header) > 1:
                reason = f"{header.name} ends up including itself. Put #pragma once in it."
                raise mistake(path, text, directive.start(), reason)
            if header or directive["once"]:
                inner = self.expanded(header, certain=certain and depth <= 0) if header else ""
                pieces += [text[end : directive.start()], inner]
                end = directive.end() + (text[directive.end()] == "\n")
        self._open.pop()
        body = "".join(pieces) + text[end:]
        if once and (path in self._guards or not certain):
            guard = self._guards.setdefault(path, f"INCLUDED_{len(self._guards)}")
            body = f"#ifndef {guard}\n#define {guard}\n{body}#endif\n"
        return body if path == self._main else f"// {path.name}\n{body}"

    def _header(self, name: str | None, includer: Path) -> Path | None:
        found = find_include(name, includer, self._main) if name else None
        return found[0] if found and found[0] in self._local else None
