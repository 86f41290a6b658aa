"""The memory's SQLite file: its tables, its transactions and its checksum."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory import memory as tables
from msoinn_ros.memory.contents import Entry, HistoryItem, Network, Node
from msoinn_ros.memory.memory import Change, Key
from msoinn_ros.records import pack, unpack

VERSION = 2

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


@contextmanager
def reading(main: Path) -> Iterator[sqlite3.Connection]:
    try:
        # A reader may have to roll back the journal of a writer that was killed.
        with transaction(main, "rw", "DEFERRED") as database:
            yield database
    except sqlite3.OperationalError as error:
        raise MsoinnError(f"cannot read {main}: {error}") from error
    except (sqlite3.Error, TypeError, UnicodeError) as error:
        raise _damaged(main, error) from error


@contextmanager
def transaction(path: Path, mode: str, kind: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    with closing(
        sqlite3.connect(address, _BUSY_TIMEOUT, isolation_level=None, uri=True)
    ) as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute(f"BEGIN {kind}")
        yield database
        database.execute("COMMIT")


def create_tables(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION}")
    database.execute(f"PRAGMA user_version = {VERSION}")
    for table, (columns, _) in _TABLES.items():
        key = ", ".join(columns)
        database.execute(f"CREATE TABLE {table} ({key}, record, PRIMARY KEY ({key}))")
    database.execute("CREATE TABLE checksum AS SELECT 0 AS value")


def has_checksum(database: sqlite3.Connection, checksum: int | None) -> bool:
    return database.execute("SELECT value FROM checksum").fetchall() == [(checksum,)]


def read_rows(database: sqlite3.Connection, path: Path) -> tuple[Change, int]:
    """Return every row as it is stored, for `record_of`, and the checksum."""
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
    if not has_checksum(database, checksum):
        raise _damaged(path, "its checksum is wrong")
    return stored, checksum


def write_rows(database: sqlite3.Connection, change: Mapping[Key, Any], checksum: int) -> int:
    """Return the checksum, which was `checksum` before."""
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


def record_of(key: Key, value: Any) -> Any:
    return unpack(value, _TABLES[key[0]][1]) if isinstance(value, str) else value


def _crc(key: Key, value: object) -> int:
    data = value if isinstance(value, bytes) else str(value).encode()
    return zlib.crc32(data, zlib.crc32(json.dumps(key).encode()))


def _damaged(path: Path, cause: object) -> MsoinnError:
    return MsoinnError(f"{path} is damaged ({cause}); move it away, and import an export of it")
