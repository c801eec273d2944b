"""Run a bot, passing its streams through and recording them: `recorder.py RECORD COMMAND...`.

This file runs as a script in front of each bot, on the referee's clock, so it imports very little:
even `os` would add a third to its cost.
"""

import posix
import select
import sys
import time
from _signal import SIGPIPE, SIGTERM, signal  # type: ignore[import-not-found]
from _struct import Struct

EVENT = Struct("<BddI")
"""Its kind, the time, the seconds waited for a core so far, and the length of its bytes."""
INPUT, OUTPUT, LOG = 0, 1, 2
"""Bytes on the stream with this descriptor. An empty input is its end."""
THINKING, EXIT = 3, 4
"""The bot still owes a reply; or it has exited, with this status, while the referee listened."""
MEMORY = 5
"""The most kilobytes that the bot's processes have held."""
MAX_RECORD_BYTES = 64 << 20

_CHUNK = 1 << 16
_TURNS_A_MEASUREMENT = 8
_LOOK_SECONDS = 0.01
"""A referee may kill a late bot, and the recorder with it, so waits are written as they grow."""


class _Record:
    def __init__(self, path: str) -> None:
        # Some referees start a bot anew for each move.
        self._file = posix.open(path, posix.O_WRONLY | posix.O_CREAT | posix.O_APPEND, 0o600)
        self._room = MAX_RECORD_BYTES - posix.fstat(self._file).st_size
        self._waits: dict[str, int] = {}
        self._processes: list[str] = []
        self._turns = 0

    def add(self, kind: int, data: bytes = b"") -> None:
        if self._room > 0 or kind == EXIT:
            head = EVENT.pack(kind, time.monotonic(), sum(self._waits.values()) / 1e9, len(data))
            self._room -= posix.write(self._file, head + data)

    def measure_waits(self) -> None:
        """Ask the scheduler about each thread of the recorder, the bot and its children."""
        processes = self._processes = ["self"]
        for process in processes:
            try:
                for thread in posix.listdir(f"/proc/{process}/task"):
                    folder = f"/proc/{process}/task/{thread}"
                    self._waits[thread] = int(_words(f"{folder}/schedstat")[1])
                    processes += _words(f"{folder}/children")
            except OSError, IndexError:  # It has just exited, or this is not Linux.
                continue

    def begin_turn(self) -> None:
        self.measure_waits()
        self._turns += 1
        if self._turns < _TURNS_A_MEASUREMENT or self._turns % _TURNS_A_MEASUREMENT == 0:
            self.add(MEMORY, b"%d" % sum(map(_peak_kilobytes, self._processes[1:])))


def _peak_kilobytes(process: str) -> int:
    try:
        status = _words(f"/proc/{process}/status")
        return int(status[status.index("VmHWM:") + 1])
    except OSError, ValueError:
        return 0


def _words(path: str) -> list[str]:
    with open(path, "rb", 0) as file:  # noqa: PTH123
        return file.read().decode(errors="replace").split()


def run_recorded(path: str, command: list[str]) -> int:
    record = _Record(path)
    (its_input, to_it), (from_it, its_output) = posix.pipe(), posix.pipe()
    ends, sources = [its_input, its_output], {from_it: OUTPUT, INPUT: INPUT}
    if posix.environ.get(b"BOTDOJO_DRAW") == b"1":
        # Referees read little of a bot's stderr, so overlays would block it: that stays with us.
        log, its_log = posix.pipe()
        ends, sources = [*ends, its_log], {log: LOG, **sources}  # A log comes before its reply.
    pid = _start(command, ends)

    def pass_on(*_: object) -> None:
        posix.kill(pid, SIGTERM)
        posix._exit(128 + SIGTERM)

    signal(SIGTERM, pass_on)
    _carry(sources, to_it, record)
    code = posix.waitstatus_to_exitcode(posix.waitpid(pid, 0)[1])
    if _referee_listens():
        record.add(EXIT, b"%d" % code)
    return code if code >= 0 else 128 - code


def _start(command: list[str], ends: list[int]) -> int:
    actions = [(posix.POSIX_SPAWN_DUP2, end, stream) for stream, end in enumerate(ends)]

    def spawn(*words: str) -> int:
        return posix.posix_spawnp(
            words[0], words, posix.environ, file_actions=actions, setsigdef=[SIGPIPE]
        )

    try:
        pid = spawn(*command)
    except OSError:  # A shell runs a script that has no `#!` line, or says what is wrong.
        pid = spawn("/bin/sh", "-c", 'exec "$@"', "sh", *command)
    for end in ends:
        posix.close(end)
    return pid


def _carry(sources: dict[int, int], to_it: int, record: _Record) -> None:
    """Move bytes until the bot has closed its output."""
    posix.set_blocking(to_it, False)
    unsent, thinking = b"", False
    while sources.keys() - {INPUT}:
        pause = _LOOK_SECONDS if thinking else None
        readable, writable, _ = select.select(list(sources), [to_it] if unsent else [], [], pause)
        if not readable and not writable:
            record.measure_waits()
            record.add(THINKING)
        for source in readable:
            stream, chunk = sources[source], posix.read(source, _CHUNK)
            if stream == INPUT:
                unsent += chunk
                if not thinking:
                    record.begin_turn()
                thinking = True
            if chunk or stream == INPUT:
                record.add(stream, chunk)  # Before the referee has it, and so can end the game.
            if stream == OUTPUT:
                thinking = False
                chunk = chunk if _send_all(OUTPUT, chunk) else b""
            if not chunk:
                del sources[source]
                posix.close(source)
        if unsent:
            unsent = _send_some(to_it, unsent)
        if INPUT not in sources and not unsent and to_it >= 0:
            posix.close(to_it)
            to_it = -1


def _send_some(descriptor: int, data: bytes) -> bytes:
    """Returns what is left to send."""
    try:
        return data[posix.write(descriptor, data) :]
    except BlockingIOError:
        return data
    except ConnectionError:
        return b""


def _send_all(descriptor: int, data: bytes) -> bool:
    """False if nobody reads it any more."""
    try:
        while data:
            data = data[posix.write(descriptor, data) :]
    except ConnectionError:
        return False
    return True


def _referee_listens() -> bool:
    poller = select.poll()
    poller.register(OUTPUT, 0)  # Errors and hang-ups are always reported.
    return not poller.poll(0)


if __name__ == "__main__":
    posix._exit(run_recorded(sys.argv[1], sys.argv[2:]))
