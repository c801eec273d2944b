"""The results pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from botdojo.arena.records import Findings
from botdojo.arena.store import Store
from botdojo.viewer.server import serving
from botdojo.viewer.site import results_app, saved_results
from tests.viewer.samples import HOSTILE, add_round, add_run


@pytest.fixture
def address(store_folder):
    with serving(results_app(store_folder), 0) as served:
        yield served


def test_a_number_leads_to_its_games_and_a_game_to_its_replay(page, address):
    page.goto(address)
    page.get_by_role("link", name="1 test").click()
    expect(page.locator("h2")).to_have_text("new is better than old.")
    expect(page.locator("#evidence .js-line")).to_have_count(1)
    cave = page.get_by_role("row").filter(has_text="cave")
    expect(cave).to_contain_text("stands out")
    losses = cave.locator("td").nth(3).get_by_role("link")
    count = int(losses.inner_text())
    losses.click()
    expect(page.locator(".players .first")).to_contain_text(["old"] * count)
    expect(page.locator(".players")).to_have_count(count)
    page.get_by_role("link", name="Watch").first.click()
    expect(page.locator("#about")).to_contain_text("seed 1")
    expect(page.locator("#log")).to_contain_text("thinking on turn")


@pytest.mark.parametrize(("run", "chart"), [(2, "outcomes"), (3, "ratings"), (4, "techniques")])
def test_names_stay_text_in_charts_and_a_point_leads_to_its_games(page, address, run, chart):
    page.goto(f"{address}/runs/{run}")
    expect(page.locator(f"#{chart} .ytick").filter(has_text=HOSTILE[-20:])).to_have_count(1)
    point = page.locator(f"#{chart} .point").first
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    point.click(force=True)
    expect(page.locator("h2")).to_have_text(f"Games of run {run}")


def test_a_run_is_shown_live(page, home):
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        begun = Findings(llr=0.5, curve=[(0, 0), (6, 0.5)])
        run = add_run(store, "test", ["new", "old"], begun, rounds=3, finished=False)
        with store.claim(run.id):
            page.goto(f"{address}/runs/1")
            expect(page.locator(".lede .badge")).to_have_text("running")
            expect(page.locator("#evidence .js-line")).to_have_count(1)
            add_round(store, run, 3, (0, 1))
            run.finished = True
            run.findings = Findings(verdict="better", llr=3, curve=[*begun.curve, (8, 3)])
            store.save(run)
        expect(page.locator(".lede .badge")).to_have_text("better")
        expect(page.locator(".tiles b").first).to_have_text("8")
        expect(page.locator("#evidence .xtick").last).to_have_text("8")


def test_a_saved_tuning_page_draws_its_charts_with_no_server(page, store_folder, tmp_path):
    with Store(store_folder) as store:
        (tmp_path / "run.html").write_text(saved_results(store, store.run(5)))
    page.goto((tmp_path / "run.html").as_uri())
    expect(page.locator("pre").first).to_have_text("new:depth=8")
    expect(page.locator("#effect-1 .js-fill")).to_have_count(1)
    expect(page.locator("#path-1 .js-line")).to_have_count(1)
    expect(page.get_by_role("link")).to_have_count(0)
