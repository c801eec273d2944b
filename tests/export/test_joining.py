import shutil
import subprocess
import sys

import pytest

import botdojo
from botdojo.core.errors import UserError
from botdojo.export import export_bot, submission, toolchain
from botdojo.export.joining.cpp import join_cpp
from botdojo.export.joining.python import join_python
from botdojo.export.joining.rust import join_rust

needs_cpp = pytest.mark.skipif(not toolchain.cpp_compiler(), reason="there is no C++ compiler")
needs_rust = pytest.mark.skipif(not shutil.which("rustc"), reason="there is no Rust compiler")
STAGES = [shrink for shrink, _ in submission._STAGES]

CPP = {
    "main.cpp": """\
#include <stdio.h>
#ifdef NEVER
#include "lib/once.h"
#endif
#include "lib/once.h"  // again
#include "lib/guarded.h"
// #include "missing.h"
#define SPACED (1 + \\
    2)
#define ITEM(n) + n
const char* RAW = R"(
    #include "lib/once.h"  // kept
)";
int main() {
    int sum = 0xE + 1 - -SPACED / /* by */ 1
#include "items.inl"
#include "items.inl"
    ;
    printf("%d  %d // %s%c", sum, twice(ONCE), RAW, '"');
}
""",
    "items.inl": "ITEM(10) ITEM(20)",
    "lib/once.h": '\ufeff#pragma once\r\n#include "guarded.h"\r\nconst int ONCE = 4;\r\n',
    "lib/guarded.h": '#ifndef G\n#define G\n#include "once.h"\nint twice(int);\n#endif\n',
    "lib/guarded.cpp": '#include "guarded.h"\nint twice(int n) { return 2 * n; }\n',
}
RUST = {
    "main.rs": """\
mod grid; // mod missing;
#[path = "other/far.rs"] mod far;
include!("extra.rs");
fn first<'a>(text: &'a str) -> &'a str { text }
fn main() {
    print!("{}  {} {}", grid::cell::SIZE - -far::N, first(include_str!("words.txt")), EXTRA);
}
""",
    "grid/mod.rs": "//! The grid.\npub mod cell;\n",
    "grid/cell.rs": "pub const SIZE: i32 = 3; // cells",
    "other/far.rs": "pub const N: i32 = 4;",
    "extra.rs": "const EXTRA: char = '\"';",
    "words.txt": 'a "#b"  // c',
}
PYTHON = {
    "main.py": '''\
"""A bot."""
from __future__ import annotations
import pack.deep.low
from pack import high
from helper import *

def name():  # Not the helper's.
    """Whose."""
    return ("main" if
      1 .real else "")

print(name(), high.name(), pack.deep.low.TEXT, shared(), __name__)
''',
    "helper.py": "def shared():\n\treturn name()\ndef name():\n\treturn 'helper'",
    "pack/__init__.py": "from . import high\r\n",
    "pack/high.py": "from .deep import low\n\ndef name():\n    return low.__name__\n",
    "pack/deep/low.py": "import pack\nTEXT = '''a\\tb\n    # c'''  + r'\\d' + 'é'\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@needs_cpp
@pytest.mark.parametrize("shrink", STAGES)
def test_joined_cpp_does_what_its_files_do(tmp_path, shrink):
    text = shrink(join_cpp(write(tmp_path / "bot", CPP)), "cpp")
    program = toolchain.build(toolchain.cpp_compiler(), write(tmp_path, {"one.cpp": text}))
    assert output_of(program) == '78  8 // \n    #include "lib/once.h"  // kept\n"'


@needs_rust
@pytest.mark.parametrize("shrink", [STAGES[0], STAGES[-1]])
def test_joined_rust_does_what_its_files_do(tmp_path, shrink):
    text = shrink(join_rust(write(tmp_path / "bot", RUST)), "rust")
    program = toolchain.build(["rustc", "--edition", "2021"], write(tmp_path, {"one.rs": text}))
    assert output_of(program) == '7  a "#b"  // c "'


@needs_rust
def test_a_cargo_package_plays_and_is_joined_with_its_library(tmp_path):
    files = {
        "src/bin/play.rs": """\
//! Takes the first legal move.
#![allow(unused)]
extern crate my_bot;
use my_bot::io::lines::numbers;
fn main() {
    loop {
        let last = (0..5).map(|_| numbers()).last().unwrap();
        println!("{}", last[my_bot::CHOICE.min(last[0])]);
    }
}
""",
        "src/lib.rs": "pub mod io { pub mod lines; }\npub const CHOICE: usize = 1; // tune 1..7\n"
        "type Number = usize;",
        "src/io/lines.rs": """\
pub fn numbers() -> Vec<crate::Number> {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    line.split(' ').map(|word| word.parse().unwrap()).collect()
}
""",
        "Cargo.toml": '[package]\nname = "my-bot"\nedition = "2021"\n[dependencies]\nidle = "1"',
    }
    main = write(tmp_path / "bot", files)
    assert export_bot("connect4", f"{main}:CHOICE=2", tmp_path / "one.rs").verified_turns >= 7
    assert "CHOICE: usize = 2;" in (tmp_path / "one.rs").read_text()
    toolchain.build(["rustc", "--edition", "2021"], tmp_path / "one.rs")
    played = botdojo.play_game("connect4", str(main), "random").result
    assert [place.status for place in played.players] == ["ok", "ok"]


@pytest.mark.parametrize("shrink", STAGES)
def test_joined_python_does_what_its_files_do(tmp_path, shrink):
    main = write(tmp_path / "bot", PYTHON)
    joined = write(tmp_path, {"one.py": join_python(main, shrink)})
    assert output_of(sys.executable, joined) == output_of(sys.executable, main)


def test_joined_python_never_evaluates_an_annotation(tmp_path):
    node = '"""A tree."""\nclass Node:\n    def child(self) -> Node: ...\n'
    main = "from node import Node\nprint(repr(Node.child.__annotations__['return']))\n"
    write(tmp_path, {"main.py": main, "node.py": node})
    joined = join_python(tmp_path / "main.py", lambda text, syntax: text)
    assert subprocess.check_output([sys.executable, "-I", "-c", joined], text=True) == "'Node'\n"


def test_a_cycle_of_includes_is_refused_at_its_line(tmp_path):
    files = {"main.cpp": '#include "a.h"', "a.h": '#include "b.h"', "b.h": '\n#include "a.h"'}
    with pytest.raises(UserError, match=r"b\.h, line 2: a\.h ends up including itself"):
        join_cpp(write(tmp_path, files))


def test_characters_are_counted_in_utf16_units():
    assert submission.characters("aé中😀") == 5


def fitted(text):
    return submission.fitted(lambda shrink: shrink(text, "cpp"))


def test_nothing_is_dropped_unless_it_must_be():
    code = "int  a = 1;\n"
    full = code + "//" + "x" * (submission.MOST_CHARACTERS - len(code) - 2)
    assert fitted(full) == (full, [])
    assert fitted(full + "x")[0] == "int a=1;\n" + full[len(code) :] + "x"
    assert fitted(full + "😀" * 9)[0] == code
    with pytest.raises(UserError, match="120,000 characters even without comments"):
        fitted("a;" * 60_000)


UTTT_BOT = {
    "bot.py": """\
from choice import choose
while True:
    input()
    print(choose([input() for _ in range(int(input()))]), flush=True)
""",
    "choice.py": "SKIP = 0  # tune 0..5\ndef choose(moves):\n    return moves[SKIP % len(moves)]\n",
}


def test_an_export_has_its_parameters_filled_in_and_is_played(tmp_path):
    main, output = write(tmp_path / "bot", UTTT_BOT), tmp_path / "out.py"
    exported = export_bot("uttt", f"{main}:SKIP=3", output)
    assert "SKIP = 3" in output.read_text()
    assert exported.characters == len(output.read_text())
    assert exported.verified_turns >= 17
    with pytest.raises(UserError, match="one of the sources"):
        export_bot("uttt", str(main), main.with_name("choice.py"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import numba", "choice.py, line 1: CodinGame has no module numba"),
        ("type Move = int", "choice.py, line 1: .*CodinGame has Python 3.11"),
        ("try: pass\nexcept KeyError, ValueError: pass", "choice.py, line 2: .*Python 3.11"),
        ("open('book.txt')", "FileNotFoundError"),
    ],
)
def test_a_bot_that_cannot_run_alone_is_not_written(tmp_path, line, message):
    files = UTTT_BOT | {"choice.py": f"{line}\n{UTTT_BOT['choice.py']}", "book.txt": ""}
    with pytest.raises(UserError, match=message):
        export_bot("uttt", str(write(tmp_path / "bot", files)), tmp_path / "out.py")
    assert not (tmp_path / "out.py").exists()
