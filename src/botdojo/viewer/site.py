"""The results pages: the runs in a store, their games, and the replay of each."""

import dataclasses
import functools
import hashlib
import itertools
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Query, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse

from botdojo.arena import reports
from botdojo.arena.records import GameRecord, Run
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.replay import Replay
from botdojo.viewer import charts
from botdojo.viewer.pages import data_url, player_page, render
from botdojo.viewer.reel import Reel
from botdojo.viewer.server import new_app, part_response

GAMES_A_PAGE = 100

_OPEN_REPLAYS = 4
_ALL_RUNS = ("runs", "/")

Where = Annotated[list[str] | None, Query()]
Count = Annotated[int, Query(ge=0, le=10**12)]


@dataclasses.dataclass
class GamesQuery:
    where: Where = None
    bot: Count = 0
    """Conditions are as this bot saw the games."""
    first: Count = 0
    """If set, only so many games from the start of the run."""
    only: Literal["", "replays", "faults", "voids"] = ""
    page: Count = 0


def results_app(folder: Path) -> FastAPI:
    app = new_app()

    @functools.lru_cache(_OPEN_REPLAYS)
    def open_reel(path: Path, modified: int) -> Reel:
        return Reel(Replay.load(path))

    def reel_of(store: Store, run: Run, game: str) -> Reel | None:
        path = store.replay(run.id, store.game(run.id, game))
        return open_reel(path, path.stat().st_mtime_ns) if path else None

    @app.get("/")
    def runs() -> Response:
        with Store(folder) as store:
            return HTMLResponse(_runs_page(store))

    @app.get("/stamp")
    def stamp(run: str | None = None) -> Response:
        with Store(folder) as store:
            return PlainTextResponse(_stamp(store, [store.run(run)] if run else store.runs()))

    @app.get("/plotly.js")
    def plotly() -> Response:
        return FileResponse(charts.library())

    @app.get("/runs/{run}")
    def report(run: str, bot: Count = 0, where: Where = None) -> Response:
        with Store(folder) as store:
            return HTMLResponse(_run_page(store, store.run(run), bot, _conditions(where)))

    @app.get("/runs/{run}/games")
    def games(run: str, query: Annotated[GamesQuery, Depends()]) -> Response:
        with Store(folder) as store:
            return HTMLResponse(_games_page(store, store.run(run), query))

    @app.get("/runs/{run}/games/{game}/")
    def player(run: str, game: str) -> Response:
        with Store(folder) as store:
            found = store.run(run)
            if reel := reel_of(store, found, game):
                return HTMLResponse(player_page(reel, trail=_trail(found)))
            played = store.game(found.id, game)
        command = reports.play_command(found.plan, played)
        return HTMLResponse(render("game.html", game=played, command=command, trail=_trail(found)))

    @app.get("/runs/{run}/games/{game}/{name:path}")
    def part(run: str, game: str, name: str, of: str = "") -> Response:
        with Store(folder) as store:
            reel = reel_of(store, store.run(run), game)
        if reel is None:
            raise UserError("This replay is no longer in the store.")
        return part_response(reel, name, of)

    return app


def saved_results(store: Store, run: Run | None) -> str:
    """A run's page, or the list of runs, as one file that leads nowhere else."""
    return _run_page(store, run, 0, [], saved=True) if run else _runs_page(store, saved=True)


def _runs_page(store: Store, *, saved: bool = False) -> str:
    runs = store.runs()
    running, stamp = _running(store, runs), _stamp(store, runs)
    return render("runs.html", saved=saved, runs=runs, running=running, stamp=stamp)


def _run_page(store: Store, run: Run, bot: int, where: list[str], *, saved: bool = False) -> str:
    stamp = _stamp(store, [run])  # Taken first, so that a change meanwhile is not missed.
    report = reports.report(run.id, where=where, bot=bot, folder=store.folder)

    def games(*more: str, bot: int = bot, **options: object) -> str:
        return _address(f"/runs/{run.id}/games", bot=bot, where=[*where, *more], **options)

    return render(
        "run.html",
        saved=saved,
        trail=[] if saved else [_ALL_RUNS],
        run=run,
        report=report,
        stamp=stamp,
        games=games,
        seen_by=lambda bot: _address(f"/runs/{run.id}", bot=bot, where=where),
        figures=charts.figures(report, games),
        plotly=data_url(charts.library()) if saved else "/plotly.js",
    )


def _games_page(store: Store, run: Run, query: GamesQuery) -> str:
    def has_replay(game: GameRecord) -> bool:
        return store.replay(run.id, game) is not None

    def wanted(game: GameRecord) -> bool:
        if query.only == "replays":
            return has_replay(game)
        return {"": True, "faults": game.result.faulty, "voids": bool(game.result.void)}[query.only]

    def changed(**changes: object) -> str:
        return _address(f"/runs/{run.id}/games", **(vars(query) | {"page": 0} | changes))

    stamp, where = _stamp(store, [run]), _conditions(query.where)
    matching = itertools.islice(reports.games(store, run, where, query.bot), query.first or None)
    start = query.page * GAMES_A_PAGE
    shown = list(itertools.islice(filter(wanted, matching), start, start + GAMES_A_PAGE + 1))
    return render(
        "games.html",
        trail=_trail(run),
        run=run,
        rows=[(game, has_replay(game)) for game in shown[:GAMES_A_PAGE]],
        more=len(shown) > GAMES_A_PAGE,
        stamp=stamp,
        changed=changed,
        **vars(dataclasses.replace(query, where=where)),
    )


def _conditions(where: list[str] | None) -> list[str]:
    return [condition for condition in where or () if condition.strip()]


def _address(path: str, **query: object) -> str:
    words = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return f"{path}?{words}" if words else path


def _trail(run: Run) -> list[tuple[str, str]]:
    return [_ALL_RUNS, (f"run {run.id}", f"/runs/{run.id}")]


def _stamp(store: Store, runs: list[Run]) -> str:
    """A word that changes whenever a page about these runs would. Open pages poll for it."""
    states = [(run.id, run.games, run.void, run.finished, run.findings.headline) for run in runs]
    return hashlib.blake2b(repr((states, _running(store, runs))).encode()).hexdigest()[:16]


def _running(store: Store, runs: list[Run]) -> list[int]:
    return [run.id for run in runs if not run.finished and store.is_running(run.id)]
