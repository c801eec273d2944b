"""Digests of installed packages, by which two machines tell whether they run the same code."""

import hashlib
import importlib.util
from pathlib import Path

from botdojo.core.registry import game_package


def installed_code(game: str) -> dict[str, str]:
    """The digest of botdojo, and of the package that holds the game if that is another."""
    return {name: _digest(name) for name in ("botdojo", game_package(game)) if name}


def _digest(package: str) -> str:
    spec = importlib.util.find_spec(package)
    assert spec is not None
    digest = hashlib.sha256()
    for root in map(Path, spec.submodule_search_locations or [spec.origin or ""]):
        for file in sorted(root.rglob("*")) or [root]:
            name = file.relative_to(root)
            hidden = any(part.startswith((".", "__pycache__")) for part in name.parts)
            if file.is_file() and not hidden:
                digest.update(
                    repr(name.parts).encode() + hashlib.sha256(file.read_bytes()).digest()
                )
    return digest.hexdigest()
