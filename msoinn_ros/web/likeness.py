"""Which taught sign an unknown one is most like, and which taught ones contest each other."""

from typing import Any

import cv2
import numpy as np

from msoinn_ros.association.links import State
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.entries import look_alikes
from msoinn_ros.memory.memory import Memory

_NEAR = 1.5  # recall radii, within which a match is worth a look


def likeliest_matches(memory: Memory) -> dict[int, dict[str, Any]]:
    """Return, for each `seen` entry, the nearest that could adopt it, if there is any."""
    matches = {}
    for modality, network in memory.networks.items():
        table, seen = memory.nodes[modality], sorted(memory.seen[modality])
        known = [
            node
            for node in (table.values() if seen else ())
            if memory.entries[node.cluster].state in (State.TAUGHT, State.OBSERVED)
        ]
        if not known:
            continue
        patterns = (
            np.array([node.pattern for node in nodes], np.float32)
            for nodes in (map(table.exemplar, seen), known)
        )
        for found in cv2.BFMatcher().match(*patterns):
            matches[seen[found.queryIdx]] = {
                "id": known[found.trainIdx].cluster,
                "distance": found.distance,
                "is_near": found.distance <= _NEAR * network.radii.recall,
            }
    return matches


class Contests:
    """Looks again only at the entries whose views or steps have changed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._known: dict[int, object] = {}
        self._distances: dict[tuple[int, ...], float] = {}

    def pairs(self) -> list[dict[str, Any]]:
        """Return the entries within the recall radius that lead elsewhere, nearest pair first."""
        memory = self._memory
        now = {entry.id: self._basis(entry) for entry in memory.entries.values() if entry.steps}
        kept = {number for number, basis in now.items() if self._known.get(number) == basis}
        self._distances = {p: far for p, far in self._distances.items() if kept.issuperset(p)}
        for number in now.keys() - kept:
            for far, rival in look_alikes(memory, memory.entries[number], POSE, agrees=False):
                self._distances[tuple(sorted((number, rival.id)))] = far
        self._known = now
        ranked = sorted(self._distances.items(), key=lambda item: item[1])
        return [{"ids": pair, "distance": far} for pair, far in ranked]

    def _basis(self, entry: Entry) -> object:
        radii = self._memory.networks[entry.modality].radii
        return entry.steps, self._memory.nodes[entry.modality].members(entry.id), radii
