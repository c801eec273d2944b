import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
TRON = str(ROOT / "examples" / "tron.py")
HERDS = str(Path(__file__).with_name("herds.py"))
NIM = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "rules.md").read_text(), re.S)[1]
"""The game that the manual shows."""


def write_nim(folder, old="", new="", more=""):
    """Write that game, with one piece of text replaced and more added, and return its path."""
    assert old in NIM
    (folder / "nim.py").write_text(NIM.replace(old, new, 1) + more)
    return str(folder / "nim.py")
