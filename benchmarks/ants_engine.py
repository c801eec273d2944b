"""Turns a second of the Ants engine, with observations written and orders parsed.

    python benchmarks/ants_engine.py [--peer COMMAND]

The peer gets one more argument: a JSON file with `map` (the text of a `.map` file, to be played
with `scenario` on and `food` none) and `turns` (for each turn, each player's order lines). It plays
the game once and prints its CPU seconds for the turns alone, then the CRC-32 of all the turn blocks
that it would have sent, in order. The checksum must equal ours.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
import zlib

import numpy as np

from botdojo.core.engine import Reply
from botdojo.core.game import Map, Setup
from botdojo.games.ants import GAME
from botdojo.games.ants.engine import AntsEngine
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.playback import AntsPlayback
from botdojo.play.local import play_here

BOARDS = ((96, 96, 4, 360), (120, 198, 6, 1000))
"""Rows, columns, players, and about how many ants are alive on an average turn."""
TURNS = 60
SETTINGS = {"scenario": True, "food": "none", "turns": TURNS}
OUR_GAMES_A_ROUND = 30


def crowded(rows: int, cols: int, players: int, ants: int, food_share: float = 0.005) -> Layout:
    """Each player's ants fill a stripe of the board, and fight where two stripes meet."""
    rng = np.random.default_rng(0)
    kinds = rng.choice(3, (rows, cols), p=[0.85 - food_share, 0.15, food_share])
    stripes = np.broadcast_to(np.arange(cols) * players // cols, (rows, cols))
    owners, hills = np.full((2, rows, cols), NOBODY)
    chosen = rng.choice(np.flatnonzero(kinds == 0), ants, replace=False)
    owners.ravel()[chosen] = stripes.ravel()[chosen]
    for player in range(players):
        middle = rows // 2, (2 * player + 1) * cols // (2 * players)
        hills[middle], kinds[middle] = player, 0
    return Layout(players, kinds == 1, kinds == 2, hills, owners)


def play(setup: Setup, turns: list[dict[int, Reply]]) -> tuple[float, int]:
    engine, sent = AntsEngine(setup), []
    engine.step(dict.fromkeys(engine.requests(), Reply(b"go\n")))
    start = time.process_time()
    for replies in turns:
        sent.append(engine.requests())
        engine.step(replies)
    seconds = time.process_time() - start
    return seconds, zlib.crc32(b"".join(r.data for requests in sent for r in requests.values()))


def compare(rows: int, cols: int, players: int, ants: int, peer: str | None, rounds: int) -> None:
    text = crowded(rows, cols, players, round(1.1 * ants)).to_text()
    board = Map("crowded", text.encode())
    replay = play_here(GAME, *["random"] * players, map=board, **SETTINGS)
    frames, playback = replay.frames[1:-1], AntsPlayback(replay)
    alive = statistics.mean(sum(playback.stats(frame.turn)["ants"]) for frame in frames)
    turns = [{move.seat: Reply(move.reply) for move in frame.moves} for frame in frames]
    lines = [[reply.data.decode().splitlines()[:-1] for reply in turn.values()] for turn in turns]
    setup = Setup(0, players, GAME.settings.parse(SETTINGS), board)
    ours, theirs = [], []
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"map": text, "turns": lines}, file)
        file.flush()
        for _ in range(rounds):
            games = [play(setup, turns) for _ in range(OUR_GAMES_A_ROUND)]
            ours.append(len(turns) / statistics.mean(seconds for seconds, _ in games))
            if peer:
                command = [*shlex.split(peer), file.name]
                seconds, checksum = subprocess.check_output(command).split()
                if int(checksum) != games[0][1]:
                    raise SystemExit("The peer played a different game.")
                theirs.append(len(turns) / float(seconds))
    speed = statistics.median(ours)
    print(f"{rows}x{cols}, {players} players, {alive:.0f} ants: {speed:,.0f} turns/s")
    if peer:
        ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
        print(
            f"  peer {statistics.median(theirs):,.0f} turns/s;"
            f" ratio {statistics.median(ratios):.0f} ({ratios[0]:.0f} to {ratios[-1]:.0f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command of another engine")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for board in BOARDS:
        compare(*board, options.peer, options.rounds)


if __name__ == "__main__":
    main()
