"""One bot's results, split by what differed between its games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from botdojo.arena.records import Plan
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Breakdown, Row
from botdojo.arena.stats.intervals import WinDrawLoss, score, summed
from botdojo.arena.stats.tally import Unit, meetings, record_of, records_by_seat, total
from botdojo.core.params import show

Groups = defaultdict[object, Counter[WinDrawLoss]]


def breakdowns(plan: Plan, counts: Counts, subject: int, overall: float) -> list[Breakdown]:
    """A table for each thing that took more than one value, and for each that was asked for."""
    tables: defaultdict[str, Groups] = defaultdict(lambda: defaultdict(Counter))
    for (variant, board, unit), count in counts.units.items():
        if any(subject in game.bots for game in unit):
            record = record_of(unit, subject)
            for key, value, part in _parts(plan, variant, board, unit, subject, record):
                tables[key][value][part] += count
    for table in tables.values():
        for value in [value for value in table if not summed(table[value]).results]:
            del table[value]  # It had only void games.
    wanted = {key: table for key, table in tables.items() if len(table) > 1}
    for key, by_value in counts.units_by.items():
        if key in tables:
            wanted[key] = tables[key]
            continue
        wanted[key] = defaultdict(Counter)
        for value, units in by_value.items():
            for unit, count in units.items():
                if any(record := record_of(unit, subject)):
                    wanted[key][value][record] += count
    return [Breakdown(key, _rows(key, table, overall)) for key, table in wanted.items()]


def _parts(
    plan: Plan, variant: int, board: str, unit: Unit, subject: int, record: WinDrawLoss
) -> Iterator[tuple[str, object, WinDrawLoss]]:
    yield "map", board, record
    yield "players", len(unit[0].bots), record
    for name, value in plan.variants[variant].settings.items():
        yield name, show(value), record
    seats = defaultdict(list)
    for game in unit:
        for seat, part in records_by_seat(game, subject).items():
            seats[seat].append(part)
    yield from (("seat", seat, total(parts)) for seat, parts in seats.items())
    for (bot, other), part in meetings(unit).items():
        if bot == subject:
            yield "opponent", plan.bots[other].name, part


def _rows(key: str, table: Mapping[object, Counter[WinDrawLoss]], overall: float) -> list[Row]:
    rows = []
    for value in sorted(table, key=lambda value: (isinstance(value, str), value)):
        result = score(table[value], len(table))
        label = f"{value:.15g}" if isinstance(value, float) else str(value)
        stands_out = not result.low <= overall <= result.high
        rows.append(
            Row(**result.fields(), label=label, where=f"{key}={label}", stands_out=stands_out)
        )
    return rows
