"""What the learning and quality benchmarks share: the peers' quirks."""

import contextlib
import os
import sys
from collections.abc import Hashable, Iterator
from importlib.metadata import version
from pathlib import Path

import numpy as np
import soinn

PEERS = ("soinn", "minigng", "river", "artlib")


def soinn_nodes(rows: np.ndarray, **settings: float) -> np.ndarray:
    """Run PyPI's soinn, whose one call takes a whole stream and returns only the nodes."""
    with _discarded_output():
        return soinn.learn(rows, **settings)


def as_dicts(rows: np.ndarray) -> list[dict[Hashable, float]]:
    """Rows as river takes them."""
    return [dict(enumerate(row)) for row in rows.tolist()]


def complement_coded(rows: np.ndarray) -> np.ndarray:
    """Rows within [0, 1] as FuzzyART takes them."""
    return np.hstack([rows, 1 - rows])


def print_versions() -> None:
    print(", ".join(f"{name} {version(name)}" for name in (*PEERS, "numpy", "numba")) + "\n")


@contextlib.contextmanager
def _discarded_output() -> Iterator[None]:
    """soinn writes a line for every input, from C++."""
    sys.stdout.flush()
    original = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)
