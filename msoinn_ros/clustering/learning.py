"""Steps 1 to 7 of the paper: what one input does to the topology."""

import numpy as np

from msoinn_ros.clustering.cleanup import clean_up
from msoinn_ros.clustering.clusters import find_centre, label_connected, spread_minus
from msoinn_ros.clustering.graph import (
    IN_LESSON,
    NONE,
    UNTAUGHT,
    Graph,
    add_node,
    connect,
    disconnect,
    ensure_indexed,
    find_edge,
    first_edge,
    follow,
    has_room,
    move_node,
    node_count,
)
from msoinn_ros.clustering.jit import inlined, kernel
from msoinn_ros.clustering.search import is_similar, largest_threshold, nearest_two
from msoinn_ros.clustering.settings import LARGEST_VALUE
from msoinn_ros.clustering.sketches import distance

REACH = 1.5
"""A lifelong input links its two nearest nodes if both are within this many thresholds."""


@kernel
def learn_rows(graph: Graph, values: np.ndarray, winners: np.ndarray) -> int:
    """Learn the rows of the flattened `values`, and write the id of each one's node to `winners`.

    Returns how many were learnt. It stops before a row that is invalid or finds no room.
    """
    ensure_indexed(graph)
    settings, counters, dim = graph.settings[0], graph.counters[0], graph.patterns.shape[1]
    for index in range(len(winners)):
        pattern = values[index * dim : (index + 1) * dim]  # 1
        if not (_is_valid(pattern) and has_room(graph)):
            return index
        counters["inputs"] += 1
        counters["since_cleanup"] += 1  # 2
        if settings["lifelong"]:
            winner = _lifelong_step(graph, pattern)
        elif node_count(graph) >= 2:
            winner = _paper_step(graph, pattern)
        else:  # 3
            winners[index] = graph.nodes[add_node(graph, pattern)]["id"]
            continue
        winners[index] = graph.nodes[winner]["id"]
        if counters["since_cleanup"] >= settings["cleanup_interval"]:  # 8
            clean_up(graph)
    return len(winners)


@kernel
def _is_valid(pattern: np.ndarray) -> bool:
    valid = True
    for axis in range(len(pattern)):
        valid &= abs(pattern[axis]) <= LARGEST_VALUE
    return valid


@kernel
def _paper_step(graph: Graph, pattern: np.ndarray) -> int:
    """Steps 4 to 7 as printed."""
    first, gap, second, second_gap = nearest_two(graph, pattern, largest_threshold(graph), NONE)
    near_first = is_similar(graph, first, gap)  # 5
    if not (near_first and is_similar(graph, second, second_gap)):  # 6
        may_connect = near_first and graph.settings[0]["connect_new_nodes"]
        extends = may_connect and _extends_cluster(graph, pattern, first, gap)
        new = add_node(graph, pattern)
        if extends:
            connect(graph, first, new)
        return new

    shared = find_edge(graph, first, second)
    if shared == NONE:
        shared = connect(graph, first, second)  # 7b
    _count_win(graph, first, gap)
    rate = 1 / graph.nodes[first]["signals"]
    move_node(graph, first, pattern, rate)  # 7f
    edge = first_edge(graph, first)
    while edge != NONE:
        neighbour, edge = follow(graph, edge, first)
        move_node(graph, neighbour, pattern, 0.01 * rate)  # 7g
    _age_edges(graph, first, shared)
    return first


@inlined
def _lifelong_step(graph: Graph, pattern: np.ndarray) -> int:
    """Steps 4 to 7 with the departures that docs/algorithm.md gives reasons for."""
    nodes, teaching = graph.nodes, graph.counters[0]["teaching"]
    first, gap, second, _ = nearest_two(graph, pattern, REACH * largest_threshold(graph), NONE)
    if is_similar(graph, first, gap):  # 5, for the winner alone
        _count_win(graph, first, gap)
        if nodes[first]["owner"] != UNTAUGHT and not teaching:
            return first  # only a lesson changes a taught node
        move_node(graph, first, pattern, 1 / nodes[first]["signals"])  # 7f
    else:
        first, second = add_node(graph, pattern), first  # 6
    if teaching:
        nodes[first]["owner"] = IN_LESSON

    if second != NONE and nodes[second]["owner"] == nodes[first]["owner"]:
        shared = find_edge(graph, first, second)
        if shared == NONE:
            shared = connect(graph, first, second)  # 6c, 7b
            _age_edges(graph, first, shared)
        graph.edges[shared]["age"] = 0  # 7c
        graph.edges[shared]["signals"] += 1
    if nodes[first]["degree"] > 0:
        graph.counters[0]["labelled"] = False  # signals decide which edges hold
    return first


@kernel
def _extends_cluster(graph: Graph, pattern: np.ndarray, first: int, gap: float) -> bool:
    """Step 6c: whether the input lies further out than its nearest node, by a long step."""
    label_connected(graph)
    cluster = graph.nodes[first]["cluster"]
    centre = graph.patterns[find_centre(graph, cluster)]
    outwards = distance(centre, pattern) > distance(centre, graph.patterns[first])
    return outwards and spread_minus(graph, cluster, 1.0, gap) < 0


@inlined
def _count_win(graph: Graph, row: int, gap: float) -> None:
    """Steps 7d and 7e."""
    node = graph.nodes[row]
    node["error"] += gap
    node["signals"] += 1
    node["last_win"] = graph.counters[0]["inputs"]


@kernel
def _age_edges(graph: Graph, row: int, shared: int) -> None:
    """Steps 7a, 7c and 7h. Only the winner's edges age, so no others can have grown too old."""
    edge = first_edge(graph, row)
    while edge != NONE:
        following, entry = follow(graph, edge, row)[1], graph.edges[edge]
        entry["age"] = 0 if edge == shared else entry["age"] + 1
        if entry["age"] > graph.settings[0]["max_edge_age"]:
            disconnect(graph, edge)
        edge = following
