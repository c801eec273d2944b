"""Reading what an outside referee says of a game."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from botdojo.core.engine import ranks
from botdojo.core.result import Fact
from botdojo.play.facts import MAX_FACTS, as_fact

_SCORES = re.compile(r"(?:(?:[-+]?\d{1,30}(?:\.\d+)?|null)(?:\s+|$))+")
_PARAMETER = re.compile(r"(\w+)\s*=\s*(.*)")


class VoidGame(Exception):
    """The referee gave no result."""


@dataclass
class Verdict:
    scores: list[float]
    """By seat; higher is better."""
    failed: list[bool]
    facts: dict[str, Fact] = field(default_factory=dict)
    bot_facts: dict[int, dict[str, Fact]] = field(default_factory=dict)
    seed: str | None = None
    """The seed that the referee says it used."""

    def note(self, key: str, value: object, seat: int | None = None) -> None:
        if key == "seed" and seat is None:
            self.seed = str(value).strip()
            return
        facts = self.facts if seat is None else self.bot_facts.setdefault(seat, {})
        if key in facts or len(facts) < MAX_FACTS:
            facts[key] = as_fact(value)


def from_scores(output: str, players: int, *, negative_is_fault: bool) -> Verdict:
    """brutaltester's convention: chatter, then a score for each seat, then `key=value` lines."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    end = max((i + 1 for i, line in enumerate(lines) if _SCORES.fullmatch(line)), default=0)
    start = end
    while start > 0 and _SCORES.fullmatch(lines[start - 1]):
        start -= 1
    words = " ".join(lines[start:end]).split()[-players:]
    if "null" in words:
        raise VoidGame("printed null for a score")
    if len(words) < players:
        raise VoidGame(f"printed {len(words)} scores for {players} players")
    scores = [float(word) for word in words]
    verdict = Verdict(scores, [negative_is_fault and score < 0 for score in scores])
    for match in filter(None, map(_PARAMETER.fullmatch, lines[end:])):
        verdict.note(match[1], match[2])
    return verdict


class _Attribute(msgspec.Struct):
    name: str
    value: Any
    player: int | None = None


class _Report(msgspec.Struct):
    ranks: list[float]
    errors: list[bool | int]
    scores: list[float] | None = None
    test_data: dict[str, Any] = {}
    player_data: list[dict[str, Any]] = []
    attributes: list[_Attribute] | None = None


def from_json(output: str, players: int) -> Verdict:
    """psyleague's and cgarena's convention. A list of games counts as one, by summed ranks."""
    try:
        found = msgspec.json.decode(output, type=_Report | list[_Report])
    except (msgspec.DecodeError, RecursionError) as error:
        raise VoidGame(f"printed no valid result ({error})") from None
    reports = found if isinstance(found, list) else [found]
    if not reports or any(len(r.ranks) != players or len(r.errors) != players for r in reports):
        raise VoidGame(f"did not give ranks and errors for {players} players")
    merits = [-sum(report.ranks[seat] for report in reports) for seat in range(players)]
    scores = reports[0].scores if len(reports) == 1 else None
    if not scores or len(scores) != players or ranks(scores) != ranks(merits):
        scores = scores_for_ranks(ranks(merits))
    if not all(map(math.isfinite, merits)):
        raise VoidGame("gave ranks that are too large")
    verdict = Verdict(scores, [any(r.errors[seat] for r in reports) for seat in range(players)])
    for report in reports:
        for key, value in report.test_data.items():
            verdict.note(key, value)
        for seat, facts in enumerate(report.player_data):
            for key, value in facts.items():
                verdict.note(key, value, seat)
        for attribute in report.attributes or ():
            verdict.note(attribute.name, attribute.value, attribute.player)
    return verdict


def from_placings(text: str, players: int) -> Verdict:
    """The relayed convention's `2 01`: seats, best first, with tied ones written together."""
    groups = text.split()
    if sorted("".join(groups)) != [str(seat) for seat in range(players)]:
        raise VoidGame(f"ended with {text[:80]!r}, which does not place {players} players")
    merits = [-next(i for i, g in enumerate(groups) if str(s) in g) for s in range(players)]
    return Verdict(scores_for_ranks(ranks(merits)), [False] * players)


def scores_for_ranks(seat_ranks: list[int]) -> list[float]:
    """Where a referee gives only ranks, a seat's score is the number of seats that it beat."""
    return [float(sum(other > rank for other in seat_ranks)) for rank in seat_ranks]
