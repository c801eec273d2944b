"""Turning what goes wrong in a rules file into a few lines that name the user's own line."""

import contextlib
import linecache
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numba.core.errors import NumbaError

from botdojo.core.errors import UserError
from botdojo.core.jit_checked import CompileError, KernelError

_NOISE = re.compile(r"Failed in \w+ mode pipeline|^\s*$|^During:")
_RECORD = re.compile(r"Record\(.*?;\d+;(?:True|False)\)")
_PLAINER = {
    r"NRT required but not enabled|Only accept returning of array passed": (
        "a kernel cannot make a list or an array, or copy a slice: "
        "use local(RECORD) for working space, and a loop to copy"
    ),
    r"reflected \w+.* variable '(\w+)' in globals": r"make \1 a tuple or a NumPy array",
    r"Cannot bind 'args=.* to signature '(.*?)'": r"wrong arguments for a kernel that takes \1",
    r"unsupported opcode|construct is not supported": "a kernel cannot hold this kind of statement",
    r"Invalid use of getiter": "only a range, a tuple or an array can be looped over",
    r"TypeError: (it must .*)": r"\1",
    r"Untyped global name '(\w+)': Cannot determine Numba type of <class 'function'>": (
        r"\1 needs @kernel above it, as a kernel calls it"
    ),
    r"Untyped global name '(\w+)': Cannot (?:determine Numba type of <class '(\w+)'>|type.*)": (
        r"a kernel cannot read \1: make it a number, a tuple or a NumPy array"
    ),
    r"NameError: (.*)": r"\1",
    r"Cannot unify (.*) and (.*) for": r"one value cannot be both \1 and \2",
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
    linecache.checkcache(code.co_filename)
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
    except CompileError as error:
        message, code = _in_plain_words(error.cause), error.function.__code__
        if isinstance(error.cause, KeyError):
            message = f"the record has no field {error.cause}"
        if error.line is None:
            raise mistake_in(error.function, message) from None
        raise mistake(code.co_filename, error.line, message) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[::-1]
        own = (frame for frame in frames if Path(frame.filename).parent == file.parent)
        place = next(((frame.filename, frame.lineno) for frame in own), (str(file), None))
        raise mistake(*place, _in_plain_words(error)) from None


def _in_plain_words(error: BaseException) -> str:
    report = re.sub(r"\x1b\[\d*m|Literal\[\w+\]\((.*?)\)", r"\1", str(error))
    report = _RECORD.sub("record", report)
    if not isinstance(error, NumbaError):
        report = f"{type(error).__name__}: {report}"
    for pattern, words in _PLAINER.items():
        if found := re.search(pattern, report):
            return found.expand(words)
    return next(line for line in report.splitlines() if not _NOISE.search(line)).strip()[:200]
