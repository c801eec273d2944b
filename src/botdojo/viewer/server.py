"""The web server. It listens on loopback, only reads, and takes no file name from a request."""

import contextlib
import errno
import socket
import threading
from collections.abc import Iterator
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles

from botdojo.core.errors import UserError
from botdojo.core.replay import Replay
from botdojo.play.process.launch import LOOPBACK
from botdojo.viewer.comparison import Comparison
from botdojo.viewer.pages import STATIC, player_page, render
from botdojo.viewer.reel import Reel

USUAL_PORT = 8642


def new_app() -> FastAPI:
    """What every site of ours shares: the static files, the errors and the check of the host."""
    app = FastAPI(openapi_url=None)
    # A page on another site could otherwise read ours, by pointing its own name at loopback.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(UserError)
    @app.exception_handler(404)
    @app.exception_handler(RequestValidationError)
    def explain(request: Request, error: Exception) -> Response:
        message = (
            str(error) if isinstance(error, UserError) else "There is nothing at this address."
        )
        if "text/html" in request.headers.get("accept", ""):
            page = render("error.html", message=message, trail=[("the start", "/")], query=None)
            return HTMLResponse(page, 404)
        return PlainTextResponse(message, 404)

    return app


def part_response(reel: Reel, name: str, fingerprint: str) -> Response:
    if fingerprint not in ("", reel.fingerprint):
        raise UserError("This address now serves another replay. Reload the page.")
    if name == "engine-replay" and (own := reel.replay.engine_replay):
        saved_as = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(own.name, '')}"}
        return Response(own.data, media_type="application/octet-stream", headers=saved_as)
    if name not in reel.parts:
        raise HTTPException(404)
    return Response(reel.part(name), media_type="application/json")


def replay_app(replay: Replay, comparison: Comparison | None = None) -> FastAPI:
    """The player, for one replay."""
    app, reel = new_app(), Reel(replay, comparison)

    @app.get("/")
    def page() -> Response:
        return HTMLResponse(player_page(reel))

    @app.get("/{name:path}")
    def part(name: str, of: str = "") -> Response:
        return part_response(reel, name, of)

    return app


@contextlib.contextmanager
def serving(app: FastAPI, port: int | None = None) -> Iterator[str]:
    """Serve in the background and give the address: by default the usual port, if it is free."""
    with _listen(port) as listener:
        # Uvicorn's own logging set-up would close every handler that the caller has.
        config = uvicorn.Config(app, log_config=None, log_level="error", ws="none", lifespan="off")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(timeout=1)


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise UserError(f"Cannot listen on port {port}: {reason}.") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
