"""From a blunder to a test: the `rerun` and `cut` commands."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import output
from botdojo.cli.options import BotSpec, Json
from botdojo.cli.viewing import show, write_file
from botdojo.core.registry import game_names, is_rules_file

if TYPE_CHECKING:
    from botdojo.play.replays.rerun import Rerun

ReplayFile = Annotated[Path, typer.Argument(metavar="REPLAY", help="A replay file.")]

_SHOWN_CHARACTERS = 400

_TEST = """\
from pathlib import Path

from botdojo import Position
{imports}

def test_turn_{turn}():
    position = Position.load(Path(__file__).with_name("{name}"))
    assert position.{question} == ...
"""
_OF_A_CLASS = {"imports": "\nfrom bot import MyBot\n", "question": "ask(MyBot, nodes=5000)"}
_OF_A_PROGRAM = {"imports": "", "question": 'reply("./bot")'}


def rerun(
    replay: ReplayFile,
    bot: BotSpec,
    seat: Annotated[int | None, typer.Option(help="From 0. By default the bot's own.")] = None,
    turn: Annotated[int | None, typer.Option(help="Stop after this turn.")] = None,
    debug: Annotated[
        bool,
        typer.Option("--debug", help="Stop before the last turn: in pdb, or to attach a debugger."),
    ] = False,
    copy: Annotated[
        Path | None,
        typer.Option("--replay", metavar="FILE", help="Save a copy with the bot's new overlays."),
    ] = None,
    view: Annotated[bool, typer.Option("--view", help="Watch that copy.")] = False,
    json: Json = False,
) -> None:
    """Feed a bot its recorded input, with no time limit, and say where its replies differ.

    Example: botdojo rerun game.replay bot.py:MyBot --turn 57 --debug
    """
    from botdojo.play.replays import rerun as rerunning
    from botdojo.play.replays.files import open_replay

    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        outcome = rerunning.rerun(
            open_replay(replay),
            bot,
            seat=seat,
            turn=turn,
            draw=view or copy is not None,
            debug=debug,
            on_log=_pass_on,
        )
    if copy is not None:
        write_file(copy, outcome.annotated().to_bytes(), source=replay)
    if json:
        output.print_json(_as_json(outcome))
    else:
        _describe(outcome)
        if copy is not None:
            output.suggest_next("See what it drew", "view", copy)
        else:
            where = ("--seat", outcome.seat, "--turn", outcome.turn)
            output.suggest_next("Make a test of it", "cut", replay, "blunder.position", *where)
    if view:
        show(outcome.annotated(), f"#turn={outcome.turn}&seat={outcome.seat}")


def _pass_on(log: bytes) -> None:
    sys.stderr.write(output.printable(log.decode(errors="replace")))


def _as_json(outcome: Rerun) -> dict[str, object]:
    differences = outcome.differences()
    return {
        "seat": outcome.seat,
        "turn": outcome.turn,
        "compared": len(outcome.pairs()),
        "differing": len(differences),
        "first_difference": differences[0] if differences else None,
        "reply": outcome.last_reply(),
        "failure": outcome.failure or None,
    }


def _describe(outcome: Rerun) -> None:
    from botdojo.core.params import show as show_value

    player = outcome.replay.result.players[outcome.seat]
    output.say(f"Seat {outcome.seat}, recorded by {player.bot}, up to turn {outcome.turn}.")
    taken = [f"{name}={show_value(value)}" for name, value in outcome.params.items()]
    if taken := taken + ["the node counts"] * outcome.repeats_nodes:
        output.say(f"From the recording: {', '.join(taken)}.")
    pairs, differences = outcome.pairs(), outcome.differences()
    if differences:
        first = differences[0]
        count = f"{len(differences):,} of {len(pairs):,} differ"
        output.say(f"The replies first differ on turn {first.turn} ({count}).", "yellow")
        _quote("recorded", first.recorded)
        _quote("now", first.now)
    elif pairs:
        output.say(f"All {len(pairs):,} replies are the same as in the recording.", "green")
    else:
        output.say("There are no replies to compare.")
    if outcome.failure:
        output.say(f"On turn {outcome.turn} the bot {outcome.failure}", "red")
    elif not differences or differences[0].turn != outcome.turn:
        _quote(f"turn {outcome.turn}", outcome.last_reply())


def _quote(label: str, reply: str) -> None:
    text = " | ".join(reply.splitlines())
    ellipsis = " …" * (len(text) > _SHOWN_CHARACTERS)
    output.say(f"  {label + ':':<10} {text[:_SHOWN_CHARACTERS]}{ellipsis}")


def cut(
    replay: ReplayFile,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as blunder.position.")],
    turn: Annotated[int, typer.Option(help="The turn on which the bot is to move.")],
    seat: Annotated[int, typer.Option(help="From 0.")] = 0,
    memory: Annotated[
        int | None,
        typer.Option(min=0, help="Keep only the first turn and this many before the position."),
    ] = None,
) -> None:
    """Cut a position out of a replay, for a test of what a bot does there.

    Example: botdojo cut game.replay cornered.position --seat 1 --turn 57
    """
    from botdojo.play.replays.files import open_replay
    from botdojo.play.replays.positions import Position

    position = Position.cut(open_replay(replay), seat=seat, turn=turn, memory=memory)
    data = position.to_bytes()
    write_file(file, data, source=replay)
    output.say(f"Wrote {file} ({len(data):,} bytes). A test beside it can begin:\n")
    asking = (
        _OF_A_CLASS
        if position.game in game_names() or is_rules_file(position.game)
        else _OF_A_PROGRAM
    )
    output.say(_TEST.format(turn=turn, name=file.name, **asking))
