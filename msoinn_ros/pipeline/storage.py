"""A memory's folder: one writer at a time, atomic saves and a spare copy."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.memory_format import Damaged, decode, encode

MAIN, SPARE, LOCK = "memory.npz", "spare.npz", "lock"


def default_folder(namespace: str = "") -> Path:
    """Return where a live robot keeps its memory unless told otherwise."""
    ros_home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
    return ros_home / "msoinn" / (namespace.strip("/") or "default")


def load_memory(folder: Path) -> Memory:
    """Read a memory. No lock is needed, since a save replaces the file whole."""
    main, spare = folder / MAIN, folder / SPARE
    advice = f"; to go on from the last good copy, copy {spare} over it" if spare.exists() else ""
    try:
        return decode(main.read_bytes())
    except FileNotFoundError:
        raise MsoinnError(f"there is no memory at {main}{advice}") from None
    except OSError as error:
        raise MsoinnError(f"cannot read {main}: {error.strerror}") from error
    except Damaged as error:
        raise MsoinnError(f"{main} is damaged ({error}){advice}") from error
    except MsoinnError as error:
        raise MsoinnError(f"cannot open {main}: {error}") from error


class MemoryStore:
    """The right to write one folder, held until `close` or the end of the process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = (folder / LOCK).open("a")
        except OSError as error:
            raise MsoinnError(f"cannot keep a memory in {folder}: {error.strerror}") from error
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise MsoinnError(
                f"another pipeline is writing the memory in {folder}; "
                "stop it, or choose another folder"
            ) from None

    def load(self) -> Memory:
        """Return the saved memory, or an empty one if the folder is new."""
        saved = any((self.folder / name).exists() for name in (MAIN, SPARE))
        return load_memory(self.folder) if saved else Memory()

    def save(self, memory: Memory) -> str:
        """Return once the memory is saved: with "", or with what went wrong after that.

        If it raises, nothing has changed.
        """
        data = encode(memory)
        drafts = {name: self.folder / f"{name}.new" for name in (MAIN, SPARE)}
        try:
            for draft in drafts.values():
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            drafts[MAIN].replace(self.folder / MAIN)
        except OSError as error:
            _discard(*drafts.values())
            raise MsoinnError(
                f"cannot save the memory in {self.folder}: {error.strerror}; "
                "the last saved copy is kept"
            ) from error
        flaws = []
        try:
            drafts[SPARE].replace(self.folder / SPARE)
        except OSError as error:
            _discard(drafts[SPARE])
            flaws.append(f"its spare copy {self.folder / SPARE} is not: {error.strerror}")
        try:
            self._sync_folder()
        except OSError as error:
            flaws.append(f"a power cut could undo that: {error.strerror}")
        return f"the memory is saved, but {' and '.join(flaws)}" if flaws else ""

    def close(self) -> None:
        self._lock.close()

    def _sync_folder(self) -> None:
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _discard(*drafts: Path) -> None:
    for draft in drafts:
        with suppress(OSError):
            draft.unlink()
