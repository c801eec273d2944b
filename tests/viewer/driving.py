"""Driving the player in the browser."""

from playwright.sync_api import expect

from tests.viewer.samples import TURNS

MARGIN = 20

SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
PIXEL = """([id, x, y]) =>
    [...document.getElementById(id).getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3)"""


def on_screen(page, x, y):
    """Where a point of the unzoomed world is, within the canvas. Its width is what limits it."""
    box = page.locator("#scene").bounding_box()
    scale = (box["width"] - 2 * MARGIN) / (TURNS + 1)
    return MARGIN + x * scale, box["height"] / 2 + (y - 10) * scale


def color_at(page, x, y, canvas="scene"):
    page.evaluate(SETTLED)
    return tuple(page.evaluate(PIXEL, [canvas, *on_screen(page, x, y)]))


def point_at(page, x, y):
    box, (across, down) = page.locator("#scene").bounding_box(), on_screen(page, x, y)
    page.mouse.move(box["x"] + across, box["y"] + down)


def open_at(page, address, link):
    page.goto(f"{address}#{link}")
    expect(page.locator("#series button").first).to_be_visible()


def at_turn(page, turn):
    expect(page.locator("#turn")).to_have_text(f"turn {turn}")
