"""A memory's folder: an SQLite file that one process writes, and any may read."""

import fcntl
import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory import format_1
from msoinn_ros.memory.database import (
    create_tables,
    has_checksum,
    read_rows,
    reading,
    record_of,
    transaction,
    write_rows,
)
from msoinn_ros.memory.memory import Change, Memory

MAIN, LOCK = "memory.db", "lock"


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
        with reading(self.folder / MAIN) as database:
            if has_checksum(database, self._checksum):
                return False
            stored, checksum = read_rows(database, self.folder / MAIN)
        change: Change = dict.fromkeys(self._stored.keys() - stored.keys())
        change |= {k: record_of(k, v) for k, v in stored.items() if self._stored.get(k) != v}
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
        with transaction(self.folder / MAIN, "rw", "IMMEDIATE") as database:
            if not has_checksum(database, self._checksum):
                return False
            checksum = write_rows(database, change, self._checksum or 0)
        self._checksum = checksum
        return True

    def _replace(self, rows: Change) -> None:
        """Write a new file and rename it, so that one that is empty or partial is always damage."""
        draft, main = self.folder / f"{MAIN}.new", self.folder / MAIN
        try:
            draft.unlink(missing_ok=True)
            with transaction(draft, "rwc", "IMMEDIATE") as database:
                create_tables(database)
                checksum = write_rows(database, rows, 0)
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
    with reading(main) as database:
        stored, checksum = read_rows(database, main)
    return Memory({key: record_of(key, value) for key, value in stored.items()}), checksum


def _cause(error: Exception) -> object:
    return error.strerror if isinstance(error, OSError) else error
