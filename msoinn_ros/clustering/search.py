"""Exact searches for the nearest nodes, and the similarity threshold."""

import math

import numpy as np

from msoinn_ros.clustering.graph import NONE, Graph, first_edge, follow, node_count
from msoinn_ros.clustering.jit import inlined, kernel
from msoinn_ros.clustering.sketches import (
    cutoff,
    distance,
    distance_within,
    narrow,
    next_candidate,
    scan,
    shortlist,
    sketch_node,
)

_UNSCANNED = 31  # searches that pass the sketches over, once those have left all work to the codes


@kernel
def nearest_two(
    graph: Graph, pattern: np.ndarray, limit: float, other_than: int
) -> tuple[int, float, int, float]:
    """Step 4: the nearest node and its distance, then the second nearest and its distance.

    Nodes beyond `limit` or in the cluster `other_than` do not count. A missing node is NONE, at
    an infinite distance.
    """
    first, first_gap, second, second_gap = NONE, math.inf, NONE, math.inf
    count, slack = _candidates(graph, pattern, limit)
    rows, bounds, place = graph.shortlist[:count], graph.sketches[-1], NONE
    while True:
        place = next_candidate(rows, bounds, place, cutoff(min(limit, second_gap), slack))
        if place == count:
            break
        row = int(rows[place])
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


@inlined
def _candidates(graph: Graph, pattern: np.ndarray, limit: float) -> tuple[int, float]:
    """Shortlist the nodes that may be within `limit`, and bound their squared distances.

    Returns their number, and the slack that `cutoff` must allow for rounding the bounds.
    """
    sketches, codes, counters = graph.sketches, graph.codes, graph.counters[0]
    count, tau, bounds = node_count(graph), graph.settings[0]["tau"], sketches[-1]
    slack = sketch_node(sketches, codes, tau, len(codes) - 1, pattern)
    has_codes = len(pattern) >= len(sketches) and tau > 0 and limit < math.inf
    is_scanned = not (has_codes and counters["unscanned"])
    if is_scanned:
        scan(sketches, count)
    else:
        counters["unscanned"] -= 1
        bounds[:count] = 0
    listed = shortlist(graph.shortlist, bounds, count, cutoff(limit, slack))
    left = narrow(graph.shortlist[:listed], codes, tau, limit) if has_codes else listed
    if is_scanned and listed - left > 0.8 * count:
        counters["unscanned"] = _UNSCANNED
    return left, slack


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
