"""What a rules file can import from `botdojo.rules`."""

from botdojo.core.jit import Array, Record, inlined, kernel, local, lowest_bit, popcount
from botdojo.core.records import record, wide
from botdojo.core.rng import below, mix, uniform
from botdojo.core.text import read_char, read_int, read_word, skip_line, write_int, write_text
from botdojo.rules.loading import load_rules
from botdojo.search.model import NO_MOVE
from botdojo.search.nodes import copy_record
from botdojo.search.tables import tabulate

__all__ = [
    "NO_MOVE",
    "Array",
    "Record",
    "below",
    "copy_record",
    "inlined",
    "kernel",
    "load_rules",
    "local",
    "lowest_bit",
    "mix",
    "popcount",
    "read_char",
    "read_int",
    "read_word",
    "record",
    "skip_line",
    "tabulate",
    "uniform",
    "wide",
    "write_int",
    "write_text",
]
