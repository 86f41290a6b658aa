"""Read a memory for the report: what recalls what, and what could be mistaken for what."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.association.links import Partner
from msoinn_ros.association.matches import Radii
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.memory import Memory


@dataclass(frozen=True)
class Association:
    """An entry, and what it leads to in one other modality."""

    cue: Entry
    answer: Partner
    rival: int | None  # the nearest entry that has another answer
    distance: float  # between the nearest nodes of the cue and its rival


def list_associations(memory: Memory, cue: str, target: str) -> list[Association]:
    """Return one for each entry of `cue` that has a link to `target`, oldest first."""
    entries = [
        e for _, e in sorted(memory.entries.items()) if e.modality == cue and target in e.links
    ]
    answers = {entry.id: memory.as_partner(target, entry.links[target]) for entry in entries}
    nodes = [node for entry in entries for node in memory.nodes[cue].members(entry.id)]
    if not nodes:
        return []
    patterns, clusters = np.array([n.pattern for n in nodes]), np.array([n.cluster for n in nodes])
    lengths = (patterns**2).sum(axis=1)

    associations = []
    for entry in entries:
        own, answer = clusters == entry.id, answers[entry.id]
        squares = (lengths[own, None] - 2 * patterns[own] @ patterns.T + lengths).min(axis=0)
        while squares[row := squares.argmin()] < np.inf and memory.agree(
            answer, answers[clusters[row]]
        ):
            squares[clusters == clusters[row]] = np.inf
        rival = int(clusters[row]) if squares[row] < np.inf else None
        associations.append(Association(entry, answer, rival, float(max(squares[row], 0) ** 0.5)))
    return associations


def close_pairs(associations: list[Association], radii: Radii) -> list[tuple[str, float, int, int]]:
    """Return (verdict, distance, entry, entry) for rivals that are near, nearest first.

    Within the recall radius of each other they are contested, and within a margin more confusable.
    """
    radius, margin = radii.recall, radii.margin
    distances = {
        (min(row.cue.id, row.rival), max(row.cue.id, row.rival)): row.distance
        for row in associations
        if row.rival is not None and row.distance <= radius + margin
    }
    return [
        ("contested" if distance <= radius else "confusable", distance, *pair)
        for pair, distance in sorted(distances.items(), key=lambda item: item[1])
    ]


def flatten(patterns: np.ndarray) -> tuple[np.ndarray, float]:
    """Project (n, dim) patterns on their two principal axes.

    Returns (n, 2) points, and the share of the variance that they keep.
    """
    centred = patterns - patterns.mean(axis=0)
    left, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    points = np.zeros((len(patterns), 2))
    points[:, : len(spreads)] = (left * spreads)[:, :2]
    points *= np.where(points[0] > 0, -1, 1)  # an axis has no sign of its own
    total = float((centred**2).sum())
    return points, float((points**2).sum()) / total if total else 1.0
