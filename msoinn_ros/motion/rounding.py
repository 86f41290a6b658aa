"""Lines that sweep the places where the arm may be while it flows through a vertex."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

CORNER_CUT = 0.015  # rad; the most by which the arm leaves its path at a vertex

_SETTLING = 0.3  # rad from a vertex, by which it is back on its path

Lines = Iterator[tuple[int, np.ndarray, np.ndarray]]  # a vertex's index, and a line's two ends
Spacings = Callable[[np.ndarray], float]  # how many gaps between lines a (joints,) step needs


def beside_corners(path: np.ndarray, weights: np.ndarray, spacings: Spacings) -> Lines:
    """Yield parallels on both sides of each leg of each corner, in the plane of the two legs."""
    for index, legs in _corners(path, weights):
        lengths = np.abs(legs * weights).max(axis=1, keepdims=True)
        legs = legs * np.minimum(_SETTLING / lengths, 1)
        for leg, other in (legs, legs[::-1]):
            along = leg * weights**2
            aside = other - leg * (other @ along) / (leg @ along)
            for shift in _shifts(aside, weights, spacings):
                for corner in (path[index] + shift, path[index] - shift):
                    yield index, corner, corner + leg


def inside_corners(path: np.ndarray, weights: np.ndarray, spacings: Spacings) -> Lines:
    """Yield chords that cut each corner. A parabola through it lies among them."""
    for index, legs in _corners(path, weights):
        lengths = np.abs(legs * weights).max(axis=1, keepdims=True)
        bend = np.abs((legs / lengths).sum(axis=0) * weights).max()
        legs = legs * np.minimum(4 * CORNER_CUT / max(bend, 1e-9) / lengths, 1)
        for shift in _shifts(legs.sum(axis=0) / 4, weights, spacings):
            for leg in legs:
                yield index, path[index] + leg, path[index] + shift


def _corners(path: np.ndarray, weights: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each inner vertex's index, and the (2, joints) ways to the middles of its legs."""
    moves = np.flatnonzero(np.abs(np.diff(path, axis=0) * weights).max(axis=1) > 1e-9).tolist()
    for before, index in pairwise(moves):
        yield index, (path[[before, index + 1]] - path[index]) / 2


def _shifts(step: np.ndarray, weights: np.ndarray, spacings: Spacings) -> list[np.ndarray]:
    """Return even parts of a step, up to the whole of it or CORNER_CUT."""
    step = step * CORNER_CUT / max(np.abs(step * weights).max(), CORNER_CUT)
    count = math.ceil(spacings(step) - 1e-6)
    return [step * (part + 1) / count for part in range(count)]
