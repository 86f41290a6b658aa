"""Clusters: which nodes belong together, and how wide they are."""

import numpy as np

from msoinn_ros.clustering.graph import NONE, UNTAUGHT, Graph, node_count
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.sketches import distance

EDGE_SHARE = 0.25
"""The part of a node's signals that one edge would carry if the density around it were even."""


@kernel
def label_connected(graph: Graph) -> None:
    """The paper's clusters: all the nodes that edges connect."""
    if graph.counters[0]["labelled"]:
        return
    nodes = graph.nodes
    for row in range(node_count(graph)):
        nodes[row]["link"] = row
    for edge in range(graph.counters[0]["edges"]):
        a, b = graph.edges[edge]["a"], graph.edges[edge]["b"]
        if a != NONE:
            a, b = _root(nodes, a), _root(nodes, b)
            nodes[max(a, b)]["link"] = min(a, b)
    for row in range(node_count(graph)):
        _name_cluster(nodes, row)
    graph.counters[0]["labelled"] = True


def label_taught(graph: Graph) -> None:
    """A taught node stays in the cluster in which it was taught."""
    nodes = graph.used_nodes()
    np.copyto(nodes["cluster"], nodes["owner"], where=nodes["owner"] != UNTAUGHT)


def untaught_part(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the untaught nodes, and the EDGE records between them, strongest first."""
    is_untaught, edges = graph.used_nodes()["owner"] == UNTAUGHT, graph.used_edges()
    edges = edges[is_untaught[edges["a"]]]
    order = np.lexsort((edges["b"], edges["a"], -edges["signals"]))
    return np.flatnonzero(is_untaught), edges[order]


@kernel
def label_by_density(graph: Graph, rows: np.ndarray, edges: np.ndarray) -> None:
    """Lifelong clusters: the nodes that edges connect without crossing a valley.

    An edge joins two groups unless it has fewer signals than `valley` times the lower of their
    peaks. With `valley` 0, as in the paper's settings, that is `label_connected`.
    """
    nodes, valley = graph.nodes, graph.settings[0]["valley"]
    for row in rows:
        nodes[row]["link"], nodes[row]["score"] = row, EDGE_SHARE * nodes[row]["signals"]
    for edge in range(len(edges)):
        a, b = _root(nodes, edges[edge]["a"]), _root(nodes, edges[edge]["b"])
        signals, peak_a, peak_b = edges[edge]["signals"], nodes[a]["score"], nodes[b]["score"]
        if a != b and signals >= valley * min(peak_a, peak_b):
            nodes[max(a, b)]["link"] = min(a, b)
            nodes[min(a, b)]["score"] = max(peak_a, peak_b, signals)
    for row in rows:
        _name_cluster(nodes, row)
    graph.counters[0]["labelled"] = True


@kernel
def _name_cluster(nodes: np.ndarray, row: int) -> None:
    """A cluster is named after its oldest node."""
    nodes[row]["cluster"] = nodes[_root(nodes, row)]["id"]


@kernel
def _root(nodes: np.ndarray, row: int) -> int:
    while nodes[row]["link"] != row:
        nodes[row]["link"] = nodes[nodes[row]["link"]]["link"]
        row = nodes[row]["link"]
    return row


@kernel
def find_centre(graph: Graph, cluster: int) -> int:
    """Step 6c-ii: write the cluster's mean into a spare row of the patterns, and return the row."""
    spare = len(graph.patterns) - 1
    centre = graph.patterns[spare]
    for axis in range(len(centre)):
        centre[axis] = 0.0
    size = 0
    for row in range(node_count(graph)):
        if graph.nodes[row]["cluster"] == cluster:
            size += 1
            for axis in range(len(centre)):
                centre[axis] += graph.patterns[row, axis]
    for axis in range(len(centre)):
        centre[axis] /= size
    return spare


@kernel
def spread_minus(graph: Graph, cluster: int, factor: float, gap: float) -> float:
    """A number with the sign of `factor` * (mean distance between the cluster's nodes) - `gap`.

    Steps 6c-iii and 8f-iv. The mean distance to the centre is never larger, which mostly
    settles the matter without visiting every pair.
    """
    nodes, patterns, count = graph.nodes, graph.patterns, node_count(graph)
    centre = patterns[find_centre(graph, cluster)]
    size, total = 0, 0.0
    for row in range(count):
        if nodes[row]["cluster"] == cluster:
            size += 1
            total += distance(patterns[row], centre)
    if size == 1:
        return -gap
    if factor * total / size > 1.001 * gap + 1e-9:
        return 1.0
    total = 0.0
    for row in range(count):
        if nodes[row]["cluster"] == cluster:
            for other in range(row + 1, count):
                if nodes[other]["cluster"] == cluster:
                    total += distance(patterns[row], patterns[other])
    return factor * (total / (size * (size - 1) // 2)) - gap
