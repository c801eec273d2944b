"""An outside referee's process, with a deadline and caps on what is kept of its output."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from botdojo.play.outside.outputs import VoidGame
from botdojo.play.process import process_tree
from botdojo.play.process.launch import spawn

MAX_OUTPUT_BYTES = 16 << 20
MAX_STDERR_BYTES = 64 << 20
"""A referee that writes more than this in one game is stuck in a loop."""

_KEPT_BYTES = 1500
_SLICE = 0.05
_FIRST_PAUSE = 0.00002


class RefereeProcess:
    def __init__(self, words: Sequence[str], folder: Path, seconds: float) -> None:
        self.link, stderr = spawn(words, folder)
        self.link.log(stderr, self._keep)
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._stderr = b""
        self._stderr_bytes = 0
        self.on_stderr: Callable[[bytes], None] = lambda _: None

    def read_line(self) -> bytes:
        """The next line of output, with its ending."""
        while not (length := self.link.received.find(b"\n") + 1):
            if not self._pump():
                if self.link.received:
                    return self.link.take(len(self.link.received))
                self._check_exit()
                raise VoidGame("ended without a result")
        return self.link.take(length)

    def read_all(self) -> str:
        """Wait for the referee to exit, and return its output."""
        self.link.close_input()
        while self._pump():
            pass
        self._check_exit()
        return self.link.received.decode("utf-8-sig", errors="replace")

    def drain(self) -> None:
        """Take in all that it has written so far."""
        while self.link.pump(0):
            self._check_limits()

    def last_words(self) -> str:
        streams = {"stdout": bytes(self.link.received[-_KEPT_BYTES:]), "stderr": self._stderr}
        return "".join(
            f"\nIts {name} ended with:\n{data.decode(errors='replace').strip()}"
            for name, data in streams.items()
            if data.strip()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.link.close()

    def _pump(self) -> bool:
        """False once no more output can come."""
        self._check_limits()
        if self.link.ended:
            return False
        # A bot that has outlived the referee may hold its output open.
        return self.link.pump(_SLICE) or self.link.child.poll() is None or self.link.pump(0)

    def _check_exit(self) -> None:
        pause = _FIRST_PAUSE
        while (code := self.link.child.poll()) is None:
            self._check_limits()
            if not self.link.pump(0):
                time.sleep(pause)
                pause = min(pause * 2, _SLICE)
        if code != 0:
            raise VoidGame(process_tree.describe_exit(code))

    def _check_limits(self) -> None:
        if time.monotonic() > self._deadline:
            raise VoidGame(f"had not ended after {self._seconds:g} s")
        if len(self.link.received) > MAX_OUTPUT_BYTES:
            raise VoidGame(f"printed over {MAX_OUTPUT_BYTES >> 20} MB")
        if self._stderr_bytes > MAX_STDERR_BYTES:
            raise VoidGame(f"wrote over {MAX_STDERR_BYTES >> 20} MB to stderr")

    def _keep(self, chunk: bytes) -> None:
        self._stderr = (self._stderr + chunk)[-_KEPT_BYTES:]
        self._stderr_bytes += len(chunk)
        self.on_stderr(chunk)
