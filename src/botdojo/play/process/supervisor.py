"""The two processes behind a `Worker`.

The worker runs games, and after each one kills whatever it left behind. Its parent, the supervisor,
only waits: when the worker dies, or the coordinator closes its end of stdin or dies itself, the
supervisor kills everything below it. Both adopt orphans, so a bot cannot get away by detaching.
"""

import contextlib
import os
import select
import signal
import sys
import tempfile
import traceback
from multiprocessing.connection import Connection
from pty import STDIN_FILENO
from typing import NoReturn

from botdojo.play.process import process_tree

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


def supervise(channel: int) -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(1))
    process_tree.adopt_orphans()
    with tempfile.TemporaryDirectory(prefix="botdojo-") as scratch:
        worker_gone, worker_alive = os.pipe()
        if os.fork() == 0:
            tempfile.tempdir = scratch
            _work(channel)
        os.close(worker_alive)
        os.close(channel)
        try:
            select.select([STDIN_FILENO, worker_gone], [], [])
        finally:
            _clear_up()


def _work(channel: int) -> NoReturn:
    try:
        process_tree.adopt_orphans()
        process_tree.end_with_parent()
        os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN_FILENO)
        with contextlib.suppress(EOFError, ConnectionError):
            _serve(Connection(channel))
    except Exception:
        traceback.print_exc()
    finally:
        _clear_up()
        os._exit(0)


def _serve(calls: Connection) -> None:
    from botdojo.core.errors import UserError
    from botdojo.play.process.fork_client import fork_server_pids

    while True:
        function, arguments = calls.recv()
        answer: tuple[object, Exception | None]
        try:
            answer = function(*arguments), None
        except UserError as error:
            answer = None, UserError(str(error))
        except OSError as error:
            answer = None, error
        except Exception:
            answer = None, RuntimeError(f"The referee failed:\n{traceback.format_exc()}")
        process_tree.kill_descendants(spare=fork_server_pids())
        calls.send(answer)


def _clear_up() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    process_tree.kill_descendants()


if __name__ == "__main__":
    supervise(int(sys.argv[1]))
