"""Running the compilers that an export is checked with."""

import importlib.util
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from botdojo.core.errors import UserError

SITE_FLAGS = ("-std=gnu++17", "-Werror=return-type", "-g", "-pthread")
"""CodinGame's, among which is no -O."""
CLANG_FLAGS = ("-O3", "-fwrapv", "-ffp-contract=off", "-fno-math-errno")
"""What a translated file's pragmas ask of GCC. Clang does not read them."""
ZIG = (sys.executable, "-m", "ziglang", "cc", "-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-w")
"""Clang for any machine. Not `c++`, which would first spend minutes building the C++ library."""
NO_COMPILER = "It could not be checked, as there is no C++ compiler. Install g++."
_MOST_LINES = 12


def has_zig() -> bool:
    return importlib.util.find_spec("ziglang") is not None


def cpp_compiler() -> list[str] | None:
    """The command that is closest to the contest's, if there is any."""
    found = shutil.which("g++") or shutil.which("clang++")
    if not found:
        return None
    version = subprocess.run([found, "--version"], capture_output=True, text=True).stdout
    return [found, *SITE_FLAGS, *(CLANG_FLAGS if "clang" in version else ())]


def build(command: Sequence[str], source: Path) -> Path:
    """Compile one file, with nothing beside it, and return the program."""
    program = source.with_suffix("")
    done = subprocess.run(
        [*command, source.name, "-o", program.name],
        cwd=source.parent,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        lines = done.stderr.splitlines()
        start = next((n for n, line in enumerate(lines) if "error" in line), 0)
        shown = "\n".join(line[:200] for line in lines[start : start + _MOST_LINES])
        raise UserError(f"The exported file does not compile:\n{shown}")
    return program
