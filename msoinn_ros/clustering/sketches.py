"""The distance scan: exact distances, and cheap lower bounds that spare most of them.

A node's sketch is its pattern folded into a few float32 values. Folding is an orthogonal
projection, so two sketches are never further apart than their patterns. Sketches are the
columns of one array, which lets a scan handle many nodes per instruction. The array's last
column takes the sketch of the query, and its last row the result of the scan.

Sketches only rule nodes out. Every decision rests on a float64 distance.
"""

import math

import numpy as np

from msoinn_ros.clustering.jit import compiled_as, kernel


def sketch_size(dim: int) -> int:
    return min(dim, max(16, dim // 16))


def _distance_loop(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for axis in range(len(a)):
        step = a[axis] - b[axis]
        total += step * step
    return math.sqrt(total)


@compiled_as(_distance_loop)
def distance(a: np.ndarray, b: np.ndarray) -> float:
    """The Euclidean distance between two patterns."""
    step = a - b
    return math.sqrt(step.dot(step))


def _sketch_loop(sketches: np.ndarray, column: int, pattern: np.ndarray) -> None:
    size = len(sketches) - 1
    fold = len(pattern) // size
    scale = 1 / math.sqrt(fold)
    for part in range(size):
        total = 0.0
        for layer in range(fold):
            total += pattern[np.uint64(layer * size + part)]
        sketches[part, column] = total * scale


@compiled_as(_sketch_loop)
def sketch_node(sketches: np.ndarray, column: int, pattern: np.ndarray) -> None:
    """Write the sketch of `pattern` into a column."""
    size = len(sketches) - 1
    fold = len(pattern) // size
    sketches[:size, column] = pattern[: fold * size].reshape(fold, size).sum(0) / math.sqrt(fold)


def _scan_loop(sketches: np.ndarray, count: int) -> None:
    bounds = sketches[-1]
    for column in range(count):
        bounds[column] = 0
    for part in range(len(sketches) - 1):
        values = sketches[part]
        query = values[-1]
        for column in range(count):
            step = values[column] - query
            bounds[column] += step * step


@compiled_as(_scan_loop)
def _scan(sketches: np.ndarray, count: int) -> None:
    steps = sketches[:-1, :count] - sketches[:-1, -1:]
    sketches[-1, :count] = np.einsum("ij,ij->j", steps, steps)


@kernel
def scan(sketches: np.ndarray, count: int, pattern: np.ndarray) -> float:
    """Fill the last row with squared lower bounds on the distances from `pattern` to the nodes.

    Returns the slack that `cutoff` must allow for rounding the sketches to float32.
    """
    sketch_node(sketches, sketches.shape[1] - 1, pattern)
    _scan(sketches, count)
    size = 0.0
    for part in range(len(sketches) - 1):
        size += abs(sketches[part, -1])
    return 3e-7 * size + 1e-15


@kernel
def cutoff(limit: float, slack: float) -> float:
    """A node whose bound is above this is further away than `limit`."""
    reach = 1.001 * limit + slack
    return reach * reach
