"""Golden transcripts: a game as JSON lines, in which a change of the rules shows as a diff.

The first line is the set-up. Each later one has a turn's statistics, a checksum of each seat's
input, and its reply. Checking feeds the replies to the engine, so bots can change freely.
"""

import difflib
import itertools
import json
import zlib
from typing import Any

from botdojo.core.game import Map, Setup, load
from botdojo.core.registry import find_game
from botdojo.core.replay import Move, Replay
from botdojo.play.loop import run_game
from botdojo.testing.players import Scripted

_BYTES_AS_TEXT = "latin-1"


def transcript(replay: Replay, *, checksums: bool = True) -> str:
    """The transcript of a game that `play_here` played on a generated map.

    Leave out `checksums` where inputs hold real numbers, whose last bit may differ by platform.
    """
    result = replay.result
    game = find_game(result.game)
    playback, defaults = load(game.playback)(replay), game.settings().values()
    inputs = [dict(playback.requests(seat)) for seat in range(len(replay.seats))]
    settings = {name: value for name, value in replay.settings.items() if value != defaults[name]}
    header = {"game": game.name, "seed": result.seed, "players": len(inputs), "map": result.map}
    lines: list[dict[str, Any]] = [header | {"settings": settings, "checksums": checksums}]
    for index, frame in enumerate(replay.frames):
        stats = {k: [round(v, 4) for v in row] for k, row in playback.stats(index).items()}
        line = {"turn": frame.turn, **stats}
        if checksums:
            line["got"] = [f"{zlib.crc32(inputs[m.seat][index].data):08x}" for m in frame.moves]
        line["said"] = {m.seat: m.reply and m.reply.decode(_BYTES_AS_TEXT) for m in frame.moves}
        lines.append(line)
    lines.append({"turns": result.turns, "scores": [player.score for player in result.players]})
    return "".join(f"{json.dumps(line, default=_plain)}\n" for line in lines)


def _plain(value: Any) -> object:
    return "" if value == b"" else value.item()


def check_transcript(text: str) -> None:
    """Play a transcript's replies again, and fail with a diff if anything else has changed."""
    header, *turns = map(json.loads, text.splitlines())
    game = find_game(header["game"])
    kind = Map(header["map"]) if header["map"] else None
    setup = Setup(header["seed"], header["players"], game.settings.parse(header["settings"]), kind)
    scripts: list[list[Move]] = [[] for _ in range(setup.players)]
    for turn in turns:
        for seat, said in turn.get("said", {}).items():
            reply = None if said is None else said.encode(_BYTES_AS_TEXT)
            scripts[int(seat)].append(Move(int(seat), reply))
    replay = run_game(game, load(game.engine)(setup), list(map(Scripted, scripts)), record=True)
    now = transcript(replay, checksums=header["checksums"])
    changes = difflib.unified_diff(text.splitlines(), now.splitlines(), "golden", "now", n=0)
    assert now.splitlines() == text.splitlines(), "\n".join(itertools.islice(changes, 12))
