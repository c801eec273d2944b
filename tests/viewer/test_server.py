"""What the server gives, and what it refuses."""

import contextlib
import html
import logging
import re

import httpx
import msgspec
import pytest

from botdojo.core.errors import UserError
from botdojo.core.replay import EngineReplay, pack
from botdojo.viewer import reel, site
from botdojo.viewer.server import replay_app, serving
from tests.viewer.samples import HOSTILE, fill_store, walk


@contextlib.contextmanager
def visiting(app):
    with (
        serving(app, 0) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=None) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client(store_folder):
    with visiting(site.results_app(store_folder)) as visitor:
        yield visitor


@pytest.fixture
def visit():
    with contextlib.ExitStack() as stack:
        yield lambda app: stack.enter_context(visiting(app))


def links(text):
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="(/[^"]*)"', text)]


def games_listed(response):
    return response.text.count('class="players"')


def test_every_page_shows_markup_as_text_and_none_changes_the_store(client, store_folder):
    def contents():
        files = [*store_folder.glob("*.sqlite"), *store_folder.glob("runs/*/*")]
        return {file: file.read_bytes() for file in files}

    before, pages = contents(), ["/", "/runs/1/games/0-0/", "/runs/1/games/4-0/"]
    pages += [f"/runs/{run}{rest}" for run in range(1, 6) for rest in ("", "/games")]
    for page in pages:
        response = client.get(page)
        assert response.status_code == 200
        assert "&lt;img src=x" in response.text
        assert "<img src=x" not in response.text
    assert contents() == before


def test_games_come_in_pages_and_can_be_narrowed(client):
    first = client.get("/runs/1/games")
    second = client.get(links(first.text)[-1])
    assert (games_listed(first), games_listed(second)) == (100, 20)
    assert games_listed(client.get("/runs/1/games?first=7")) == 7
    assert games_listed(client.get("/runs/1/games?only=replays&where=")) == 4


def test_a_pruned_replay_leaves_the_command_that_plays_the_game_again(visit, home):
    fill_store(home)
    client = visit(site.results_app(home))
    assert 'id="scrubber"' in client.get("/runs/1/games/1-1/").text
    (home / "runs" / "1" / "1-1.replay").unlink()
    assert "botdojo play walk old new --seed 1" in client.get("/runs/1/games/1-1/").text
    assert "no longer" in client.get("/runs/1/games/1-1/header").text


def test_an_empty_store_is_shown_without_being_created(visit, home):
    assert "No runs yet" in visit(site.results_app(home)).get("/").text
    assert not home.exists()


@pytest.mark.parametrize("path", ["/", "/static/player.js", "/header"])
def test_a_foreign_host_is_refused(client, visit, path):
    for each in (client, visit(replay_app(walk()))):
        assert each.get(path, headers={"host": "localhost.example"}).status_code == 400
        assert each.get("/", headers={"host": "localhost:8642"}).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/botdojo.sqlite",
        "/docs",
        "/static/%2e%2e/server.py",
        "/static/..%2fserver.py",
        "/runs/..%2f..%2fsecret",
        "/runs/1/games/..%2f..%2f2%2f0-0/header",
        "/runs/1/games/0-0/..%2f0-1.replay",
        "/runs/1/games/0-0/scenes/all/-1",
        "/runs/1/games/0-0/thoughts/2/0",
    ],
)
def test_nothing_is_served_by_its_file_name(client, path):
    assert client.get(path).status_code == 404


def test_one_replay_is_served_with_nothing_beside_it(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk().save("other.replay")
    client = visit(replay_app(walk()))
    for path in ("/other.replay", f"/{tmp_path}/other.replay", "/runs/1"):
        assert client.get(path).status_code == 404


def test_an_engines_own_replay_is_a_download_and_never_a_page(visit):
    own = EngineReplay('a"\r\n.html', b"<script>")
    client = visit(replay_app(msgspec.structs.replace(walk(), engine_replay=own)))
    assert 'href="engine-replay"' in client.get("/").text
    response = client.get("/engine-replay")
    assert response.content == own.data
    assert response.headers["content-disposition"].startswith("attachment")


def test_it_only_reads(client):
    for method in ("POST", "PUT", "DELETE"):
        assert client.request(method, "/runs/1").status_code == 405


def test_a_mistake_gets_its_cause_as_text(client):
    response = client.get(
        "/runs/1", params={"where": HOSTILE + ">"}, headers={"accept": "text/html"}
    )
    assert (response.status_code, "<img src=x" in response.text) == (400, False)
    assert "Expected a condition" in response.text
    assert "There is no run '9'" in client.get("/runs/9").text


def test_a_damaged_state_is_reported_when_it_is_reached(visit):
    replay = walk()
    replay.frames[-1].state = pack("not a number")
    client = visit(replay_app(replay))
    assert client.get("/scenes/all/0").status_code == 200
    assert "The replay is damaged" in client.get("/scenes/all/10").text


def test_a_page_left_open_gets_no_parts_of_another_replay(visit):
    earlier = visit(replay_app(walk(seed=1))).get("/header").json()["fingerprint"]
    again, other = (visit(replay_app(walk(seed))) for seed in (1, 2))
    assert again.get("/scenes/all/0", params={"of": earlier}).status_code == 200
    assert "another replay" in other.get("/scenes/all/0", params={"of": earlier}).text


def test_turns_past_the_cap_on_overlays_say_so(visit, monkeypatch):
    monkeypatch.setattr(reel, "MAX_GAME_BYTES", 250)
    replay = walk()
    for index, frame in enumerate(replay.frames[:-1]):
        frame.moves[0].log, frame.moves[0].overlay = b"." * 100 * (index < 3), b""
    thoughts = visit(replay_app(replay)).get("/thoughts/0/0").json()
    assert [thought["capped"] for thought in thoughts] == [False, False, False, True]


def test_a_replay_from_a_newer_game_is_refused():
    with pytest.raises(UserError, match="newer version of walk"):
        replay_app(msgspec.structs.replace(walk(), version=2))


def test_it_listens_on_loopback_and_says_when_its_port_is_taken():
    with serving(replay_app(walk()), 0) as address:
        host, port = address.removeprefix("http://").split(":")
        assert host == "127.0.0.1"
        with pytest.raises(UserError, match="it is in use"), serving(replay_app(walk()), int(port)):
            pass


def test_serving_leaves_the_callers_log_handlers_open(tmp_path):
    with contextlib.closing(logging.FileHandler(tmp_path / "log")) as handler:
        with serving(replay_app(walk()), 0):
            pass
        assert handler.stream is not None
