"""Exact searches for the nearest nodes, and the similarity threshold."""

import math

import numpy as np

from msoinn_ros.clustering.graph import NONE, Graph, first_edge, follow, node_count
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.sketches import cutoff, distance, distance_within, next_candidate, scan


@kernel
def nearest_two(
    graph: Graph, pattern: np.ndarray, limit: float, other_than: int
) -> tuple[int, float, int, float]:
    """Step 4: the nearest node and its distance, then the second nearest and its distance.

    Nodes beyond `limit` or in the cluster `other_than` do not count. A missing node is NONE, at
    an infinite distance.
    """
    first, first_gap, second, second_gap = NONE, math.inf, NONE, math.inf
    count, tau = node_count(graph), graph.settings[0]["tau"]
    slack = scan(graph.sketches, graph.codes, tau, count, pattern, limit)
    bounds, row = graph.sketches[-1][:count], NONE
    while True:
        row = next_candidate(bounds, row, cutoff(min(limit, second_gap), slack))
        if row == len(bounds):
            break
        if graph.nodes[row]["cluster"] == other_than:
            continue
        gap = distance_within(pattern, graph.patterns[row], min(limit, second_gap))
        if gap > limit or gap >= second_gap:
            continue
        if gap < first_gap:
            first, first_gap, second, second_gap = row, gap, first, first_gap
        else:
            second, second_gap = row, gap
    return first, first_gap, second, second_gap


@kernel
def scaled(graph: Graph, per_axis: float) -> float:
    """The distance that the parameter tau or phi stands for (steps 5 and 8f-iii)."""
    return math.sqrt(per_axis * per_axis * graph.patterns.shape[1])


@kernel
def largest_threshold(graph: Graph) -> float:
    """The fixed threshold, or infinity where thresholds are dynamic."""
    tau = graph.settings[0]["tau"]
    return scaled(graph, tau) if tau > 0 else math.inf


@kernel
def is_similar(graph: Graph, row: int, gap: float) -> bool:
    """Step 5: whether `gap` is within the threshold of a node that `nearest_two` found."""
    if row == NONE or graph.settings[0]["tau"] > 0:
        return row != NONE and gap <= largest_threshold(graph)
    pattern, edge = graph.patterns[row], first_edge(graph, row)
    if edge == NONE:  # the nearest node to its pattern is itself
        return gap == 0 or (
            node_count(graph) > 1 and gap <= nearest_two(graph, pattern, gap, NONE)[3]
        )
    while edge != NONE:
        neighbour, edge = follow(graph, edge, row)
        if gap <= distance(pattern, graph.patterns[neighbour]):
            return True
    return False
