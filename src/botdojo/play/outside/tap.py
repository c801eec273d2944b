"""Run a bot, passing its streams through and recording them: `tap.py RECORD COMMAND...`.

This file runs as a script in front of each bot, on the referee's clock, so it imports very little.
"""

import os
import select
import struct
import sys

EVENT = struct.Struct("<BdI")
"""The stream (0 input, 1 output, 2 stderr), the time, and the length of the bytes that follow."""
MAX_RECORD_BYTES = 64 << 20
INPUT, OUTPUT, LOG = 0, 1, 2


def tap(path: str, command: list[str]) -> int:
    import time

    record = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    (its_input, to_it), (from_it, its_output), (log, its_log) = os.pipe(), os.pipe(), os.pipe()
    ends = (its_input, its_output, its_log)
    actions = [(os.POSIX_SPAWN_DUP2, end, stream) for stream, end in enumerate(ends)]
    pid = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
    for end in ends:
        os.close(end)
    os.set_blocking(to_it, False)
    streams = {log: LOG, from_it: OUTPUT, INPUT: INPUT}  # A turn's log comes before its reply.
    unsent, room = b"", MAX_RECORD_BYTES
    while from_it in streams or log in streams:
        readable, writable, _ = select.select(list(streams), [to_it] if unsent else [], [])
        if writable:
            unsent = _send(to_it, unsent)
        for source in readable:
            stream, chunk = streams[source], os.read(source, 1 << 16)
            if not chunk:
                del streams[source]
            elif room > 0:
                room -= os.write(record, EVENT.pack(stream, time.monotonic(), len(chunk)) + chunk)
            if stream == INPUT:
                unsent += chunk
            else:
                _forward(stream, chunk)
        if INPUT not in streams and not unsent and to_it >= 0:
            os.close(to_it)
            to_it = -1
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _send(descriptor: int, data: bytes) -> bytes:
    try:
        return data[os.write(descriptor, data) :]
    except BrokenPipeError:
        return b""


def _forward(stream: int, chunk: bytes) -> None:
    """Referees read little of a bot's stderr, so overlays would block it: that stays with us."""
    if stream == OUTPUT:
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    sys.exit(tap(sys.argv[1], sys.argv[2:]))
