"""The results pages: the runs in a store, their games, and the replay of each."""

import dataclasses
import functools
import hashlib
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse

from botdojo.arena import reports
from botdojo.arena.records import Run
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.replay import Replay
from botdojo.viewer import charts
from botdojo.viewer.game_list import Conditions, Count, GamesQuery, conditions, list_games
from botdojo.viewer.next_steps import compare_step, next_steps
from botdojo.viewer.pages import data_url, player_page, render
from botdojo.viewer.reel import Reel
from botdojo.viewer.server import new_app, part_response

_OPEN_REPLAYS = 4
_ALL_RUNS = ("runs", "/")


def results_app(folder: Path) -> FastAPI:
    app = new_app()

    @functools.lru_cache(_OPEN_REPLAYS)
    def open_reel(path: Path, modified: int) -> Reel:
        return Reel(Replay.load(path))

    def reel_of(store: Store, run: Run, game: str) -> Reel | None:
        path = store.replay(run.id, store.game(run.id, game))
        return open_reel(path, path.stat().st_mtime_ns) if path else None

    @app.get("/")
    def runs(search: str = "") -> Response:
        with Store(folder) as store:
            return HTMLResponse(_runs_page(store, search))

    @app.get("/stamp")
    def stamp(run: str | None = None) -> Response:
        with Store(folder) as store:
            return PlainTextResponse(_stamp(store, [store.run(run)] if run else store.runs()))

    @app.get("/plotly.js")
    def plotly() -> Response:
        return FileResponse(charts.library())

    @app.get("/runs/{run}")
    def report(run: str, bot: Count = 0, where: Conditions = None) -> Response:
        with Store(folder) as store:
            found, typed = store.run(run), conditions(where)
            try:
                return HTMLResponse(_run_page(store, found, bot, typed))
            except UserError as error:
                return _filter_error(error, found, GamesQuery(typed, bot))

    @app.get("/runs/{run}/games")
    def games(run: str, query: Annotated[GamesQuery, Depends()]) -> Response:
        with Store(folder) as store:
            found = store.run(run)
            try:
                return HTMLResponse(_games_page(store, found, query))
            except UserError as error:
                return _filter_error(error, found, query)

    @app.get("/runs/{run}/games/{game}/")
    def player(run: str, game: str) -> Response:
        with Store(folder) as store:
            found = store.run(run)
            played, trail = store.game(found.id, game), _trail(found)
            if reel := reel_of(store, found, game):
                step = compare_step(found, played)
                return HTMLResponse(player_page(reel, trail=trail, step=step))
        again = reports.play_command(found.plan, played)
        return HTMLResponse(render("game.html", game=played, command=again, trail=trail))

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


def _runs_page(store: Store, search: str = "", *, saved: bool = False) -> str:
    runs = store.runs()
    running, stamp = _running(store, runs), _stamp(store, runs)
    found = [run for run in runs if all(word in _words(run) for word in search.lower().split())]
    values = {"runs": found, "total": len(runs), "search": search, "running": running}
    return render("runs.html", saved=saved, stamp=stamp, **values)


def _words(run: Run) -> str:
    """All that the search looks through."""
    plan, names = run.plan, (bot.name for bot in run.plan.bots)
    return " ".join(
        [str(run.id), plan.kind, plan.game, plan.note, run.findings.headline, *names]
    ).lower()


def _run_page(store: Store, run: Run, bot: int, where: list[str], *, saved: bool = False) -> str:
    stamp = _stamp(store, [run])  # Taken first, so that a change meanwhile is not missed.
    report = reports.report(run.id, where=where, bot=bot, folder=store.folder)

    def games(*result: str, **options: Any) -> str:
        query = GamesQuery(where, bot, result=list(result))
        return _games_address(run, dataclasses.replace(query, **options))

    return render(
        "run.html",
        saved=saved,
        trail=[] if saved else [_ALL_RUNS],
        run=run,
        report=report,
        stamp=stamp,
        query=GamesQuery(where, bot),
        games=games,
        seen_by=lambda bot: _address(f"/runs/{run.id}", bot=bot, where=where),
        figures=charts.figures(report, games),
        steps=next_steps(run, report),
        plotly=data_url(charts.library()) if saved else "/plotly.js",
    )


def _games_page(store: Store, run: Run, query: GamesQuery) -> str:
    def changed(page: int = 0, **changes: Any) -> str:
        return _games_address(run, dataclasses.replace(query, page=page, **changes))

    stamp = _stamp(store, [run])
    values: dict[str, Any] = {"run": run, "query": query, "found": list_games(store, run, query)}
    return render("games.html", trail=_trail(run), stamp=stamp, changed=changed, **values)


def _filter_error(error: UserError, run: Run, query: GamesQuery) -> Response:
    """The page keeps what was typed, so that it can be put right."""
    page = render("error.html", message=str(error), trail=_trail(run), query=query)
    return HTMLResponse(page, 400)


def _games_address(run: Run, query: GamesQuery) -> str:
    of = None if query.of is None else str(query.of)
    return _address(f"/runs/{run.id}/games", **vars(query) | {"of": of})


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
