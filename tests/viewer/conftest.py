import shutil
import sys

import pytest
from playwright import sync_api

from botdojo.cli import main
from botdojo.core.registry import find_game
from botdojo.play.local import play_here
from botdojo.play.replays import files
from tests.viewer import samples
from tests.viewer.counter import COUNTER, Counter

QUIET_CHROMIUM = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(autouse=True)
def walk_is_installed(monkeypatch):
    def find(name):
        return samples.WALK if name == "walk" else find_game(name)

    monkeypatch.setattr(files, "find_game", find)


@pytest.fixture(scope="package")
def store_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    samples.fill_store(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    """Lasts one module, as Playwright keeps an event loop running that other tests would meet."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("no browser: put chromium on the PATH")
    sync_api.expect.set_options(timeout=30_000)
    with sync_api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page that must end with no error, no request to another host, and no markup obeyed."""
    opened = browser.new_page(viewport={"width": 1240, "height": 700})
    complaints, addresses = [], []
    opened.on("pageerror", complaints.append)
    opened.on("console", lambda said: "Security Policy" in said.text and complaints.append(said))
    opened.on("response", lambda response: response.status < 400 or complaints.append(response))
    opened.on("request", lambda request: addresses.append(request.url))
    yield opened
    injected = opened.evaluate("document.querySelectorAll('img[src=x], a[*|href$=invalid]').length")
    opened.close()
    assert (complaints, injected) == ([], 0)
    assert all(url.startswith(("http://127.0.0.1:", "data:", "file:")) for url in addresses)


@pytest.fixture
def botdojo(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder. Returns its status and all it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["botdojo", *map(str, words)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        return (ending.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="package")
def counted(tmp_path_factory):
    """A replay of eight turns, in which seat 1 is a `Counter` that thought by the clock."""
    replay = play_here(find_game("hypersonic"), "idle", Counter, seed=5, turns=8)
    replay.result.players[1].bot = COUNTER
    path = tmp_path_factory.mktemp("replays") / "counted.replay"
    replay.save(path)
    return path
