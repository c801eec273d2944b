"""The commands as a user types them, on a real outside referee."""

import json
import subprocess
import sys

import pytest

import botdojo
from botdojo import UserError
from botdojo.arena import reports
from botdojo.cli import results
from tests.arena.helpers import stored

OF_BOTS = {"bot", "wins", "draws", "losses", "share", "low", "high", "faults"}


def test_json_has_the_promised_keys(cli):
    def ask(*words):
        return json.loads(cli(*words, "--json").stdout)

    match = ask("match", "dice", "strong", "weak", "--games", 3, "--note", "first try")
    test = ask("test", "dice", "echo 50", "weak", "--gain", 20, "--against", "strong", "echo 9")
    assert (match["run"], match["games"], match["void"]) == (1, 4, 0)
    assert set(match["bots"][0]) >= OF_BOTS
    assert match["bots"][0]["version"]
    assert [bot["bot"] for bot in test["bots"]] == ["echo 50", "weak", "strong", "echo 9"]
    assert (test["verdict"], test["llr"] > 2.94) == ("better", True)
    assert ask("report", 2) == ask("resume", 2) == test
    runs = ask("runs")["runs"]
    assert [(r["run"], r["finished"], r["note"]) for r in runs] == [
        (2, True, ""),
        (1, True, "first try"),
    ]


@pytest.mark.parametrize("command", [["tune", "--max-games", 2], ["ablate"]])
def test_the_ledger_lists_only_the_bots_that_were_named(cli, command):
    cli(*command, "hypersonic", "survivor", "--games", 2, "--set", "turns=3")
    assert json.loads(cli("runs", "--json").stdout)["runs"][0]["bots"] == ["survivor"]


def test_maps_take_several_words_and_repeats(cli):
    cli(
        "match",
        "mapped",
        "bot",
        "weak",
        "--maps",
        "a",
        "b",
        "--games",
        8,
        "--maps=c",
        "d",
        status=2,
    )
    assert [variant.map_word for variant in botdojo.runs()[0].plan.variants] == list("abcd")


def test_a_league_of_added_bots(cli, project):
    for name, number in (("v1", 1), ("v2", 20), ("v3", 40)):
        (project / "mine.sh").write_text(f"echo {number}\n")
        cli("add", "dice", "mine.sh", "--name", name)
    cli("retire", "dice", "v2")
    assert "v3 has the best rating" in cli("league", "dice", "--games", 8).stdout


@pytest.mark.parametrize(("mode", "words"), [("null", "printed null"), ("crash", "no such league")])
def test_repeated_voids_stop_the_run_and_say_why(cli, mode, words):
    assert (
        words
        in cli(
            "test", "dice", "strong", "weak", "--set", f"mode={mode}", "--workers=1", status=2
        ).stderr
    )
    report = botdojo.report()
    assert (report.games, report.finished, report.bots[0].draws) == (0, False, 0)
    assert 10 <= report.void < 100


def test_a_failed_build_shows_its_words_and_stores_no_run(project):
    config = project / "botdojo.toml"
    config.write_text(config.read_text().replace("cp strong.sh", "cp absent.sh"))
    with pytest.raises(UserError, match=r"cp: .*absent\.sh"):
        botdojo.match("dice", "strong", "weak")
    assert botdojo.runs() == []


@pytest.mark.parametrize(
    ("bot", "mode", "grades"),
    [
        ("strong", "fair", {"start": "ok", "determinism": "ok", "seed": "ok", "load": "ok"}),
        ("sh -c 'echo $$'", "fair", {"determinism": "note", "seed": "ok"}),
        ("weak", "deaf", {"seed": "problem"}),
        ("weak", "sly", {"seed": "problem"}),
        ("weak", "crash", {"start": "problem"}),
        ("echo -50", "fair", {"start": "problem", "load": "problem"}),
    ],
)
def test_doctor(bot, mode, grades, monkeypatch):
    monkeypatch.setattr("botdojo.arena.experiments.doctor.REPEATED_SEEDS", 2)
    diagnosis = botdojo.doctor("dice", bot, settings={"mode": mode}, workers=2, games=2)
    assert {check.name: check.grade for check in diagnosis.checks}.items() >= grades.items()
    assert diagnosis.fit == ("problem" not in grades.values())


def test_doctor_sees_faults_rise_with_workers(project):
    (project / "fussy.sh").write_text(
        "mkdir seat && sleep 0.05 && rmdir seat && echo 1 || echo -50\n"
    )
    diagnosis = botdojo.doctor("dice", "sh fussy.sh", workers=2, games=4, settings={"mode": "deaf"})
    assert (diagnosis.workers, diagnosis.checks[-1].grade) == (1, "problem")


def test_every_kind_of_report_prints_and_text_stays_text(imagined, capsys):
    note = "[red]\x1b[2J"
    made = [
        botdojo.match("toy", "bot", "weak", games=9, players=3, note=note),
        botdojo.test("toy", "bot:skill=9", "weak"),
        botdojo.league("toy", "bot", "weak", games=4),
        botdojo.ablate("toy", "bot", games=6),
        botdojo.tune("toy", "bot", games=300, seed=1),
    ]
    for report in made:
        results.show_report(report, full=True)
        results.show_report(botdojo.report(report.run, where=["turns<0"]), full=True)
    printed = capsys.readouterr().out
    assert all(report.headline in printed for report in made)
    assert "[red]\ufffd[2J" in printed
    assert f"Ready to paste: {made[-1].tuned}" in printed


def test_reading_imports_nothing_heavy(imagined):
    botdojo.league("toy", "bot", "weak", games=4)
    script = """
import sys
from botdojo.cli.app import app
for words in (["runs"], ["report"], ["tune", "--help"]):
    app(words, standalone_mode=False)
sys.exit(", ".join({"numba", "numpy", "scipy", "distributed"} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_run_keeps_playing_the_map_as_it_was(project):
    (project / "maps").mkdir()
    (board := project / "maps" / "high [1].txt").write_text("5 0\n")
    with (project / "botdojo.toml").open("a") as config:
        config.write("""[games.read]\nreferee = "sh -c 'cat \\"$0\\"' {map} {seed}"\n""")
    report = botdojo.match(
        "read",
        "bot",
        "weak",
        games=4,
        maps=["maps"],
        progress=lambda _: board.write_text("0 9\n"),
    )
    assert [bot.score for bot in report.bots] == [2.5, 2.5]
    command = reports.play_command(botdojo.runs()[0].plan, stored(1)[0])
    assert command.endswith("--map 'maps/high [1].txt'")
