"""The kernels that a network calls: interpreted until their machine code is ready."""

import functools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from msoinn_ros.clustering.clusters import label_by_density
from msoinn_ros.clustering.graph import empty_graph
from msoinn_ros.clustering.jit import NotCachedError, compile_for, from_cache_only
from msoinn_ros.clustering.learning import learn_rows
from msoinn_ros.clustering.queries import predict_rows
from msoinn_ros.clustering.settings import SETTINGS


class Kernels(NamedTuple):
    learn_rows: Callable[..., Any]
    predict_rows: Callable[..., Any]
    label_by_density: Callable[..., Any]
    most_rows: int  # for one call, after which faster kernels may be ready, or Ctrl-C be heard


_INTERPRETED = Kernels(learn_rows, predict_rows, label_by_density, 200)
_loaded: Kernels | None = None


def warm_up() -> None:
    """Compile or load all machine code now, so that every later call runs at full speed."""
    global _loaded
    graph, floats, ids = empty_graph(np.zeros(1, SETTINGS)), np.empty(1), np.empty(1, np.int64)
    _loaded = _loaded or Kernels(
        compile_for(learn_rows, graph, floats, ids),
        compile_for(predict_rows, graph, floats, ids),
        compile_for(label_by_density, graph, ids, graph.edges),
        20_000,
    )


def at_hand() -> Kernels:
    """For work that takes less time than loading numba: machine code only if it is loaded."""
    return _loaded or _INTERPRETED


def fastest() -> Kernels:
    """Machine code, unless that is still being compiled."""
    if _loaded is None and not ((compiler := _load_or_order()) and compiler.poll() is None):
        warm_up()
    return _loaded or _INTERPRETED


@functools.cache
def _load_or_order() -> "subprocess.Popen[bytes] | None":
    """Load the machine code, or return a process that puts it in numba's cache.

    A thread would hold up the interpreter, and a short script would end before it.
    """
    try:
        with from_cache_only():
            warm_up()
    except NotCachedError:
        command = [sys.executable, "-c", f"from {__name__} import warm_up; warm_up()"]
        nowhere, root = subprocess.DEVNULL, Path(__file__).parents[2]
        return subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, cwd=root)
    return None
