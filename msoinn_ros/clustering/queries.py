"""Questions that leave a network as it is. The clusters must be labelled first."""

import math

import numpy as np

from msoinn_ros.clustering.graph import NONE, UNTAUGHT, Graph, ensure_indexed, node_count
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.search import is_similar, largest_threshold, nearest_two

UNKNOWN = -1


@kernel
def predict_rows(graph: Graph, values: np.ndarray, clusters: np.ndarray) -> None:
    """For each row of the flattened `values`, the cluster of its nearest node if it is similar."""
    ensure_indexed(graph)
    dim = graph.patterns.shape[1]
    for index in range(len(clusters)):
        pattern = values[index * dim : (index + 1) * dim]
        row, gap, _, _ = nearest_two(graph, pattern, largest_threshold(graph), NONE)
        is_known = is_similar(graph, row, gap) and not _is_noise(graph, row)
        clusters[index] = graph.nodes[row]["cluster"] if is_known else UNKNOWN


@kernel
def _is_noise(graph: Graph, row: int) -> bool:
    """Whether a node's whole cluster has had too few inputs to be more than chance."""
    node, settings = graph.nodes[row], graph.settings[0]
    lacking = settings["min_signals"] if settings["lifelong"] else 2
    if node["owner"] != UNTAUGHT or node["signals"] >= lacking:
        return False
    for other in range(node_count(graph)):
        if graph.nodes[other]["cluster"] == node["cluster"]:
            lacking -= graph.nodes[other]["signals"]
            if lacking <= 0:
                return False
    return True


def rank_clusters(
    graph: Graph, pattern: np.ndarray, count: int, taught_only: bool
) -> list[tuple[int, float]]:
    """The nearest clusters, in order, each with the distance to its nearest node."""
    clusters = graph.used_nodes()["owner" if taught_only else "cluster"].copy()
    steps = graph.used_patterns() - pattern
    squares = np.einsum("ij,ij->i", steps, steps)
    squares[clusters == UNTAUGHT] = math.inf
    ranking: list[tuple[int, float]] = []
    while len(ranking) < count and squares[row := squares.argmin()] < math.inf:
        ranking.append((int(clusters[row]), math.sqrt(squares[row])))
        squares[clusters == clusters[row]] = math.inf
    return ranking
