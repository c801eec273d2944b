"""Facts that bots print on stderr, in the convention of psyleague and cgarena.

`[TDATA] key = value` is about the game and `[PDATA] key = value` about the bot; `[PDATA+]` adds to
a sum. A turn in brackets may follow the tag. The last value of a key stands.
"""

import math
import re

from botdojo.core.result import Fact

MAX_FACTS = 100
"""Keys a bot may report about itself, and as many about the game. Further keys are dropped."""

_FACT = re.compile(
    rb"^[ \t]*\[([TP])DATA(\+?)\](?:\[\d+\])?[ \t]*([^\s=][^=\n]{0,99})=([^\n]{0,200})$", re.M
)


def as_fact(value: object) -> Fact:
    """A number if it looks like one, else text."""
    text = str(value).strip()
    try:
        number = float(text)
    except ValueError:
        return text
    return number if math.isfinite(number) else text


class Facts:
    def __init__(self) -> None:
        self.of_game: dict[str, Fact] = {}
        self.of_bot: dict[str, Fact] = {}

    def read(self, lines: bytes) -> None:
        if b"DATA" not in lines:
            return
        for about, adds, name, text in _FACT.findall(lines):
            facts = self.of_game if about == b"T" else self.of_bot
            key, value = (
                name.decode(errors="replace").strip(),
                as_fact(text.decode(errors="replace")),
            )
            before = facts.get(key)
            if adds and isinstance(value, float) and isinstance(before, float):
                value = as_fact(value + before)
            if before is not None or len(facts) < MAX_FACTS:
                facts[key] = value
