"""Reading what an outside referee says of a game."""

import contextlib
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from botdojo.core.engine import ranks
from botdojo.core.result import Fact
from botdojo.play.process.facts import MAX_FACTS, as_fact

_INTEGER, _DECIMAL = r"[-+]?\d{1,30}(?:\s+|$)", r"[-+]?\d{1,30}(?:\.\d+)?(?:\s+|$)"
_SCORE_LINES = [
    re.compile(f"(?:{_INTEGER})+$"),
    re.compile(f"(?:{_DECIMAL})+$"),
    re.compile(f"(?:{_INTEGER})+"),
]
"""In order of trust: lines of integers, lines of any numbers, and integers that start a line."""
_JSON_START = re.compile(r'^[ \t]*((?:\[\s*)?\{\s*")', re.MULTILINE)
_MAX_FALSE_STARTS = 1000
_PARAMETER = re.compile(r"(\w+)\s*=\s*(.*)")


class VoidGame(Exception):
    """The referee gave no result."""


@dataclass
class RefereeResult:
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


def from_scores(output: str, players: int, *, negative_is_fault: bool) -> RefereeResult:
    """brutaltester's convention: the first numbers, one a seat, then `key=value` lines."""
    lines = [line.strip() for line in output.splitlines()]
    found = max((_first_numbers(lines, kind, players) for kind in _SCORE_LINES), key=len)
    among_scores = lines[found[0][0] : found[-1][0]] if len(found) == players else lines
    if any(line.split()[:1] == ["null"] for line in among_scores):
        raise VoidGame("printed null for a score")
    if len(found) < players:
        raise VoidGame(f"printed {len(found)} scores for {players} players")
    scores = [score for _, score in found]
    reported = RefereeResult(scores, [negative_is_fault and score < 0 for score in scores])
    for match in filter(None, map(_PARAMETER.fullmatch, lines[found[-1][0] :])):
        reported.note(match[1], match[2])
    return reported


def _first_numbers(
    lines: Sequence[str], kind: re.Pattern[str], count: int
) -> list[tuple[int, float]]:
    """Each with the index of its line."""
    found: list[tuple[int, float]] = []
    for index, line in enumerate(lines):
        if len(found) == count:
            break
        if numbers := kind.match(line):
            found += [(index, float(word)) for word in numbers[0].split()[: count - len(found)]]
    return found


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


_REPORTS = msgspec.json.Decoder(_Report | list[_Report])


def from_json(output: str, players: int) -> RefereeResult:
    """psyleague's and cgarena's convention. A list of games counts as one, by summed ranks."""
    found = _find_report(output)
    reports = found if isinstance(found, list) else [found]
    if not reports or any(len(r.ranks) != players or len(r.errors) != players for r in reports):
        raise VoidGame(f"did not give ranks and errors for {players} players")
    merits = [-sum(report.ranks[seat] for report in reports) for seat in range(players)]
    scores = _scores_that_rank(reports[0].scores if len(reports) == 1 else None, merits)
    if not all(map(math.isfinite, merits)):
        raise VoidGame("gave ranks that are too large")
    reported = RefereeResult(
        scores, [any(r.errors[seat] for r in reports) for seat in range(players)]
    )
    for report in reports:
        for key, value in report.test_data.items():
            reported.note(key, value)
        for seat, facts in enumerate(report.player_data):
            for key, value in facts.items():
                reported.note(key, value, seat)
        for attribute in report.attributes or ():
            reported.note(attribute.name, attribute.value, attribute.player)
    return reported


def _find_report(output: str) -> _Report | list[_Report]:
    """The result, whatever lines stand around it."""
    try:
        return _REPORTS.decode(output)
    except (msgspec.DecodeError, RecursionError) as error:
        complaint = str(error)
    found = []
    for text in _json_texts(output):
        with contextlib.suppress(msgspec.DecodeError, RecursionError):
            found.append(_REPORTS.decode(text))
    if not found:
        raise VoidGame(f"printed no valid result ({complaint})")
    if any(other != found[0] for other in found):
        raise VoidGame(f"printed {len(found)} results that differ")
    return found[0]


def _json_texts(output: str) -> Iterator[str]:
    """Each object, or list of objects, that starts a line."""
    position = false_starts = 0
    decoder = json.JSONDecoder()
    while false_starts < _MAX_FALSE_STARTS and (start := _JSON_START.search(output, position)):
        try:
            position = decoder.raw_decode(output, start.start(1))[1]
        except ValueError, RecursionError:
            position, false_starts = start.end(), false_starts + 1
        else:
            yield output[start.start(1) : position]


class _HaliteStanding(msgspec.Struct):
    rank: int
    score: float


class _HaliteReport(msgspec.Struct):
    stats: dict[int, _HaliteStanding]
    terminated: dict[int, bool]
    map_seed: int
    map_width: int


def from_halite(output: str, players: int) -> RefereeResult:
    """Halite III's `--results-as-json`."""
    try:
        report = msgspec.json.decode(next(_json_texts(output), output), type=_HaliteReport)
        standings = [report.stats[seat] for seat in range(players)]
    except (msgspec.DecodeError, KeyError) as error:
        raise VoidGame(f"printed no valid result ({error})") from None
    scores = _scores_that_rank([s.score for s in standings], [-s.rank for s in standings])
    reported = RefereeResult(scores, [report.terminated.get(s, False) for s in range(players)])
    reported.note("seed", report.map_seed)
    reported.note("width", report.map_width)
    return reported


def _scores_that_rank(scores: list[float] | None, merits: Sequence[float]) -> list[float]:
    """The game's own scores, unless they would put the seats in another order than the referee."""
    if scores and len(scores) == len(merits) and ranks(scores) == ranks(merits):
        return scores
    return scores_for_ranks(ranks(merits))


def from_failures(failed: Sequence[bool]) -> RefereeResult:
    """For a game that bots have cut short: they lose, and the others tie."""
    return RefereeResult(scores_for_ranks(ranks([-int(f) for f in failed])), [False] * len(failed))


def from_placings(text: str, players: int) -> RefereeResult:
    """The relayed convention's `2 01`: seats, best first, with tied ones written together."""
    groups = text.split()
    if sorted("".join(groups)) != [str(seat) for seat in range(players)]:
        raise VoidGame(f"ended with {text[:80]!r}, which does not place {players} players")
    merits = [-next(i for i, g in enumerate(groups) if str(s) in g) for s in range(players)]
    return RefereeResult(scores_for_ranks(ranks(merits)), [False] * players)


def scores_for_ranks(seat_ranks: list[int]) -> list[float]:
    """Where a referee gives only ranks, a seat's score is the number of seats that it beat."""
    return [float(sum(other > rank for other in seat_ranks)) for rank in seat_ranks]
