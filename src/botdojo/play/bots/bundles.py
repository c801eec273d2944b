"""Frozen files, named by their content, so that an edit cannot change a run under way.

A bundle is `bundles/<digest>.zip` in botdojo's home. It is unpacked, and built, once for each
`Build`, under `builds/`; those folders can be deleted at any time between runs. Programs run in
`copies` of them.
"""

import hashlib
import io
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import filelock

from botdojo.core.errors import UserError
from botdojo.play.home import home, write_atomically

MAX_BYTES = 512 << 20
BUILD_SECONDS = 900
_BUILD_OUTPUT_CHARACTERS = 6000


class BuildFailed(UserError):
    pass


class File(NamedTuple):
    data: bytes
    executable: bool = False


class Build(NamedTuple):
    """What is done to frozen files once they are unpacked."""

    command: str = ""
    edit: Callable[[Path], None] | None = None
    """Changes the files first. Its `repr` must say all that it does."""


NO_BUILD = Build()


def freeze(files: Mapping[str, File]) -> str:
    """Store files, keyed by their relative paths, and return their digest."""
    content = hashlib.sha256()
    for name, file in sorted(files.items()):
        content.update(repr((name, file.executable, len(file.data))).encode() + file.data)
    digest = content.hexdigest()[:20]
    if not _archive(digest).exists():
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, file in files.items():
                member = zipfile.ZipInfo(name)
                member.external_attr = (0o755 if file.executable else 0o644) << 16
                archive.writestr(member, file.data, zipfile.ZIP_DEFLATED, compresslevel=1)
        receive(digest, buffer.getvalue())
    return digest


def export(digest: str) -> bytes:
    """A bundle, for `receive` on another machine."""
    try:
        return _archive(digest).read_bytes()
    except FileNotFoundError:
        raise UserError(f"The frozen files {_archive(digest)} have been deleted.") from None


def holds(digest: str, name: str) -> bool:
    """Whether this project has such frozen files, with one of that name among them."""
    if not (digest and _archive(digest).exists()):
        return False
    with zipfile.ZipFile(_archive(digest)) as archive:
        return name in archive.namelist()


def receive(digest: str, data: bytes) -> None:
    write_atomically(_archive(digest), data)


def _archive(digest: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]+", digest):
        raise UserError(f"{digest!r} is not the digest of frozen files.")
    return home() / "bundles" / f"{digest}.zip"


def unpack(digest: str, build: Build = NO_BUILD) -> Path:
    """The folder that holds a bundle's files and what `build` made of them."""
    recipe = hashlib.sha256(repr(build).encode()).hexdigest()[:8]
    folder = home() / "builds" / f"{_archive(digest).stem}-{recipe}"
    ready = folder / ".ready"
    if ready.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not ready.exists():
            shutil.rmtree(folder, ignore_errors=True)
            _extract(digest, folder)
            if build.edit:
                build.edit(folder)
            if build.command:
                run_build(build.command, folder)
            ready.touch()
    return folder


def _extract(digest: str, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(export(digest))) as archive:
            for member in archive.infolist():
                Path(archive.extract(member, folder)).chmod(member.external_attr >> 16 & 0o777)
    except zipfile.BadZipFile as error:
        raise UserError(f"The frozen files {_archive(digest)} are damaged: {error}.") from None


def run_build(command: str, folder: Path) -> None:
    """Run a build command in a shell. A failure is a `UserError` with the compiler's words."""
    try:
        done = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            # make goes by the times of files, which say nothing of how an output was made.
            env=os.environ | {"MAKEFLAGS": f"{os.environ.get('MAKEFLAGS', '')} --always-make"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"The build had not ended after {BUILD_SECONDS} s: {command}") from None
    if done.returncode != 0:
        words = done.stdout.decode(errors="replace").strip()
        if len(words) > _BUILD_OUTPUT_CHARACTERS:  # The first error is the one that matters.
            words = words[:_BUILD_OUTPUT_CHARACTERS] + "\n[...]"
        raise BuildFailed(f"The build failed: {command}\n{words}")
