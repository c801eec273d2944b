"""A Rust bot in a Cargo package, whose library and dependencies it may use."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from botdojo.core.errors import UserError
from botdojo.play.bots.sources.lexing import ENCODING, blanked
from botdojo.play.config import BuildRule

MANIFEST = "Cargo.toml"
RULE = BuildRule(
    "./bot.out",
    "cargo build -q --release --target-dir .target"
    " && mv .target/release/the-bot bot.out && rm -r .target",
)
_DEEPEST_MAIN = 4
"""Folders up to the manifest, as from `src/bin/NAME/main.rs`."""


@dataclass(frozen=True)
class Package:
    name: str
    """As its code spells it."""
    edition: str
    library: Path
    """It may not exist."""
    dependencies: dict[str, Any]

    def manifest(self, root: Path, code: list[Path]) -> str:
        """For a build in `root` of these files alone, the main one first.

        Build scripts, other programs and the crates that only they use are left out.
        """
        head = {"name": self.name, "version": "0.0.0", "edition": self.edition}
        tables: dict[str, dict[str, Any]] = {
            "[package]": head | {"autobins": False, "build": False},
            "[workspace]": {},
            "[[bin]]": {"name": "the-bot", "path": str(code[0].relative_to(root))},
            "[dependencies]": {
                name: wanted for name, wanted in self.dependencies.items() if uses(code, name)
            },
        }
        if self.library in code:
            tables["[lib]"] = {"path": str(self.library.relative_to(root))}
        return "".join("\n".join([title, *_pairs(table), ""]) for title, table in tables.items())


def package_of(main: Path) -> Package | None:
    manifests = (folder / MANIFEST for folder in main.parents[:_DEEPEST_MAIN])
    if main.suffix != ".rs" or not (path := next(filter(Path.is_file, manifests), None)):
        return None
    try:
        manifest = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise UserError(f"Cannot read {path}: {error}.") from None
    if "name" not in (package := manifest.get("package", {})):
        return None
    library, edition = manifest.get("lib", {}), package.get("edition", "2015")
    return Package(
        library.get("name", package["name"]).replace("-", "_"),
        edition if isinstance(edition, str) else "2021",
        path.parent / library.get("path", "src/lib.rs"),
        manifest.get("dependencies", {}),
    )


def uses(code: Iterable[Path], crate: str) -> bool:
    name = re.escape(crate.replace("-", "_"))
    mention = re.compile(rf"\b(?:crate|use)\s+{name}\b|\b{name}::")
    return any(mention.search(blanked(path.read_text(ENCODING), "rust")) for path in code)


def _pairs(table: dict[str, Any]) -> list[str]:
    """Of TOML, whose strings, lists and booleans are JSON's."""
    return [
        f"{key} = "
        + (f"{{{', '.join(_pairs(value))}}}" if isinstance(value, dict) else json.dumps(value))
        for key, value in table.items()
    ]
