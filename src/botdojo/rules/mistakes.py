"""Turning what goes wrong in a rules file into a few lines that name the user's own line."""

import contextlib
import linecache
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numba.core.errors import NumbaError, UnsupportedBytecodeError

from botdojo.core.errors import UserError
from botdojo.core.jit_checked import KernelError

_PLACE = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+)')
_NOISE = re.compile(r"Failed in \w+ mode pipeline|^\s*$|^During:")
_RECORD = re.compile(r"Record\(.*?;\d+;(?:True|False)\)")
_PLAINER = {
    r"NRT required but not enabled|Only accept returning of array passed": (
        "a kernel cannot make a list or an array, or copy a slice: "
        "use local(RECORD) for working space, and a loop to copy"
    ),
    r"Field '(\w+)' was not found in record with fields (.*)": r"no field '\1' among \2",
    r"Untyped global name '(\w+)': Cannot determine Numba type of <class 'function'>": (
        r"\1 needs @kernel above it, as a kernel calls it"
    ),
    r"Untyped global name '(\w+)': Cannot (?:determine Numba type of <class '(\w+)'>|type.*)": (
        r"a kernel cannot read \1: make it a number, a tuple or a NumPy array"
    ),
    r"NameError: (.*)": r"\1",
    r"Cannot unify (.*) and (.*) for '(\w+)\S*'.*": r"\3 is \1 in one place and \2 in another",
    r"Can't unify return type from the following types: (.*)": r"it returns unlike types: \1",
    r"No implementation of function .*?(\w+)[^\n]*? found for signature:\s+>>> (.*)": (
        r"a kernel cannot do \2"
    ),
}
"""Numba's words, and ours."""


def mistake(file: str, line: int | None, message: str) -> UserError:
    """The error for a line of a file: where, what is wrong, and the line itself."""
    linecache.checkcache(file)
    source = linecache.getline(file, line or 0).strip()
    place = Path(file).name + (f", line {line}" if line else "")
    return UserError(f"{place}: {message.rstrip('.')}." + (f"\n    {source}" if source else ""))


def mistake_in(function: Any, message: str) -> UserError:
    """The error for a whole function, at its `def`."""
    code = getattr(function, "py_func", function).__code__
    lines = enumerate(linecache.getlines(code.co_filename), 1)
    defs = (n for n, text in lines if n >= code.co_firstlineno and not text.startswith("@"))
    return mistake(code.co_filename, next(defs, code.co_firstlineno), message)


@contextlib.contextmanager
def explained(file: Path) -> Iterator[None]:
    """Report whatever a rules file's code raises, or fails to compile for, as a `UserError`."""
    try:
        yield
    except UserError:
        raise
    except KernelError as error:
        raise mistake(error.file, error.line, str(error)) from None
    except SyntaxError as error:
        raise mistake(error.filename or str(file), error.lineno, error.msg) from None
    except (NumbaError, UnsupportedBytecodeError) as error:
        places = [(Path(m["file"]), int(m["line"])) for m in _PLACE.finditer(str(error))]
        raise mistake(*_first_own(places, file), _in_plain_words(str(error))) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[::-1]
        places = [(Path(frame.filename), frame.lineno or 0) for frame in frames]
        raise mistake(*_first_own(places, file), f"{type(error).__name__}: {error}") from None


def _first_own(places: list[tuple[Path, int]], file: Path) -> tuple[str, int | None]:
    """The first place that is in the rules file, or in a module beside it."""
    own = (
        (str(path), line) for path, line in places if path.resolve().parent == file.resolve().parent
    )
    return next(own, (str(file), None))


def _in_plain_words(report: str) -> str:
    report = _RECORD.sub("record", re.sub(r"\x1b\[\d*m", "", report))
    for pattern, words in _PLAINER.items():
        if found := re.search(pattern, report):
            return found.expand(words)
    return next(line for line in report.splitlines() if not _NOISE.search(line)).strip()[:200]
