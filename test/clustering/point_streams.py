"""Seeded inputs and comparisons for the clustering tests."""

import importlib.util

import numpy as np
import pytest

long_stream = pytest.mark.skipif(
    not importlib.util.find_spec("numba"), reason="too slow interpreted; the source is the same"
)


def blobs(seed, count, dim, classes=4, spread=0.03, noise=0.05):
    """Shuffled Gaussian blobs in the unit box, with a share of uniform noise."""
    rng = np.random.default_rng(seed)
    rows = rng.random((classes, dim))[rng.integers(classes, size=count)]
    rows += rng.normal(0, spread, rows.shape)
    noisy = rng.random(count) < noise
    rows[noisy] = rng.random((noisy.sum(), dim))
    return rows


def ring(rng, count, radius):
    angles = rng.uniform(0, 2 * np.pi, count)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def frozen(network):
    """A network's whole state, in a form that `==` compares bit for bit."""
    return {key: (a.dtype, a.shape, a.tobytes()) for key, a in network.state().items()}
