"""The `view` command."""

import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

from botdojo.cli import output

if TYPE_CHECKING:
    from fastapi import FastAPI


def show(path: Path) -> None:
    """Serve one replay and open the browser on it. Returns on Ctrl-C."""
    from botdojo.play.replays import open_replay
    from botdojo.viewer.server import replay_app

    _serve(replay_app(open_replay(path)))


def _serve(
    app: "FastAPI", page: str = "/", *, port: int | None = None, browse: bool = True
) -> None:
    from botdojo.viewer.server import serving

    with contextlib.suppress(KeyboardInterrupt), serving(app, port) as address:
        output.say(f"Serving {address}{page} (Ctrl-C to stop)")
        if browse:
            webbrowser.open(address + page)
        threading.Event().wait()
