"""Runs and games as rows, for JSON and CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import msgspec

from botdojo.arena import reports
from botdojo.arena.kinds import experiment_of
from botdojo.arena.records import GameRecord, Kind, Run, Verdict
from botdojo.arena.report.summary import Report
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.params import show

_OF_SEATS = ("rank", "score", "status", "reason", "median_ms", "worst_ms")
_COLUMNS = ("run", "game", "seed", "map", "players", "turns", "seat", "bot", *_OF_SEATS)
_FORMULA = re.compile(r"\s*[=+@-]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Entry(msgspec.Struct, kw_only=True):
    """A line of the ledger."""

    run: int
    started: str
    kind: Kind
    game: str
    bots: list[str]
    versions: list[str]
    games: int
    void: int
    finished: bool
    running: bool
    verdict: Verdict | None
    headline: str
    note: str
    distinct: int | None
    faulty: int | None
    faults_decided: bool


def entry(run: Run, running: bool) -> Entry:
    named = experiment_of(run.plan.kind).named_bots(run.plan)
    return Entry(
        run=run.id,
        started=run.started,
        kind=run.plan.kind,
        game=run.plan.game,
        bots=[bot.name for bot in named],
        versions=[bot.version for bot in named],
        games=run.games,
        void=run.void,
        finished=run.finished,
        running=running,
        verdict=run.findings.verdict,
        headline=run.findings.headline,
        note=run.plan.note,
        distinct=run.findings.distinct,
        faulty=run.findings.faulty,
        faults_decided=run.findings.faults_decided,
    )


def write_ledger(file: TextIO, entries: Iterable[Entry]) -> None:
    _write(file, Entry.__struct_fields__, map(msgspec.structs.asdict, entries))


def write_games(
    file: TextIO, run: int | str = "last", where: Sequence[str] = (), bot: int | str = 0
) -> None:
    """A row for each seat of each game, with a column for each setting and fact."""
    with Store() as store:
        found = store.run(run)

        def rows() -> Iterator[dict[str, object]]:
            for game in reports.games(store, found, where, bot):
                yield from _seats(found, game)

        extra = {column for row in rows() for column in row} - set(_COLUMNS)
        _write(file, [*_COLUMNS, *sorted(extra)], rows())


def dataframe(report: Report, folder: Path | None) -> Any:
    """The rows of `write_games`, for the games of a report."""
    try:
        import pandas
    except ImportError:
        raise UserError("A DataFrame needs pandas: pip install 'botdojo[notebook]'") from None
    with Store(folder) as store:
        run = store.run(report.run)
        games = reports.games(store, run, report.where, report.subject)
        rows = [row for game in games for row in _seats(run, game)]
    extra = {column for row in rows for column in row} - set(_COLUMNS)
    return pandas.DataFrame(rows, columns=[*_COLUMNS, *sorted(extra)])


def _seats(run: Run, game: GameRecord) -> Iterator[dict[str, object]]:
    result, settings = game.result, run.plan.variants[game.variant].settings
    row: dict[str, object] = {
        "run": run.id,
        "game": game.id,
        "seed": result.seed,
        "map": result.map,
        "players": len(game.bots),
        "turns": result.turns,
        **({"opening": game.opening} if game.opening else {}),
        **{f"setting.{name}": value for name, value in settings.items()},
        **{f"game.{key}": fact for key, fact in result.facts.items()},
    }
    for seat, bot in enumerate(game.bots):
        own: dict[str, object] = {"seat": seat, "bot": run.plan.bots[bot].name}
        if result.void:
            own |= {"status": "void", "reason": result.void}
        else:
            player = result.players[seat]
            own |= {name: getattr(player, name) for name in ("bot", *_OF_SEATS)}
            own |= {f"bot.{key}": fact for key, fact in player.facts.items()}
        yield row | own


def _write(file: TextIO, columns: Sequence[str], rows: Iterable[dict[str, object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    """Text stays text: a spreadsheet runs no formula from it, and a terminal no escape."""
    if isinstance(value, list):
        value = " | ".join(map(show, value))
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub(" ", value)
    return f"'{text}" if _FORMULA.match(text) else text
