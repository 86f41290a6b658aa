"""Choose tau from the data: the one whose clusters the most other values of tau agree with."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from msoinn_ros.clustering.network import MSoinn
from msoinn_ros.clustering.queries import UNKNOWN

SAMPLE = 1500  # the most rows that are looked at
_FACTORS = np.geomspace(2.5, 0.5, 11)  # on the usual distance to a row's neighbours
_STRICTNESS = 4  # the power of an adjusted Rand index that counts as agreement
_SAME = 0.95  # an adjusted Rand index
_LEAST_SUPPORT = 0.3  # from other values, without which the rows are taken for one cluster


def choose_tau(rows: np.ndarray, build: Callable[[float], MSoinn]) -> float:
    """Return a tau for (n, dim) rows, with which `build` makes an empty network."""
    if len(rows) > SAMPLE:
        rows = rows[np.sort(np.random.default_rng(0).choice(len(rows), SAMPLE, replace=False))]
    taus = (_FACTORS * _neighbourhood(rows)).tolist()
    trials = [build(tau).partial_fit(rows).predict(rows) for tau in taus]
    # That there is just one cluster is no finding, as all large values agree on it.
    weights = np.array([np.mean(t != UNKNOWN) * (len(set(t) - {UNKNOWN}) > 1) for t in trials])
    indices = np.zeros((len(trials),) * 2)
    for one, other in combinations(range(len(trials)), 2):
        indices[one, other] = indices[other, one] = _rand_index(trials[one], trials[other])
    support = weights * (indices.clip(0) ** _STRICTNESS @ weights)
    if support[best := support.argmax()] < _LEAST_SUPPORT:
        return taus[0]
    # Of those that find the same, the largest is the least likely to break at a chance dip.
    return max(taus[i] for i in (best, *np.flatnonzero(indices[best] > _SAME)))


def _neighbourhood(rows: np.ndarray) -> float:
    """The median distance per axis from a row to its k-th neighbour; k grows as a square root."""
    rows = rows - rows.mean(axis=0)
    extent = float(np.abs(rows).max()) or 1.0
    rows = rows / extent
    squares = np.einsum("ij,ij->i", rows, rows)
    gaps = np.sqrt(np.maximum(squares[:, None] + squares - 2 * rows @ rows.T, 0))
    rank = min(round(math.sqrt(len(rows)) / 1.5), len(rows) - 1)
    usual = float(np.median(np.partition(gaps, rank)[:, rank]))
    return extent * max(usual / math.sqrt(rows.shape[1]), 1e-6)  # rows may repeat exactly


def _rand_index(one: np.ndarray, other: np.ndarray) -> float:
    """The adjusted Rand index of two labellings (Hubert and Arabie, 1985)."""

    def pairs(labels: np.ndarray) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1))

    first, second, both = pairs(one), pairs(other), pairs(one + 1j * other)
    chance = first * second / max(len(one) * (len(one) - 1), 1)
    best = (first + second) / 2
    return (both - chance) / (best - chance) if best > chance else 1.0
