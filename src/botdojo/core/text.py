"""Reading a contest's input and writing a reply, in kernels.

A reader takes what it needs, as `cin >>` would, and need not know how long the input is. When the
text runs out, `wait_for_input` reads on in exported C++. In Python it raises `EOFError`, and
`read_from` adds to the text and runs the reader again.
"""

from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from botdojo.core.errors import ProtocolError
from botdojo.core.jit import Record, char_at, kernel
from botdojo.core.records import record, wide

MAX_TEXT = 1 << 18
TEXT = record(size="i8", at="i8", data=("u1", MAX_TEXT))

NEWLINE, SPACE, _MINUS, _ZERO = (wide(ord(char)) for char in "\n -0")


@kernel
def wait_for_input(text: Record) -> None:
    if text["at"] >= text["size"]:
        raise EOFError


@kernel
def peek(text: Record) -> int:
    """The code of the next character, which stays unread."""
    wait_for_input(text)
    return wide(text["data"][text["at"]])


@kernel
def read_char(text: Record) -> int:
    """The code of the next character that is not white space."""
    while peek(text) <= SPACE:
        text["at"] += 1
    text["at"] += 1
    return wide(text["data"][text["at"] - 1])


@kernel
def read_int(text: Record) -> int:
    first = read_char(text)
    number = 0 if first == _MINUS else first - _ZERO
    while 0 <= peek(text) - _ZERO <= 9:
        number = 10 * number + (peek(text) - _ZERO)
        text["at"] += 1
    return -number if first == _MINUS else number


@kernel
def read_word(text: Record) -> int:
    """Read up to the next white space, and return the code of the word's first character."""
    first = read_char(text)
    while peek(text) > SPACE:
        text["at"] += 1
    return first


@kernel
def skip_line(text: Record) -> None:
    """Read what is left of this line, with its end."""
    while peek(text) != NEWLINE:
        text["at"] += 1
    text["at"] += 1


@kernel
def write_char(text: Record, code: int) -> None:
    if text["size"] < MAX_TEXT:
        text["data"][text["size"]] = code
        text["size"] += 1


@kernel
def write_text(text: Record, string: str) -> None:
    for index in range(len(string)):
        write_char(text, char_at(string, index))


@kernel
def write_int(text: Record, number: int) -> None:
    if number < 0:
        write_char(text, _MINUS)
    digits, power = abs(wide(number)), 1
    while power <= digits // 10:
        power *= 10
    while power:
        write_char(text, _ZERO + digits // power % 10)
        power //= 10


def new_text() -> Record:
    return np.zeros(1, TEXT)[0]


def take_text(text: Record) -> bytes:
    """What was written since the last call."""
    size, text["size"] = text["size"], 0
    return bytes(text["data"][:size])


def read_from(stream: BinaryIO, text: Record, reader: Callable[[], object]) -> None:
    """Give `text` lines of a stream until `reader` gets through without running out of them.

    The reader is run again and again, so it must change nothing unless it succeeds.
    """
    text["size"] = 0
    while True:
        size = int(text["size"])
        line = stream.readline(MAX_TEXT - size)
        if not line:
            raise ProtocolError("the input is too long" if size == MAX_TEXT else "the input ended")
        text["data"][size : size + len(line)] = np.frombuffer(line, np.uint8)
        text["size"], text["at"] = size + len(line), 0
        try:
            reader()
        except EOFError:
            continue
        return
