"""An exported bot beside its Numba original: size, start-up, memory, and nodes a second.

    python benchmarks/export_speed.py GAME [BOT] [--nodes 50000] [--rounds 5] [--compiler g++-11]

The file is built with CodinGame's flags. Each round records a game on a node budget and has the
program repeat it. Both search the very same nodes, so the ratio of their CPU times is that of their
speeds. The Numba bot's time includes its few lines of Python a turn; the program's, its start-up.

To check the replies on the site's own kind of machine, where the times mean nothing:

    --compiler x86_64-linux-gnu-g++-11
    --emulator "qemu-x86_64-static -cpu Haswell-v4 -L /usr/x86_64-linux-gnu"
"""

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from botdojo.core.registry import find_game
from botdojo.export import export_bot, proof, toolchain
from botdojo.play.bots.spec import parse
from botdojo.play.serve import load_builtin


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_turn(program: Path, told: bytes) -> tuple[float, float]:
    """Seconds from starting it to its reply, by the contest's clock, and its megabytes by then."""
    began, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, bufsize=0) as bot:
        os.write(bot.stdin.fileno(), told)
        bot.stdout.readline()
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{bot.pid}/status").read_text()
    return seconds, int(status.partition("VmPeak:")[2].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--source", type=Path, help="a file exported earlier")
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--emulator", default="")
    given = parser.parse_args()
    emulator = shlex.split(given.emulator)
    game, named = find_game(given.game), parse(given.bot)
    kind = load_builtin(game, named.head)
    kind.warm_up()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "bot.cpp")
        if given.source:
            source.write_bytes(given.source.read_bytes())
        else:
            print(f"{export_bot(given.game, given.bot, source).characters:,} characters")
        began = children_seconds()
        program = toolchain.build([*shlex.split(given.compiler), *toolchain.SITE_FLAGS], source)
        print(f"compiled in {children_seconds() - began:.1f} s")
        ratios = []
        for round_number in range(given.rounds):

            def new_bot(seed: int, shift: int = round_number):
                return kind.create(seed=seed + shift, **named.params | {"nodes": given.nodes})

            began = time.process_time()
            transcripts = proof.record_games(game, new_bot, turns=1)
            numba, began = time.process_time() - began, children_seconds()
            turns = proof.check_replies([*emulator, str(program)], transcripts)
            ratios.append(numba / (children_seconds() - began))
            print(f"{turns} turns: Numba {numba:.2f} s, C++ {numba / ratios[-1]:.2f} s")
        if emulator:
            return
        seconds, megabytes = first_turn(program, transcripts[0].turns[0][0])
    print(f"first reply after {seconds:.2f} s; {megabytes:.0f} MB of address space")
    print(f"C++ searches {statistics.median(ratios):.0%} of Numba's nodes a second", end=" ")
    print(f"({min(ratios):.0%} to {max(ratios):.0%})")


if __name__ == "__main__":
    main()
