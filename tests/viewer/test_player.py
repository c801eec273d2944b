"""The replay player, in Chromium."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from botdojo.core.replay import Frame, Move, pack
from botdojo.viewer.pages import saved_page
from botdojo.viewer.server import replay_app, serving
from tests.viewer.driving import SETTLED, at_turn, color_at, open_at, point_at
from tests.viewer.samples import HOSTILE, TURNS, walk

BLUE, ORANGE, GREEN, NOTHING = (63, 172, 255), (255, 154, 37), (0, 255, 0), (0, 0, 0)


@pytest.fixture
def address():
    with serving(replay_app(walk()), 0) as served:
        yield served


def test_a_link_opens_its_turn_with_all_that_the_bot_thought(page, address):
    open_at(page, address, "turn=7")
    at_turn(page, 7)
    assert (color_at(page, 7.5, 0.5), color_at(page, 6.5, 0.5)) == (BLUE, NOTHING)
    assert color_at(page, 1.5, 2.5, "stage") == (29, 68, 104)
    expect(page.locator("#scoreboard tbody tr").first.locator("td")).to_have_text(
        ["0walker", "7", "1", "12"]
    )
    expect(page.locator("#log")).to_have_text(f"thinking on turn 7 {HOSTILE}")
    expect(page.locator("#reply")).to_have_text("RIGHT")
    expect(page.locator("#effort")).to_contain_text("12 ms · 700 nodes")
    expect(page.locator("#terms tr")).to_have_text(
        ["boxes7", "danger-2.5", f"{HOSTILE}1", "total5.5"]
    )
    expect(page.locator("#trouble")).to_have_text("Malformed overlay lines skipped: 1")
    expect(page.locator("#about")).to_contain_text(str(2**64 - 1))


def test_scrubbing_and_keys_move_through_the_game_and_the_link_follows(page, address):
    open_at(page, address, "turn=0")
    page.locator("#scrubber").click()
    at_turn(page, 20)
    assert color_at(page, 20.5, 0.5) == BLUE
    moves = {"ArrowRight": 21, "Shift+ArrowLeft": 11, "]": 12, "End": 40, "[": 30, "ArrowLeft": 29}
    for key, turn in moves.items():
        page.keyboard.press(key)
        at_turn(page, turn)
    expect(page).to_have_url(re.compile("#turn=29&seat=0$"))


def test_it_plays_by_itself_to_the_end_and_names_the_winner(page, address):
    page.goto(address)
    page.locator("#speed").select_option("16")
    at_turn(page, TURNS)
    expect(page.locator("#scoreboard .badge")).to_have_text(["won", "crash"])


def test_shapes_glide_but_do_not_cross_the_world_when_they_wrap(page, address):
    open_at(page, address, "turn=0")
    halfway = """async () => {
        const { between } = await import("botdojo/geometry.js");
        const cone = (id, x, heading) => ({ shape: "cone", id, x, y: 0, heading });
        const dots = { shape: "dots", points: [[3, 0], [0, 5]], origins: [[2, 0], [39, 5]] };
        const before = [cone("a", 2, 3), cone("b", 39, 0)];
        const after = [cone("a", 3, -3), cone("b", 0, 0), dots];
        const [near, far, crowd] = between(before, after, 0.5, 10);
        return [near.x, Math.cos(near.heading), far.x, crowd.points];
    }"""
    assert page.evaluate(halfway) == [2.5, -1, 0, [[2.5, 0], [0, 5]]]


def test_a_checkbox_hides_its_layer_and_only_the_first_heat_map_starts_on(page, address):
    open_at(page, address, "turn=3")
    assert color_at(page, 5.5, 5.5) == GREEN
    assert color_at(page, 9.5, 3.5) != NOTHING
    assert color_at(page, 12.5, 3.5) == color_at(page, 6.5, 5.5) == NOTHING
    page.get_by_label("plan").uncheck()
    page.get_by_label("distance").check()
    assert color_at(page, 5.5, 5.5) == NOTHING
    assert color_at(page, 12.5, 3.5) != NOTHING
    expect(page).to_have_url(re.compile("hide=plan&show=distance$"))


def test_fog_hides_what_the_chosen_seat_could_not_see(page, address):
    open_at(page, address, "turn=30")
    assert color_at(page, 20.5, 10.5) == ORANGE
    with page.expect_response(re.compile("scenes/0/6")):  # The earlier chunk loads last.
        page.get_by_label("its view").check()
    assert color_at(page, 20.5, 10.5) == NOTHING
    page.locator("#scoreboard tbody tr").last.click()
    expect(page.locator("#trouble")).to_have_text("crash: turn 30: gone")
    expect(page.locator("#inspected")).to_have_text(f"1{HOSTILE}")
    assert (color_at(page, 20.5, 10.5), color_at(page, 5.5, 5.5)) == (ORANGE, NOTHING)


def test_hovering_tells_of_shapes_and_heat_also_after_zooming_and_panning(page, address):
    open_at(page, address, "turn=3")
    point_at(page, 9.5, 3.5)
    expect(page.locator("#tip")).to_contain_text("danger: 3  (1 to 3)")
    point_at(page, 3.5, 0.5)
    page.mouse.wheel(0, -120)
    page.evaluate(SETTLED)
    expect(page.locator("#tip")).to_contain_text(HOSTILE)
    assert color_at(page, 4.1, 0.5) == BLUE
    page.mouse.down()
    point_at(page, 3.5, 4.5)
    page.mouse.up()
    assert color_at(page, 3.5, 4.5) == BLUE
    page.keyboard.press("z")
    assert (color_at(page, 3.5, 0.5), color_at(page, 4.1, 0.5)) == (BLUE, NOTHING)


def test_a_saved_page_plays_with_no_server(page, tmp_path):
    (tmp_path / "game.html").write_text(saved_page(walk()))
    open_at(page, (tmp_path / "game.html").as_uri(), "turn=33&fog=1")
    at_turn(page, 33)
    assert (color_at(page, 33.5, 0.5), color_at(page, 20.5, 10.5)) == (BLUE, NOTHING)
    expect(page.locator("#log")).to_contain_text(HOSTILE)
    expect(page).to_have_title(f"walk: walker v {HOSTILE} · botdojo")


def test_a_game_under_an_outside_referee_shows_its_input_and_frames_its_overlays(page):
    corner = b'[DRAW] {"shape": "box", "x": 40, "y": 19, "color": "#00ff00"}\n'
    frames = [
        Frame(0, pack(None), [Move(0, b"WAIT\n", input=b"13 11\n")]),
        Frame(1, pack(None), [Move(0, b"GO\n", overlay=corner, input=b"4 2\n")]),
    ]
    with serving(replay_app(msgspec.structs.replace(walk(), frames=frames)), 0) as address:
        page.goto(f"{address}#turn=0")
        expect(page.locator("#input")).to_have_text("13 11")
        expect(page.locator("#notice")).to_contain_text("no picture of the game")
        page.keyboard.press("End")
        expect(page.locator("#input")).to_have_text("4 2")
        assert color_at(page, 40.5, 19.5) == GREEN


def test_no_shape_that_a_bot_can_write_stops_the_player(page):
    lines = [
        b'{"shape": "tiles", "rows": ["%s"%s], "colors": {"a": "red"}}'
        % (b"a" * 99999, b',""' * 99999),
        b'{"shape": "heat", "values": [[1e308, -1e308, null], []]}',
        b'{"shape": "heat", "values": []}',
        b'{"shape": "arrow", "points": [[1, 1], [1, 1]]}',
        b'{"shape": "arrow", "points": []}',
        b'{"shape": "cone", "x": 1e308, "y": 0, "radius": -1, "heading": 1e99, "spread": -9}',
        b'{"shape": "box", "x": 0, "y": 9, "width": -1, "corner": -1, "color": "__proto__/x"}',
        b'{"shape": "text", "x": 9, "y": 9, "text": "a", "size": 1e300, "alpha": -7}',
        b'{"shape": "dots", "points": [[1, 1]], "origins": [[0, 0], [2, 2]], "radius": -1}',
        b'{"shape": "sight", "x": 1, "y": 1, "radius": 1e300, "heading": 0, "spread": 1e300}',
        b'{"shape": "fog", "eyes": [[1e308, 0, 1e99, -9]]}',
        b'{"shape": "box", "x": 5, "y": 5, "color": "#00ff00"}',
    ]
    replay = walk()
    replay.frames[3].moves[0].overlay = b"".join(b"[DRAW] %s\n" % line for line in lines)
    with serving(replay_app(replay), 0) as address:
        open_at(page, address, "turn=3")
        point_at(page, 0.5, 0.5)
        assert color_at(page, 5.5, 5.5) == GREEN
        expect(page.locator("#trouble")).to_be_empty()


def test_a_copied_address_shows_the_same_layers(page):
    """Whichever turn it opens on, and with `O` pressed."""
    replay = walk()
    late = b'[DRAW] {"shape": "heat", "layer": "late", "values": [[1]]}\n'
    replay.frames[35].moves[0].overlay = late
    with serving(replay_app(replay), 0) as address:
        for turn in 35, 0:
            page.goto("about:blank")
            open_at(page, address, f"turn={turn}")
            expect(page.get_by_label("late")).not_to_be_checked()
            expect(page.get_by_label("danger")).to_be_checked()
        page.keyboard.press("o")
        expect(page.locator("#layers :checked")).to_have_count(0)
        expect(page).to_have_url(re.compile("overlays=0"))
        page.reload()
        at_turn(page, 0)
        assert color_at(page, 5.5, 5.5) == NOTHING
        page.get_by_label("plan").check()
        expect(page.locator("#layers :checked")).to_have_count(1)
        assert (color_at(page, 5.5, 5.5), color_at(page, 9.5, 3.5)) == (GREEN, NOTHING)


def test_marks_have_a_legend_and_are_stepped_through_by_kind(page, address):
    open_at(page, address, "turn=0")
    expect(page.locator("#legend button")).to_have_text(["◆ capture 1", "■ fault 1"])
    page.get_by_role("button", name="fault").click()
    page.keyboard.press("]")
    at_turn(page, 30)
    expect(page).to_have_url(re.compile("marks=fault"))
    page.keyboard.press("m")
    page.keyboard.press("[")
    at_turn(page, 12)


def test_a_narrow_window_keeps_the_caption_and_the_buttons(page, address):
    for width in 800, 480:
        page.set_viewport_size({"width": width, "height": 700})
        open_at(page, address, "turn=12")
        for part in "#events li", "#series button", "#legend button":
            expect(page.locator(part).last).to_be_in_viewport(ratio=0.99)


def test_the_keyboard_pans_and_shows_its_focus(page, address):
    open_at(page, address, "turn=3")
    page.keyboard.press("d")
    assert color_at(page, 3.5, 0.5) == NOTHING
    page.keyboard.press("a")
    assert color_at(page, 3.5, 0.5) == BLUE
    page.locator("#first").focus()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#timeline")).to_have_css("outline-style", "solid")


def test_keys_do_not_act_behind_the_dialog_nor_while_stderr_is_scrolled(page):
    replay = walk()
    replay.frames[3].moves[0].log = b"line\n" * 200
    with serving(replay_app(replay), 0) as address:
        open_at(page, address, "turn=3")
        page.keyboard.press("?")
        page.keyboard.press("End")
        page.keyboard.press("Escape")
        page.locator("#log").click()
        page.keyboard.press("End")
        expect(page.locator("#log")).not_to_have_js_property("scrollTop", 0)
        at_turn(page, 3)
