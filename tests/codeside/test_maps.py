"""Level files and settings, as users write them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.errors import UserError
from botdojo.core.game import Setup
from botdojo.games.codeside import GAME, maps
from botdojo.games.codeside.rng import Random
from botdojo.games.codeside.settings import Settings
from botdojo.play.local import play_here

LEVEL = """\
####################
#..................#
#....^^H^^^^H^^....#
#......H....H......#
#.2.P..H.T..H..P.1.#
####################
"""


def read(tmp_path, data):
    path = tmp_path / "level.txt"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return maps.read_map(path)


def start(level=None, seed=1, **settings):
    return maps.start(Setup(seed, 2, Settings.parse(settings), level), Random(seed))


def test_spawn_points_are_the_ps_and_then_the_digits(tmp_path):
    _, state = start(read(tmp_path, LEVEL))
    assert [(unit.player, unit.x) for unit in state.units] == [
        (1, 4.5),
        (2, 15.5),
        (1, 17.5),
        (2, 2.5),
    ]


def test_a_file_as_people_save_it_is_the_same_level(tmp_path):
    messy = "\ufeff\r\n" + LEVEL.lower().replace("\n", " \t\r\n") + "\r\n"
    assert read(tmp_path, messy) == read(tmp_path, LEVEL)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("#####\n#P.P#\n#####", "3 standing places"),
        (LEVEL.replace("T", "X"), "line 5: 'X'"),
        (LEVEL.replace("T", ""), "line 5: 19 cells"),
        (LEVEL.translate(str.maketrans("P2", "..")), "two spawn points"),
        ("#" * 200, "the limit is 120 x 60"),
        (("P" * 120 + "\n" + "#" * 120 + "\n") * 30, "loot boxes"),
        (LEVEL.encode("utf-16"), "not UTF-8"),
    ],
    ids=range(8),
)
def test_a_bad_level_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, data)


def test_too_few_spawn_points_for_the_team_says_what_to_set(tmp_path):
    with pytest.raises(UserError, match="team_size=2"):
        start(read(tmp_path, LEVEL), team_size=3)


@given(st.text(" \n.#^HTP12x", max_size=80))
def test_any_text_is_a_level_or_an_error(text):
    with contextlib.suppress(UserError):
        assert len(maps.parse_level(text, "it").spawns) >= 2


@pytest.mark.parametrize(
    ("preset", "units", "maze"), [("round1", 2, 0), ("Round2", 4, 0), ("Finals", 4, 1)]
)
def test_presets(preset, units, maze):
    arena, state = start(preset=preset)
    assert len(state.units) == units
    assert arena.level == (maps.terraces, maps.maze)[maze](Random(1)).level


def test_a_negative_seed_is_its_unsigned_twin():
    assert start(seed=-1) == start(seed=2**64 - 1)


def test_a_spread_range_must_not_be_empty():
    with pytest.raises(UserError, match="rifle_min_spread"):
        Settings.parse({"rifle_min_spread": 0.6})


@pytest.mark.parametrize(
    "settings",
    [
        {"team_size": 4, "preset": "Round2"},
        {"unit_width": 0.3, "unit_height": 0.6, "unit_jump_speed": 30, "ticks_per_second": 10},
        {"pistol_explosion_radius": 2, "rocket_explosion_radius": 0, "mine_explosion_damage": 0},
        {"rifle_min_spread": 0, "pistol_max_spread": 3, "unit_max_health": 1, "kill_score": 0},
    ],
)
def test_the_champion_plays_under_other_settings(settings):
    replay = play_here(GAME, "champion:nodes=500", "random", seed=3, max_tick_count=250, **settings)
    assert [player.status for player in replay.result.players] == ["ok", "ok"]
