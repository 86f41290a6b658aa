"""The distance scan: exact distances, and cheap lower bounds that spare most of them.

A node's sketch is a few float32 values: some axes of a short pattern, or the sums over blocks of
a long one. Either is an orthogonal projection, so two sketches are never further apart than
their patterns. Sketches are the columns of one array, which lets a scan handle many nodes per
instruction. Its last column takes the sketch of the query, and its last row the scan's result.

Where inputs vary in every direction, sketches rule out little. The shortlist that they leave is
narrowed by codes: an int16 an axis, which counts steps of a small part of tau and wraps
around. Wrapping can only shorten a difference, and rounding lengthens it by a step at most. The
last row of the codes takes the query.

Both only rule nodes out. Every decision rests on a float64 distance.
"""

import math

import numpy as np

from msoinn_ros.clustering.jit import compiled_as, inlined, kernel

LONG = 256
BLOCK = 16
STEPS_PER_TAU = 1024
_RUN, _LONG_RUN = np.uint64(64), np.uint64(128)  # axes of a code that are compared in one go
_MOST_STEPS = 2e9  # fits an int32


def sketch_size(dim: int) -> int:
    return dim // BLOCK if dim >= LONG else min(dim, max(16, dim // 4))


def blank_codes(count: int, dim: int) -> np.ndarray:
    """Return zeros for `count` codes of whole runs. Each starts a cache line, of 64 bytes."""
    size = dim + -dim % int(_RUN if dim <= _RUN else _LONG_RUN)
    spare = np.zeros(count * size + 32, np.int16)
    return spare[-spare.ctypes.data % 64 // 2 :][: count * size].reshape(count, size)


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


def _encode_loop(code: np.ndarray, pattern: np.ndarray, steps: float) -> float:
    total = 0.0
    for axis in range(len(pattern)):
        code[axis] = np.int32(min(max(pattern[axis] * steps, -_MOST_STEPS), _MOST_STEPS))
        total += pattern[axis] * pattern[axis]
    return math.sqrt(total)


@compiled_as(_encode_loop)
def _encode(code: np.ndarray, pattern: np.ndarray, steps: float) -> float:
    """Write the code of `pattern`, with that many `steps` to a unit, and return its length."""
    code[: len(pattern)] = (pattern * steps).clip(-_MOST_STEPS, _MOST_STEPS).astype(np.int32)
    return math.sqrt(pattern.dot(pattern))


@kernel
def _steps(tau: float) -> float:
    return STEPS_PER_TAU / max(tau, 1e-100)


@kernel
def sketch_node(
    sketches: np.ndarray, codes: np.ndarray, tau: float, row: int, pattern: np.ndarray
) -> float:
    """Write the sketch and the code of a pattern. Returns the slack for rounding the sketch."""
    _sketch(sketches, row, pattern)
    return 3e-7 * _encode(codes[row], pattern, _steps(tau)) + 1e-15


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
def scan(sketches: np.ndarray, count: int) -> None:
    """Fill the last row with squared lower bounds on the distances from the query to the nodes."""
    steps = sketches[:-1, :count] - sketches[:-1, -1:]
    sketches[-1, :count] = np.einsum("ij,ij->j", steps, steps)


@inlined
def _squares(code: np.ndarray, query: np.ndarray, start: np.uint64, run: np.uint64) -> int:
    """At most the squared gap along some axes, over 2 ** 16. So all stays within 16 bits."""
    total = np.uint16(0)
    for axis in range(run):
        step = np.int16(code[start + axis] - query[start + axis])
        total = np.uint16(total + np.uint16(np.int32(step * step) >> 16))
    return int(total)


def _shortlist_loop(rows: np.ndarray, bounds: np.ndarray, count: int, highest: float) -> int:
    kept, top = np.uint64(0), np.float32(highest)
    for row in range(count):  # with no branch to mispredict
        rows[kept] = row
        kept += np.uint64(bounds[row] <= top)
    return int(kept)


@compiled_as(_shortlist_loop)
def shortlist(rows: np.ndarray, bounds: np.ndarray, count: int, highest: float) -> int:
    """Write the nodes whose bound is at most `highest` to `rows`, and return how many they are."""
    near = (bounds[:count] <= highest).nonzero()[0]
    rows[: len(near)] = near
    return len(near)


def _narrow_loop(rows: np.ndarray, codes: np.ndarray, most: float) -> int:
    query, size = codes[-1], np.uint64(codes.shape[1])
    limit, first, kept = int(min(most, 1e18)) >> 16, np.uint64(0), np.uint64(0)
    for place in range(len(rows)):
        row = rows[place]
        if size == _RUN:
            total = _squares(codes[row], query, first, _RUN)
        else:
            start, total = first, 0
            while start < size and total <= limit:
                total += _squares(codes[row], query, start, _LONG_RUN)
                start += _LONG_RUN
        if total <= limit:
            rows[kept] = row
            kept += np.uint64(1)
    return int(kept)


@compiled_as(_narrow_loop)
def _narrow(rows: np.ndarray, codes: np.ndarray, most: float) -> int:
    steps = (codes[rows] - codes[-1]).astype(np.int64)
    near = rows[np.einsum("ij,ij->i", steps, steps) <= most]
    rows[: len(near)] = near
    return len(near)


@inlined
def narrow(rows: np.ndarray, codes: np.ndarray, tau: float, limit: float) -> int:
    """Move the `rows` whose codes may be within `limit` to the front, and return their number."""
    return _narrow(rows, codes, cutoff(limit * _steps(tau), 1.001 * math.sqrt(codes.shape[1])))


@kernel
def cutoff(limit: float, slack: float) -> float:
    """A node whose bound is above this is further away than `limit`."""
    reach = 1.001 * limit + slack
    return reach * reach


def _candidate_loop(rows: np.ndarray, bounds: np.ndarray, after: int, highest: float) -> int:
    place = after + 1
    while place < len(rows) and bounds[rows[np.uint64(place)]] > highest:
        place += 1
    return place


@compiled_as(_candidate_loop)
def next_candidate(rows: np.ndarray, bounds: np.ndarray, after: int, highest: float) -> int:
    """The next place in `rows` of a node whose bound is at most `highest`, or `len(rows)`."""
    places = (bounds[rows[after + 1 :]] <= highest).nonzero()[0]
    return after + 1 + int(places[0]) if len(places) else len(rows)
