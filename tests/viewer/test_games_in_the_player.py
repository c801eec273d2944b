"""What the player says of each real game, in Chromium."""

import contextlib
import re

from playwright.sync_api import expect

from botdojo.core.registry import find_game
from botdojo.play.local import play_here
from botdojo.play.replays.files import open_playback
from botdojo.viewer.server import replay_app, serving
from tests.viewer.driving import MARGIN, PIXEL, SETTLED, open_at


@contextlib.contextmanager
def watching(page, link, game, *bots, **options):
    replay = play_here(find_game(game), *bots, **options)
    with serving(replay_app(replay), 0) as address:
        open_at(page, address, link)
        yield open_playback(replay)


def point_at(page, stage, x, y):
    """Hover over a point of the world, and return the colour of the scene there."""
    box = page.locator("#scene").bounding_box()
    width, height = box["width"], box["height"]
    scale = min((width - 2 * MARGIN) / stage.width, (height - 2 * MARGIN) / stage.height)
    across = width / 2 + (x - stage.width / 2) * scale
    down = height / 2 + (y - stage.height / 2) * scale * (-1 if stage.y_up else 1)
    page.mouse.move(box["x"] + across, box["y"] + down)
    page.evaluate(SETTLED)
    return page.evaluate(PIXEL, ["scene", across, down])


def test_both_deaths_of_one_codeside_tick_are_told_with_their_cause(page):
    with watching(page, "turn=0", "codeside", "champion:nodes=2000", "greedy", seed=22) as playback:
        page.keyboard.press("]")
        first, second = playback.marks()[:2]
        assert first.index == second.index and first.seat != second.seat
        turn = playback.replay.frames[first.index].turn
        expect(page.locator("#events li")).to_have_text(
            [
                re.compile(f"turn {turn} 0champion.* loses unit . to its own .*mine"),
                re.compile(f"turn {turn} 1greedy loses unit . to champion.*'s .*mine"),
            ]
        )
        blast = next(s for s in playback.scene(first.index) if s.tip.endswith("blast"))
        assert (blast.color, blast.tip) == ("seat0", "champion:nodes=2000's blast")


def test_a_hypersonic_death_names_the_bomb_and_is_marked_on_the_scoreboard(page):
    bots = "greedy", "random", "idle"
    with watching(page, "turn=0", "hypersonic", *bots, seed=1, turns=30) as playback:
        expect(page.locator("#scoreboard .dead")).to_have_count(0)
        page.keyboard.press("]")
        expect(page.locator("#events li")).to_contain_text("random is blown up by its own bomb")
        expect(page.locator("#scoreboard .dead .who")).to_have_text("1randomdead")
        index = playback.marks()[0].index
        flame = next(shape for shape in playback.scene(index) if shape.tip == "random's blast")
        point_at(page, playback.stage(), flame.x + 0.1, flame.y + 0.3)
        place = f"x {int(flame.x)}, y {int(flame.y)}"
        expect(page.locator("#tip")).to_contain_text(re.compile(f"{place}\n.*random's blast", re.S))
        assert flame.color == "seat1"


def test_every_hypersonic_flame_has_an_owner():
    for seed in range(3):
        replay = play_here(find_game("hypersonic"), *["survivor"] * 4, seed=seed, turns=80)
        playback = open_playback(replay)
        for index in range(len(replay.frames)):
            drawn = {
                (x, y)
                for bar in playback.scene(index)
                if bar.tip.endswith("blast")
                for x in range(int(bar.x), int(bar.x + bar.width) + 1)
                for y in range(int(bar.y), int(bar.y + bar.height) + 1)
            }
            assert drawn == set(playback.state(index).flames)


def test_an_ants_seat_tells_never_seen_from_remembered_and_in_sight(page):
    with watching(page, "turn=40&fog=1", "ants", "greedy", "idle", seed=1, turns=45) as playback:
        never, remembered = (
            {(x, y) for y, row in enumerate(tiles.rows) for x, c in enumerate(row) if c == "#"}
            for tiles in playback.scene(40, 0)[:2]
        )
        ant = next(s for s in playback.scene(40, 0) if s.tip == "ant of greedy").points[0]
        assert never and remembered and never.isdisjoint(remembered)
        assert (int(ant[0]), int(ant[1])) not in never | remembered
        for (x, y), said in (min(never), "never seen"), (min(remembered), "remembered"):
            point_at(page, playback.stage(), x + 0.5, y + 0.5)
            expect(page.locator("#tip")).to_have_text(f"row {y}, col {x}\n{said}")
        page.keyboard.press("End")
        expect(page.locator(".counter")).to_have_text("end / 45")
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".counter")).to_have_text("turn 45 / 45")


def test_capture_the_flag_has_one_turn_0_and_its_teams_go_by_their_bots(page):
    with watching(page, "turn=0", "ctf", "greedy", "defender", seed=1, duration=5) as playback:
        expect(page.locator("#turn")).to_have_text("turn 0")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#turn")).to_have_text("start")
        expect(page.get_by_label("orders")).not_to_be_checked()
        shapes = [*playback.stage().shapes, *playback.scene(9)]
        assert not any(re.search("Red|Blue", shape.tip) for shape in shapes)
        assert {s.color for s in shapes if s.tip.startswith("defender's")} == {"seat1"}


def test_a_view_cone_ends_at_a_wall(page):
    with watching(page, "turn=0&fog=1", "ctf", "idle", "idle", seed=1, duration=1):
        reach = """async () => {
            const { traceSight } = await import("botdojo/sight.js");
            const cone = { shape: "sight", x: 0.5, y: 0.5, radius: 5, heading: 0, spread: 0 };
            const far = (row) => Math.round(traceSight(cone, [row]).points[1][0]);
            return [far("   #    "), far("        ") > 4];
        }"""
        assert page.evaluate(reach) == [3, True]
