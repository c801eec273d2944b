"""Non-blocking bytes to and from a running program."""

import math
import os
import select
import socket
import time
from collections.abc import Callable
from typing import Protocol

from botdojo.play.process import process_tree

_CHUNK = 1 << 16
_EXIT_SECONDS = 0.5
"""How long a program that has closed its output gets to finish exiting."""


class Child(Protocol):
    """The part of `subprocess.Popen` that a forked Python bot has too."""

    pid: int

    def poll(self) -> int | None: ...
    def wait(self) -> int: ...


class Link:
    """A program's input, output and stderr. The link owns the descriptors that it is given.

    Nothing moves except within `pump`, so a program that floods its output only blocks itself.
    """

    def __init__(self, child: Child) -> None:
        self.child = child
        self.received = bytearray()
        self.unsent = bytearray()
        self.ended = False
        """Whether the program has closed its output."""
        self._poller = select.poll()
        self._readers: dict[int, Callable[[int], None]] = {}
        self._input: int | None = None
        self._listener: socket.socket | None = None

    def attach(self, its_input: int | None, its_output: int) -> None:
        self._input = its_input
        if its_input is not None:
            os.set_blocking(its_input, False)
        self._watch(its_output, self._receive)

    def listen(self, listener: socket.socket) -> None:
        """Use the first connection to this socket as the program's input and output."""
        self._listener = listener
        self._watch(os.dup(listener.fileno()), self._accept)

    @property
    def connected(self) -> bool:
        return self._listener is None

    def log(self, descriptor: int, write: Callable[[bytes], None]) -> None:
        """Pass all that comes from a descriptor, such as stderr, to `write`."""

        def forward(ready: int) -> None:
            if chunk := self._read(ready):
                write(chunk)

        self._watch(descriptor, forward)

    def send(self, data: bytes) -> None:
        self.unsent += data
        self._flush()

    def pump(self, seconds: float) -> bool:
        """Move what can be moved, waiting at most `seconds` for it. False if nothing could."""
        sending = self._input if self.unsent else None
        if sending is not None:
            self._poller.register(sending, select.POLLOUT)
        ready = self._poller.poll(math.ceil(max(seconds, 0) * 1000))
        if sending is not None:
            self._poller.unregister(sending)
            self._flush()
        for descriptor, _ in ready:
            if descriptor != sending:
                self._readers[descriptor](descriptor)
        return bool(ready)

    def take(self, length: int) -> bytes:
        data = bytes(self.received[:length])
        del self.received[:length]
        return data

    def exit_code(self, seconds: float = _EXIT_SECONDS) -> int | None:
        """Give the program a moment to exit, discarding its output. None if it stays."""
        deadline = time.monotonic() + seconds
        while (code := self.child.poll()) is None and time.monotonic() < deadline:
            if not self.unsent:
                self.close_input()
            self.pump(0.001)
            self.received.clear()
        return code

    def close_input(self) -> None:
        if self._input is not None:
            os.close(self._input)
        self._input = None
        self.unsent.clear()

    def close(self) -> None:
        """Kill the program and its process group, and collect the last that it logged."""
        process_tree.kill_group(self.child.pid)
        self.child.wait()
        self.close_input()
        self.pump(0)
        self.close_input()  # That may have accepted a connection.
        for descriptor in list(self._readers):
            self._forget(descriptor)
        if self._listener is not None:
            self._listener.close()

    def _watch(self, descriptor: int, read: Callable[[int], None]) -> None:
        os.set_blocking(descriptor, False)
        self._readers[descriptor] = read
        self._poller.register(descriptor, select.POLLIN)

    def _forget(self, descriptor: int) -> None:
        del self._readers[descriptor]
        self._poller.unregister(descriptor)
        os.close(descriptor)

    def _read(self, descriptor: int) -> bytes:
        try:
            chunk = os.read(descriptor, _CHUNK)
        except BlockingIOError:
            return b""
        except ConnectionError:
            chunk = b""
        if not chunk:
            self._forget(descriptor)
        return chunk

    def _receive(self, descriptor: int) -> None:
        self.received += self._read(descriptor)
        self.ended = descriptor not in self._readers

    def _accept(self, descriptor: int) -> None:
        assert self._listener is not None
        with self._listener, self._listener.accept()[0] as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.attach(os.dup(connection.fileno()), os.dup(connection.fileno()))
        self._listener = None
        self._forget(descriptor)

    def _flush(self) -> None:
        if self._input is None or not self.unsent:
            return
        try:
            del self.unsent[: os.write(self._input, self.unsent)]
        except BlockingIOError:
            pass
        except ConnectionError:  # It may still have a reply, or a last word, on the way.
            self.close_input()
