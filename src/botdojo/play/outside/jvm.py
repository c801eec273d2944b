"""Starting a referee's JVM quickly: in a short game, starting and compiling take most of its CPU.

The options are on the referee's own command line, so they reach no Java bot.
"""

import contextlib
import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from botdojo.play.home import home

_QUICK = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
)
_USERS_CHOICE = ("-XX:", "-Xshare", "-Xint", "-javaagent", "-agentlib")
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
_ARCHIVE_SECONDS = 120


@contextlib.contextmanager
def quick_start(words: Sequence[str], folder: Path, version: str) -> Iterator[list[str]]:
    """The command to run, which stays as it is unless it is `java` with no tuning of its own.

    A jar's first game lists the classes that it loads. They are then archived, ready parsed, for
    all later games. `version` must change whenever the jar does.
    """
    options = [*words, *" ".join(os.environ.get(name, "") for name in _OPTION_VARIABLES).split()]
    if Path(words[0]).name != "java" or any(word.startswith(_USERS_CHOICE) for word in options):
        yield list(words)
        return
    java, *arguments = words
    after_jar = arguments[arguments.index("-jar") + 1 :] if "-jar" in arguments else []
    if not (jar := next((word for word in after_jar if word.endswith(".jar")), "")):
        yield [java, *_QUICK, *arguments]
        return
    recipe = f"{version} {jar} {os.path.realpath(shutil.which(java) or java)}"
    archive = home() / "builds" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:20]}.jsa"
    if archive.exists():  # The JVM checks it against itself and the jar, and else does without.
        yield [java, *_QUICK, f"-XX:SharedArchiveFile={archive}", *arguments]
        return
    archive.parent.mkdir(parents=True, exist_ok=True)
    classes = archive.with_suffix(f".{os.getpid()}.classes")
    try:
        yield [java, *_QUICK, f"-XX:DumpLoadedClassList={classes}", *arguments]
        _make_archive(java, jar, folder, classes, archive)
    finally:
        classes.unlink(missing_ok=True)


def _make_archive(java: str, jar: str, folder: Path, classes: Path, archive: Path) -> None:
    """If the JVM cannot, the archive is an empty file, so that it is not asked again."""
    draft = classes.with_suffix(".draft")
    options = [f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={draft}"]
    with contextlib.suppress(subprocess.SubprocessError, OSError):
        command = [java, *_QUICK, "-Xshare:dump", *options, "-cp", jar]
        subprocess.run(
            command, cwd=folder, capture_output=True, timeout=_ARCHIVE_SECONDS, check=True
        )
        draft.replace(archive)
    draft.unlink(missing_ok=True)
    if not archive.exists():
        archive.touch()
