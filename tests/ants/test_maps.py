import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from botdojo.core.errors import UserError
from botdojo.core.game import Map, Setup
from botdojo.games.ants import GAME
from botdojo.games.ants.engine import AntsEngine
from botdojo.games.ants.generators import generate
from botdojo.games.ants.geometry import Torus
from botdojo.games.ants.maps import parse_map, read_map
from botdojo.games.ants.symmetry import symmetries

SMALL = "rows 2\ncols 8\nplayers 2\nm 0.%.1.%.\nm a*..b*..\n"


def start(text, players=2, **settings):
    return AntsEngine(Setup(1, players, GAME.settings.parse(settings), Map("m", text.encode())))


def test_every_official_map_is_read_and_played(reference):
    paths = sorted((reference / "ants" / "maps").glob("*.map"))
    assert len(paths) == 25
    for path in paths:
        found = read_map(path)
        assert f"_p{found.players:02}_" in path.name
        rows = [line for line in path.read_text().splitlines() if line.startswith("m ")]
        assert found.data.decode().splitlines()[3:] == rows
        start(found.data.decode(), found.players).check_invariants()


def test_a_map_is_read_as_people_save_it(tmp_path):
    untidy = (
        "# mine\n\n ROWS\t2 \nCols 8\nauthor me\nplayers 2\nscore 1 1\nM 0.%.1.%.\n\nm  a*..b*.. "
    )
    (tmp_path / "a.map").write_bytes(untidy.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_map(tmp_path / "a.map") == Map("a", SMALL.encode(), 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a*..b", "a*?.b", r"line 5: '\?' in column 2"),
        ("1.%.", "2.%.", "line 4: '2' in column 4 belongs to none of the 2 players"),
        ("b*..", "b*.", "line 5: the row has 7 cells, not 8"),
        ("rows 2", "rows 3", "line 1: 'rows' gives 3, for 2 'm' lines"),
        ("cols 8", "cols 999", "line 2: 'cols' must be a whole number from 1 to 256"),
        ("players 2", "players 11", "line 3: 'players' must be"),
        ("players 2", "", "line 4: 'cols' and 'players' must come before"),
        ("players 2", "players 2\nhive 0", "line 4: 'hive' gives 1, for 2 players"),
        ("rows 2", "", "no 'rows' line"),
    ],
)
def test_a_bad_map_names_its_line(old, new, message):
    with pytest.raises(UserError, match=message):
        parse_map(SMALL.replace(old, new))


def test_a_lopsided_map_is_played_only_without_food():
    lopsided = SMALL.replace("a*..", "a%..")
    with pytest.raises(UserError, match="food=none"):
        start(lopsided)
    assert start(lopsided, food="none").snapshot().food == b""
    with pytest.raises(UserError, match="for 2 players, not 3"):
        start(SMALL, 3)


@given(
    st.integers(0, len(SMALL)),
    st.integers(0, 3),
    st.text("01aA%*. \nmrows9é", max_size=4),
    st.booleans(),
)
def test_any_text_is_a_playable_map_or_an_error(at, cut, insert, scenario):
    with contextlib.suppress(UserError):
        start(SMALL[:at] + insert + SMALL[at + cut :], scenario=scenario).check_invariants()


@pytest.mark.parametrize("kind", GAME.map_kinds)
@pytest.mark.parametrize("players", range(2, 11))
def test_generated_maps_are_symmetric_connected_and_of_contest_size(kind, players):
    layout = generate(kind, players, np.random.default_rng(players))
    assert layout.to_text() == generate(kind, players, np.random.default_rng(players)).to_text()
    assert next(symmetries(layout, np.random.default_rng(0)))
    assert max(layout.water.shape) <= 200
    assert 900 * players <= layout.water.size <= min(5000 * players, 25_000)
    assert 0.03 < layout.water.mean() < 0.45
    pieces, _ = ndimage.label(np.tile(~layout.water, (3, 3)))
    rows, cols = layout.water.shape
    largest = pieces == np.bincount(pieces[pieces > 0]).argmax()
    assert (largest.reshape(3, rows, 3, cols).any(axis=(0, 2)) == ~layout.water).all()


@given(
    st.integers(1, 12),
    st.integers(1, 12),
    st.integers(0, 90),
    st.sets(st.integers(0, 143), max_size=4),
)
def test_sight_is_the_cells_within_the_radius(rows, cols, radius2, cells):
    torus, cells = Torus(rows, cols), np.array(sorted(cells), int) % (rows * cols)

    def near(row, col):
        gaps = [(abs(row - cell // cols), abs(col - cell % cols)) for cell in cells]
        return any(min(r, rows - r) ** 2 + min(c, cols - c) ** 2 <= radius2 for r, c in gaps)

    expected = [[near(row, col) for col in range(cols)] for row in range(rows)]
    assert torus.within(cells, radius2).tolist() == expected
    assert set(torus.around(cells, radius2).ravel()) == set(np.flatnonzero(expected))
