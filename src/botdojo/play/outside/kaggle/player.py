"""Kaggle's own player, as a document for a sandboxed frame. Its code is the installed package's."""

import json
import re

from botdojo.core.registry import KAGGLE
from botdojo.core.replay import Replay
from botdojo.play.outside.kaggle import package

_EPISODE = "the episode goes here"
_POLICY = (
    '<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:\">"
)
"""On top of the page's own policy, which lets only scripts with its nonce run."""
_FETCHED = re.compile(r"""<link\s[^>]*href=["']https?:[^>]*>""")
_SCRIPT = re.compile(r"<script\b(.*?</script>)", re.DOTALL)


def has_player(replay: Replay) -> bool:
    return bool(replay.engine_replay) and replay.result.game.startswith(KAGGLE)


def player_document(replay: Replay, nonce: str) -> str:
    """Raises `UserError` if the package is missing. The episode gets in only as a string."""
    assert replay.engine_replay is not None
    environment = package.make(replay.result.game.removeprefix(KAGGLE))
    page = environment.render(mode="html", environment=_EPISODE, controls=False, playing=False)
    page = _SCRIPT.sub(rf'<script nonce="{nonce}"\1', _FETCHED.sub("", page))
    text = json.dumps(replay.engine_replay.data.decode(errors="replace")).replace("<", r"\u003c")
    return _POLICY + page.replace(f'"{_EPISODE}"', f"JSON.parse({text})", 1)
