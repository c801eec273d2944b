"""A long run on a trivial referee: its memory as it goes, and how long its report takes.

python benchmarks/arena_scale.py --games 100000
"""

import argparse
import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from arena_throughput import BOTDOJO, lay_out, measure, ours

from botdojo.arena.store import FILE_NAME, Store

RANDOM_REFEREE = "#!/bin/sh\necho $(($$ % 7))\necho 3\necho width=$((10 + $$ % 5))\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        lay_out(folder := Path(name))
        (folder / "scores.sh").write_text(RANDOM_REFEREE)
        os.environ["BOTDOJO_HOME"] = name
        mark, peak = given.games // 10, 0
        command = ours("scores", given.games, given.workers)
        run = psutil.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while run.poll() is None:
            time.sleep(0.2)
            with Store() as store, contextlib.suppress(psutil.Error):
                peak = max(peak, own := run.memory_info().rss)
                if (games := sum(found.games for found in store.runs())) >= mark:
                    hosts = sum(h.memory_info().rss for g in run.children() for h in g.children())
                    sizes = f"coordinator {own / 1e6:.1f} MB, workers {hosts / 1e6:.1f} MB"
                    print(f"{games:9,} games: {sizes}")
                    mark += given.games // 5
        print(f"peak {peak / 1e6:.1f} MB; store {(folder / FILE_NAME).stat().st_size / 1e6:.1f} MB")
        for words in ("runs", "report", "report --where width>11", "report --by width"):
            rate, cpu = measure([*BOTDOJO, *words.split()], folder, 1)
            print(f"botdojo {words}: {1 / rate:.2f} s, {cpu / 1000:.2f} s of CPU")


if __name__ == "__main__":
    main()
