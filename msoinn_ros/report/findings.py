"""Read a memory for the report: what recalls what, and what could be mistaken for what."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.pipeline.memory import Memory


@dataclass(frozen=True)
class Association:
    """A cluster of the cue, and the cluster of the target that it has met most often."""

    cue: int
    answer: int
    count: int  # inputs that they won together
    share: float  # of all that the cue won together with any cluster of the target
    rival: int | None  # the nearest cue that has another answer
    distance: float  # between the nearest nodes of the cue and its rival


def list_associations(memory: Memory, cue: str, target: str) -> list[Association]:
    """Return an entry for each cluster of `cue` that has a partner in `target`, oldest first."""
    links = memory.associations
    strongest = {
        cluster: found
        for cluster in sorted(links.linked(cue))
        if (found := links.strongest(cue, cluster, target))
    }
    network = memory.knowledge[cue].network
    linked = np.isin(network.node_clusters, list(strongest))
    patterns, clusters = network.patterns[linked], network.node_clusters[linked]
    answers = np.array([strongest[cluster][0] for cluster in clusters.tolist()])
    lengths = (patterns**2).sum(axis=1)

    associations = []
    for cluster, (answer, share) in strongest.items():
        own = clusters == cluster
        squares = (lengths[own, None] - 2 * patterns[own] @ patterns.T + lengths).min(axis=0)
        squares[answers == answer] = np.inf
        nearest = squares.argmin()
        distance = float(max(squares[nearest], 0) ** 0.5)
        rival = int(clusters[nearest]) if np.isfinite(distance) else None
        count = links.partners(cue, cluster, target)[answer]
        associations.append(Association(cluster, answer, count, share, rival, distance))
    return associations


def close_pairs(
    associations: list[Association], settings: LearnerSettings
) -> list[tuple[str, float, int, int]]:
    """Return (verdict, distance, cluster, cluster) for rivals that are near, nearest first.

    Within the recall radius of each other they are contested, and within a margin more confusable.
    """
    radius, margin = settings.scale * settings.recall_radius, settings.scale * settings.margin
    distances = {
        (min(entry.cue, entry.rival), max(entry.cue, entry.rival)): entry.distance
        for entry in associations
        if entry.rival is not None and entry.distance <= radius + margin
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
