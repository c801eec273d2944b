"""The `view` and `compare` commands."""

import contextlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import output
from botdojo.core.errors import UserError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from botdojo.core.replay import Replay
    from botdojo.viewer.comparison import Comparison

Html = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save one self-contained page instead of serving."),
]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default 8642, or any that is free.")
]
Browse = Annotated[bool, typer.Option("--open/--no-open", help="Open the browser.")]


def view(
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[RUN|REPLAY]",
            help="A run's number or 'last'; or a replay file, ours or a contest's own. "
            "By default, the list of runs.",
        ),
    ] = None,
    html: Html = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the replay in its contest's own format."),
    ] = None,
    port: Port = None,
    browse: Browse = True,
) -> None:
    """Watch a replay, or look through the results of runs, in the browser.

    Example: botdojo view game.replay --html game.html
    """
    if subject is not None and not _names_a_run(subject):
        _view_replay(Path(subject), html, export, port, browse)
    elif export:
        raise UserError("--export needs a replay file.")
    else:
        _view_results(subject, html, port, browse)


def compare(
    subject: Annotated[
        str, typer.Argument(metavar="RUN|REPLAY", help="A run's number or 'last', or a replay.")
    ],
    bot: Annotated[
        str | None, typer.Argument(metavar="[BOT]", help="In a run, by default its other bot.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="ID", help="Which game of the run, such as 12-0.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="From 0. By default the run's first bot, or the loser.")
    ] = None,
    html: Html = None,
    port: Port = None,
    browse: Browse = True,
) -> None:
    """Put one bot's input to another too, and watch where they choose differently.

    Example: botdojo compare last --game 12-0
    """
    from botdojo.viewer.pages import saved_page
    from botdojo.viewer.server import replay_app

    output.say("Putting the recorded input to the bots.", "dim", stderr=True)
    found = _comparison(subject, bot, game, seat)
    replay, differences = found.played, found.other.differences()
    names = f"{replay.result.players[found.seat].bot} (seat {found.seat}) and {found.bot}"
    first = f", first on turn {differences[0].turn}" if differences else ""
    output.say(
        f"{names} differ on {len(differences):,} of {len(found.other.pairs()):,} turns{first}."
    )
    if found.other.failure:
        output.say(f"On turn {found.other.turn}, {found.bot} {found.other.failure}", "red")
    if found.caveat:
        output.say(found.caveat, "yellow")
    if html:
        _save(html, saved_page(replay, found).encode(), Path(subject) if game is None else None)
    else:
        link = f"#turn={differences[0].turn}&marks=difference" if differences else ""
        _serve(replay_app(replay, found), f"/{link}", port, browse)


def _comparison(subject: str, bot: str | None, game: str | None, seat: int | None) -> Comparison:
    from botdojo.arena.store import Store
    from botdojo.play.replays.files import open_replay
    from botdojo.viewer import comparison

    if _names_a_run(subject):
        if game is None:
            raise UserError("Say which game with --game. Each game's page gives the command.")
        with Store() as store:
            return comparison.compare_in_run(store, subject, game, bot, seat)
    if bot is None or game is not None:
        raise UserError("A replay file needs a BOT to compare with, and no --game.")
    replay = open_replay(subject)
    return comparison.compare(replay, bot, comparison.loser(replay, bot) if seat is None else seat)


def show(replay: Path | Replay, link: str = "") -> None:
    """Serve one replay and open the browser on it. Returns on Ctrl-C."""
    from botdojo.play.replays.files import open_replay
    from botdojo.viewer.server import replay_app

    _serve(replay_app(open_replay(replay) if isinstance(replay, Path) else replay), f"/{link}")


def write_file(path: Path, data: bytes, *, source: Path | None = None) -> None:
    """Write what was made from `source`, but never over it."""
    try:
        if source is not None and path.exists() and path.samefile(source):
            raise UserError(f"{path} is the replay itself. Choose another name.")
        path.write_bytes(data)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


def _names_a_run(word: str) -> bool:
    looks_like_one = word.strip().lower() == "last" or word.strip().lstrip("#").isdecimal()
    return looks_like_one and not Path(word).is_file()


def _view_replay(
    path: Path, html: Path | None, export: Path | None, port: int | None, browse: bool
) -> None:
    from botdojo.play.replays.files import export_replay, open_replay

    replay = open_replay(path)
    if export:
        _save(export, export_replay(replay), path)
    if html:
        from botdojo.viewer.pages import saved_page

        with output.console(stderr=True).status("Drawing every turn"):
            page = saved_page(replay)
        _save(html, page.encode(), path)
    if not (html or export):
        from botdojo.viewer.server import replay_app

        _serve(replay_app(replay), "/", port, browse)


def _view_results(name: str | None, html: Path | None, port: int | None, browse: bool) -> None:
    from botdojo.arena.store import Store
    from botdojo.viewer.site import results_app, saved_results

    with Store() as store:
        run = None if name is None else store.run(name)
        if html:
            _save(html, saved_results(store, run).encode())
            return
    _serve(results_app(store.folder), f"/runs/{run.id}" if run else "/", port, browse)


def _save(path: Path, data: bytes, source: Path | None = None) -> None:
    write_file(path, data, source=source)
    output.say(f"Wrote {path} ({len(data) / 1e6:,.2f} MB).")


def _serve(app: FastAPI, page: str, port: int | None = None, browse: bool = True) -> None:
    import webbrowser

    from botdojo.viewer.server import serving

    with contextlib.suppress(KeyboardInterrupt), serving(app, port) as address:
        output.say(f"Serving {address}{page} (Ctrl-C to stop)")
        if browse:
            webbrowser.open(address + page)
        threading.Event().wait()
