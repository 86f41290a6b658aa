"""Reduce a demonstration to its steps: gripper changes, and as few via points as keep its path."""

from itertools import pairwise

import numpy as np

from msoinn_ros.layout import Layout

TOLERANCE = 0.03  # rad; the steps keep this near a demonstration, but for tremor over _TREMOR

_TREMOR = 0.01  # rad; that much of the tolerance goes to smoothing
_MOST_TREMOR = 0.025  # rad; a larger shake is taken to be meant
_SMOOTHING = 0.12  # s, to either side
_HOLD, _HOLD_BAND = 0.5, 0.015  # s, rad
_PLATEAU = 0.35  # s for which a gripper must stay, to have been meant
_LEAST_CHANGE = 0.15  # of all that a gripper has moved
_LEAST_TURN, _LEAST_SLIDE = 0.05, 0.003  # rad, m; a gripper that moves less has not acted
_WIDEST_SLIDE = 0.15  # a gripper that never reads more is taken to read in metres


def find_steps(times: np.ndarray, poses: np.ndarray, layout: Layout) -> np.ndarray:
    """Return the (steps, joints) steps of (n, joints) poses at (n,) rising seconds.

    Where the gripper acts there are two steps with one arm pose. Continuous joints are unwrapped.
    """
    is_gripper = np.isin(layout.names, layout.grippers)
    turns = np.isin(layout.names, layout.continuous)
    poses = np.where(turns, np.unwrap(poses, axis=0), poses)
    weights = layout.joint_space.weights[~is_gripper]
    arm = _steadied(times, poses[:, ~is_gripper] * weights)
    level, changes = _gripper_changes(times, poses[:, is_gripper], arm)

    rows, start = [(0, level)], 0
    for end, next_level in [*changes, (len(arm) - 1, None)]:
        rows += [(row, level) for row in _via_points(arm, start, end)]
        if next_level is not None:
            rows.append((rows[-1][0], level := next_level))
        start = rows[-1][0]
    steps = np.empty((len(rows), poses.shape[1]))
    steps[:, ~is_gripper] = arm[[row for row, _ in rows]] / weights
    steps[:, is_gripper] = [level for _, level in rows]
    return steps


def _steadied(times: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Average tremor away, and put each hold at its median, but move no pose by more than that."""
    first, last = (np.searchsorted(times, times + span) for span in (-_SMOOTHING, _SMOOTHING))
    sums = np.concatenate([np.zeros_like(poses[:1]), np.cumsum(poses - poses[0], axis=0)])
    steady = poses[0] + (sums[last] - sums[first]) / (last - first)[:, np.newaxis]
    for start, end in _rests(times, steady, _HOLD_BAND, _HOLD):
        steady[start:end] = np.median(poses[start:end], axis=0)
    tremor = np.clip(3 * np.median(np.abs(steady - poses), axis=0), _TREMOR, _MOST_TREMOR)
    return poses + np.clip(steady - poses, -tremor, tremor)


def _rests(
    times: np.ndarray, values: np.ndarray, band: float, least: float
) -> list[tuple[int, int]]:
    """Return (first row, row after) of each stretch of `least` seconds or more within `band`."""
    rests, start, low, high = [], 0, values[0], values[0]
    for row in range(1, len(values) + 1):
        if row < len(values):
            low, high = np.minimum(low, values[row]), np.maximum(high, values[row])
            if (high - low).max() <= band:
                continue
            low = high = values[row]
        if times[row - 1] - times[start] >= least:
            rests.append((start, row))
        start = row
    return rests


def _via_points(poses: np.ndarray, start: int, end: int) -> list[int]:
    """Return the rows after `start`, up to `end`, that a path needs. None if it goes nowhere."""

    def worst(first: int, last: int) -> tuple[float, int]:
        """Going back along the line counts as leaving it, so that a stroke to and fro is kept."""
        offsets, way = poses[first : last + 1] - poses[first], poses[last] - poses[first]
        shares = np.maximum.accumulate(np.clip(offsets @ way / max(way @ way, 1e-18), 0, 1))
        errors = np.abs(offsets - shares[:, np.newaxis] * way).max(axis=1)
        return float(errors.max()), first + int(errors.argmax())

    allowed, rows, waiting = TOLERANCE - _TREMOR, [start], [end]
    if np.abs(poses[start : end + 1] - poses[start]).max() <= allowed:
        return []
    while waiting:
        error, row = worst(rows[-1], waiting[-1])
        if error > allowed:
            waiting.append(row)
            continue
        rows.append(waiting.pop())
        while len(rows) > 2 and worst(rows[-3], rows[-1])[0] <= allowed:
            del rows[-2]
    return rows[1:]


def _gripper_changes(
    times: np.ndarray, values: np.ndarray, arm: np.ndarray
) -> tuple[np.ndarray, list[tuple[int, np.ndarray]]]:
    """Return the gripper's first level, and for each change its halfway row and its new level."""
    if not values.shape[1]:
        return values[0], []
    noise = (
        float(np.median(np.abs(np.diff(values, axis=0)), axis=0).max()) if len(values) > 1 else 0
    )
    floor = _LEAST_SLIDE if np.abs(values).max() <= _WIDEST_SLIDE else _LEAST_TURN
    least = max(floor, 15 * noise, _LEAST_CHANGE * float(np.ptp(values, axis=0).max()))
    rests = [(0, 1), *_rests(times, values, least / 2, _PLATEAU), (len(values) - 1, len(values))]

    groups = [[rests[0]]]  # of the rests at one level

    def level(group: list[tuple[int, int]]) -> np.ndarray:
        start, end = max(group, key=lambda rest: rest[1] - rest[0])
        return np.median(values[start:end], axis=0)

    for rest in rests[1:]:
        if np.abs(level([rest]) - level(groups[-1])).max() < least:
            groups[-1].append(rest)
        else:
            groups.append([rest])

    changes: list[tuple[int, np.ndarray]] = []
    direction = np.zeros(values.shape[1])
    for before, after in pairwise(groups):
        start, way = before[-1][1] - 1, level(after) - level(before)
        shares = (values[start : after[0][0] + 1] - level(before)) @ way / (way @ way)
        row = start + int(np.argmax(shares >= 0.5))
        is_there = changes and np.abs(arm[changes[-1][0] : row + 1] - arm[row]).max() <= TOLERANCE
        if is_there and way @ direction > 0:  # one change, made slowly or in two goes
            changes.pop()
        changes.append((row, level(after)))
        direction = way
    return level(groups[0]), changes
