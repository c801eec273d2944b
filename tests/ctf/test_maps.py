import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from botdojo.core.errors import UserError
from botdojo.games.ctf import GAME
from botdojo.games.ctf.generators import generate
from botdojo.games.ctf.level import Side
from botdojo.games.ctf.maps import read_level, read_map
from botdojo.play.local import play_here

INI = """[game]
initialization	= 15
duration	= 120
respawn		= 7

[red]
bots	= 3
flag 	= 2.0 7.0
score 	= 2.0 3.0
base 	= 0.0 0.0,	3.0 2.0

[blue]
bots	= 4
flag	= 18.0 3.0
score	= 18.0 7.0
base	= 17.0 8.0,	20.0 10.0
"""


def write_map(folder, text=INI, size=(20, 10)):
    picture = Image.new("RGB", size, "white")
    picture.paste("black", (8, 2, 13, 6))
    picture.paste((167, 167, 167), (5, 8, 7, 9))
    picture.save(folder / "yard.png")
    (folder / "yard.ini").write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / "yard.ini"


def test_all_shared_maps_match_their_grids_and_can_be_played(reference):
    files = sorted(reference.glob("ctf/maps/*/*.ini"))
    assert len(files) == 49
    for path in files:
        assert list(read_level(path).rows) == path.with_suffix(".txt").read_text().split()
        replay = play_here(GAME, "greedy", "random", map=read_map(path), duration=2)
        assert replay.result.turns == 15 and not replay.result.faulty


def test_the_two_recorded_grids(reference):
    maps, recorded = reference / "ctf/maps/sdk-1.7", reference / "ctf/recorded"
    heights = json.loads((recorded / "map00-blockHeights.json").read_text())
    assert read_level(maps / "map00.ini").heights.T.tolist() == heights
    cover = [row.replace("2", "#").replace("4", "#") for row in read_level(maps / "map22.ini").rows]
    assert cover == (recorded / "map22-cover.txt").read_text().split()


def test_a_map_is_read(tmp_path):
    level = read_level(write_map(tmp_path))
    assert (level.duration, level.respawn) == (120, 7)
    assert level.sides[1] == Side(4, (18, 3), (18, 7), ((17, 8), (20, 10)))
    assert (level.rows[2], level.rows[8]) == ("........44442.......", ".....11.............")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + INI.replace("\n", "\r\n"),
        INI.upper(),
        INI.replace("\n", "  \n\n  "),
        INI.replace("= 7\n", "= 7 ; seconds\n# a note\n"),
    ],
)
def test_a_map_as_people_save_it(tmp_path, saved):
    assert read_level(write_map(tmp_path, saved)) == read_level(write_map(tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[blue]", "[green]", "blue"),
        ("= 3\n", "= 300\n", "Red must have from 1 to 20 bots"),
        ("= 3\n", "= 2.5\n", "whole number"),
        ("18.0 3.0", "18.0", "`flag = 18.0` under .blue. should be 2 numbers"),
        ("18.0 3.0", "nan 3", "Blue's flag is outside"),
        ("0.0 0.0,	3.0 2.0", "9 3, 11 5", "Red's base holds no"),
        ("= 7\n", "= 0\n", "respawn must be"),
        ("[red]", "red", "line  ?6"),
    ],
)
def test_a_bad_map_names_its_fault(tmp_path, old, new, cause):
    with pytest.raises(UserError, match=cause):
        read_map(write_map(tmp_path, INI.replace(old, new)))


def test_a_missing_broken_or_huge_picture(tmp_path):
    with pytest.raises(UserError, match="more than 128 pixels"):
        read_map(write_map(tmp_path, size=(3000, 10)))
    (tmp_path / "yard.png").write_bytes(b"not a picture")
    with pytest.raises(UserError, match=r"yard\.png"):
        read_map(tmp_path / "yard.ini")
    (tmp_path / "yard.png").unlink()
    with pytest.raises(UserError, match=r"yard\.png should lie beside it"):
        read_map(tmp_path / "yard.ini")


@given(
    st.integers(0, len(INI)),
    st.integers(0, 6),
    st.binary(max_size=6) | st.sampled_from([b"9", b"-", b"e9"]),
)
def test_a_damaged_map_is_played_or_refused(tmp_path_factory, at, cut, junk):
    text = INI.encode()
    try:
        damaged = read_map(
            write_map(tmp_path_factory.mktemp("map"), text[:at] + junk + text[at + cut :])
        )
    except UserError:
        return
    assert play_here(GAME, "greedy", "greedy", map=damaged, duration=1).result.turns == 8


@pytest.mark.parametrize("kind", GAME.map_kinds)
def test_generated_levels_are_fair_connected_and_varied(kind):
    levels = [generate(kind, random.Random(seed)) for seed in range(40)]
    flip = (0, 1) if kind == "rotated" else 1
    for level in levels:
        cover = np.minimum(level.heights, 2)
        red, blue = level.sides
        assert (cover == np.flip(cover, flip)).all() and red.bots == blue.bots
        for place in "flag", "score", "base_centre":
            x, y = getattr(red, place)
            assert getattr(blue, place) == (88 - x, 50 - y if kind == "rotated" else y)
            assert level.is_free((x, y), 0.3)
        assert ndimage.label(cover == 0)[1] == 1
    sizes = {level.sides[0].bots for level in levels}
    assert len(sizes) > 8 and sizes <= set(range(5, 16))
    assert len({level.respawn for level in levels}) > 4
    assert levels[0] == generate(kind, random.Random(0))
