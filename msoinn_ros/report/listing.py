"""A memory's entries and history as lines of text, and as fields for programs."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from msoinn_ros.association.links import State
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry, Waypoint
from msoinn_ros.memory.entries import neighbours
from msoinn_ros.memory.linking import partners
from msoinn_ros.memory.memory import Memory
from msoinn_ros.stamps import SECOND
from msoinn_ros.wording import counted, pose_words

_CALENDAR = range(10**9, 10**10)  # seconds; other stamps are those of a simulation
_MOST_NEIGHBOURS = 3


def fields(memory: Memory, entry: Entry) -> dict[str, Any]:
    """Return an entry as plain values. Stamps are in seconds, and 0 if unknown."""
    return {
        "id": entry.id,
        "name": entry.name,
        "state": str(entry.state),
        "modality": entry.modality,
        "showings": entry.showings,
        "first_seen": entry.first_seen / SECOND,
        "last_seen": entry.last_seen / SECOND,
        "views": len(memory.nodes[entry.modality].clusters[entry.id]),
        "steps": [*map(step_fields, memory.steps(entry))],
        "interrupts": entry.interrupts,
        "partners": {other.modality: other.id for other in _partners(memory, entry)},
    }


def all_fields(memory: Memory) -> list[dict[str, Any]]:
    return [fields(memory, entry) for _, entry in sorted(memory.entries.items())]


def step_fields(step: Waypoint) -> dict[str, Any]:
    return {"joints": dict(step.joints)} | ({"dwell": step.dwell} if step.dwell else {})


def table(memory: Memory) -> list[str]:
    """Return a line for each entry: first those that are taught, and last the ignored."""
    entries = sorted(memory.entries.values(), key=lambda e: (list(State).index(e.state), e.id))
    rows = [
        (e.id, e.name, e.state, e.showings, when(e.last_seen), leads_to(memory, e)) for e in entries
    ]
    heading = ("ID", "NAME", "STATE", "SHOWINGS", "LAST SEEN", "LEADS TO")
    return (
        _columns([heading, *rows]) if rows else ["no entries yet; teach a sign, or just show one"]
    )


def details(memory: Memory, entry: Entry) -> list[str]:
    nodes = memory.nodes[entry.modality].members(entry.id)
    rows: list[tuple[str, object]] = [
        ("id", entry.id),
        ("name", entry.name),
        ("state", entry.state),
        ("modality", f"{entry.modality}, with {counted(len(nodes), 'view')}"),
        ("showings", f"{entry.showings}, from {when(entry.first_seen)} to {when(entry.last_seen)}"),
        ("leads to", leads_to(memory, entry) or "nothing"),
    ]
    for number, step in enumerate(memory.steps(entry) if len(entry.steps) > 1 else (), 1):
        rows.append(
            (
                f"step {number}",
                pose_words(step.joints) + f", for {step.dwell:g} s" * bool(step.dwell),
            )
        )
    rows += [("interrupts", "a routine that is under way")] * entry.interrupts
    totals = partners(memory, entry, POSE)
    for cluster, count in totals.most_common(_MOST_NEIGHBOURS):
        pose = "no pose" if cluster is None else pose_words(_pose_of(memory, cluster))
        rows.append(("observed", f"{count} of {totals.total()} times with {pose}"))
    near = [pair for pair in neighbours(memory, entry.modality, nodes) if pair[1].id != entry.id]
    for distance, other in near[:_MOST_NEIGHBOURS]:
        rows.append(
            ("looks like", f"{other.name} (id {other.id}, {other.state}), {distance:.2f} away")
        )
    return _columns(rows)


def history(memory: Memory) -> list[str]:
    """Return a line for each change, oldest first; `undo` takes back the last."""
    rows = [(when(item.stamp), item.words) for _, item in sorted(memory.history.items())]
    return _columns(rows) or ["there is nothing to undo"]


def leads_to(memory: Memory, entry: Entry) -> str:
    others = (other.name for other in _partners(memory, entry))
    return "; ".join(
        [*[pose_words(memory.pose(entry), len(entry.steps))] * bool(entry.steps), *others]
    )


def when(stamp: int) -> str:
    if stamp // SECOND in _CALENDAR:
        return f"{datetime.fromtimestamp(stamp // SECOND):%Y-%m-%d %H:%M:%S}"
    return f"{stamp / SECOND:.1f} s" if stamp else "-"


def _partners(memory: Memory, entry: Entry) -> list[Entry]:
    targets = sorted(memory.networks.keys() - {POSE, entry.modality})
    found = (memory.partner(entry.modality, entry.id, target) for target in targets)
    return [memory.entries[p.cluster] for p in found if p and p.cluster is not None]


def _pose_of(memory: Memory, cluster: int) -> dict[str, float]:
    values = memory.nodes[POSE].exemplar(cluster).pattern.tolist()
    return dict(zip(memory.networks[POSE].layout.names, values, strict=True))


def _columns(rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
