"""`verify`: a simulator against the recorded games of a run."""

import sys
from pathlib import Path

from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant, Referee
from botdojo.core.registry import find_game, game_names
from botdojo.play.bots.resolve import resolve
from botdojo.play.process.worker import Worker
from botdojo.play.referees import find_referee
from botdojo.play.replays.verify import Checked, verify_replay


def verify(
    game: str,
    simulator: str,
    run: int | str | Path | None = None,
    *,
    seat: int = 0,
    turn: int | None = None,
    any_order: bool = False,
) -> Checked:
    """Compare a simulator's predictions with a run's replays, or with one replay file.

    By default the run is the game's latest. With `any_order`, the order of lines does not count.
    """
    referee = find_referee(game)
    replays, total = _replays(referee.name, run), Checked()
    program = _program(referee, simulator)
    with Worker() as worker:
        for path in replays:
            one = worker.call(verify_replay, path, referee.name, program, seat, turn, any_order)
            total.turns += one.turns
            total.differing += one.differing
            total.first_difference = total.first_difference or one.first_difference
    if not total.turns:
        which = "no turn" if turn is None else f"no turn {turn}"
        raise UserError(f"Seat {seat} has {which} with another input after it to predict.")
    return total


def _replays(game: str, name: int | str | Path | None) -> list[Path]:
    if name is not None and Path(str(name)).is_file():
        return [Path(str(name))]
    with Store() as store:
        own = (run for run in store.runs() if run.plan.game == game)
        run = next(own, None) if name is None else store.run(str(name))
        if run is None:
            raise UserError(f"There is no run of {game} yet. Play one: botdojo match {game} A B")
        paths = [path for record in store.games(run.id) if (path := store.replay(run.id, record))]
    if not paths:
        raise UserError(f"Run {run.id} has kept no replay. Play one with --keep all.")
    return paths


def _program(referee: Referee, simulator: str) -> Entrant:
    path = Path(simulator)
    is_file = path.suffix == ".py" and path.is_file() and b"botdojo.rules" in path.read_bytes()
    if is_file or (simulator.lower() in game_names() and find_game(simulator).rules):
        command = (sys.executable, "-P", "-m", "botdojo.rules.predict", simulator)
        return Entrant(simulator, command=command, folder=str(Path.cwd()))
    if not (entrant := resolve(referee, simulator, inspect=False)).command:
        raise UserError(
            f"{simulator} is a bot. A simulator is a program, its source or a rules file."
        )
    return entrant
