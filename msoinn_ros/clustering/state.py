"""The stored form of a network: a dict of plain arrays, described in docs/algorithm.md."""

from collections.abc import Mapping

import numpy as np

from msoinn_ros.clustering.graph import COUNTERS, EDGE, NODE, UNTAUGHT, Graph, build_graph
from msoinn_ros.clustering.settings import LARGEST_VALUE, SETTINGS, make_settings, setting_names
from msoinn_ros.errors import MsoinnError

VERSION = 1
_COUNTERS = ("next_id", "inputs", "since_cleanup")
_NODE_KEYS = {
    "node_ids": "id",
    "node_signals": "signals",
    "node_errors": "error",
    "node_last_wins": "last_win",
    "node_taught_clusters": "owner",
}
_EDGE_KEYS = {"edge_ages": "age", "edge_signals": "signals"}


def sorted_edges(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """The EDGE records in order of their ends, and those ends as (m, 2) node ids."""
    edges = graph.used_edges()
    edges = edges[np.lexsort((edges["b"], edges["a"]))]
    return edges, graph.nodes["id"][np.column_stack([edges["a"], edges["b"]])]


def to_state(graph: Graph) -> dict[str, np.ndarray]:
    nodes, (edges, ends) = graph.used_nodes(), sorted_edges(graph)
    settings = graph.settings[0]
    state = {
        "version": np.int64(VERSION),
        **{name: settings[name] for name in setting_names(settings["lifelong"])},
        **{name: graph.counters[name][0] for name in _COUNTERS},
        "patterns": graph.used_patterns(),
        **{key: nodes[field] for key, field in _NODE_KEYS.items()},
        "edges": ends,
        **{key: edges[field] for key, field in _EDGE_KEYS.items()},
    }
    return {key: np.array(value) for key, value in state.items()}


def from_state(state: Mapping[str, np.ndarray]) -> Graph:
    """Check a state throughout, since kernels trust their arrays, and build its graph."""
    version = _read(state, "version", np.int64, ())
    _require(version == VERSION, f"its version is {version}, and this release reads {VERSION}")
    names = setting_names(_read(state, "lifelong", np.bool_, ()).item())
    settings = make_settings(**{n: _read(state, n, SETTINGS[n], ()).item() for n in names})
    counters = np.zeros(1, COUNTERS)
    for name in _COUNTERS:
        counters[name] = _read(state, name, np.int64, ())

    patterns = _read(state, "patterns", np.float64, (None, None), lowest=-LARGEST_VALUE)
    _require(patterns.shape[1] > 0 or len(patterns) == 0, "its patterns have no values")
    nodes = np.zeros(len(patterns), NODE)
    for key, field in _NODE_KEYS.items():
        lowest = {"owner": UNTAUGHT, "signals": 1}.get(field, 0)
        nodes[field] = _read(state, key, NODE[field], nodes.shape, lowest)
    ids, owners = nodes["id"], nodes["owner"]
    _require(np.diff(ids, append=counters["next_id"]) > 0, "node_ids must rise, below next_id")
    _require(nodes["last_win"] <= counters["inputs"], "a node has won after the last input")
    clusters, oldest = np.unique(owners, return_index=True)
    named = (clusters == UNTAUGHT) | (clusters == ids[oldest])
    _require(named, "a taught cluster is not named after its oldest node")
    _require(settings["lifelong"] | (owners == UNTAUGHT), "only lifelong networks are taught")

    ends = _read(state, "edges", np.int64, (None, 2))
    _require(np.isin(ends, ids), "an edge leads to a missing node")
    edges = np.zeros(len(ends), EDGE)
    edges["a"], edges["b"] = a, b = np.searchsorted(ids, ends).T
    _require((a < b).all() and (np.diff(a * len(ids) + b) > 0).all(), "edges are out of order")
    _require(owners[a] == owners[b], "an edge leaves a taught cluster")
    for key, field in _EDGE_KEYS.items():
        edges[field] = _read(state, key, EDGE[field], edges.shape)
    return build_graph(settings, counters, nodes, edges, patterns)


def _read(
    state: Mapping[str, np.ndarray],
    key: str,
    dtype: type | np.dtype,
    shape: tuple[int | None, ...],
    lowest: float = 0,
) -> np.ndarray:
    _require(key in state, f"{key} is missing")
    array = np.asarray(state[key])
    _require(np.can_cast(array.dtype, dtype), f"{key} holds {array.dtype}, not {np.dtype(dtype)}")
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    )
    _require(fits, f"{key} has the wrong shape, {array.shape}")
    highest = np.finfo(float).max if key == "node_errors" else LARGEST_VALUE
    _require((array >= lowest) & (array <= highest), f"{key} holds a value that is out of range")
    return array


def _require(condition: bool | np.bool_ | np.ndarray, fault: str) -> None:
    if not np.all(condition):
        raise MsoinnError(f"The stored network cannot be opened: {fault}")
