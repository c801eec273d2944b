"""The CPU that a game costs on a real referee jar, under botdojo and under brutaltester.

python benchmarks/arena_jar.py --referee "java -jar /path/to/referee.jar" --brutaltester COMMAND \\
    /path/to/bot /path/to/other_bot

The bots should answer at once. botdojo's figure includes making its class archive.
"""

import argparse
import json
import shlex
import tempfile
from pathlib import Path

from arena_throughput import BOTDOJO, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs=2)
    parser.add_argument("--referee", required=True)
    parser.add_argument("--brutaltester", type=shlex.split, required=True)
    parser.add_argument("--games", type=int, default=100)
    given = parser.parse_args()
    (first, second), games = given.bots, given.games
    theirs = ["-r", given.referee, "-p1", first, "-p2", second, "-s", "-t", "1"]
    commands = {
        "botdojo": [*BOTDOJO, "match", "jar", first, second, f"--games={games}", "--workers=1"],
        "brutaltester": [*given.brutaltester, *theirs, "-n", str(games // 2)],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "botdojo.toml").write_text(f"games.jar.referee = {json.dumps(given.referee)}")
        for label, command in commands.items():
            print(f"{label:14}{measure(command, Path(folder), games)[1]:8.0f} ms of CPU a game")


if __name__ == "__main__":
    main()
