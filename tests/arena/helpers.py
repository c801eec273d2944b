import time

from botdojo.arena.store import Store


def stored(run):
    with Store() as store:
        return list(store.games(run))


def history(run):
    """What was played and how it ended, to compare two runs."""
    return [
        (game.id, game.result.seed, [(p.bot, p.score) for p in game.result.players])
        for game in stored(run)
    ]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def games_of(run):
    with Store() as store:
        return next((found.games for found in store.runs() if found.id == run), 0)
