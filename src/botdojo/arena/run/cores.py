"""How many games this machine can play at once, and how runs share it."""

import contextlib
import math
import os
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

import filelock
import msgspec
import psutil

_CPUS = Path("/sys/devices/system/cpu")
_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_SUFFIX = ".claim"


def cores() -> int:
    """The physical cores that this process may use, within its cgroups' quotas."""
    return max(1, math.floor(min([_physical(allowed_cpus()), *_quotas()])))


def allowed_cpus() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def _physical(cpus: Collection[int]) -> int:
    """Two bots on the hardware threads of one core slow each other, and no clock can tell."""
    try:
        return len({(_CPUS / f"cpu{n}/topology/thread_siblings_list").read_text() for n in cpus})
    except OSError:
        return min(len(cpus), psutil.cpu_count(logical=False) or len(cpus))


def _quotas() -> Iterator[float]:
    """In cores, for each cgroup that the process is in or under, of version 1 or 2."""
    try:
        lines = _OWN_CGROUPS.read_text().splitlines()
    except OSError:
        return
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            with contextlib.suppress(OSError, ValueError):  # No quota reads `max`, or -1.
                texts = [(_CGROUPS / controllers / group / name).read_text() for name in files]
                quota, period = map(int, " ".join(texts).split())
                if quota > 0:
                    yield quota / period


class _Wish(msgspec.Struct):
    cpus: list[int]
    workers: int | None
    """None if the run takes whatever is free."""


class CoreClaim:
    """A run's notice to the user's other runs on this machine: a file, with a lock that it holds.

    No run ever waits for another. Each reads the notices and limits itself, to no less than one
    game at a time, so runs can neither deadlock nor starve each other.
    """

    def __init__(self, workers: int | None) -> None:
        self._wish, self._cores = _Wish(allowed_cpus(), workers), cores()
        self._folder = Path(tempfile.gettempdir(), f"botdojo-runs-{os.getuid()}")
        self._path = self._folder / f"{os.urandom(8).hex()}{_SUFFIX}"
        self._held = contextlib.ExitStack()
        with contextlib.suppress(OSError):  # Then the others do not know of this run.
            self._folder.mkdir(0o700, exist_ok=True)
            self._held.enter_context(_lock(self._path))
            self._path.write_bytes(msgspec.json.encode(self._wish))

    def share(self) -> int:
        """How many games to play at once now. A count that the user gave is never cut."""
        if self._wish.workers:
            return self._wish.workers
        others = dict(self._other_wishes())
        free = self._cores - sum(wish.workers or 0 for wish in others.values())
        sharers = sorted([self._path, *(path for path, w in others.items() if not w.workers)])
        each, spare = divmod(free, len(sharers))
        return max(1, each + (sharers.index(self._path) < spare))

    def close(self) -> None:
        with self._held, contextlib.suppress(OSError):
            _remove(self._path)

    def _other_wishes(self) -> Iterator[tuple[Path, _Wish]]:
        for path in set(self._folder.glob(f"*{_SUFFIX}")) - {self._path}:
            with contextlib.suppress(OSError, msgspec.DecodeError):
                try:
                    with _lock(path):  # Its run was killed.
                        _remove(path)
                except filelock.Timeout:
                    wish = msgspec.json.decode(path.read_bytes(), type=_Wish)
                    if not set(wish.cpus).isdisjoint(self._wish.cpus):
                        yield path, wish


def _lock(claim: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(claim.with_suffix(".lock"), blocking=False, thread_local=False)


def _remove(claim: Path) -> None:
    claim.unlink(missing_ok=True)
    claim.with_suffix(".lock").unlink(missing_ok=True)
