"""Source files as bots, and constants that a comment makes tunable."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import botdojo
from botdojo.games.hypersonic.bots.greedy import Greedy
from botdojo.play.bots.resolve import resolve, resolve_all
from botdojo.play.bots.sources.editing import edited
from botdojo.play.bots.sources.tunables import find_tunables
from botdojo.play.bots.spec import ClassInFile, CommandLine, Named, Source, parse
from botdojo.play.referees import find_referee
from tests.play.helpers import commit

# A bot prints its score. Equal bots are told apart by the seed.
REFEREE = "echo $(($($3) + $1 % 3)) $(($($5) + $1 / 3 % 3))"

PROGRAMS = {
    "g++": {
        "bot/main.cpp": """#include <cstdio>
#include "weights.h"
constexpr int SIZE = 3;  // tune 1..9
int cells[SIZE];
#define BOLD true // tune
int main() { printf("%d", int(score() + sizeof cells / sizeof(int) + 1000 * BOLD)); }
""",
        "include/weights.h": """#pragma once
struct Weights {
    static constexpr float FEAR = 0.5f;  // tune 0.1..5 log
};
double score();
""",
        "bot/weights.cpp": '#include "weights.h"\ndouble score() { return 100 * Weights::FEAR; }\n',
    },
    "rustc": {
        "bot/main.rs": """mod weights;
use weights::BOLD;
const SIZE: usize = 3; // tune 1..9
fn main() {
    let cells = [0; SIZE];
    println!("{}", (100.0 * weights::FEAR) as usize + cells.len() + if BOLD { 1000 } else { 0 });
}
""",
        "bot/weights/mod.rs": """pub const FEAR: f64 = 0.5; // tune 0.1..5 log
pub const BOLD: bool = true; // tune
""",
    },
    "javac": {
        "bot/main.java": """public class Player {
    static final int SIZE = 3; // tune 1..9
    static final boolean BOLD = true; // tune
    public static void main(String[] args) {
        int size = 0;
        for (int n = 0; n < 10; n++) switch (n) { case SIZE: size = n; }
        System.out.println((int) (100 * Weights.FEAR) + size + (BOLD ? 1000 : 0));
    }
}
""",
        "bot/Weights.java": "class Weights {\n  static final float FEAR = 0.5f; // tune 0.1..5\n}",
    },
    "python3": {
        "bot/main.py": """from brain.weights import FEAR
SIZE: int = 3  # tune 1..9
BOLD = True  # tune
print(int(100 * FEAR) + SIZE + 1000 * BOLD)
""",
        "bot/brain/weights.py": "FEAR = 0.5  # tune 0.1..5 log\n",
    },
}


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
    return next(iter(files))


@pytest.fixture(autouse=True)
def contest(project):
    toml = '[games.g]\nreferee = "sh ref.sh {seed}"\nplayers = 2'
    write({"ref.sh": REFEREE, "botdojo.toml": toml})


def scores(*bots):
    return [player.score for player in botdojo.play_game("g", *bots, seed=0).result.players]


@pytest.mark.parametrize("compiler", PROGRAMS)
def test_a_source_in_several_files_plays_with_its_values_however_they_reach_it(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    main = write(PROGRAMS[compiler])
    changed = f"{main}:fear=2,SIZE=7,BOLD=off"
    assert scores(changed, changed) == [207, 207]
    assert scores("bot", changed) == [1053, 207]
    shared = resolve_all(find_referee("g"), [main, changed])
    needed = set() if compiler == "python3" else {"SIZE"}
    assert [set(bot.read_at_start) for bot in shared] == [{"FEAR", "SIZE", "BOLD"} - needed] * 2


def test_a_revision_of_a_source_has_its_own_includes():
    write({"bot.py": "from n import N\nprint(N)", "n.py": "N = 1  # tune 1..9"})
    commit()
    write({"n.py": "N = 2  # tune 1..9"})
    assert scores("bot.py", "bot.py@HEAD") == [2, 1]
    botdojo.add("g", "bot.py@HEAD:N=5", "five")
    assert scores("five", "five:N=6") == [5, 6]


def test_a_shell_script_brings_the_files_that_it_names_without_quotes():
    script = '. ./one.sh\npython3 "$(dirname "$0")"/add.py $ONE $(cat weight) 2> debug.txt'
    add = "import sys\nfrom n import N\nprint(N + sum(map(int, sys.argv[1:])))"
    write({"bot.sh": script, "add.py": add, "one.sh": "ONE=1", "weight": "10", "n.py": "N = 100"})
    commit()
    write({"one.sh": "ONE=2", "weight": "20", "n.py": "N = 200"})
    assert scores("bot.sh", "bot.sh@HEAD") == [222, 111]


TUNED = "\ufeffGREED = 2   #  Tune 1..9\r\nprint(10 * GREED)  # caf\u00e9\r\n"


def test_tune_writes_confirmed_values_back_and_changes_nothing_else():
    write({"bot.py": TUNED})
    report = botdojo.tune("g", "bot.py", games=40, gain=40, write=True, seed=1, workers=1)
    assert (report.verdict, report.written) == ("better", ["bot.py"])
    assert report.params["GREED"] > 2
    assert Path("bot.py").read_bytes() == TUNED.replace("2", str(report.params["GREED"])).encode()
    closing_test = botdojo.runs()[0].plan
    assert [bot.read_at_start for bot in closing_test.entrants] == [(), ()]


def test_tune_writes_nothing_into_a_file_that_was_edited_meanwhile():
    write({"bot.py": TUNED})
    with pytest.raises(botdojo.UserError, match=r"has been edited.*bot.py:GREED="):
        botdojo.tune(
            *("g", "bot.py"),
            **{"games": 40, "gain": 40, "write": True, "seed": 1, "workers": 1},
            progress=lambda _: write({"bot.py": "print(1)"}),
        )
    assert Path("bot.py").read_text() == "print(1)"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("int A = 1, B = 2; // tune 1..3", "one constant"),
        ("int A = B + 1; // tune 1..3", "one constant"),
        ("// tune 1..3", "one constant"),
        ("int A = 2; // tune", "needs a range"),
        ("int A = 2; // tune 1-3", "needs a range"),
        ("int A = 2; // tune 3..1", "low to high"),
        ("int A = 2; // tune 0.5..3", "whole numbers"),
        ("int A = 7; // tune 1..3", "from 1 up to 3"),
        ("double A = 1; // tune 0..3 log", "above 0"),
        ("bool A = true; // tune 0..1", "is a switch"),
        ("int x = 1; // tune 1..3", "tunable X already"),
    ],
)
def test_a_bad_comment_is_refused_with_its_line(line, complaint):
    with pytest.raises(botdojo.UserError, match=f"a.cpp, line 2: .*{complaint}"):
        find_tunables({"a.cpp": f"int X = 1; // tune 1..2\n{line}\n".encode()})


def test_prose_strings_and_dead_code_are_no_tunables():
    text = b"""int A = 1; // tune this later
        // int B = 1; // tune 1..3
        /* int C = 1; // tune 1..3 */
        auto D = "int E = 1; // tune 1..3";
        char quote = '"';
        long F = 1'000; // tune 1..2'000 the fuel
    """
    assert [(t.field.name, t.field.high) for t in find_tunables({"a.cpp": text})] == [("F", 2000)]


@given(st.floats(-1e9, 1e9), st.integers(-99, 99), st.booleans())
def test_values_that_are_written_in_are_read_back(real, whole, switch):
    text = b"float A{1.f}; // tune -1e9..1e9\n#define B (3) // tune -99..99\n#define C 1 // tune\n"
    values = {"A": real, "B": whole, "C": switch}
    found = find_tunables(edited({"a.h": text}, values))
    assert {tunable.field.name: tunable.field.default for tunable in found} == values


def test_a_folder_with_two_programs_is_refused_and_an_include_cycle_shows_its_line():
    write({"two/a.c": "int main() {}", "two/b.c": "int main() {}"})
    with pytest.raises(botdojo.UserError, match=r"several programs \(a.c, b.c\)"):
        resolve(find_referee("g"), "two")
    write({"a.c": '\n#include "a.h"', "a.h": '#include "b.h"', "b.h": '#include "a.h"'})
    with pytest.raises(botdojo.UserError, match=r"b\.h:1"):
        scores("a.c", "a.c")


@pytest.mark.parametrize(
    ("text", "kind", "parts"),
    [
        ("champion@v1:a=1,b=2", Named, ("champion", "v1", {"a": "1", "b": "2"})),
        ("v1.py:a=1@HEAD~2", Named, ("v1.py", "HEAD~2", {"a": "1"})),
        ("my bot.py:Mine:a=1", ClassInFile, ("my bot.py:Mine", "", {"a": "1"})),
        ("src/bot.py@HEAD:FEAR=2", Source, ("src/bot.py", "HEAD", {"FEAR": "2"})),
        ("python3 bot.py --x=a:b", CommandLine, ("python3 bot.py --x=a:b", "", {})),
    ],
)
def test_the_grammar_of_a_bot(text, kind, parts):
    spec = parse(text, names=["v1.py"])
    assert (type(spec), (spec.head, spec.revision, spec.params)) == (kind, parts)


def test_a_class_that_no_file_holds_is_a_bot():
    says = 7

    class Mine(Greedy):
        def act(self, observation, budget):
            print("[PDATA] says =", says)
            return super().act(observation, budget)

    report = botdojo.match("hypersonic", Mine, "idle", games=2, settings={"turns": 3}, workers=1)
    assert (report.bots[0].bot, report.bots[0].facts["says"]) == ("Mine", 7)
