"""Outside referees in each convention, played by small scripted ones."""

import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import botdojo
from botdojo.core.errors import UserError
from botdojo.core.replay import Replay
from botdojo.play.outside import outputs
from tests.play.helpers import play, running

# The game: each bot is sent two numbers in turn, and scores the sum of its answers.
BOT = """\
#!{python} -S
import sys
print("[PDATA] factor = {factor}", file=sys.stderr)
for line in sys.stdin:
    print("[TERM] heard =", line.strip(), file=sys.stderr)
    print(int(line) * {factor}, flush=True)
"""
COMMON = """\
import json, os, subprocess, sys, time
def score(command):
    bot = subprocess.Popen(command.split(" "), stdin=-1, stdout=-1, text=True, bufsize=1)
    total = 0
    for number in (1, 2):
        print(number, file=bot.stdin)
        total += int(bot.stdout.readline())
    return total
def report(commands):
    scores = [score(command) for command in commands]
    return {"ranks": [sum(o > s for o in scores) for s in scores], "errors": [0] * len(scores)}
"""
REFEREES = {
    "brutaltester": (
        "-seed {seed}",
        "print('WARNING: 1 thing'); [print(score(c)) for c in sys.argv[4::2]]\n"
        "print('seed=' + sys.argv[2]); print('size=9')",
    ),
    "psyleague": (
        "%DIR%/%P1% %DIR%/%P2%.exe %DIR%/%P3%",
        "print(json.dumps(report(sys.argv[1:]) | {'test_data': {'size': '9'}, 'player_data': []}))",
    ),
    "cgarena": (
        "{SEED} {PLAYERS}",
        "print(json.dumps(report(sys.argv[2:]) | {'attributes': [{'name': 'size', 'value': 9}]}))",
    ),
    "halite": (
        "--seed {seed}",
        "scores = list(map(score, sys.argv[4:]))\n"
        "stats = [{'rank': sum(o > s for o in scores), 'score': s} for s in scores]\n"
        "print(json.dumps({'stats': dict(enumerate(stats)), 'terminated': {}, 'map_width': 9,"
        " 'map_seed': int(sys.argv[2])}, indent=4))",
    ),
    "relayed": (
        "",
        "assert input() == '###Start 2'\n"
        "totals = [0, 0]\n"
        "for number in (1, 2):\n"
        "    for seat in (0, 1):\n"
        "        print(f'###Input {seat}\\n{number}\\n###Output {seat} 1', flush=True)\n"
        "        totals[seat] += int(input() or -9)\n"
        "print('###End', '01' if totals[0] == totals[1] else '0 1' if totals[0] > totals[1] "
        "else '1 0')",
    ),
}


def declare(protocol, code=None, arguments=None, more=""):
    usual_arguments, usual_code = REFEREES[protocol]
    Path("referee.py").write_text(COMMON + (code or usual_code))
    command = (
        f"{sys.executable} -S referee.py {usual_arguments if arguments is None else arguments}"
    )
    Path("botdojo.toml").write_text(
        f"[games.sums]\nreferee = {json.dumps(command)}\nprotocol = '{protocol}'\n{more}"
    )
    for name, factor in [("weak bot", 1), ("strong bot", 5), ("broken bot", "1 // 0")]:
        Path(name).write_text(BOT.format(python=sys.executable, factor=factor))
        Path(name).chmod(0o755)


def sums(worker, *bots, **options):
    return play(worker, *(bots or ("./weak bot", "./strong bot")), game="sums", **options)


@pytest.mark.parametrize("protocol", REFEREES)
def test_each_convention_ranks_bots_whose_paths_have_spaces(worker, protocol):
    declare(protocol)
    result = sums(worker, draw=False).result
    assert result.void == ""
    assert [player.rank for player in result.players] == [2, 1]
    assert result.seeded == (protocol not in ("psyleague", "relayed"))
    assert result.facts == ({"relayed": {}, "halite": {"width": 9}}.get(protocol, {"size": 9}))
    if protocol in ("brutaltester", "relayed"):
        assert result.players[1].facts == {"factor": 5}
    assert [p.rank for p in sums(worker, "./weak bot", "./weak bot").result.players] == [1, 1]


@pytest.mark.parametrize("protocol", REFEREES)
def test_bots_can_be_recorded_under_any_referee(worker, protocol):
    declare(protocol)
    frames = Replay.from_bytes(sums(worker, draw=True).replay).frames
    assert [(f.move(1).input, f.move(1).reply, f.move(1).overlay) for f in frames[:-1]] == [
        (b"1\n", b"5\n", b"[TERM] heard = 1\n"),
        (b"2\n", b"10\n", b"[TERM] heard = 2\n"),
    ]


@pytest.mark.parametrize(
    ("protocol", "code", "words"),
    [
        ("brutaltester", "print(1); print(2); sys.exit('boom')", "status 1"),
        ("brutaltester", "print('null'); print('null')", "null"),
        ("brutaltester", "print(3)", "1 scores for 2"),
        ("brutaltester", "time.sleep(99)", "had not ended"),
        ("brutaltester", "os.close(1); time.sleep(99)", "had not ended"),
        ("brutaltester", "while True: os.write(2, b'x' * 65536)", "stderr|had not ended"),
        ("brutaltester", "while True: os.write(1, b'x' * 65536)", "printed over|had not ended"),
        ("cgarena", "print('null')", "no valid result"),
        ("cgarena", """print('{"ranks": [0], "errors": [0]}')""", "for 2 players"),
        ("psyleague", "print('[]')", "for 2 players"),
        ("relayed", "print('###End 0')", "does not place"),
        ("relayed", "print('###Output 7 1')", "Output 7"),
        ("relayed", "pass", "without a result"),
    ],
)
def test_a_failed_referee_gives_a_void_game(worker, protocol, code, words):
    declare(protocol, code, more=f"timeout = {0.5 if 'sleep' in code else 30}")
    result = sums(worker).result
    assert result.players == []
    assert any(phrase in result.void for phrase in words.split("|"))


def test_a_referee_that_drops_the_seed_is_found_out(worker):
    declare("brutaltester", "print(1); print(2); print('seed=42')")
    assert not sums(worker, seed=7).result.seeded
    assert sums(worker, seed=42).result.seeded


@pytest.mark.parametrize(("more", "status"), [("", "crash"), ("negative_is_fault = false", "ok")])
def test_a_negative_score_is_a_fault_unless_the_game_says_otherwise(worker, more, status):
    declare("brutaltester", "print(-1); print(0)", more=more)
    assert [player.status for player in sums(worker).result.players] == [status, "ok"]


def test_a_relayed_bot_that_crashes_is_reported(worker):
    declare("relayed")
    broken = sums(worker, "./broken bot", "./weak bot").result.players[0]
    assert (broken.rank, broken.status) == (2, "crash")
    assert "ZeroDivisionError" in broken.stderr


def test_a_bot_that_outlives_its_referee_is_ended(worker):
    code = "print(subprocess.Popen(['setsid', 'sleep', '99']).pid); print(0)"
    declare("brutaltester", code)
    assert not running(int(sums(worker).result.players[0].score))


def test_settings_fill_placeholders_and_stay_text_in_a_shell(worker):
    code = "print(json.dumps({'ranks': [0, 0], 'errors': [0, 0], 'test_data': {'a': sys.argv[1]}}))"
    declare("psyleague", code, "{mode} | cat")
    assert sums(worker, settings={"mode": "a; $(b)"}).result.facts == {"a": "a; $(b)"}
    with pytest.raises(UserError, match="--set mode=VALUE"):
        sums(worker)


JSON = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["ranks", "errors", "attributes", "name", "value"]), inner
        )
    ),
)


@given(st.text() | st.text("0123-\n .nul=") | JSON.map(json.dumps))
def test_any_output_is_a_verdict_or_a_void_game(text):
    for parse in (
        lambda: outputs.from_scores(text, 2, negative_is_fault=True),
        lambda: outputs.from_json(text, 2),
        lambda: outputs.from_placings(text, 2),
    ):
        try:
            reported = parse()
        except outputs.VoidGame:
            continue
        assert len(reported.scores) == len(reported.failed) == 2


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("3\n5\nnull\n", [3, 5]),
        ("Using 4 threads\n3\n5\n17\nseed=1\n", [3, 5]),
        ("2024 was a good year\n3 5\n", [3, 5]),
        ("3 points\n5 points\n", [3, 5]),
    ],
)
def test_stray_lines_around_the_scores_do_no_harm(text, scores):
    assert outputs.from_scores(text, 2, negative_is_fault=True).scores == scores


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_relayed_error_is_a_fault_on_either_stream(worker, stream):
    error = f"print('###Error 1 no such move', file=sys.{stream}, flush=True)"
    declare("relayed", f"input()\n{error}\nprint('###End 0 1')")
    first, second = sums(worker).result.players
    assert (first.status, second.status) == ("ok", "invalid")
    assert "no such move" in second.reason


def test_a_bot_that_takes_the_referee_down_loses(worker):
    declare("brutaltester")
    result = sums(worker, "./weak bot", "./broken bot").result
    assert not result.void
    assert [(player.rank, player.status) for player in result.players] == [(1, "ok"), (2, "crash")]


@pytest.mark.parametrize(
    ("code", "problem"), [("input()\nprint('###End 01')", "length"), (None, "variety")]
)
def test_doctor_notices_games_that_end_at_once_or_repeat(code, problem, monkeypatch):
    monkeypatch.setattr("botdojo.arena.experiments.doctor.REPEATED_SEEDS", 1)
    declare("relayed", code, more="turn_ms = 5000")
    diagnosis = botdojo.doctor("sums", "./weak bot", "./strong bot", workers=1)
    checks = {check.name: check for check in diagnosis.checks}
    assert (diagnosis.fit, checks[problem].grade) == (False, "problem")
    assert "send_seed" in checks["seed"].finding
