"""Process trees: finding, adopting and ending them."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Collection
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_KERNEL_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()


def adopt_orphans() -> None:
    """Become the parent of any descendant whose own parent dies, so that none can get away."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_with_parent() -> None:
    """Get SIGTERM when the parent dies."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def threads(pid: int) -> list[str]:
    """The `/proc` folder of each thread of a process. Empty where there is no `/proc`."""
    try:
        return [thread.path for thread in os.scandir(f"/proc/{pid}/task")]
    except OSError:
        return []


def children(pid: int) -> list[int]:
    if not _KERNEL_LISTS_CHILDREN:  # psutil reads every process there is, which takes far longer.
        import psutil

        with contextlib.suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children()]
        return []
    found: list[int] = []
    for thread in threads(pid):
        with contextlib.suppress(OSError), open(f"{thread}/children", "rb", 0) as file:  # noqa: PTH123
            found += map(int, file.read().split())
    return found


def tree(pid: int) -> list[int]:
    """A process and all its descendants, parents first."""
    found = [pid]
    for member in found:
        found += children(member)
    return found


def peak_megabytes(pid: int) -> float | None:
    """The most memory that each living process of a tree has held, summed. None off Linux."""
    kilobytes = 0
    for member in tree(pid):
        with contextlib.suppress(OSError, IndexError):
            status = Path(f"/proc/{member}/status").read_bytes()
            kilobytes += int(status.partition(b"VmHWM:")[2].split()[0])
    return round(kilobytes / 1024, 1) or None


def kill_group(leader: int) -> None:
    """Kill a process that we started in a group of its own, and that group."""
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(leader, signal.SIGKILL)


def kill_descendants(spare: Collection[int] = ()) -> None:
    """Kill and reap all below this process, except the children in `spare` and theirs."""
    immune = set(spare)
    while doomed := [child for child in children(os.getpid()) if child not in immune]:
        for pid in [member for child in doomed for member in tree(child)]:
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                pass
            except PermissionError:  # It has become another user's, through sudo.
                immune.add(pid)
        for child in set(doomed) - immune:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(child, 0)


def describe_exit(code: int) -> str:
    """`exited with status 1`, or `was killed by SIGSEGV`."""
    if code >= 0:
        return f"exited with status {code}"
    names = {member.value: member.name for member in signal.Signals}
    return f"was killed by {names.get(-code, f'signal {-code}')}"
