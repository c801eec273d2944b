"""The results pages, in Chromium."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from botdojo.arena.records import Findings, GameRecord, Question, Step
from botdojo.arena.store import Store
from botdojo.viewer.server import serving
from botdojo.viewer.site import results_app, saved_results
from tests.viewer.samples import HOSTILE, add_round, add_run, walk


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
    expect(page.locator("h2")).to_contain_text(f"games of run {run}")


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
    expect(page.locator("#values pre")).to_have_text("new:depth=8")
    expect(page.locator("#effect-1 .js-fill")).to_have_count(1)
    expect(page.locator("#path-1 .js-line")).to_have_count(1)
    expect(page.get_by_role("link")).to_have_count(0)


def test_a_page_opened_before_the_first_game_draws_its_chart_and_keeps_what_is_typed(page, home):
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        run = add_run(store, "match", ["new", "old"], Findings(), rounds=0, finished=False)
        with store.claim(run.id):
            page.set_viewport_size({"width": 1000, "height": 300})
            page.goto(f"{address}/runs/1")
            expect(page.locator("main")).not_to_contain_text("50.0%")
            page.get_by_label("Condition").press_sequentially("turns>")
            page.evaluate("scrollTo(0, 30)")
            for number in range(3):
                add_round(store, run, number, (0, 1))
            expect(page.locator("#outcomes .point").first).to_be_attached()
            expect(page.get_by_label("Condition")).to_have_value("turns>")
            expect(page.get_by_label("Condition")).to_be_focused()
            assert page.evaluate("scrollY") == 30
        expect(page.locator("#next pre")).to_have_text("botdojo resume 1")


def test_a_lost_server_is_noticed(page, store_folder):
    with serving(results_app(store_folder), 0) as address:
        page.goto(address)
        expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#offline")).to_contain_text("botdojo view")


def test_runs_can_be_searched_and_have_local_times(browser, address, store_folder):
    with Store(store_folder) as store:
        started = datetime.fromisoformat(store.run(3).started).astimezone(ZoneInfo("Asia/Tokyo"))
    with browser.new_page(timezone_id="Asia/Tokyo", locale="en-GB") as page:
        page.goto(address)
        page.get_by_label("Search").fill("V4 league")
        page.keyboard.press("Enter")
        expect(page.locator("#filters")).to_contain_text("1 of 5 runs")
        expect(page.locator("time")).to_contain_text(f"{started:%H:%M}")


def test_a_mistaken_filter_keeps_its_box_and_the_rest_of_the_query(browser, address):
    with browser.new_page() as page:
        page.goto(f"{address}/runs/1/games?only=faults&first=40")
        page.get_by_label("Condition").fill("outcome=lost")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert").last).to_contain_text("Did you mean")
        expect(page.get_by_role("link", name="Back to run 1")).to_be_visible()
        page.get_by_label("Condition").first.fill("turns>1")
        page.keyboard.press("Enter")
        expect(page.locator("h2")).to_have_text("1 game of the first 40 of run 1")
        page.goto(f"{address}/runs/1/nowhere")
        page.get_by_role("link", name="Back to the start").click()
        expect(page.locator("#filters")).to_contain_text("5 runs")


def test_losses_by_fault_have_their_own_bar_which_leads_to_them(page, home):
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        run = add_run(store, "match", ["new", "old"], Findings(), rounds=3)
        store.add_game(run, GameRecord(3, 0, 0, (0, 1), walk().result), None)
        page.goto(f"{address}/runs/1")
        expect(page.locator("#outcomes .legendtext").last).to_have_text("losses by fault")
        page.locator("#outcomes .trace.bars").last.locator(".point").last.click(force=True)
        expect(page.locator("#loss")).to_have_text("1")
        expect(page.locator(".players .badge")).to_have_text("crash")


def test_a_verdict_is_worded_as_it_was_asked(page, home):
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        passed = Findings(verdict="better", llr=3)
        add_run(store, "test", ["new", "old"], passed, rounds=3, question=Question(no_worse=True))
        for path in "/", "/runs/1":
            page.goto(address + path)
            expect(page.locator(".badge").first).to_have_text("not worse")
            expect(page.locator(".badge.good")).to_have_count(0)


def test_a_tuning_says_which_values_to_keep(page, address, home):
    page.goto(f"{address}/runs/5")
    row = page.locator("#values tr").nth(1).locator("td")
    expect(row).to_have_text(["depth", "8", "4", "8", "+6.0 ± 3.0"])
    expect(page.locator("#next pre")).to_have_text("botdojo add walk new:depth=8 --name run5")
    with Store(home, write=True) as store, serving(results_app(home), 0) as failed:
        steps = [Step(0, {"depth": 28}), Step(6, {"depth": 23})]
        add_run(store, "tune", ["a", "b"], Findings(verdict="not better", steps=steps), rounds=3)
        page.goto(f"{failed}/runs/1")
        expect(page.locator("main")).to_contain_text("depth: keep 28")
        expect(page.locator("main")).not_to_contain_text("→")


@pytest.mark.parametrize(
    ("verdict", "rounds", "step"),
    [
        ("better", 3, "add walk mcts:net=a.safetensors --name run1"),
        ("undecided", 0, "test walk mcts:net=a.safetensors mcts"),
    ],
)
def test_a_training_links_only_the_games_that_it_kept(page, home, verdict, rounds, step):
    findings = Findings(verdict=verdict, learnt_games=8000, output="a.safetensors")
    findings.losses = [(10, 0.2, 0.5), (20, 0.1, 0.4)]
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        add_run(store, "train", ["network", "mcts"], findings, rounds=rounds)
        page.goto(f"{address}/runs/1")
        expect(page.locator("#next pre")).to_have_text(f"botdojo {step}")
        expect(page.locator(".tiles b").first).to_have_text("8,000")
        expect(page.locator(".chart")).to_have_count(2)
        expect(page.locator(".tiles a").first).to_have_text(str(2 * rounds))
        page.locator(".tiles a").first.click()
        expect(page.locator("#games")).to_have_text(str(2 * rounds))


def test_an_ablation_says_what_to_change_and_gives_the_bot(page, home):
    with Store(home, write=True) as store, serving(results_app(home), 0) as address:
        names, switches = ["bot:depth=3", "no traps", "hum"], {"traps": True, "hum": False}
        run = add_run(store, "ablate", names, Findings(), rounds=0, switches=switches)
        for number in range(60):  # On `plain` the earlier bot mostly wins.
            add_round(store, run, 3 * number, (0, 1) if number % 2 else (2, 0))
        page.goto(f"{address}/runs/1")
        expect(page.locator("#switches td.words")).to_have_text(
            ["traps", "on", "keep on", "hum", "off", "switch on"]
        )
        expect(page.locator("#next pre").first).to_have_text(
            "botdojo test walk bot:depth=3,hum=on bot:depth=3"
        )
