"""Clusters: which nodes belong together, how wide they are, and which are near a pattern."""

import math

import numpy as np

from msoinn_ros.clustering.graph import NONE, UNTAUGHT, Graph, ensure_indexed, node_count
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.search import is_similar, nearest_two, search_limit
from msoinn_ros.clustering.sketches import cutoff, distance, scan

UNKNOWN = -1


@kernel
def label_clusters(graph: Graph) -> None:
    """Set each node's cluster to the id of that cluster's oldest node.

    Untaught nodes form a cluster with all that edges connect them to. A taught node is in the
    cluster that it was taught into, whatever its edges.
    """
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
        node = nodes[row]
        node["link"] = nodes[node["link"]]["link"]
        node["cluster"] = node["owner"] if node["owner"] >= 0 else nodes[node["link"]]["id"]
    graph.counters[0]["labelled"] = True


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


@kernel
def predict_rows(graph: Graph, values: np.ndarray, clusters: np.ndarray) -> None:
    """For each row of the flattened `values`, the cluster of its nearest node if it is similar."""
    ensure_indexed(graph)
    label_clusters(graph)
    dim = graph.patterns.shape[1]
    for index in range(len(clusters)):
        pattern = values[index * dim : (index + 1) * dim]
        row, gap, _, _ = nearest_two(graph, pattern, search_limit(graph), NONE)
        clusters[index] = graph.nodes[row]["cluster"] if is_similar(graph, row, gap) else UNKNOWN


@kernel
def rank_clusters(
    graph: Graph, pattern: np.ndarray, taught_only: bool, clusters: np.ndarray, gaps: np.ndarray
) -> int:
    """Fill `clusters` and `gaps` with the nearest clusters, in order. Returns how many."""
    ensure_indexed(graph)
    label_clusters(graph)
    slack = scan(graph.sketches, node_count(graph), pattern)
    bounds, found, worst = graph.sketches[-1], 0, math.inf
    for row in range(node_count(graph)):
        node = graph.nodes[row]
        if bounds[row] > cutoff(worst, slack) or (taught_only and node["owner"] == UNTAUGHT):
            continue
        gap = distance(pattern, graph.patterns[row])
        if gap >= worst:
            continue
        place = 0
        while place < found and clusters[place] != node["cluster"]:
            place += 1
        if place < found and gaps[place] <= gap:
            continue
        place = min(place, len(clusters) - 1)
        found = max(found, place + 1)
        while place > 0 and gaps[place - 1] > gap:
            clusters[place], gaps[place] = clusters[place - 1], gaps[place - 1]
            place -= 1
        clusters[place], gaps[place] = node["cluster"], gap
        if found == len(clusters):
            worst = gaps[-1]
    return found
