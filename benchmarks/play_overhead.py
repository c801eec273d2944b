"""What a recorded 200-turn Hypersonic game between instant bots costs, beside the Java referee.

    python benchmarks/play_overhead.py --peer "java -cp FOLDER Referee"

Ours is the CPU time of everything, the bots' processes and the table's start included. The peer is
CodinGame's referee alone, started once a game: it reads the same replies from its stdin, in the
platform's `[[COMMAND] LINES]` format, and must print the same scores.
"""

import argparse
import dataclasses
import resource
import shlex
import subprocess

from botdojo.core.replay import Replay
from botdojo.play.process.worker import Worker
from botdojo.play.single import plan_game

WALKER = "random:bombs=0"
TURNS = 200


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def ours(seeds: range) -> tuple[float, list[bytes]]:
    plan = plan_game("hypersonic", WALKER, WALKER, draw=False)
    before = cpu_seconds()
    with Worker() as worker:
        fixtures = (dataclasses.replace(plan.fixture, seed=seed) for seed in seeds)
        replays = [worker.play(plan.referee, fixture).replay for fixture in fixtures]
    return (cpu_seconds() - before) / len(seeds), replays


def peer(command: str, replay: Replay) -> float:
    assert replay.result.turns == TURNS and not replay.result.faulty
    ask = b"[[GET_GAME_INFO] 0]\n"
    replies = (move.reply for frame in replay.frames for move in frame.moves)
    script = b"[[INIT] 2]\n2\nseed=%d\n" % replay.result.seed
    script += b"".join(ask + b"[[SET_PLAYER_OUTPUT] 1]\n" + reply for reply in replies) + ask
    before = cpu_seconds()
    done = subprocess.run(shlex.split(command), input=script, capture_output=True, check=True)
    used = cpu_seconds() - before
    scores = [float(line.split()[1]) for line in done.stdout.splitlines()[-2:]]
    assert scores == [player.score for player in replay.result.players]
    return used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the command that starts the Java referee")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--peer-games", type=int, default=10)
    options = parser.parse_args()
    ours(range(1))  # Fills the cache of compiled code.
    cost, replays = ours(range(options.games))
    print(f"botdojo: {cost * 1000:.1f} ms of CPU a game over {options.games} games")
    if options.peer:
        costs = [peer(options.peer, Replay.from_bytes(r)) for r in replays[: options.peer_games]]
        mean = sum(costs) / len(costs)
        print(f"peer: {mean * 1000:.0f} ms over {len(costs)} games, {mean / cost:.1f} times ours")


if __name__ == "__main__":
    main()
