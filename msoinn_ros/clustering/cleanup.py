"""Step 8 of the paper: the clean-up, every `cleanup_interval` inputs."""

import math

from msoinn_ros.clustering.clusters import label_connected, spread_minus
from msoinn_ros.clustering.graph import (
    NONE,
    UNTAUGHT,
    Graph,
    add_node,
    compact,
    connect,
    disconnect,
    first_edge,
    follow,
    node_count,
)
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.search import nearest_two, scaled
from msoinn_ros.clustering.sketches import distance

PATIENCE_PER_NODE = 5
"""The more nodes share the inputs, the longer each must be allowed to wait for its turn."""


@kernel
def clean_up(graph: Graph) -> None:
    settings = graph.settings[0]
    graph.counters[0]["since_cleanup"] = 0  # 8a
    if settings["remove_longest_edge"]:
        _remove_longest_edge(graph)
    if settings["remove_sparsest_node"]:
        _remove_sparsest_node(graph)
    if settings["insert_nodes"]:
        _insert_node(graph)
    if settings["prune"]:
        _prune(graph)
    if settings["lifelong"]:
        _prune_noise(graph)
        _enforce_max_nodes(graph)
    compact(graph)
    if settings["join_clusters"]:
        _join_clusters(graph)


@kernel
def _remove_longest_edge(graph: Graph) -> None:
    """Step 8b. Step 8d leaves two edges of one length, so rounding must not break the tie."""
    longest, length, ends = NONE, -1.0, (NONE, NONE)
    for edge in range(graph.counters[0]["edges"]):
        a, b = graph.edges[edge]["a"], graph.edges[edge]["b"]
        if a != NONE:
            gap = distance(graph.patterns[a], graph.patterns[b])
            tied = abs(gap - length) <= 1e-9 * length
            if (a, b) < ends if tied else gap > length:
                longest, length, ends = edge, gap, (a, b)
    if longest != NONE:
        disconnect(graph, longest)


@kernel
def _remove_sparsest_node(graph: Graph) -> None:
    """Step 8c."""
    nodes, sparsest = graph.nodes, 0
    for row in range(node_count(graph)):
        if nodes[row]["signals"] < nodes[sparsest]["signals"]:
            sparsest = row
    nodes[sparsest]["removed"] = True
    compact(graph)


@kernel
def _insert_node(graph: Graph) -> None:
    """Step 8d: split the edge between the node of largest error, q, and its worst neighbour, f."""
    nodes, q = graph.nodes, 0
    for row in range(node_count(graph)):
        if nodes[row]["error"] > nodes[q]["error"]:
            q = row
    f, split, following = NONE, NONE, first_edge(graph, q)
    while following != NONE:
        edge = following
        row, following = follow(graph, edge, q)
        if f == NONE or (nodes[row]["error"], -row) > (nodes[f]["error"], -f):
            f, split = row, edge
    if f == NONE:
        return
    middle = graph.patterns[-1]
    for axis in range(len(middle)):
        middle[axis] = 0.5 * (graph.patterns[q, axis] + graph.patterns[f, axis])
    r = add_node(graph, middle)
    nodes[r]["error"], nodes[r]["signals"] = nodes[q]["error"], nodes[q]["signals"]
    nodes[q]["error"] *= 0.5
    nodes[f]["error"] *= 0.5
    connect(graph, q, r)
    connect(graph, r, f)
    disconnect(graph, split)


@kernel
def _prune(graph: Graph) -> None:
    """Step 8e: three passes, each deciding for all nodes at once."""
    nodes, settings, count = graph.nodes, graph.settings[0], node_count(graph)
    total = 0
    for row in range(count):
        total += nodes[row]["signals"]
    mean = total / count
    for degree, needed in ((2, settings["c2"] * mean), (1, settings["c1"] * mean), (0, math.inf)):
        for row in range(count):
            if nodes[row]["degree"] == degree and nodes[row]["signals"] < needed:
                nodes[row]["removed"] = True
        for row in range(count):
            while nodes[row]["removed"] and first_edge(graph, row) != NONE:
                disconnect(graph, first_edge(graph, row))


@kernel
def _prune_noise(graph: Graph) -> None:
    """The lifelong step 8e: remove idle nodes that never won again, or stand where few inputs fell.

    Counts are absolute, so no amount of input elsewhere makes a node look weak.
    """
    nodes, settings = graph.nodes, graph.settings[0]
    patience = settings["patience"]
    for row in range(node_count(graph)):
        if nodes[row]["signals"] > 1 and nodes[row]["owner"] == UNTAUGHT:
            patience += PATIENCE_PER_NODE
    for row in range(node_count(graph)):
        node = nodes[row]
        idle = graph.counters[0]["inputs"] - node["last_win"] >= patience
        if idle and node["owner"] == UNTAUGHT and node["signals"] < settings["min_signals"]:
            nearby, edge = node["signals"], first_edge(graph, row)
            while edge != NONE:
                neighbour, edge = follow(graph, edge, row)
                nearby += nodes[neighbour]["signals"]
            node["removed"] = node["signals"] == 1 or nearby < settings["min_signals"]


@kernel
def _enforce_max_nodes(graph: Graph) -> None:
    """The lifelong step 8c: only past `max_nodes`, remove the fewest signals per idle input."""
    nodes, count, allowed = graph.nodes, node_count(graph), graph.settings[0]["max_nodes"]
    if count <= allowed:
        return
    untaught = 0
    for row in range(count):
        node = nodes[row]
        node["score"] = math.inf
        if node["owner"] == UNTAUGHT and not node["removed"]:
            node["score"] = node["signals"] / (graph.counters[0]["inputs"] - node["last_win"] + 1)
            untaught += 1
    for _ in range(untaught - allowed):
        node = nodes[_lowest_score(graph)]
        node["removed"], node["score"] = True, math.inf


@kernel
def _lowest_score(graph: Graph) -> int:
    lowest, score = 0, math.inf
    for row in range(node_count(graph)):
        if graph.nodes[row]["score"] < score:
            lowest, score = row, graph.nodes[row]["score"]
    return lowest


@kernel
def _join_clusters(graph: Graph) -> None:
    """Step 8f: join the two nearest clusters until a pair is too far apart.

    Each node keeps its nearest node of another cluster in "link", and the distance in "score".
    Joins only make that distance longer, so it is renewed only when it comes up as the least.
    """
    nodes, settings, count = graph.nodes, graph.settings[0], node_count(graph)
    label_connected(graph)
    tolerance = scaled(graph, settings["phi"]) if settings["phi"] > 0 else math.inf
    limit = tolerance
    for row in range(count):
        _find_partner(graph, row, limit)
        limit = min(limit, 1.5 * nodes[row]["score"])
    while count > 0:
        a = _lowest_score(graph)
        b, gap = nodes[a]["link"], nodes[a]["score"]
        if gap >= tolerance:  # 8f-iii, or one cluster is left
            return
        if b == NONE or nodes[a]["cluster"] == nodes[b]["cluster"]:
            _find_partner(graph, a, tolerance)
            continue
        one, other, psi = nodes[a]["cluster"], nodes[b]["cluster"], settings["psi"]
        if settings["phi"] == 0 and (
            spread_minus(graph, one, psi, gap) <= 0 or spread_minus(graph, other, psi, gap) <= 0
        ):  # 8f-iv
            return
        connect(graph, a, b)
        for row in range(count):
            if nodes[row]["cluster"] == other:
                nodes[row]["cluster"] = one


@kernel
def _find_partner(graph: Graph, row: int, limit: float) -> None:
    node = graph.nodes[row]
    node["link"], gap, _, _ = nearest_two(graph, graph.patterns[row], limit, node["cluster"])
    node["score"] = min(gap, limit)
