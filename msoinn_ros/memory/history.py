"""Work out a change before it is saved, and keep what it takes to undo it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.memory.contents import HistoryItem
from msoinn_ros.memory.entries import copy_of, event_of, remove_entry, restore, update
from msoinn_ros.memory.memory import ENTRIES, HISTORY, NETWORKS, Change, Memory
from msoinn_ros.wording import announcement

MOST_CHANGES = 200  # that can be undone
_NOT_UNDONE = (Reason.UNDONE, Reason.REDESCRIBED, Reason.CONFLICT, Reason.NOT_RECORDED)


@dataclass(frozen=True)
class Draft:
    """A change that has yet to be saved and applied, and the events to announce once it has."""

    change: Change
    events: tuple[Event, ...] = ()
    is_background: bool = False  # it leaves all that is taught, observed or ignored in its place


def draft(
    memory: Memory, act: Callable[[], Sequence[Event]], stamp: int, extends: bool = False
) -> Draft:
    """Return what `act` does to the memory, and leave the memory as it was.

    A change with events goes into the history. One that `extends` the last is undone with it.
    """
    with memory.trial() as change:
        events = tuple(replace(event, stamp=stamp) for event in act())
        extends = extends and bool(memory.history)
        is_undoable = extends or any(event.reason not in _NOT_UNDONE for event in events)
        if is_undoable:
            _pin_networks(memory)
    if is_undoable:
        change.update(_history_after(memory, change, events, stamp, extends))
    return Draft(change, events, is_background=not (events or extends))


def undo(memory: Memory) -> list[Event]:
    """Put the entries of the last change back as they were. They keep their showings."""
    if not memory.history:
        raise MsoinnError("there is nothing to undo")
    number = max(memory.history)
    item, now = memory.history[number], dict(memory.entries)
    memory.put((HISTORY, number), None)
    for entry in (*item.added, *(copy.entry.id for copy in item.before)):
        if entry in memory.entries:
            remove_entry(memory, entry)
    restore(memory, item.before)
    if len(item.before) == 1 and (later := now.get(item.before[0].entry.id)):
        update(memory, later.id, showings=later.showings, last_seen=later.last_seen)
    event = Event(Kind.CHANGED, Reason.UNDONE)
    if item.entry is not None and (about := memory.entries.get(item.entry) or now.get(item.entry)):
        event = event_of(memory, Kind.CHANGED, Reason.UNDONE, about)
        event = event if item.entry in memory.entries else replace(event, pose={}, steps=0)
    return [replace(event, detail=item.words)]


def _pin_networks(memory: Memory) -> None:
    """Pin each network that has entries, or that an entry leads to."""
    for modality in [name for name, network in memory.networks.items() if not network.pinned]:
        if memory.cues[modality] or any(e.modality == modality for e in memory.entries.values()):
            memory.put((NETWORKS, modality), replace(memory.networks[modality], pinned=True))


def _history_after(
    memory: Memory, change: Change, events: Sequence[Event], stamp: int, extends: bool
) -> Change:
    number = max(memory.history, default=-1) + (not extends)
    item = memory.history.get(number) or HistoryItem(stamp, "", events[0].id, (), ())
    kept = {*item.added, *(copy.entry.id for copy in item.before)}
    changed = sorted({key[1] for key in change if key[0] == ENTRIES} - kept)
    if not (changed or events):
        return {}
    item = replace(
        item,
        words="; ".join(filter(None, (item.words, announcement(events[:1])))),
        added=(*item.added, *(entry for entry in changed if entry not in memory.entries)),
        before=(*item.before, *(copy_of(memory, e) for e in changed if e in memory.entries)),
    )
    expired = {(HISTORY, old): None for old in memory.history if old <= number - MOST_CHANGES}
    return {**expired, (HISTORY, number): item}
