"""Seeded streams that grow a network to a chosen size, and a stopwatch."""

import time
from collections.abc import Callable

import numpy as np

from msoinn_ros.clustering import MSoinn

CLASSES = 10
FREEDOMS = 3


def make_stream(dim: int, nodes: int) -> np.ndarray:
    """Shuffled rows within [0, 1]. Each class varies in a few random directions, plus noise."""
    rng = np.random.default_rng(0)
    count = max(nodes * (10 if dim <= 64 else 5), 3000)
    rows = rng.normal(0, 0.002, (count, dim))
    classes = rng.integers(CLASSES, size=count)
    for label in range(CLASSES):
        centre, directions = rng.uniform(0.3, 0.7, dim), rng.normal(0, 0.05, (FREEDOMS, dim))
        members = classes == label
        rows[members] += centre + rng.uniform(-1, 1, (members.sum(), FREEDOMS)) @ directions
    return rows.clip(0, 1, out=rows)


def sized_stream(dim: int, nodes: int) -> tuple[np.ndarray, float]:
    """A stream, and the tau with which MSoinn ends it with about that many nodes."""
    rows, tau = make_stream(dim, nodes), 0.05
    for _ in range(10):
        share = len(MSoinn(tau).partial_fit(rows)) / nodes
        if abs(share - 1) < 0.07:
            break
        tau *= share ** (0.8 / FREEDOMS)
    return rows, tau


def diffuse_stream(dim: int, nodes: int) -> tuple[np.ndarray, float]:
    """A stream and its tau, with one blob a node, so wide that no sketch can rule a node out."""
    rng, spread = np.random.default_rng(0), 0.08
    rows = rng.uniform(0.2, 0.8, (nodes, dim))[rng.integers(nodes, size=max(8 * nodes, 1500))]
    return rng.normal(rows, spread).clip(0, 1), 1.7 * spread


def cpu_time(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of some runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)
