"""Where botdojo does not run, it says so."""

import sqlite3
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import botdojo
from botdojo.cli.app import app


def test_native_windows_is_pointed_to_wsl():
    code = "import sys; sys.platform = 'win32'; from botdojo.cli import main"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "WSL 2" in done.stderr


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(botdojo.UserError, match=r"needs 3\.33 or later"):
        botdojo.runs()


@pytest.mark.parametrize("words", ["", "match", "new", "new bot"])
def test_help_shows_no_type_for_a_flag(words):
    shown = CliRunner().invoke(app, [*words.split(), "--help"]).output
    assert "--help" in shown and "bool" not in shown
