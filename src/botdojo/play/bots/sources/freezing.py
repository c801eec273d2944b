"""From a source file, or a folder of them, to a frozen entrant."""

import ast
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from botdojo.core.errors import UserError, suggestion
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles, commands, freezing
from botdojo.play.bots.revisions import WorkingCopy, is_tool_folder, repository, snapshot
from botdojo.play.bots.sources import cargo
from botdojo.play.bots.sources.includes import ENTRY_POINT, MAX_FILES, SCRIPTS, Reached, reach
from botdojo.play.bots.sources.languages import NODE_PRELUDE, RULES
from botdojo.play.bots.sources.lexing import ENCODING, blanked
from botdojo.play.bots.sources.tunables import find_tunables
from botdojo.play.config import BuildRule, Config
from botdojo.play.home import CONFIG_NAME

_MAIN_NAMES = ("main", "__main__", "mybot", "bot", "player")
_OTHER_PROGRAMS = {"test", "tests", "target", "build", "node_modules"}


def source_bot(text: str, path: Path, revision: str, config: Config) -> Entrant:
    """The bot that the user typed as `text`, with the local files that it needs."""
    if not (revision or path.exists()):
        raise commands.missing_file(Path(), text.partition(":")[0])
    path, rules = path.parent.resolve() / path.name, RULES | config.languages
    top = (repository(path.parent) or path.parent) if revision else Path(path.anchor)
    with snapshot(top, revision) as source:
        base = Path(os.path.normpath(source.path(".")))
        main = Path(os.path.normpath(base / path.relative_to(top)))
        if not main.exists():
            raise source.missing(path.name)
        main = _main_file(main, rules) if main.is_dir() else main
        reached = reach(main)
        root = _root(reached)
        if not root.is_relative_to(base):
            raise UserError(f"{text} needs files outside the repository, which no revision holds.")
        folder = top / root.relative_to(base)
        files = _read(source.within(folder), root, reached)
        rule = _rule(main, rules)
        if rule is RULES["rs"] and (package := cargo.package_of(main)):
            rule, manifest = cargo.RULE, package.manifest(root, reached.code)
            files[cargo.MANIFEST] = bundles.File(manifest.encode())
        values = _placeholders(root, reached)
    sources = tuple(str(file.relative_to(root)) for file in reached.code)
    freezing.refuse_absolute_paths(folder, {name: files[name] for name in sources})
    tunables = find_tunables({name: files[name].data for name in sources})
    if NODE_PRELUDE.name in rule.run:
        files[NODE_PRELUDE.name] = bundles.File(NODE_PRELUDE.read_bytes())
    run, build = (commands.respell(line, [*values, "python"]) for line in (rule.run, rule.build))
    quoted = {name: shlex.join(words) for name, words in values.items()}
    return Entrant(
        text,
        command=commands.split(commands.fill(run, quoted)),
        fields={tunable.field.name: tunable.field for tunable in tunables},
        folder=str(folder),
        bundle=bundles.freeze(files),
        build=commands.fill(build, quoted),
        sources=sources,
    )


def frozen_module(path: Path) -> tuple[str, str]:
    """The digest of a Python file with the files that it imports or names, and its path there."""
    reached = reach(path.parent.resolve() / path.name)
    root = _root(reached)
    names = [str(file.relative_to(root)) for file in (*reached.code, *reached.data)]
    files = WorkingCopy(root).collect(names)
    freezing.refuse_absolute_paths(root, files)
    return bundles.freeze(files), names[0]


def is_plain_script(path: Path) -> bool:
    """Whether it is a program already, with nothing to tune: then it runs in place."""
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):  # noqa: PTH113 (It may be no path.)
        return False
    if not path.suffix:
        return True
    data = path.read_bytes()
    return data.startswith(b"#!") and not find_tunables({path.name: data})


def bot_class(path: Path) -> str:
    """The last class of a Python file that builds on botdojo and is no program itself, if any."""
    if path.suffix != ".py" or not path.is_file() or b"botdojo" not in (data := path.read_bytes()):
        return ""
    try:
        body = ast.parse(data).body
    except SyntaxError, ValueError:
        return ""
    runs = b"__main__" in data or any(isinstance(node, ast.While | ast.For) for node in body)
    bots = [
        node.name
        for node in body
        if isinstance(node, ast.ClassDef) and node.bases and not node.name.endswith("Params")
    ]
    return bots[-1] if bots and not runs else ""


def _main_file(folder: Path, rules: dict[str, BuildRule]) -> Path:
    candidates = [path for path in _walk(folder) if path.suffix[1:].lower() in rules]
    compiled = [path for path in candidates if ENTRY_POINT.search(path.read_text(ENCODING))]
    programs = compiled or [path for path in candidates if path.suffix in SCRIPTS]
    named = [path for path in programs if path.stem.lower() in _MAIN_NAMES]
    on_top = [path for path in programs if path.parent == folder]
    for choice in (programs, named, on_top, [path for path in named if path in on_top]):
        if len(choice) == 1:
            return choice[0]
    names = ", ".join(str(path.relative_to(folder)) for path in programs[:8])
    problem = f"several programs ({names}). Name the file" if programs else "no program"
    raise UserError(f"The folder {folder.name} holds {problem}.")


def _walk(folder: Path) -> Iterator[Path]:
    seen = 0
    for parent, children, names in os.walk(folder):
        children[:] = sorted(
            name
            for name in set(children) - _OTHER_PROGRAMS
            if not name.startswith(".") and not is_tool_folder(Path(parent, name))
        )
        if (seen := seen + len(names)) > MAX_FILES:
            raise UserError(f"{folder.name} holds over {MAX_FILES:,} files. Name the main one.")
        yield from (Path(parent, name) for name in sorted(names))


def _root(reached: Reached) -> Path:
    """The folder that holds all of it."""
    main = reached.code[0]
    folders = [path.parent for path in (*reached.code, *reached.data)] + reached.include_folders
    if main.suffix == ".py" and freezing.LOOKS_UP.search(main.read_bytes()):
        folders.append(main.parent.parent)
    return Path(os.path.commonpath(folders))


def _read(source: WorkingCopy, root: Path, reached: Reached) -> dict[str, bundles.File]:
    names = [str(path.relative_to(root)) for path in (*reached.code, *reached.data)]
    files = source.collect(names)
    if names[0].endswith(".py"):  # It may import and load by names that it works out.
        files |= freezing.python_files(source, names[0], stand_ins=False)
    return files


def _rule(main: Path, rules: dict[str, BuildRule]) -> BuildRule:
    suffix = main.suffix[1:].lower()
    if os.access(main, os.X_OK) and suffix not in rules:
        return BuildRule("{file}")
    if suffix not in rules:
        raise UserError(
            f"There is no rule for .{suffix} files; [languages.{suffix}] in {CONFIG_NAME} can give "
            f"one. {suggestion(suffix, rules)}"
        )
    return rules[suffix]


def _placeholders(root: Path, reached: Reached) -> dict[str, list[str]]:
    main = reached.code[0]
    more = [f"./{unit.relative_to(root)}" for unit in reached.units]
    more += [f"-I./{folder.relative_to(root)}" for folder in reached.include_folders]
    values = {"file": [f"./{main.relative_to(root)}"], "stem": [main.stem], "more": more}
    if main.suffix.lower() == ".java":
        package, name = _main_class(blanked(main.read_text(ENCODING), "java"))
        values |= {"class": [package + name], "stem": [name]}
    return values


def _main_class(code: str) -> tuple[str, str]:
    """Its package, with a closing dot, and the top-level class that has `main`."""
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    main = ENTRY_POINT.search(code)
    classes = [
        found[1]
        for found in re.finditer(r"\bclass\s+(\w+)", code[: main.start() if main else None])
        if code.count("{", 0, found.start()) == code.count("}", 0, found.start())
    ]
    return f"{package[1]}." if package else "", classes[-1] if classes else "Player"
