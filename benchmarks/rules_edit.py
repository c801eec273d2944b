"""The time from saving an edited rules file to a finished game.

    python benchmarks/rules_edit.py examples/tron.py

Each edit changes `step`, so the check, the referee, the protocol and both bots compile again.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("bots", nargs="*", default=["mcts", "random"])
    options = parser.parse_args()
    command = [sys.executable, "-m", "botdojo", "play", options.file.name, *options.bots]
    with tempfile.TemporaryDirectory() as folder:
        for label in ("edited", "edited", "edited", "unchanged"):
            if label == "edited":
                edit = rf"\g<0>    _ = {int.from_bytes(os.urandom(4))}\n"
                text = re.sub(r"def step\(.*\n", edit, options.file.read_text())
                Path(folder, options.file.name).write_text(text)
            start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
            print(f"{label}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
