"""Proven optima in one SQLite file. Whatever goes wrong with it costs only time."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from packsum.document import Selection
from packsum.files import user_cache
from packsum.pipeline.goal import digest

if TYPE_CHECKING:
    from sqlite3 import Connection

_FILE = "packsum-optima.sqlite"
_TABLE = "CREATE TABLE IF NOT EXISTS optima (key BLOB PRIMARY KEY, entry TEXT) WITHOUT ROWID"
_WAIT_SECONDS = 2.0  # Another run holds the file for milliseconds, unless it has been suspended.
_HEX = "[0-9a-f]"


class Entry(NamedTuple):
    selection: Selection
    score: float
    seconds: float


class Cache(NamedTuple):
    """Its keys are digests. It holds no connection between calls, so workers can share it."""

    folder: Path

    @classmethod
    def of_user(cls) -> Self:
        chosen = os.environ.get("PACKSUM_CACHE")
        cache = cls(Path(chosen).expanduser() if chosen else user_cache() / "optima")
        cache.drop_loose_entries()
        return cache

    @property
    def path(self) -> Path:
        return self.folder / _FILE

    def get(self, keys: Iterable[str]) -> dict[str, Entry]:
        """Those that are there and whole."""
        entries, query = {}, "SELECT entry FROM optima WHERE key = ?"

        def read(database: "Connection") -> None:
            for key in keys:
                for (sealed,) in database.execute(query, [bytes.fromhex(key)]):
                    if entry := _unsealed(key, sealed):
                        entries[key] = entry

        self._transact(read)
        return entries

    def put(self, entries: Mapping[str, Entry]) -> None:
        rows = [(bytes.fromhex(k), json.dumps([e, _seal(k, e)])) for k, e in entries.items()]

        def write(database: "Connection") -> None:
            database.execute(_TABLE)
            database.executemany("INSERT OR REPLACE INTO optima VALUES (?, ?)", rows)

        if rows:
            self._transact(write, writes=True)

    def drop_loose_entries(self) -> None:
        """Earlier releases kept a file for each. Its seal shows that it is not the user's."""
        with contextlib.suppress(OSError):
            for folder in self.folder.glob(_HEX * 2):
                paths = folder.glob(f"{folder.name}{_HEX * 62}.json")
                with contextlib.suppress(OSError):  # Another run is at it too, or more is in it.
                    ours = [path for path in paths if _unsealed(path.stem, path.read_bytes())]
                    for path in ours:
                        path.unlink(missing_ok=True)
                    if ours:
                        folder.rmdir()

    def _transact(self, work: Callable[["Connection"], None], *, writes: bool = False) -> None:
        """A damaged file is removed, and the next write starts a new one."""
        with contextlib.suppress(OSError, ImportError):  # Python can be built without SQLite.
            import sqlite3

            if writes:
                self.folder.mkdir(parents=True, exist_ok=True)
            elif not self.path.exists():
                return
            try:
                connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS)
                with contextlib.closing(connection) as database:
                    database.text_factory = bytes
                    # A power cut may then damage the file, which the seals would show.
                    database.execute("PRAGMA synchronous = OFF")
                    database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    work(database)
                    database.commit()
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                is_misshapen = writes and code == sqlite3.SQLITE_ERROR
                if is_misshapen or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    self.path.unlink()


def _seal(key: str, entry: Entry) -> str:
    return digest([key, repr(entry)])


def _unsealed(key: str, sealed: bytes) -> Entry | None:
    with contextlib.suppress(ValueError, TypeError):
        (selection, *rest), seal = json.loads(sealed)
        if seal == _seal(key, entry := Entry(tuple(selection), *rest)):
            return entry
    return None
