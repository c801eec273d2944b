import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TRON = ROOT / "examples" / "tron.py"
NIM = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "rules.md").read_text(), re.S)[1]
"""The game that the manual shows."""


@pytest.fixture
def write_nim(tmp_path):
    """Writes that game, with one piece of text replaced and more added, and returns its path."""

    def write(old="", new="", more=""):
        assert old in NIM
        (tmp_path / "nim.py").write_text(NIM.replace(old, new, 1) + more)
        return str(tmp_path / "nim.py")

    return write
