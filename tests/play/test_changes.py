"""A run stops if a program that runs in place changes."""

from pathlib import Path

import pytest

import botdojo
from botdojo.core.errors import UserError
from botdojo.play.bots import changes, commands
from tests.play.test_frozen import declare, write

FILES = {
    "bot.py": "import os, lib.a as a\ndef f():\n    from pkg import (b,\n c)\nopen('debug.log')",
    "run.sh": 'exec "$(dirname "$0")/inner.sh" 2>> debug.log',
    "inner.sh": "java -cp out Player",
    "main.js": "require('./util')",
    **dict.fromkeys(["lib/a.py", "pkg/__init__.py", "pkg/b.py", "pkg/c.py", "unused.py"], ""),
    **dict.fromkeys(["out/x/A.class", "util.js", "debug.log", "net.bin", "bot.jar"], ""),
}


@pytest.mark.parametrize(
    ("command", "watched"),
    [
        ("python3 -u bot.py --log debug.log", "bot.py lib/a.py pkg/__init__.py pkg/b.py pkg/c.py"),
        ("python3 -m pkg.b", "pkg/__init__.py pkg/b.py"),
        ("sh run.sh", "inner.sh out/x/A.class run.sh"),
        ("sh -c 'node main.js 2> debug.log'", "main.js util.js"),
        ("java -Xmx1g -jar bot.jar --net=net.bin", "bot.jar net.bin"),
    ],
)
def test_a_program_is_the_code_that_its_command_leads_to(project, command, watched):
    write(FILES)
    assert list(changes.fingerprints(commands.split(command), project)) == watched.split()


@pytest.mark.parametrize("file", ["helper.sh", "ref.sh"])
def test_a_change_stops_a_run_and_its_resumption_until_it_is_undone(file):
    declare("")
    write({"bot.sh": ". ./helper.sh", "helper.sh": "echo $$"})
    original = Path(file).read_text()

    def edit(progress):
        if progress.run:
            write({file: f"{original} # Edited."})

    with pytest.raises(UserError, match=f"{file} has changed"):
        botdojo.match("g", "sh bot.sh", "echo 1", games=4, workers=1, progress=edit)
    with pytest.raises(UserError, match=f"{file} has changed"):
        botdojo.resume(1, workers=1)
    write({file: original})
    assert botdojo.resume(1, workers=1).games == 4
