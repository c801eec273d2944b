"""Each champion's replies over fixed seeds on a node budget, as a checksum.

A refactoring leaves them as they are. After a change that is meant to alter play, record them anew:
`python -m tests.test_fingerprints GAME`.
"""

import json
import platform
import sys
import zlib
from pathlib import Path

import pytest

from botdojo.core.game import Map
from botdojo.core.registry import find_game
from botdojo.play.local import play_here

FOLDER = Path(__file__).with_name("fingerprints")


def fingerprint(game, bots, seed, settings, map=None):
    replay = play_here(find_game(game), *bots, seed=seed, map=map and Map(map), **settings)
    replies = [move.reply for frame in replay.frames for move in frame.moves]
    return f"{len(replies)} replies, {zlib.crc32(repr(replies).encode()):08x}"


def record(game):
    """The game's file, with the fingerprints that today's code gives."""
    cases = json.loads((FOLDER / f"{game}.json").read_text())["cases"]
    cases = [case | {"fingerprint": fingerprint(game, **case["play"])} for case in cases]
    return {"processor": platform.machine(), "cases": cases}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_the_champion_replies_as_recorded(path):
    recorded, now = json.loads(path.read_text()), record(path.stem)
    if now["cases"] != recorded["cases"] and now["processor"] != recorded["processor"]:
        pytest.skip(f"recorded on {recorded['processor']}, whose maths library rounds differently")
    assert now["cases"] == recorded["cases"]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        (FOLDER / f"{name}.json").write_text(json.dumps(record(name), indent=1) + "\n")
