"""The store: one SQLite file that holds every run, and beside it a folder of replays for each."""

import contextlib
import datetime
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import filelock
import msgspec

from botdojo.arena.records import Findings, GameRecord, Plan, Run
from botdojo.core.errors import UserError
from botdojo.core.replay import SUFFIX
from botdojo.play.home import home

FORMAT = 1
FILE_NAME = "botdojo.sqlite"
OLDEST_SQLITE = (3, 33)
"""The first with `sqlite_schema`."""

_APPLICATION_ID = int.from_bytes(b"dojo")
_BUSY_SECONDS = 60
_CLAIM_SECONDS = 0.4
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    games INTEGER NOT NULL DEFAULT 0,
    void INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS documents (
    run INTEGER NOT NULL REFERENCES runs,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
CREATE TABLE IF NOT EXISTS games (
    run INTEGER NOT NULL REFERENCES runs,
    round INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, round, leg)
) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_RUNS = """
SELECT id, started, games, void, seconds, finished, plan.json, findings.json FROM runs
JOIN documents plan ON plan.run = id AND plan.name = 'plan'
JOIN documents findings ON findings.run = id AND findings.name = 'findings'
"""
_INPUTS = "kit"
"""The name of the document that holds a run's inputs."""
_LAST = "WHERE json_extract(plan.json, '$.parent') IS NULL ORDER BY id DESC LIMIT 1"
_RUN_ID = re.compile(r"#?(\d{1,18})")
_GAME_ID = re.compile(r"(\d{1,18})-(\d{1,9})")

_decode_game = msgspec.json.Decoder(GameRecord).decode


class StoreError(UserError):
    """The store cannot be read or written."""


class Store:
    """A connection to the store, for one thread. It only reads unless `write` is set."""

    def __init__(self, folder: Path | None = None, *, write: bool = False) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and botdojo needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Install a newer Python, as with "
                "'uv python install'."
            )
        self.folder = folder or home()
        self.path = self.folder / FILE_NAME
        with self._explained():
            # The checks use a connection that cannot write, so a refused file stays as it is.
            self._db = self._connect("ro" if self.path.exists() else "memory")
            try:
                empty = self._check(thoroughly=write)
            except BaseException:
                self.close()
                raise
            if write:
                self.close()
                self._open_for_writing(empty)
            elif empty:
                self.close()
                self._db = self._connect("memory")
                self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    def runs(self) -> list[Run]:
        """Newest first."""
        return self._select_runs("ORDER BY id DESC")

    def run(self, name: int | str) -> Run:
        """The run with this number, or for `last` the newest that the user started."""
        word = str(name).strip().lower()
        found = []
        if word == "last":
            found = self._select_runs(_LAST)
        elif number := _RUN_ID.fullmatch(word):
            found = self._select_runs("WHERE id = ?", int(number[1]))
        if not found:
            raise UserError(f"There is no run {word!r} in {self.folder}. See: botdojo runs")
        return found[0]

    def games(self, run: int, rounds: range = range(2**62)) -> Iterator[GameRecord]:
        """In scheduled order."""
        query = (
            "SELECT CAST(json AS BLOB) FROM games WHERE run = ? AND round >= ? AND round < ?"
            " ORDER BY round, leg"
        )
        with self._explained():
            for (json,) in self._db.execute(query, (run, rounds.start, rounds.stop)):
                yield _decode_game(json)

    def game(self, run: int, name: str) -> GameRecord:
        """The game whose `id` is `name`."""
        if parts := _GAME_ID.fullmatch(name):
            for game in self.games(run, range(int(parts[1]), int(parts[1]) + 1)):
                if game.leg == int(parts[2]):
                    return game
        raise UserError(f"Run {run} has no game {name!r}.")

    def rounds_begun(self, run: int) -> int:
        """One more than the last round that has a game."""
        return int(self._value("SELECT IFNULL(MAX(round) + 1, 0) FROM games WHERE run = ?", run))

    def inputs(self, run: int) -> str:
        """The JSON of the referee, maps and openings that it takes to go on with a run."""
        return str(
            self._value("SELECT json FROM documents WHERE run = ? AND name = ?", run, _INPUTS)
        )

    def replay(self, run: int, game: GameRecord) -> Path | None:
        """The game's replay file, if it was kept and has not been pruned."""
        path = self._replay_path(run, game)
        return path if game.replay and path.exists() else None

    def is_running(self, run: int) -> bool:
        lock = self._lock(run)
        try:
            with (
                lock.acquire(blocking=False)
                if Path(lock.lock_file).exists()
                else contextlib.nullcontext()
            ):
                return False
        except OSError as error:
            return isinstance(error, filelock.Timeout)

    # Writing

    def create(self, plan: Plan, inputs: object) -> Run:
        started = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        with self._explained(), self._db:
            number = self._db.execute("INSERT INTO runs (started) VALUES (?)", (started,)).lastrowid
            run = Run(id=number or 0, started=started, plan=plan, findings=Findings())
            self._put(run, plan=plan, findings=run.findings, **{_INPUTS: inputs})
        return run

    @contextlib.contextmanager
    def claim(self, run: int) -> Iterator[None]:
        """Be the run's only coordinator. The claim ends with the process, however that ends."""
        with self._explained():
            self.run_folder(run).mkdir(parents=True, exist_ok=True)
            try:  # `is_running` holds the lock for an instant.
                held = self._lock(run).acquire(_CLAIM_SECONDS, poll_interval=_CLAIM_SECONDS / 20)
            except filelock.Timeout:
                raise UserError(f"Run {run} is being played by another process.") from None
        with held:
            yield

    def add_game(self, run: Run, game: GameRecord, replay: bytes | None) -> None:
        """Commit a game. Its replay is whole on disk before the store speaks of it."""
        with self._explained():
            try:
                if replay is not None:
                    self._write_replay(self._replay_path(run.id, game), replay)
                    game.replay = True
            finally:  # With no room for the replay there may still be some for the result.
                with self._db:
                    row = (run.id, game.round, game.leg, _to_json(game))
                    self._db.execute("INSERT INTO games VALUES (?, ?, ?, ?)", row)
                    self._count(run, game, 1)

    def save(self, run: Run, **documents: object) -> None:
        """Commit a run's findings and whether it has finished, with any other `documents`."""
        with self._explained(), self._db:
            self._put(run, findings=run.findings, **documents)
            self._db.execute(
                "UPDATE runs SET seconds = ?, finished = ? WHERE id = ?",
                (run.seconds, run.finished, run.id),
            )

    def drop_rounds(self, run: Run, first: int) -> None:
        """Forget the games that were played ahead of a verdict and had no part in it."""
        surplus = list(self.games(run.id, range(first, 2**62)))
        with self._explained():
            with self._db:
                self._db.execute("DELETE FROM games WHERE run = ? AND round >= ?", (run.id, first))
                for game in surplus:
                    self._count(run, game, -1)
            for game in surplus:
                self._replay_path(run.id, game).unlink(missing_ok=True)

    # Plumbing

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?mode={mode}"
        return sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True, isolation_level="IMMEDIATE")

    def _check(self, *, thoroughly: bool) -> bool:
        """Refuse a foreign, newer or damaged file. Returns whether it is still empty."""
        application, version, tables = self._db.execute(
            "SELECT *, (SELECT COUNT(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application, version, tables) == (0, 0, 0):
            return True
        if application != _APPLICATION_ID:
            raise StoreError(f"{self.path} is not a botdojo store.")
        if version > FORMAT:
            raise StoreError(f"{self.path} was written by a newer botdojo. Upgrade to open it.")
        if thoroughly and self._value("PRAGMA quick_check(1)") != "ok":
            raise sqlite3.DatabaseError("it fails SQLite's check")
        return False

    def _open_for_writing(self, empty: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._db = self._connect("rwc")
        if empty:
            # SQLite does not wait its turn to change the journal mode, so first users queue here.
            with filelock.FileLock(self.folder / "store.lock"):
                self._db.execute("PRAGMA journal_mode = WAL")
                self._db.executescript(_SCHEMA)
        self._db.execute("PRAGMA synchronous = NORMAL")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(f"Cannot use the store in {self.folder}: {error}.") from None
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(
                f"{self.path} is damaged ({error}) and has been left as it is. "
                "Move it away, or set BOTDOJO_HOME, to start a new store."
            ) from None

    def _value(self, query: str, *arguments: object) -> Any:
        with self._explained():
            return self._db.execute(query, arguments).fetchone()[0]

    def _select_runs(self, clause: str, *arguments: object) -> list[Run]:
        with self._explained():
            rows = self._db.execute(_RUNS + clause, arguments)
            return [
                Run(
                    id=number,
                    started=started,
                    plan=msgspec.json.decode(plan, type=Plan),
                    findings=msgspec.json.decode(findings, type=Findings),
                    games=games,
                    void=void,
                    seconds=seconds,
                    finished=bool(finished),
                )
                for number, started, games, void, seconds, finished, plan, findings in rows
            ]

    def _put(self, run: Run, **documents: object) -> None:
        rows = [(run.id, name, _to_json(value)) for name, value in documents.items()]
        self._db.executemany("REPLACE INTO documents VALUES (?, ?, ?)", rows)

    def _count(self, run: Run, game: GameRecord, change: int) -> None:
        games, void = (0, change) if game.result.void else (change, 0)
        self._db.execute(
            "UPDATE runs SET games = games + ?, void = void + ? WHERE id = ?", (games, void, run.id)
        )
        run.games += games
        run.void += void

    def _lock(self, run: int) -> filelock.BaseFileLock:
        return filelock.FileLock(self.run_folder(run) / "lock")

    def run_folder(self, run: int) -> Path:
        return self.folder / "runs" / str(run)

    def _replay_path(self, run: int, game: GameRecord) -> Path:
        return self.run_folder(run) / f"{game.id}{SUFFIX}"

    @staticmethod
    def _write_replay(path: Path, replay: bytes) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(replay)
        except OSError:
            path.unlink(missing_ok=True)
            raise


def _to_json(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeEncodeError as error:
        raise UserError(f"{error.object!r} is not valid UTF-8.") from None
