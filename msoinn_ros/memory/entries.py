"""The small edits that every change of a memory is made of. Each leaves it consistent."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from msoinn_ros.association.counts import NOBODY
from msoinn_ros.association.links import State
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.joint_space import SAME_ANGLE
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import MAP, Entry, EntryCopy, Link, Node, Step
from msoinn_ros.memory.memory import (
    COUNTS,
    ENTRIES,
    NETWORKS,
    NEXT_ENTRY,
    NODES,
    PICTURES,
    Memory,
    count_key,
)
from msoinn_ros.memory.names import default_name, free_name


def new_entry(memory: Memory, modality: str) -> Entry:
    """Add a `seen` entry, with an id that has never been used. The caller gives it nodes."""
    number = memory.rows.get(NEXT_ENTRY, 0)
    memory.put(NEXT_ENTRY, number + 1)
    name = free_name(memory, default_name(modality, number))
    memory.put((ENTRIES, number), Entry(number, modality, name, State.SEEN))
    return memory.entries[number]


def update(memory: Memory, number: int, **fields: Any) -> Entry:
    memory.put((ENTRIES, number), replace(memory.entries[number], **fields))
    return memory.entries[number]


def tally(memory: Memory, number: int, showings: int, first: int, last: int) -> Entry:
    """Add showings to an entry, with the stamps of their start and end; 0 if unknown."""
    entry = memory.entries[number]
    first = min(filter(None, (entry.first_seen, first)), default=0)
    last = max(entry.last_seen, last)
    return update(
        memory, number, showings=entry.showings + showings, first_seen=first, last_seen=last
    )


def set_link(memory: Memory, number: int, target: str, link: Link | None) -> Entry:
    """Make an entry lead to something, or with None to nothing, and give both ends their states."""
    entry = memory.entries[number]
    if link and target == POSE:
        link = replace(link, steps=tuple(placed(memory, step) for step in link.steps))
    links = {name: old for name, old in entry.links.items() if name != target}
    update(memory, number, links=links | ({target: link} if link else {}))
    ends = [end for end in (entry.links.get(target), link) if end and target != POSE]
    for end in (number, *(memory.cluster(target, end.steps[0].node) for end in ends)):
        if end is not None:
            _restate(memory, memory.entries[end])
    return memory.entries[number]


def unlink(memory: Memory, number: int) -> None:
    """Remove every link from and to an entry."""
    entry = memory.entries[number]
    for target in entry.links:
        set_link(memory, number, target, None)
    for cue in memory.linked_to(entry.modality, number):
        set_link(memory, cue.id, entry.modality, None)


def placed(memory: Memory, step: Step) -> Step:
    """Return the step in its cluster of the arm, which is made if there is none."""
    if memory.cluster(POSE, step.node) not in (None, MAP):
        return step
    network, pose = memory.networks[POSE], np.array(step.values, float)
    near = memory.nodes[POSE].near(network.layout, pose, SAME_ANGLE)
    node = next((node for _, node in near if node.cluster != MAP), None)
    if node is None:
        node = Node(network.next_node, network.next_node, pose, last_win=network.inputs)
        memory.put((NETWORKS, POSE), replace(network, next_node=node.id + 1))
        memory.put((NODES, POSE, node.id), node)
    return replace(step, node=node.id)


def remove_nodes(memory: Memory, modality: str, nodes: Iterable[int]) -> None:
    """Remove nodes with their pictures and counts. Edges to them are passed over when read."""
    for node in sorted(nodes):
        memory.put((NODES, modality, node), None)
        memory.put((PICTURES, modality, node), None)
        for cue, target, _ in list(memory.counts.involving((modality, node))):
            memory.put(count_key(cue, target), None)


def remove_entry(memory: Memory, number: int) -> None:
    modality = memory.entries[number].modality
    remove_nodes(memory, modality, memory.nodes[modality].clusters.get(number, ()))
    memory.put((ENTRIES, number), None)


def merge(memory: Memory, number: int, into: int) -> Entry:
    """Give an entry's nodes and showings to another, and remove it."""
    entry = memory.entries[number]
    for node in memory.nodes[entry.modality].members(number):
        memory.put((NODES, entry.modality, node.id), replace(node, cluster=into))
    memory.put((ENTRIES, number), None)
    return tally(memory, into, entry.showings, entry.first_seen, entry.last_seen)


def copy_of(memory: Memory, number: int) -> EntryCopy:
    entry = memory.entries[number]
    nodes = memory.nodes[entry.modality].members(number)
    pictures = [(n.id, memory.rows.get((PICTURES, entry.modality, n.id), b"")) for n in nodes]
    counts = [
        (*cue, *target, times)
        for node in nodes
        for cue, target, times in memory.counts.involving((entry.modality, node.id))
    ]
    kept = tuple(pair for pair in pictures if pair[1])
    return EntryCopy(entry, tuple(nodes), kept, tuple(sorted(counts)))


def restore(memory: Memory, copies: Iterable[EntryCopy]) -> None:
    """Put entries in, with their nodes, which are taken from any entry that has them now."""
    copies, robbed = list(copies), set()
    for copy in copies:
        modality = copy.entry.modality
        memory.put((ENTRIES, copy.entry.id), copy.entry)
        for node in copy.nodes:
            robbed.add(memory.cluster(modality, node.id))
            memory.put((NODES, modality, node.id), node)
        for number, jpeg in copy.pictures:
            memory.put((PICTURES, modality, number), jpeg)
    for copy in copies:
        for *key, times in copy.counts:
            ends = (key[:2], key[2:])
            if all(end[1] == NOBODY or (NODES, *end) in memory.rows for end in ends):
                memory.put((COUNTS, *key), times)
        for target, link in copy.entry.links.items():  # whose nodes the clean-up may have taken
            if target == POSE or memory.cluster(target, link.steps[0].node) is None:
                set_link(memory, copy.entry.id, target, link if target == POSE else None)
    for entry in [memory.entries[number] for number in robbed if number in memory.entries]:
        if entry.id not in memory.nodes[entry.modality].clusters:
            memory.put((ENTRIES, entry.id), None)


def neighbours(memory: Memory, modality: str, nodes: Iterable[Node]) -> list[tuple[float, Entry]]:
    """Return the entries within the recall radius of any of `nodes`, nearest first."""
    network, table = memory.networks[modality], memory.nodes[modality]
    distances: dict[int, float] = {}
    for node in nodes:
        near = table.nearest_clusters(network.layout, node.pattern, network.radii.recall)
        for cluster, distance in near.items():
            distances[cluster] = min(distance, distances.get(cluster, distance))
    return [(far, memory.entries[c]) for far, c in sorted((d, c) for c, d in distances.items())]


def look_alikes(
    memory: Memory, entry: Entry, target: str, agrees: bool
) -> Iterator[tuple[float, Entry]]:
    """Yield those within the recall radius with the same answer, or another, nearest first."""
    own = memory.partner(entry.modality, entry.id, target)
    if own is None or memory.networks[entry.modality].algorithm == "paper":
        return
    nodes = memory.nodes[entry.modality].members(entry.id)
    for distance, other in neighbours(memory, entry.modality, nodes):
        theirs = memory.partner(entry.modality, other.id, target)
        if other.id != entry.id and theirs and memory.agree(own, theirs) == agrees:
            yield distance, other


def look_alike(memory: Memory, entry: Entry, target: str, agrees: bool) -> Entry | None:
    """Return the nearest of the `look_alikes`."""
    return next((other for _, other in look_alikes(memory, entry, target, agrees)), None)


def contests(memory: Memory, entry: Entry, target: str = POSE) -> list[Event]:
    """Return the event that says with what an entry is contested, if it is."""
    rival = look_alike(memory, entry, target, agrees=False)
    return [event_of(memory, Kind.CONTESTED, Reason.LOOK_ALIKE, entry, rival)] if rival else []


def event_of(
    memory: Memory, kind: Kind, reason: Reason, entry: Entry, other: Entry | None = None
) -> Event:
    event = Event(kind, reason, 0, entry.id, entry.name, entry.modality, memory.pose(entry))
    event = replace(event, steps=len(entry.steps))
    return replace(event, other_id=other.id, other_name=other.name) if other else event


def _restate(memory: Memory, entry: Entry) -> None:
    if entry.state in (State.TAUGHT, State.IGNORED) and not entry.links:
        return
    links = [cue.links[entry.modality] for cue in memory.linked_to(entry.modality, entry.id)]
    links += entry.links.values()
    state = State.OBSERVED if links else State.SEEN
    if entry.state is State.TAUGHT or any(link.taught for link in links):
        state = State.TAUGHT
    if state is not entry.state:
        update(memory, entry.id, state=state)
