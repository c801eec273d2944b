import pytest

from botdojo.play.process.worker import Worker


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Each test works in an empty folder, whose name has a space."""
    folder = tmp_path / "my project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def worker(project):
    with Worker() as worker:
        yield worker
