"""Templates, and the player's page: served, or saved whole in one file."""

import base64
import datetime
import functools
import gzip
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import jinja2

from botdojo.core.errors import UserError
from botdojo.core.params import show
from botdojo.core.replay import Replay
from botdojo.play.outside.kaggle.player import has_player, player_document
from botdojo.viewer.comparison import Comparison
from botdojo.viewer.next_steps import Step
from botdojo.viewer.reel import Reel

STATIC = Path(__file__).parent / "static"

_COMPRESSION_LEVEL = 3


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("botdojo.viewer"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=_number, percent=_percent, duration=_duration, typed=show)
    environment.globals.update(engine_player=_engine_player)
    return environment


def render(template: str, *, saved: bool = False, **values: Any) -> str:
    """A page. Its scripts and styles come from the server or, if it is `saved`, from within."""
    files = {path.name: path for path in sorted(STATIC.iterdir()) if path.is_file()}
    address = data_url if saved else _served_url
    # Modules import each other as "botdojo/NAME", which works from data URLs too.
    modules = {f"botdojo/{name}": address(path) for name, path in files.items() if ".js" in name}
    return (
        templates()
        .get_template(template)
        .render(
            saved=saved,
            origin="data:" if saved else "'self'",
            nonce=secrets.token_urlsafe(),
            modules=modules,
            static=lambda name: address(files[name]),
            **{"trail": [], **values},
        )
    )


def player_page(
    reel: Reel, *, trail: Sequence[tuple[str, str]] = (), step: Step | None = None
) -> str:
    """The player, which fetches its parts from beside its own address."""
    return render("player.html", reel=reel, parts={}, trail=trail, step=step)


def saved_page(replay: Replay, comparison: Comparison | None = None) -> str:
    """The player with the whole replay inside. Parts stay compressed until they are shown."""
    reel = Reel(replay, comparison)
    with ThreadPoolExecutor() as packer:  # zlib lets the next part be drawn meanwhile.
        parts = dict(zip(reel.parts, packer.map(_packed, map(reel.part, reel.parts)), strict=True))
    return render("player.html", saved=True, reel=reel, parts=parts, step=None)


def _engine_player(reel: Reel, nonce: str) -> dict[str, str]:
    """The `document` of a contest's own player, or the `problem` that keeps it from showing."""
    try:
        document = player_document(reel.replay, nonce) if has_player(reel.replay) else ""
    except UserError as error:
        return {"document": "", "problem": str(error)}
    return {"document": document, "problem": ""}


def _packed(part: bytes) -> str:
    return _base64(gzip.compress(part, _COMPRESSION_LEVEL, mtime=0))


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"


def _duration(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))


def _served_url(path: Path) -> str:
    return f"/static/{path.name}"


def data_url(path: Path) -> str:
    kind = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}[path.suffix]
    return f"data:{kind};charset=utf-8;base64,{_base64(path.read_bytes())}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
