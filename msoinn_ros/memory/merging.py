"""Bring the entries of another memory into this one, and report those that conflict."""

from collections import Counter
from dataclasses import replace

import numpy as np

from msoinn_ros.association.counts import NOBODY
from msoinn_ros.association.links import State
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.layout import POSE, Mismatch
from msoinn_ros.memory import entries
from msoinn_ros.memory.contents import Entry, Link, Node, Step
from msoinn_ros.memory.descriptors import redescribe
from msoinn_ros.memory.entries import contests, event_of, neighbours
from msoinn_ros.memory.growth import clean_up
from msoinn_ros.memory.memory import COUNTS, ENTRIES, NETWORKS, NEXT_ENTRY, NODES, PICTURES, Memory
from msoinn_ros.memory.names import default_name, free_name
from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.wording import counted, pose_words

_NEW_VIEW = 0.5  # of the radius within which two things are the same; a nearer node adds nothing


def merge_memory(memory: Memory, other: Memory, source: str) -> list[Event]:
    """What is here stands. `other` is used up, and `source` names it in the events."""
    for modality in sorted(other.networks):
        _make_comparable(memory, other, modality)
    return _Merge(memory, other).run(source)


class _Merge:
    """Node ids of the other memory are moved up, past those that have been used here."""

    def __init__(self, memory: Memory, other: Memory) -> None:
        self._memory, self._other = memory, other
        self._first = {m: memory.networks[m].next_node for m in other.networks}
        self._first_entry = memory.rows.get(NEXT_ENTRY, 0)
        self._homes: dict[int, int] = {}  # the entry here, for each of theirs that is taken in

    def run(self, source: str) -> list[Event]:
        memory, other = self._memory, self._other
        theirs = [entry for _, entry in sorted(other.entries.items())]
        twins = {entry.id: self._twin(entry) for entry in theirs}  # before any has been added
        self._make_room()
        outcomes, events = Counter[str](), []
        for entry in theirs:
            twin = twins[entry.id]
            if twin and self._conflicts(entry, twin):
                events.append(self._conflict(entry, twin))
            elif twin:
                outcomes["merged"] += self._join(entry, twin)
            else:
                outcomes["new"] += 1
                self._add(entry)
        added = [e for e in theirs if e.id in self._homes and self._link(e)]
        self._add_counts()
        for modality in sorted(other.networks):
            if other.networks[modality].algorithm != "paper":
                clean_up(memory, modality, ())
        if self._first_entry:  # otherwise nothing is contested that was not before
            for entry in added:
                events += contests(memory, memory.entries[self._homes[entry.id]])
        conflicts = sum(event.reason is Reason.CONFLICT for event in events)
        detail = (
            f"{source}: {counted(outcomes['new'], 'new entry', 'new entries')}, "
            f"{outcomes['merged']:,} merged, {counted(conflicts, 'conflict')}"
        )
        return [Event(Kind.CHANGED, Reason.IMPORTED, detail=detail), *events]

    def _twin(self, entry: Entry) -> Entry | None:
        """Return the entry here that is the same thing. One that was only seen yields to others."""
        nodes = self._other.nodes[entry.modality].members(entry.id)
        same = self._memory.networks[entry.modality].radii.same
        near = [
            twin for far, twin in neighbours(self._memory, entry.modality, nodes) if far <= same
        ]
        rivals = [
            twin for twin in near if entry.state is State.SEEN or twin.state is not State.SEEN
        ]
        return next(iter(rivals), None)

    def _make_room(self) -> None:
        memory, other = self._memory, self._other
        memory.put(NEXT_ENTRY, max(self._first_entry, other.rows[NEXT_ENTRY]))
        for modality, theirs in other.networks.items():
            ours = memory.networks[modality]
            next_node, inputs = ours.next_node + theirs.next_node, max(ours.inputs, theirs.inputs)
            memory.put((NETWORKS, modality), replace(ours, next_node=next_node, inputs=inputs))
        if not memory.nodes[POSE]:  # where another arm has been says nothing about this one's room
            for node in other.nodes[POSE].values():
                shift = self._first[POSE] * (node.cluster >= 0)
                self._add_node(POSE, node, node.cluster + shift)

    def _conflicts(self, entry: Entry, twin: Entry) -> bool:
        if State.SEEN in (entry.state, twin.state):
            return False
        if State.IGNORED in (entry.state, twin.state):
            return entry.state is not twin.state
        ours = self._memory.partner(twin.modality, twin.id, POSE)
        theirs = self._other.partner(entry.modality, entry.id, POSE)
        return bool(ours and theirs and not self._memory.agree(ours, theirs._replace(cluster=None)))

    def _conflict(self, entry: Entry, twin: Entry) -> Event:
        pose = self._other.pose(entry)
        event = event_of(self._memory, Kind.REFUSED, Reason.CONFLICT, twin)
        return replace(
            event, other_name=entry.name, detail=pose_words(pose) if pose else entry.state
        )

    def _add(self, entry: Entry) -> None:
        """An entry keeps its id unless that has been used here."""
        memory, number, name = self._memory, entry.id, entry.name
        if number < self._first_entry:
            number = entries.new_entry(memory, entry.modality).id
            memory.put((ENTRIES, number), None)
            if name == default_name(entry.modality, entry.id):
                name = default_name(entry.modality, number)
        memory.put(
            (ENTRIES, number), replace(entry, id=number, name=free_name(memory, name), links={})
        )
        for node in self._other.nodes[entry.modality].members(entry.id):
            self._add_node(entry.modality, node, number)
        self._homes[entry.id] = number

    def _join(self, entry: Entry, twin: Entry) -> bool:
        """Give `twin` the views that it lacks, if a person vouched for them."""
        memory, modality = self._memory, entry.modality
        if entry.state is not State.TAUGHT and entry.state is not twin.state:
            return False
        network, table = memory.networks[modality], memory.nodes[modality]
        for node in self._other.nodes[modality].members(entry.id):
            if not table.near(network.layout, node.pattern, _NEW_VIEW * network.radii.same):
                self._add_node(modality, node, twin.id)
        name, has_own = twin.name, entry.name != default_name(modality, entry.id)
        if has_own and name == default_name(modality, twin.id):
            name = free_name(memory, entry.name)
        entries.update(memory, twin.id, name=name)
        self._homes[entry.id] = twin.id
        return True

    def _add_node(self, modality: str, node: Node, cluster: int) -> None:
        first = self._first[modality]
        edges = tuple((first + older, age, signals) for older, age, signals in node.edges)
        moved = replace(node, id=first + node.id, cluster=cluster, edges=edges)
        self._memory.put((NODES, modality, moved.id), moved)
        if picture := self._other.rows.get((PICTURES, modality, node.id)):
            self._memory.put((PICTURES, modality, moved.id), picture)

    def _link(self, entry: Entry) -> bool:
        """Give an entry's home the links that it lacks, and tell whether there were any."""
        home, is_new = self._memory.entries[self._homes[entry.id]], False
        for target, link in entry.links.items():
            ours = home.links.get(target)
            steps = tuple(replace(step, node=self._node(target, step.node)) for step in link.steps)
            is_possible = target == POSE or steps[0].node is not None
            if is_possible and (ours is None or (link.taught and not ours.taught)):
                entries.set_link(self._memory, home.id, target, replace(link, steps=steps))
                is_new = True
        return is_new

    def _node(self, modality: str, node: int | None) -> int | None:
        """Return the node here that stands for one of theirs."""
        if node is None or node == NOBODY:
            return node
        if (NODES, modality, self._first[modality] + node) in self._memory.rows:
            return self._first[modality] + node
        home = (
            None if modality == POSE else self._homes.get(self._other.nodes[modality][node].cluster)
        )
        return None if home is None else min(self._memory.nodes[modality].clusters[home])

    def _add_counts(self) -> None:
        """Carry over the evidence for new entries, so that observing goes on where it was."""
        memory, other = self._memory, self._other
        for key in sorted(key for key in other.rows if key[0] == COUNTS):
            _, cue, shown, target, held = key
            is_new = (NODES, cue, self._first.get(cue, 0) + shown) in memory.rows
            if not (is_new if shown != NOBODY else self._first_entry == 0):
                continue
            node = self._node(target, held)
            if node is None and target == POSE:
                pose = tuple(other.nodes[POSE][held].pattern.tolist())
                node = entries.placed(memory, Step(None, pose)).node
            if node is not None:
                moved = (COUNTS, cue, self._node(cue, shown), target, node)
                memory.put(moved, memory.rows.get(moved, 0) + other.rows[key])


def _make_comparable(memory: Memory, other: Memory, modality: str) -> None:
    """Bring one of the other memory's networks into our layout, or raise `Mismatch`."""
    ours, theirs = memory.networks.get(modality), other.networks[modality]
    if ours is None or not (ours.pinned or ours.is_comparable(theirs.layout, theirs.algorithm)):
        for entry in sorted(memory.seen[modality]):
            entries.remove_entry(memory, entry)
        entries.remove_nodes(memory, modality, list(memory.nodes[modality]))
        memory.put((NETWORKS, modality), replace(theirs, next_node=ours.next_node if ours else 0))
        return
    if ours.algorithm != theirs.algorithm:
        raise Mismatch(f"the file has the {theirs.algorithm} algorithm, not {ours.algorithm}")
    if ours.layout.is_camera and theirs.layout.is_camera and ours.layout != theirs.layout:
        cameras = (SignCamera(descriptor=name) for name in ("network", "pixels"))
        if camera := next((c for c in cameras if c.identity == ours.layout.source), None):
            redescribe(other, modality, camera)
            theirs = other.networks[modality]
    mine, given = ours.layout, theirs.layout
    if (mine.source, sorted(mine.names)) != (given.source, sorted(given.names)):
        raise Mismatch(
            f"the memory has {' '.join([mine.source, *mine.names])}, "
            f"but the file has {' '.join([given.source, *given.names])}"
        )
    if mine.names != given.names:
        _reorder(other, modality, [given.names.index(name) for name in mine.names])
        other.put((NETWORKS, modality), replace(theirs, layout=mine))


def _reorder(memory: Memory, modality: str, columns: list[int]) -> None:
    for node in list(memory.nodes[modality].values()):
        memory.put((NODES, modality, node.id), replace(node, pattern=node.pattern[columns]))
    for entry in [entry for entry in memory.entries.values() if modality == POSE and entry.steps]:
        steps = (replace(s, values=tuple(np.take(s.values, columns).tolist())) for s in entry.steps)
        link: Link = replace(entry.links[POSE], steps=tuple(steps))
        entries.update(memory, entry.id, links={**entry.links, POSE: link})
