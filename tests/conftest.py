import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def reference():
    """The folder of reference data, one subfolder a game. Skips the test where it is absent."""
    folder = Path(os.environ.get("BOTDOJO_REFERENCE", ROOT.parent / "shared" / "games"))
    if not folder.is_dir():
        pytest.skip("no reference data: set BOTDOJO_REFERENCE")
    return folder.resolve()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a store of its own."""
    monkeypatch.setenv("BOTDOJO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
