"""How quickly the player opens, plays and seeks a replay, in headless Chromium with no GPU.

    python benchmarks/viewer_player.py game.replay

Times are wall-clock medians, so run it on a quiet machine. The browser is started beforehand.
The docs' game is ten `random` bots on the Ants contest's map `random_walk_p10_04`, with
`--seed 1 --set food_rate=25 --set food_turn=19 --set cutoff_turn=1000`.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import time

from playwright.sync_api import Page, sync_playwright

OPENINGS = 5
SEEKS = 30
PLAY_SECONDS = 4

SHOWN = "document.getElementById('turn').textContent !== ''"

SEEK = """async (share) => {
    const [scrubber, turn] = ["scrubber", "turn"].map((id) => document.getElementById(id));
    const [before, began] = [turn.textContent, performance.now()];
    scrubber.value = Math.round(share * scrubber.max);
    scrubber.dispatchEvent(new Event("input"));
    while (turn.textContent === before) await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""

PLAY = """async (seconds) => {
    const [play, scrubber] = ["play", "scrubber"].map((id) => document.getElementById(id));
    const [first, began] = [scrubber.valueAsNumber, performance.now()];
    let frames = 0;
    play.click();
    for (; performance.now() - began < seconds * 1000; frames++) {
        await new Promise(requestAnimationFrame);
    }
    play.click();
    return [frames / seconds, (scrubber.valueAsNumber - first) / seconds];
}"""


def open_once(page: Page, replay: str) -> tuple[subprocess.Popen[str], float, float]:
    """The server, and the seconds from typing the command to its address and to a picture."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "botdojo", "view", replay, "--no-open", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    address = re.findall(r"http://\S+", server.stdout.readline())[0]
    listening = time.perf_counter()
    page.goto(f"{address}#turn=0", wait_until="commit")
    page.wait_for_function(f"() => document.getElementById('turn') && {SHOWN}")
    return server, listening - began, time.perf_counter() - began


def play_and_seek(page: Page, view: str) -> None:
    page.evaluate(SEEK, 0.7)
    page.wait_for_timeout(500)
    frames, turns = page.evaluate(PLAY, PLAY_SECONDS)
    places = random.Random(1).sample(range(1, 70), SEEKS)
    seeks = []
    for place in places:
        seeks.append(page.evaluate(SEEK, place / 100))
        page.wait_for_timeout(100)
    print(f"{view}: {frames:.0f} frames and {turns:.1f} turns a second; ", end="")
    print(f"a seek takes {statistics.median(seeks):.0f} ms, at worst {max(seeks):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replay")
    replay = parser.parse_args().replay
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1400, "height": 860})
        times = []
        for opening in range(OPENINGS):
            server, *seconds = open_once(page, replay)
            times.append(seconds)
            try:
                if opening == OPENINGS - 1:
                    listening, shown = map(statistics.median, zip(*times, strict=True))
                    print(f"listening after {listening:.2f} s, first frame after {shown:.2f} s")
                    page.wait_for_selector("#series button")
                    play_and_seek(page, "whole game")
                    if page.locator("#fog").is_visible():
                        page.keyboard.press("f")
                        play_and_seek(page, "one seat's view")
            finally:
                server.terminate()
                server.wait()


if __name__ == "__main__":
    main()
