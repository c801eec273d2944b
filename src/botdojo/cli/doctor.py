"""`doctor`."""

import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import output
from botdojo.cli.arena_options import plays_many
from botdojo.cli.options import BotSpecs, GameName, Json
from botdojo.cli.progress import showing_progress

if TYPE_CHECKING:
    from botdojo.arena.experiments.doctor import Diagnosis
    from botdojo.arena.run.options import Options

_STYLES = {"ok": None, "note": "yellow", "problem": "red"}


@plays_many
def doctor(
    game: GameName,
    bots: BotSpecs,
    options: Options,
    games: Annotated[int | None, typer.Option(help="Games to play at each worker count.")] = None,
    json: Json = False,
) -> None:
    """Check that a set-up is fit to measure with, trying up to --workers games at once.

    Example: botdojo doctor hypersonic champion greedy
    """
    from botdojo.arena.experiments import doctor

    with showing_progress() as options["progress"]:
        diagnosis = doctor.doctor(game, *bots, games=games, **options)
    if json:
        output.print_json(diagnosis)
        return
    _show(diagnosis)
    if diagnosis.fit:
        pair = (bots * 2)[:2]
        output.suggest_next("Measure", "match", game, *pair, "--workers", diagnosis.workers)


def _show(diagnosis: Diagnosis) -> None:
    for check in diagnosis.checks:
        finding = textwrap.indent(check.finding, " " * 9).lstrip()
        output.say(f"{check.grade:<9}{finding}", _STYLES[check.grade])
    if diagnosis.loads:
        table = output.table("Workers", "Games", "With a fault", "Games/s", "Worst turn ms", left=0)
        for load in diagnosis.loads:
            worst = "" if load.worst_ms is None else f"{load.worst_ms:.1f}"
            rate = f"{load.games_per_second:,.2f}"
            output.add_row(table, load.workers, load.games, load.faulty, rate, worst)
        output.console().print(table)
    verdict = "Fit to measure with." if diagnosis.fit else "Mend the problems above first."
    advice = f" Recommended: --workers {diagnosis.workers}" if diagnosis.workers else ""
    output.say(verdict + advice, "bold")
