"""What the arena itself costs a game, beside brutaltester and psyleague, on a trivial referee.

    python benchmarks/arena_throughput.py --brutaltester "java -jar cg-brutaltester.jar" \\
        --psyleague psyleague

Each peer is its own command line, as installed. All figures are for the whole command, start-up
and the referee's process included; "bare loop" is that process alone.
"""

import argparse
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

BOTDOJO = [sys.executable, "-m", "botdojo"]
BURN = "import time\nwhile time.process_time() < 0.1: pass\nprint(1, 0)"
FILES = {
    "scores.sh": "#!/bin/sh\necho 1\necho 0\n",
    "json.sh": """#!/bin/sh
echo '{"ranks": [0, 1], "errors": [0, 0], "test_data": {}, "player_data": [{}, {}]}'
""",
    "bots.sh": "#!/bin/sh\n$2; $4; echo $$ 0\n",
    "burn.py": BURN,
    "botdojo.toml": f"""
[games.scores]
referee = "./scores.sh -d seed={{seed}}"
[games.bots]
referee = "./bots.sh"
[games.json]
referee = "./json.sh %P1% %P2%"
protocol = "psyleague"
[games.sleep]
referee = "sh -c 'sleep 0.1; echo 1 0' {{seed}}"
[games.burn]
referee = "{sys.executable} -I -S burn.py {{seed}}"
""",
}


def lay_out(folder: Path) -> None:
    for name, text in FILES.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)


def ours(game: str, games: int, workers: int) -> list[str]:
    return [*BOTDOJO, "match", game, "true", "false", f"--games={games}", f"--workers={workers}"]


def measure(command: list[str], folder: Path, games: int) -> tuple[float, float]:
    """Games a second, and milliseconds of CPU a game."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    began, spent = time.monotonic(), cpu()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return games / (time.monotonic() - began), (cpu() - spent) * 1000 / games


def set_up_psyleague(peer: list[str], folder: Path, workers: int) -> None:
    subprocess.run([*peer, "config"], cwd=folder, check=True, capture_output=True)
    wanted = {
        "n_workers": workers,
        "cmd_bot_setup": '"true"',
        "cmd_play_game": '"./json.sh %P1% %P2%"',
    }
    config = folder / "psyleague.cfg"
    lines = [line for line in config.read_text().splitlines() if line.split(" ")[0] not in wanted]
    config.write_text("\n".join([*lines, *(f"{key} = {value}" for key, value in wanted.items())]))
    for bot in "ab":
        subprocess.run([*peer, "bot", "add", bot], cwd=folder, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brutaltester", type=shlex.split)
    parser.add_argument("--psyleague", type=shlex.split)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--scaling", choices=["burn", "sleep"], help="1 and 2 workers, 100 ms games"
    )
    given = parser.parse_args()
    games, workers = given.games, given.workers
    loop = f"import subprocess\nfor _ in range({games}): subprocess.run('./scores.sh', stdout=-1)"
    trials = {
        "botdojo, score-printing referee": (ours("scores", games, workers), games),
        "botdojo, JSON referee": (ours("json", games, workers), games),
        "botdojo, referee that runs bots": (ours("bots", games // 10, workers), games // 10),
        "bare loop, one at a time": ([sys.executable, "-c", loop], games),
    }
    if given.brutaltester:
        words = f"-r ./scores.sh -p1 true -p2 false -s -t {workers} -n {games // 2}".split()
        trials["brutaltester"] = (given.brutaltester + words, games)
        words = f"-r ./bots.sh -p1 true -p2 false -s -t {workers} -n {games // 20}".split()
        trials["brutaltester, the same"] = (given.brutaltester + words, games // 10)
    if given.psyleague:  # It deals games ten times a second, so more would only take longer.
        trials["psyleague"] = ([*given.psyleague, "run", "--silent", "--games", "200"], 200)
    if given.scaling:
        trials = {
            f"100 ms referee, {n} workers": (ours(given.scaling, 200, n), 200) for n in (1, 2)
        }
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        lay_out(folder := Path(name))
        if given.psyleague:
            set_up_psyleague(given.psyleague, folder, workers)
        for _ in range(given.repeats):
            for label, (command, count) in trials.items():
                found[label].append(measure(command, folder, count))
    for label, figures in found.items():
        rate, cost = (statistics.median(column) for column in zip(*figures, strict=True))
        print(f"{label:34}{rate:9,.1f} games/s {cost:8.2f} ms of CPU a game")


if __name__ == "__main__":
    main()
