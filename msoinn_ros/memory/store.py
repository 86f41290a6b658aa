"""A memory's folder: an SQLite file that one process writes, and any may read."""

import fcntl
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory import format_1
from msoinn_ros.memory import memory as tables
from msoinn_ros.memory.contents import Entry, HistoryItem, Network, Node
from msoinn_ros.memory.memory import Change, Key, Memory
from msoinn_ros.records import pack, unpack

VERSION = 2
MAIN, LOCK = "memory.db", "lock"

_APPLICATION = 0x4D534F4E  # "MSON", by which `file` and we tell it from other databases
_TABLES: dict[str, tuple[tuple[str, ...], type]] = {  # key columns, and the type of `record`
    tables.COUNTERS: (("name",), int),
    tables.NETWORKS: (("modality",), Network),
    tables.ENTRIES: (("id",), Entry),
    tables.NODES: (("modality", "id"), Node),
    tables.PICTURES: (("modality", "node"), bytes),
    tables.COUNTS: (("cue", "cue_node", "target", "target_node"), int),
    tables.HISTORY: (("number",), HistoryItem),
}
_BUSY_TIMEOUT = 30  # s for a reader and the writer to wait for each other


class Busy(MsoinnError):
    """Another process is the memory's writer."""


def default_folder(namespace: str = "") -> Path:
    """Return where a live robot keeps its memory unless told otherwise."""
    ros_home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
    return ros_home / "msoinn" / (namespace.strip("/") or "default")


def has_memory(folder: Path) -> bool:
    return any((folder / name).exists() for name in (MAIN, *format_1.FILES))


def load_memory(folder: Path) -> Memory:
    """Read a memory of any released format, without changing it. No lock is needed."""
    return _load(folder)[0]


class MemoryReader:
    """Keeps `memory` as a folder's writer last saved it, and decodes only what has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.memory = folder, Memory()
        self._stored: Change = {}
        self._checksum: int | None = None

    def refresh(self) -> bool:
        """Tell whether anything has changed. If it raises, `memory` is as it was."""
        with _reading(self.folder / MAIN) as database:
            if database.execute("SELECT value FROM checksum").fetchone() == (self._checksum,):
                return False
            stored, checksum = _read(database, self.folder / MAIN)
        change: Change = dict.fromkeys(self._stored.keys() - stored.keys())
        change |= {k: _record(k, v) for k, v in stored.items() if self._stored.get(k) != v}
        self.memory.apply(change)
        self._stored, self._checksum = stored, checksum
        return True


class MemoryStore:
    """The right to write one folder, held until `close` or the end of the process.

    It waits `patience` seconds for another writer to finish, and then raises `Busy`.
    """

    def __init__(self, folder: Path, patience: float = 0) -> None:
        self.folder = folder
        self._checksum: int | None = None
        self._made = [each for each in (folder, *folder.parents) if not each.exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = (folder / LOCK).open("a")
        except OSError as error:
            raise MsoinnError(f"cannot keep a memory in {folder}: {error.strerror}") from error
        deadline = time.monotonic() + patience
        while not self._take_lock():
            if time.monotonic() >= deadline:
                self._lock.close()
                raise Busy(
                    f"another pipeline is writing the memory in {folder}; "
                    "stop it, or choose another folder"
                )
            time.sleep(0.05)

    def load(self) -> Memory:
        """Return the saved memory, or an empty one if the folder is new."""
        memory, self._checksum = _load(self.folder) if has_memory(self.folder) else (Memory(), None)
        return memory

    def save(self, memory: Memory, change: Change, whole: bool = False) -> None:
        """Return once `memory` with `change` is on the disk. If it raises, nothing has changed.

        Only the change is written, unless the file is not as this store left it.
        """
        try:
            if whole or not self._update(change):
                self._replace(memory.rows | change)
        except (OSError, sqlite3.Error) as error:
            raise MsoinnError(
                f"cannot save the memory in {self.folder}: {_cause(error)}; "
                "the last saved copy is kept"
            ) from error

    def close(self) -> None:
        """Folders that were made for the memory go again if nothing has been saved in them."""
        if self._made and not has_memory(self.folder):
            with suppress(OSError):
                (self.folder / LOCK).unlink()
                for folder in self._made:
                    folder.rmdir()
        self._made = []
        self._lock.close()

    def _take_lock(self) -> bool:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _update(self, change: Change) -> bool:
        if not (self.folder / MAIN).exists():
            return False
        with _transaction(self.folder / MAIN, "rw", "IMMEDIATE") as database:
            if database.execute("SELECT value FROM checksum").fetchone() != (self._checksum,):
                return False
            checksum = _write(database, change, self._checksum or 0)
        self._checksum = checksum
        return True

    def _replace(self, rows: Change) -> None:
        """Write a new file and rename it, so that one that is empty or partial is always damage."""
        draft, main = self.folder / f"{MAIN}.new", self.folder / MAIN
        try:
            draft.unlink(missing_ok=True)
            with _transaction(draft, "rwc", "IMMEDIATE") as database:
                _create_tables(database)
                checksum = _write(database, rows, 0)
            main.with_name(f"{MAIN}-journal").unlink(missing_ok=True)  # it belongs to another file
            draft.replace(main)
        finally:
            draft.unlink(missing_ok=True)
        self._checksum, folder = checksum, os.open(self.folder, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _load(folder: Path) -> tuple[Memory, int | None]:
    main = folder / MAIN
    if not has_memory(folder):
        raise MsoinnError(f"there is no memory in {folder}")
    if not main.exists():
        return format_1.load(folder), None
    with _reading(main) as database:
        stored, checksum = _read(database, main)
    return Memory({key: _record(key, value) for key, value in stored.items()}), checksum


@contextmanager
def _reading(main: Path) -> Iterator[sqlite3.Connection]:
    try:
        # A reader may have to roll back the journal of a writer that was killed.
        with _transaction(main, "rw", "DEFERRED") as database:
            yield database
    except sqlite3.OperationalError as error:
        raise MsoinnError(f"cannot read {main}: {error}") from error
    except (sqlite3.Error, TypeError, UnicodeError) as error:
        raise _damaged(main, error) from error


@contextmanager
def _transaction(path: Path, mode: str, kind: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    with closing(
        sqlite3.connect(address, _BUSY_TIMEOUT, isolation_level=None, uri=True)
    ) as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute(f"BEGIN {kind}")
        yield database
        database.execute("COMMIT")


def _create_tables(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION}")
    database.execute(f"PRAGMA user_version = {VERSION}")
    for table, (columns, _) in _TABLES.items():
        key = ", ".join(columns)
        database.execute(f"CREATE TABLE {table} ({key}, record, PRIMARY KEY ({key}))")
    database.execute("CREATE TABLE checksum AS SELECT 0 AS value")


def _read(database: sqlite3.Connection, path: Path) -> tuple[Change, int]:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION:
        raise _damaged(path, "it is empty, or no memory")
    if version != VERSION:
        raise MsoinnError(
            f"cannot open {path}: its format is version {version}, "
            f"and this release reads up to version {VERSION}"
        )
    stored = {
        (table, *key): value
        for table in _TABLES
        for *key, value in database.execute(f"SELECT * FROM {table}")
    }
    checksum = sum(_crc(key, value) for key, value in stored.items())
    if database.execute("SELECT value FROM checksum").fetchall() != [(checksum,)]:
        raise _damaged(path, "its checksum is wrong")
    return stored, checksum


def _write(database: sqlite3.Connection, change: Mapping[Key, Any], checksum: int) -> int:
    for key, record in change.items():
        table, *place = key
        where = " AND ".join(f"{column} = ?" for column in _TABLES[table][0])
        for (old,) in database.execute(
            f"SELECT record FROM {table} WHERE {where}", place
        ).fetchall():
            checksum -= _crc(key, old)
            database.execute(f"DELETE FROM {table} WHERE {where}", place)
        if record is not None:
            value = record if isinstance(record, int | bytes) else pack(record)
            checksum += _crc(key, value)
            marks = ", ".join("?" * len(key))
            database.execute(f"INSERT INTO {table} VALUES ({marks})", (*place, value))
    if change:
        database.execute("UPDATE checksum SET value = ?", (checksum,))
    return checksum


def _record(key: Key, value: Any) -> Any:
    return unpack(value, _TABLES[key[0]][1]) if isinstance(value, str) else value


def _crc(key: Key, value: object) -> int:
    data = value if isinstance(value, bytes) else str(value).encode()
    return zlib.crc32(data, zlib.crc32(json.dumps(key).encode()))


def _cause(error: Exception) -> object:
    return error.strerror if isinstance(error, OSError) else error


def _damaged(path: Path, cause: object) -> MsoinnError:
    return MsoinnError(f"{path} is damaged ({cause}); move it away, and import an export of it")
