"""A bot that gives recorded replies, one for each input: `scripted_bot.py REPLIES`.

This file runs as a script on the referee's clock. The replies are separated by NUL bytes.
"""

import os
import select
import sys

_QUIET_SECONDS = 0.002
"""An input has ended when nothing more comes for this long."""


def _read_input() -> bool:
    """False once the referee has gone."""
    while os.read(0, 1 << 16):
        if not select.select([0], [], [], _QUIET_SECONDS)[0]:
            return True
    return False


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:  # noqa: PTH123 (pathlib is slow to import.)
        replies = list(filter(None, file.read().split(b"\0")))
    while _read_input():  # Past its last reply it is silent, as a bot that timed out was.
        if replies:
            sys.stdout.buffer.write(replies.pop(0))
            sys.stdout.buffer.flush()
