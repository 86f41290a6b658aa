"""A memory in this process: rows of records, and the indexes that make recall quick."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from msoinn_ros.association.counts import Counts, NodeKey
from msoinn_ros.association.links import Partner, State
from msoinn_ros.joint_space import SAME_ANGLE
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry, HistoryItem, Link, Network, Step, Waypoint
from msoinn_ros.memory.nodes import NodeTable

Key = tuple[Any, ...]  # a table's name, then the row's key in it
Change = dict[Key, Any]  # each row's new record; None removes it

COUNTERS, NETWORKS, ENTRIES, NODES = "counters", "networks", "entries", "nodes"
PICTURES, COUNTS, HISTORY = "pictures", "counts", "history"
NEXT_ENTRY = (COUNTERS, "next_entry")


class Memory:
    """Every change goes through `put`, so a change can be tried out, saved and sent as its rows."""

    def __init__(self, rows: Mapping[Key, Any] | None = None) -> None:
        self.rows: Change = {}
        self.networks: dict[str, Network] = {}
        self.entries: dict[int, Entry] = {}
        self.nodes: defaultdict[str, NodeTable] = defaultdict(NodeTable)
        self.counts = Counts()
        self.history: dict[int, HistoryItem] = {}
        self.seen: defaultdict[str, set[int]] = defaultdict(set)  # entry ids, by modality
        self.names: Counter[str] = Counter()  # in use, without case
        self.cues: defaultdict[str, dict[int, set[int]]] = defaultdict(dict)  # linked to each node
        self._links: Counter[frozenset[str]] = Counter()
        self._before: Change | None = None
        self.apply(rows or {})

    def copy(self) -> "Memory":
        return Memory(self.rows)

    def apply(self, change: Mapping[Key, Any]) -> None:
        for key, record in change.items():
            self.put(key, record)

    def put(self, key: Key, record: Any) -> None:
        old = self.rows.get(key)
        if self._before is not None:
            self._before.setdefault(key, old)
        _set(self.rows, key, record)
        table, *place = key
        if table == NODES:
            self.nodes[place[0]].put(place[1], record)
        elif table == ENTRIES:
            _set(self.entries, place[0], record)
            self._index(old, is_added=False)
            self._index(record, is_added=True)
        elif table == COUNTS:
            self.counts.put(key[1:3], key[3:], record or 0)
        elif table in (NETWORKS, HISTORY):
            _set(self.networks if table == NETWORKS else self.history, place[0], record)

    @contextmanager
    def trial(self) -> Iterator[Change]:
        """Take back all that is put inside the block. What it yields then holds that change."""
        change: Change = {}
        before = self._before = {}
        try:
            yield change
            change.update(self.changes_since(before, whole=False))
        finally:
            self._before = None
            self.apply(before)

    def changes_since(self, rows: Mapping[Key, Any], whole: bool = True) -> Change:
        """Return the change from earlier `rows` to now. Unless `whole`, only those are compared."""
        keys = dict.fromkeys([*rows, *self.rows]) if whole else rows
        return {key: self.rows.get(key) for key in keys if self.rows.get(key) is not rows.get(key)}

    def cluster(self, modality: str, node: int | None) -> int | None:
        """Return a node's cluster, or None if there is no such node."""
        found = self.rows.get((NODES, modality, node))
        return found.cluster if found else None

    def picture(self, modality: str, cluster: int) -> bytes:
        """Return a JPEG of a cluster, or b"" if its modality is not a camera."""
        nodes = sorted(self.nodes[modality].members(cluster), key=lambda node: -node.signals)
        pictures = (self.rows.get((PICTURES, modality, node.id)) for node in nodes)
        return next(filter(None, pictures), b"")

    def steps(self, entry: Entry) -> tuple[Waypoint, ...]:
        """Return an entry's steps, with their joints by name."""
        return tuple(Waypoint(self._named(s), s.dwell, s.is_demonstrated) for s in entry.steps)

    def pose(self, entry: Entry) -> dict[str, float]:
        """Return the first pose that an entry leads to; empty if there is none."""
        return self._named(entry.steps[0]) if entry.steps else {}

    def linked_to(self, modality: str, cluster: int) -> list[Entry]:
        """Return the entries that lead to a cluster, oldest first."""
        nodes, cues = self.nodes[modality].clusters.get(cluster, ()), self.cues[modality]
        return [self.entries[cue] for cue in sorted({c for n in nodes for c in cues.get(n, ())})]

    def state(self, modality: str, cluster: int) -> State | None:
        entry = None if modality == POSE else self.entries.get(cluster)
        return entry.state if entry else None

    def partner(self, modality: str, cluster: int, target: str) -> Partner | None:
        """Return what a cluster leads to, or else the strongest entry that leads to it."""
        entry = None if modality == POSE else self.entries.get(cluster)
        if entry and target in entry.links:
            return self.as_partner(target, entry.links[target])
        cues = [] if target == POSE else self.linked_to(modality, cluster)
        links = [(cue.id, cue.links[modality]) for cue in cues if cue.modality == target]
        if not links:
            return None
        cue, link = max(links, key=lambda pair: (pair[1].taught, pair[1].support))
        return Partner(cue, taught=link.taught)

    def as_partner(self, target: str, link: Link) -> Partner:
        poses = tuple(step.values for step in link.steps) if target == POSE else ()
        return Partner(self.cluster(target, link.steps[0].node), poses, link.taught, link.share)

    def agree(self, one: Partner, other: Partner) -> bool:
        if not (one.poses and other.poses):
            return one.cluster == other.cluster
        if len(one.poses) != len(other.poses) or one.poses == other.poses:
            return one.poses == other.poses
        if one.cluster == other.cluster and self.networks[POSE].algorithm == "paper":
            return True  # its pose is a node's pattern, which moves with every input
        space = self.networks[POSE].layout.joint_space
        return space.distance(np.array(one.poses), np.array(other.poses)) <= SAME_ANGLE

    def has_links(self, modality: str, target: str) -> bool:
        return self._links[frozenset((modality, target))] > 0

    def _named(self, step: Step) -> dict[str, float]:
        return dict(zip(self.networks[POSE].layout.names, step.values, strict=True))

    def _index(self, entry: Entry | None, is_added: bool) -> None:
        if entry is None:
            return
        step, name = 1 if is_added else -1, entry.name.casefold()
        _set(self.names, name, self.names[name] + step or None)
        if entry.state is State.SEEN:
            self.seen[entry.modality] ^= {entry.id}
        for target, link in entry.links.items():
            self._links[frozenset((entry.modality, target))] += step
            for node in {step.node for step in link.steps if step.node is not None}:
                _set(
                    self.cues[target], node, self.cues[target].get(node, set()) ^ {entry.id} or None
                )


def count_key(cue: NodeKey, target: NodeKey) -> Key:
    return (COUNTS, *cue, *target)


def _set(table: dict[Any, Any], key: Any, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
