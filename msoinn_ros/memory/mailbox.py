"""Edit a memory from any process. If nodes are writing it, they are asked through its folder."""

import time
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event
from msoinn_ros.memory.edits import Edit, draft_edit
from msoinn_ros.memory.store import Busy, MemoryStore
from msoinn_ros.records import pack, unpack

PATIENCE = 15.0  # s for the writer to take a request
_ASKED, _TAKEN, _ANSWERED = ".asked", ".taken", ".answered"
_NOT_TAKEN = (
    "nothing changed: another process, such as `msoinn teach`, has been writing the memory in {} "
    "for {:g} s; wait for it to end"
)


@dataclass(frozen=True)
class Reply:
    events: tuple[Event, ...] = ()
    refusal: str = ""


def edit_memory(folder: Path, edit: Edit) -> tuple[Event, ...]:
    """Return the events once the edit has been saved. Raise `MsoinnError` if it is refused."""
    while not (store := _store_if_free(folder)):
        if reply := _ask(folder, edit):
            if reply.refusal:
                raise MsoinnError(reply.refusal)
            return reply.events
    with closing(store):
        memory = store.load()
        draft = draft_edit(memory, edit, time.time_ns())
        store.save(memory, draft.change)
        return draft.events


def take_requests(folder: Path) -> Iterator[tuple[Path, Edit]]:
    """Yield each waiting edit, with the letter to `answer`. Those whose sender has died expire."""
    for asked in sorted(folder.glob(f"edit-*{_ASKED}")):
        with suppress(OSError, MsoinnError):  # it has just been withdrawn, or is not ours
            is_fresh = abs(time.time() - asked.stat().st_mtime) <= PATIENCE
            taken = asked.rename(asked.with_suffix(_TAKEN))
            if is_fresh:
                yield taken, unpack(taken.read_bytes(), Edit)
            else:
                taken.unlink()


def answer(letter: Path, reply: Reply) -> None:
    with suppress(OSError):  # the sender then waits until it is interrupted, or the nodes end
        if letter.exists():
            _post(letter.with_suffix(_ANSWERED), reply)


def _ask(folder: Path, edit: Edit) -> Reply | None:
    """Return the writer's reply, or None if it has ended without taking the request."""
    letter, deadline = folder / f"edit-{uuid.uuid4().hex}", time.monotonic() + PATIENCE
    asked, taken, answered = (letter.with_suffix(end) for end in (_ASKED, _TAKEN, _ANSWERED))
    try:
        _post(asked, edit)
        while True:
            if store := _store_if_free(folder):
                store.close()
            if answered.exists():
                return unpack(answered.read_bytes(), Reply)
            if (store or time.monotonic() > deadline) and _withdraw(asked):
                return None if store else Reply(refusal=_NOT_TAKEN.format(folder, PATIENCE))
            if store:
                return Reply(refusal="the nodes ended meanwhile; see `msoinn memory history`")
            time.sleep(0.02)
    finally:
        for path in (asked, taken, answered):
            path.unlink(missing_ok=True)


def _withdraw(asked: Path) -> bool:
    try:
        asked.unlink()
    except FileNotFoundError:
        return False
    return True


def _post(path: Path, record: object) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(pack(record), encoding="ascii")
    draft.rename(path)


def _store_if_free(folder: Path) -> MemoryStore | None:
    try:
        return MemoryStore(folder)
    except Busy:
        return None
