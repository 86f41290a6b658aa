"""Questions that leave a network as it is. The clusters must be labelled first."""

import math

import numpy as np

from msoinn_ros.clustering.graph import NONE, UNTAUGHT, Graph, ensure_indexed, node_count
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.search import is_similar, largest_threshold, nearest_two
from msoinn_ros.clustering.sketches import cutoff, distance_within, next_candidate, scan

UNKNOWN = -1


@kernel
def predict_rows(graph: Graph, values: np.ndarray, clusters: np.ndarray) -> None:
    """For each row of the flattened `values`, the cluster of its nearest node if it is similar."""
    ensure_indexed(graph)
    dim = graph.patterns.shape[1]
    for index in range(len(clusters)):
        pattern = values[index * dim : (index + 1) * dim]
        row, gap, _, _ = nearest_two(graph, pattern, largest_threshold(graph), NONE)
        clusters[index] = graph.nodes[row]["cluster"] if is_similar(graph, row, gap) else UNKNOWN


@kernel
def rank_clusters(
    graph: Graph, pattern: np.ndarray, taught_only: bool, clusters: np.ndarray, gaps: np.ndarray
) -> int:
    """Fill `clusters` and `gaps` with the nearest clusters, in order. Returns how many."""
    ensure_indexed(graph)
    slack = scan(graph.sketches, graph.copies, node_count(graph), pattern, math.inf)
    bounds, row, found, worst = graph.sketches[-1][: node_count(graph)], NONE, 0, math.inf
    while True:
        row = next_candidate(bounds, row, cutoff(worst, slack))
        if row == len(bounds):
            break
        node = graph.nodes[row]
        if taught_only and node["owner"] == UNTAUGHT:
            continue
        gap = distance_within(pattern, graph.patterns[row], worst)
        if gap >= worst:
            continue
        cluster = node["owner"] if taught_only else node["cluster"]
        place = 0
        while place < found and clusters[place] != cluster:
            place += 1
        if place < found and gaps[place] <= gap:
            continue
        place = min(place, len(clusters) - 1)
        found = max(found, place + 1)
        while place > 0 and gaps[place - 1] > gap:
            clusters[place], gaps[place] = clusters[place - 1], gaps[place - 1]
            place -= 1
        clusters[place], gaps[place] = cluster, gap
        if found == len(clusters):
            worst = gaps[-1]
    return found
