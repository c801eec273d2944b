"""The CPU that a Kaggle game costs in a match, beside a warm loop of `env.run` in one process.

    python benchmarks/kaggle_cost.py connectx random random --games 300

Agents are files, or the environment's own. Ours is the whole machine's share: the command, its
worker and every agent's process, less the start-up that a run of few games has too.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

import kaggle_environments

import botdojo
from botdojo.arena.store import Store


def cpu_seconds() -> float:
    used = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in used)


def theirs(name: str, agents: list[str], games: int) -> tuple[float, int]:
    """Seconds and steps."""
    environment = kaggle_environments.make(name)
    environment.run(agents)
    start = time.process_time()
    steps = sum(len(environment.run(agents)) - 1 for _ in range(games))
    return time.process_time() - start, steps


def ours(name: str, agents: list[str], games: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as os.environ["BOTDOJO_HOME"]:
        start = cpu_seconds()
        botdojo.match(f"kaggle:{name}", *agents, games=games, workers=1)
        seconds = cpu_seconds() - start
        with Store(Path(os.environ["BOTDOJO_HOME"])) as store:
            return seconds, sum(game.result.turns for game in store.games(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment")
    parser.add_argument("agents", nargs="+")
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    game = options.environment, options.agents
    ours(*game, len(options.agents))
    (start_up, few), (seconds, steps) = ours(*game, len(options.agents)), ours(*game, options.games)
    our_step = (seconds - start_up) / (steps - few)
    their_seconds, their_steps = theirs(*game, options.games)
    their_step = their_seconds / their_steps
    length = their_steps / options.games
    print(f"env.run: {their_step * 1000:.2f} ms a step, {length:.0f} steps a game")
    print(f"botdojo: {our_step * 1000:.2f} ms a step, and {start_up:.1f} s to start")
    print(f"{our_step / their_step:.2f} times the CPU")


if __name__ == "__main__":
    main()
