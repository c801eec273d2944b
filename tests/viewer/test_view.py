"""The `view` command, and the files that it opens and writes."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.errors import UserError
from botdojo.core.overlay import Canvas, parse_overlay
from botdojo.core.replay import Replay
from botdojo.core.shapes import Arrow, Heat
from botdojo.play.replays.files import open_replay
from botdojo.viewer.reel import Reel
from tests.viewer.samples import fill_store


def test_it_serves_a_replay_opens_the_browser_and_ends_quietly_on_ctrl_c(counted):
    command = [sys.executable, "-m", "botdojo", "view", counted, "--port", "0"]
    environment = os.environ | {"BROWSER": "echo"}
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, env=environment) as viewer:
        try:
            address = re.search(r"http://\S+", viewer.stdout.readline())[0]
            assert viewer.stdout.readline().strip() == address
            header = httpx.get(f"{address}header", trust_env=False, timeout=None).json()
        finally:
            viewer.send_signal(signal.SIGINT)
        assert (viewer.wait(), viewer.stderr.read()) == (0, "")
    assert (header["players"][0]["bot"], header["turns"]) == ("idle", list(range(9)))


def test_html_saves_a_replay_or_a_run_as_one_file(botdojo, counted, home):
    fill_store(home)
    for subject in (counted, "last"):
        assert botdojo("view", subject, "--html", "page.html")[0] == 0
        addresses = re.findall(r'(?:src|href)="(.{5})', Path("page.html").read_text())
        assert set(addresses) == {"data:"}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-20], "is cut off"),
        (lambda data: data[:40] + bytes(20) + data[60:], "is damaged"),
        (lambda data: data.replace(b"REPLAY 1", b"REPLAY 99"), "newer botdojo"),
        (lambda data: b"", "not a botdojo replay"),
        (lambda data: b"\x89PNG\r\n" + data, "not a botdojo replay"),
        (lambda data: b'{"hello": [1, 2]}\n', "not a botdojo replay"),
    ],
)
def test_a_cut_off_or_foreign_file_gets_one_clear_message(botdojo, counted, spoil, message):
    Path("bad.replay").write_bytes(spoil(counted.read_bytes()))
    status, _, err = botdojo("view", "bad.replay", "--html", "page.html")
    assert (status, err.count("\n"), Path("page.html").exists()) == (2, 1, False)
    assert "bad.replay" in err
    assert message in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.replay"], "Cannot read gone.replay"),
        (["."], "Is a directory"),
        (["7"], "There is no run '7'"),
        (["--export", "x.json"], "needs a replay"),
        (["REPLAY", "--export", "x.json"], "cannot be written in a contest's own format"),
        (["REPLAY", "--html", "REPLAY"], "is the replay itself"),
        (["REPLAY", "--html", "no/page.html"], "no/page.html"),
    ],
)
def test_a_mistake_is_named(botdojo, counted, words, message):
    status, _, err = botdojo("view", *(counted if word == "REPLAY" else word for word in words))
    assert (status, message in err) == (2, True)


def test_a_contests_own_replay_opens_and_can_be_written_again(botdojo, reference):
    theirs = reference / "ants" / "replays" / "t05_4p_crash.json"
    assert botdojo("view", theirs, "--export", "again.json")[0] == 0
    first, again = (Reel(open_replay(path)) for path in (theirs, "again.json"))
    assert b'"fault"' in first.part("timeline")
    for part in ("timeline", "scenes/all/3", "scenes/1/3"):
        assert first.part(part) == again.part(part)


def test_what_a_bot_draws_is_what_the_viewer_reads():
    draw = Canvas(on=True)
    draw("plan", Arrow([(0, 0), (1, 2)], color="good"), Heat([[1.0, float("nan")]]))
    draw.terms(boxes=2)
    by_hand = b'[DRAW] {"shape": "blob"}\r\n[TERM] risk=-1e3\r\n[TERM] x = nan\n'
    overlay = parse_overlay(draw.take() + by_hand)
    assert overlay.shapes == [
        Arrow([(0, 0), (1, 2)], color="good", layer="plan"),
        Heat([[1.0, None]], layer="plan"),
    ]
    assert (overlay.terms, overlay.skipped) == ({"boxes": 2, "risk": -1000}, 2)


@given(
    st.sampled_from([b"[DRAW] ", b'[DRAW] {"shape": "text", "text": "', b"[TERM] "]), st.binary()
)
def test_any_overlay_line_is_read_or_counted(start, rest):
    overlay = parse_overlay(start + rest)
    assert len(overlay.shapes) + len(overlay.terms) + overlay.skipped >= 1


@given(st.data())
def test_a_replay_with_any_byte_changed_is_shown_or_refused(counted, data):
    packed = bytearray(msgspec.msgpack.encode(Replay.load(counted)))
    packed[data.draw(st.integers(0, len(packed) - 1))] = data.draw(st.integers(0, 255))
    try:
        changed = msgspec.msgpack.decode(packed, type=Replay)
    except ValueError:
        return
    with contextlib.suppress(UserError):
        reel = Reel(Replay.from_bytes(changed.to_bytes()))
        assert all(msgspec.json.decode(reel.part(name)) is not None for name in reel.parts)
