"""Freeing the disk of replays."""

from botdojo.arena.store import Store
from botdojo.core.errors import UserError


def prune(
    *runs: int | str, before: int | str | None = None, faults: bool = False
) -> tuple[int, int]:
    """Delete the replays of these runs, and of all before `before`. Returns files and bytes.

    Replays of faults and void games stay unless `faults` is set. Results always stay.
    """
    count = size = 0
    with Store() as store:
        chosen = {store.run(run).id for run in runs}
        if before is not None:
            limit = store.run(before).id
            chosen |= {run.id for run in store.runs() if run.id < limit}
        for run in chosen:
            for game in store.games(run):
                wanted = not faults and (game.result.faulty or game.result.void)
                if not wanted and (path := store.replay(run, game)):
                    try:
                        size += path.stat().st_size
                        path.unlink()
                    except OSError as error:
                        raise UserError(f"Cannot delete {path}: {error.strerror}.") from None
                    count += 1
    return count, size
