"""What people do to entries, whether from the command line, a console or a program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from msoinn_ros.association.links import State
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Code, Event, Kind, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.memory import entries
from msoinn_ros.memory.archive import read_archive
from msoinn_ros.memory.contents import LONGEST_DWELL, MOST_STEPS, Entry, Link, Step, Waypoint
from msoinn_ros.memory.entries import contests, event_of
from msoinn_ros.memory.history import Draft, draft, undo
from msoinn_ros.memory.memory import NODES, Memory
from msoinn_ros.memory.merging import merge_memory
from msoinn_ros.memory.names import checked_name, tidy
from msoinn_ros.parameters import unknown

LARGEST_JOINT_VALUE = 1000.0  # rad or m


class Verb(Code):
    RENAME = "rename"
    DELETE = "delete"
    ADOPT = "adopt"
    IGNORE = "ignore"
    EDIT = "edit"
    UNDO = "undo"
    IMPORT = "import"


@dataclass(frozen=True)
class Edit:
    verb: Verb
    entry: str = ""  # an id, or a name
    # The new name, the entry to adopt into, the file to import, or the only change to undo.
    argument: str = ""
    steps: tuple[Waypoint, ...] = ()
    interrupts: bool = False


def find_entry(memory: Memory, word: str) -> Entry:
    """Return the entry with this id or, if the word is no number, this name."""
    word = tidy(word)
    if word.isdecimal() and len(word) < 20:
        if int(word) in memory.entries:
            return memory.entries[int(word)]
        raise MsoinnError(f"no entry has the id {word}; `msoinn memory list` gives the ids")
    for entry in memory.entries.values():
        if entry.name.casefold() == word.casefold():
            return entry
    raise MsoinnError(f"no entry is called {word!r}; `msoinn memory list` gives the names")


def draft_edit(memory: Memory, edit: Edit, stamp: int) -> Draft:
    """Return the change, or raise `MsoinnError` with the reason why it cannot be made."""
    return draft(memory, lambda: _perform(memory, edit), stamp)


def checked_steps(memory: Memory, steps: Sequence[Waypoint]) -> tuple[Step, ...]:
    if POSE not in memory.networks:
        raise MsoinnError("the memory does not know the arm's joints yet; teach one sign first")
    if not 1 <= len(steps) <= MOST_STEPS:
        raise MsoinnError(f"there are {len(steps):,} steps; an entry has 1 to {MOST_STEPS:,}")
    names, limit = memory.networks[POSE].layout.names, LARGEST_JOINT_VALUE
    for number, step in enumerate(steps, 1):
        for name, value in step.joints.items():
            if name not in names:
                raise MsoinnError(f"step {number}: the arm has no joint {unknown(name, names)}")
            if not -limit <= value <= limit:
                raise MsoinnError(
                    f"step {number}: {name} is {value}, not from -{limit:g} to {limit:g}"
                )
        if missing := [name for name in names if name not in step.joints]:
            raise MsoinnError(f"step {number} lacks {', '.join(missing)}")
        if not 0 <= step.dwell <= LONGEST_DWELL:
            raise MsoinnError(f"step {number}: dwell is {step.dwell}, not 0 to {LONGEST_DWELL:g} s")
    return tuple(Step(None, tuple(float(s.joints[n]) for n in names), s.dwell) for s in steps)


def _perform(memory: Memory, edit: Edit) -> list[Event]:
    if edit.verb is Verb.UNDO:
        if edit.argument not in ("", str(max(memory.history, default=edit.argument))):
            raise MsoinnError("nothing was undone, as that is no longer the last change")
        return undo(memory)
    if edit.verb is Verb.IMPORT:
        return merge_memory(memory, read_archive(Path(edit.argument)), Path(edit.argument).name)
    entry = find_entry(memory, edit.entry)
    if edit.verb is Verb.RENAME:
        return _rename(memory, entry, checked_name(edit.argument))
    if edit.verb is Verb.ADOPT:
        return _adopt(memory, entry, find_entry(memory, edit.argument))
    if edit.verb is Verb.EDIT:
        return _set_steps(memory, entry, checked_steps(memory, edit.steps), edit.interrupts)
    if edit.verb is Verb.IGNORE and entry.state is State.IGNORED:
        return []
    entries.unlink(memory, entry.id)
    if edit.verb is Verb.IGNORE:
        entry = entries.update(memory, entry.id, state=State.IGNORED)
        return [event_of(memory, Kind.CHANGED, Reason.IGNORED, entry)]
    entries.remove_entry(memory, entry.id)
    return [event_of(memory, Kind.CHANGED, Reason.DELETED, entry)]


def _set_steps(
    memory: Memory, entry: Entry, steps: Sequence[Step], interrupts: bool
) -> list[Event]:
    """The way between two steps counts as demonstrated while both keep the arm's values."""
    layout = memory.networks[POSE].layout

    def arm(step: Step) -> tuple[float, ...]:
        return tuple(
            v for n, v in zip(layout.names, step.values, strict=True) if n not in layout.grippers
        )

    shown = {(arm(a), arm(b)) for a, b in pairwise(entry.steps) if b.is_demonstrated}
    later = (replace(b, is_demonstrated=(arm(a), arm(b)) in shown) for a, b in pairwise(steps))
    entries.update(memory, entry.id, interrupts=interrupts)
    entry = entries.set_link(memory, entry.id, POSE, Link((steps[0], *later)))
    return [event_of(memory, Kind.CHANGED, Reason.EDITED, entry), *contests(memory, entry)]


def _rename(memory: Memory, entry: Entry, name: str) -> list[Event]:
    if name == entry.name:
        return []
    if name.casefold() in memory.names and name.casefold() != entry.name.casefold():
        raise MsoinnError(f"another entry is called {name!r}; choose another name")
    renamed = entries.update(memory, entry.id, name=name)
    return [event_of(memory, Kind.CHANGED, Reason.RENAMED, renamed, entry)]


def _adopt(memory: Memory, entry: Entry, into: Entry) -> list[Event]:
    if entry.id == into.id or entry.modality != into.modality:
        raise MsoinnError(f"{into.name} cannot adopt {entry.name}: name another {into.modality}'s")
    if into.state not in (State.TAUGHT, State.OBSERVED):
        raise MsoinnError(
            f"{into.name} is {into.state}, and leads nowhere; adopt into a taught one"
        )
    for target, link in entry.links.items():
        ours = memory.partner(into.modality, into.id, target)
        if link.taught and ours and not memory.agree(ours, memory.as_partner(target, link)):
            raise MsoinnError(
                f"{entry.name} is taught with another {target} than {into.name}; "
                "re-teach or ignore it first"
            )
        if link.taught and not (ours and ours.taught):
            entries.set_link(memory, into.id, target, link)
        entries.set_link(memory, entry.id, target, None)
    _tie(memory, entry, into)
    into = entries.merge(memory, entry.id, into.id)
    return [event_of(memory, Kind.CHANGED, Reason.ADOPTED, into, entry), *contests(memory, into)]


def _tie(memory: Memory, one: Entry, other: Entry) -> None:
    """Join two clusters by an edge, so that M-SOINN too has them as one."""
    table = memory.nodes[one.modality]
    older, newer = sorted((table.exemplar(e.id) for e in (one, other)), key=lambda node: node.id)
    edges = {edge[0]: edge for edge in (*newer.edges, (older.id, 0, 1))}
    memory.put((NODES, one.modality, newer.id), replace(newer, edges=tuple(edges.values())))
