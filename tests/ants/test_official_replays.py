"""The contest's replay JSON, against two files that its referee wrote."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.errors import UserError
from botdojo.games.ants import GAME
from botdojo.games.ants.official.reading import import_replay
from botdojo.games.ants.official.writing import export_replay
from botdojo.games.ants.playback import AntsPlayback
from botdojo.play.local import play_here
from tests.ants.traces import Trace


def comparable(text):
    document = json.loads(text)
    for label in ("game_id", "location", "playernames"):
        del document[label]
    del document["replaydata"]["engine_seed"]
    for unordered in ("ants", "food", "hills"):
        document["replaydata"][unordered].sort()
    return document


def official_file(reference, number):
    return next((reference / "ants" / "replays").glob(f"t{number:02}_*"))


@pytest.mark.parametrize("number", [1, 5])
def test_export_equals_the_referees_file(reference, number):
    ours = comparable(export_replay(Trace(reference, number).replay()))
    theirs = comparable(official_file(reference, number).read_text())
    assert ours.pop("replaydata") == theirs.pop("replaydata")
    assert ours == theirs


@pytest.mark.parametrize("number", [3, 6, 11, 12, 14, 17])
def test_export_dates_the_last_changes_of_rank(reference, number):
    trace = Trace(reference, number)
    data = json.loads(export_replay(trace.replay()))["replaydata"]
    for key in ("winning_turn", "ranking_turn"):
        assert data[key] == trace.end[key]


def test_an_imported_file_gives_what_the_bots_were_sent_and_exports_unchanged(reference):
    trace, path = Trace(reference, 5), official_file(reference, 5)
    replay = import_replay(path)
    assert [(p.bot, p.rank, p.status) for p in replay.result.players][1:3] == [
        ("HunterBot", 4, "ok"),
        ("test", 2, "crash"),
    ]
    for seat in range(trace.players):
        blocks = [trace.header["setup"][seat], *(line["obs"][seat] for line in trace.turns)]
        derived = [request.data.decode() for _, request in AntsPlayback(replay).requests(seat)]
        assert derived == [block for block in blocks if block]
    assert comparable(export_replay(replay)) == comparable(path.read_text())


@pytest.fixture(scope="module")
def exported():
    return export_replay(play_here(GAME, "greedy", "random", seed=1, turns=12))


def test_other_files_are_left_to_other_games(tmp_path, exported):
    for content in (b"", b"\xff\x00", b'{"challenge": "tron"}', b'["challenge": "ants"]'):
        (tmp_path / "file").write_bytes(content)
        assert import_replay(tmp_path / "file") is None
    (tmp_path / "file").write_bytes(b"\xef\xbb\xbf\r\n" + exported)
    assert import_replay(tmp_path / "file").result.turns == 12
    (tmp_path / "file").write_bytes(exported.replace(b'"greedy"', b"null"))
    assert import_replay(tmp_path / "file").result.players[0].bot == "player 0"
    (tmp_path / "file").write_bytes(exported[:-20])
    with pytest.raises(UserError, match="damaged Ants replay"):
        import_replay(tmp_path / "file")


@given(data=st.data())
def test_a_damaged_file_opens_whole_or_is_refused(tmp_path_factory, exported, data):
    document = json.loads(exported)
    holder, key = document, "replaydata"
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 9)):
        holder = holder[key]
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
    holder[key] = data.draw(
        st.integers(-2, 300) | st.sampled_from([None, "", "x", [], [[]], 2**70])
    )
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    try:
        playback = AntsPlayback(replay := import_replay(path))
        scenes = [playback.scene(index, 0) for index in range(len(replay.frames))]
        playback.marks(), list(playback.requests(1)), export_replay(replay)
    except UserError as error:
        assert "damaged" in str(error)
    else:
        assert len(scenes) == 14
