"""The command line: thin commands over the Python API. Each imports what it needs when it runs."""

from botdojo.cli.app import main

__all__ = ["main"]
