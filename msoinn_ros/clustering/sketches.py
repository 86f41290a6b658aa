"""The distance scan: exact distances, and cheap lower bounds that spare most of them.

A node's sketch is a few float32 values: some axes of a short pattern, or the sums over blocks of
a long one. Either is an orthogonal projection, so two sketches are never further apart than
their patterns. Sketches are the columns of one array, which lets a scan handle many nodes per
instruction. Its last column takes the sketch of the query, and its last row the scan's result.

Where inputs vary in every direction, sketches rule out little. The nodes that they leave are
compared in a float32 copy of the patterns, whose last row takes the query.

Both only rule nodes out. Every decision rests on a float64 distance.
"""

import math

import numpy as np

from msoinn_ros.clustering.jit import compiled_as, kernel

LONG = 256
BLOCK = 16


def sketch_size(dim: int) -> int:
    return dim // BLOCK if dim >= LONG else min(dim, max(16, dim // 4))


def _distance_loop(a: np.ndarray, b: np.ndarray, limit: float) -> float:
    total = 0.0
    for start in range(0, len(a), LONG):
        part_a, part_b = a[start : start + LONG], b[start : start + LONG]
        for axis in range(len(part_a)):
            step = part_a[axis] - part_b[axis]
            total += step * step
        if total > 1.001 * limit * limit:
            break
    return math.sqrt(total)


@compiled_as(_distance_loop)
def distance_within(a: np.ndarray, b: np.ndarray, limit: float) -> float:
    """The Euclidean distance if it is within `limit`, and otherwise some number above `limit`."""
    step = a - b
    return math.sqrt(step.dot(step))


@kernel
def distance(a: np.ndarray, b: np.ndarray) -> float:
    return distance_within(a, b, math.inf)


def _sketch_loop(sketches: np.ndarray, column: int, pattern: np.ndarray) -> None:
    size = len(sketches) - 1
    stride = len(pattern) // size
    for part in range(size):
        if len(pattern) < LONG:
            sketches[part, column] = pattern[part * stride]
        else:
            total = 0.0
            for axis in range(BLOCK):
                total += pattern[np.uint64(part * BLOCK + axis)]  # unsigned: no wrap-around check
            sketches[part, column] = total / math.sqrt(BLOCK)


@compiled_as(_sketch_loop)
def _sketch(sketches: np.ndarray, column: int, pattern: np.ndarray) -> None:
    """Write the sketch of `pattern` into a column."""
    size = len(sketches) - 1
    if len(pattern) < LONG:
        sketches[:size, column] = pattern[:: len(pattern) // size][:size]
    else:
        blocks = pattern[: size * BLOCK].reshape(size, BLOCK)
        sketches[:size, column] = blocks.sum(axis=1) / math.sqrt(BLOCK)


def _copy_loop(copy: np.ndarray, pattern: np.ndarray) -> float:
    total = 0.0
    for axis in range(len(pattern)):
        copy[axis] = pattern[axis]
        total += pattern[axis] * pattern[axis]
    return math.sqrt(total)


@compiled_as(_copy_loop)
def _copy(copy: np.ndarray, pattern: np.ndarray) -> float:
    """Round `pattern` into `copy`, and return its length."""
    copy[:] = pattern
    return math.sqrt(pattern.dot(pattern))


@kernel
def sketch_node(sketches: np.ndarray, copies: np.ndarray, row: int, pattern: np.ndarray) -> float:
    """Write the sketch and the copy of a pattern. Returns the slack for rounding them."""
    _sketch(sketches, row, pattern)
    return 3e-7 * _copy(copies[row], pattern) + 1e-15


def _scan_loop(sketches: np.ndarray, count: int) -> None:
    bounds = sketches[-1]
    columns = min(-(-count // 32) * 32, len(bounds))  # whole vectors: a scalar tail is slow
    for column in range(columns):
        bounds[column] = 0
    size = len(sketches) - 1
    for part in range(0, size - 3, 4):  # four rows a pass spare loads and stores of the bounds
        a, b, c, d = sketches[part], sketches[part + 1], sketches[part + 2], sketches[part + 3]
        qa, qb, qc, qd = a[-1], b[-1], c[-1], d[-1]
        for i in range(columns):
            bounds[i] += (a[i] - qa) ** 2 + (b[i] - qb) ** 2 + (c[i] - qc) ** 2 + (d[i] - qd) ** 2
    for part in range(size - size % 4, size):
        a, qa = sketches[part], sketches[part, -1]
        for i in range(columns):
            bounds[i] += (a[i] - qa) ** 2


@compiled_as(_scan_loop)
def _scan(sketches: np.ndarray, count: int) -> None:
    steps = sketches[:-1, :count] - sketches[:-1, -1:]
    sketches[-1, :count] = np.einsum("ij,ij->j", steps, steps)


def _tighten_loop(bounds: np.ndarray, copies: np.ndarray, highest: float) -> None:
    query, dim, top = copies[-1], np.uint64(copies.shape[1]), np.float32(highest)
    for row in range(len(bounds)):
        if bounds[row] <= top:
            copy, start, total = copies[row], np.uint64(0), np.float32(0)
            while start < dim and total <= top:
                part, end = np.float32(0), min(start + np.uint64(LONG), dim)
                for axis in range(start, end):
                    step = copy[axis] - query[axis]
                    part += step * step
                start, total = end, total + part
            bounds[row] = total


@compiled_as(_tighten_loop)
def _tighten(bounds: np.ndarray, copies: np.ndarray, highest: float) -> None:
    """Raise the bounds that are at most `highest` to the squared distances between the copies."""
    rows = (bounds <= highest).nonzero()[0]
    steps = copies[rows] - copies[-1]
    bounds[rows] = np.einsum("ij,ij->i", steps, steps)


@kernel
def scan(
    sketches: np.ndarray, copies: np.ndarray, count: int, pattern: np.ndarray, limit: float
) -> float:
    """Fill the last row with squared lower bounds on the distances from `pattern` to the nodes.

    Returns the slack that `cutoff` must allow for rounding the sketches to float32.
    """
    slack = sketch_node(sketches, copies, len(copies) - 1, pattern)
    _scan(sketches, count)
    is_whole = len(pattern) == len(sketches) - 1
    if not is_whole and (limit < math.inf or len(pattern) < LONG):  # or it costs more than it saves
        _tighten(sketches[-1][:count], copies, cutoff(limit, slack))
    return slack


@kernel
def cutoff(limit: float, slack: float) -> float:
    """A node whose bound is above this is further away than `limit`."""
    reach = 1.001 * limit + slack
    return reach * reach


def _candidate_loop(bounds: np.ndarray, after: int, highest: float) -> int:
    row = after + 1
    while row < len(bounds) and bounds[np.uint64(row)] > highest:
        row += 1
    return row


@compiled_as(_candidate_loop)
def next_candidate(bounds: np.ndarray, after: int, highest: float) -> int:
    """The next row whose bound is at most `highest`, or `len(bounds)`."""
    rows = (bounds[after + 1 :] <= highest).nonzero()[0]
    return after + 1 + int(rows[0]) if len(rows) else len(bounds)
