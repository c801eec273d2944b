"""Follow docs/tutorial.md as a new user would: from a built wheel, in an empty folder.

Each `$` line is run, and the lines below it must appear in its output, where `...` is any text.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STEP = re.compile(r"^\$ (.+)\n((?:(?!\$ |```).*\n)*)", re.M)


def install(scratch: Path) -> Path:
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", scratch, ROOT], check=True)
    subprocess.run([*uv, "venv", "--python", sys.executable, scratch / "venv"], check=True)
    packages = [*(f"{wheel}[train]" for wheel in scratch.glob("*.whl")), "pytest"]
    subprocess.run([*uv, "pip", "install", "--python", scratch / "venv", *packages], check=True)
    return scratch / "venv" / "bin"


def run(command: str, **options: object) -> str:
    if not command.startswith("botdojo view"):
        return subprocess.check_output(command, shell=True, text=True, **options)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(f"exec {command}", shell=True, **streams, **options) as server:
        try:
            addresses = (re.search(r"http://\S+", line) for line in server.stdout)
            urllib.request.urlopen(next(filter(None, addresses))[0]).close()
        finally:
            server.send_signal(signal.SIGINT)
    return ""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        programs, folder = install(Path(scratch)), Path(scratch, "empty")
        folder.mkdir()
        environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "BROWSER": "true"}
        environment.pop("BOTDOJO_HOME", None)
        for command, expected in STEP.findall((ROOT / "docs" / "tutorial.md").read_text()):
            print(f"$ {command}", flush=True)
            printed = run(command, cwd=folder, env=environment)
            for line in expected.splitlines():
                pattern = ".*".join(map(re.escape, line.split("...")))
                assert re.search(pattern, printed), f"Expected {line!r} in:\n{printed}"


if __name__ == "__main__":
    main()
