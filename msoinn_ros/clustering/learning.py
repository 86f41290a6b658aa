"""Steps 1 to 7 of the paper: what one input does to the topology."""

import numpy as np

from msoinn_ros.clustering.cleanup import clean_up
from msoinn_ros.clustering.clusters import find_centre, label_clusters, spread_minus
from msoinn_ros.clustering.graph import (
    IN_LESSON,
    NONE,
    UNTAUGHT,
    Graph,
    add_node,
    connect,
    disconnect,
    ensure_indexed,
    first_edge,
    follow,
    has_room,
    move_node,
    node_count,
)
from msoinn_ros.clustering.jit import kernel
from msoinn_ros.clustering.search import is_similar, nearest_two, search_limit
from msoinn_ros.clustering.settings import LARGEST_VALUE
from msoinn_ros.clustering.sketches import distance


@kernel
def learn_rows(graph: Graph, values: np.ndarray, winners: np.ndarray) -> int:
    """Learn the rows of the flattened `values`, and write the id of each one's node to `winners`.

    Returns how many were learnt. It stops before a row that is invalid or finds no room.
    """
    ensure_indexed(graph)
    dim = graph.patterns.shape[1]
    for index in range(len(winners)):
        pattern = values[index * dim : (index + 1) * dim]
        valid = True
        for axis in range(len(pattern)):
            valid &= abs(pattern[axis]) <= LARGEST_VALUE
        if not (valid and has_room(graph)):
            return index
        winners[index] = _learn(graph, pattern)
    return len(winners)


@kernel
def _learn(graph: Graph, pattern: np.ndarray) -> int:
    """Steps 2 to 8. Returns the id of the node that won or was created."""
    settings, counters = graph.settings[0], graph.counters[0]
    counters["inputs"] += 1
    counters["since_cleanup"] += 1  # 2
    if node_count(graph) < 2 and not settings["lifelong"]:  # 3
        return graph.nodes[add_node(graph, pattern)]["id"]

    first, first_gap, second, second_gap = nearest_two(graph, pattern, search_limit(graph), NONE)
    near_first = is_similar(graph, first, first_gap)  # 5
    if near_first and (settings["lifelong"] or is_similar(graph, second, second_gap)):  # 7
        winner = graph.nodes[first]
        _adapt(graph, pattern, first, first_gap, second)
    else:  # 6
        extends = (
            near_first
            and settings["connect_new_nodes"]
            and _extends_cluster(graph, pattern, first, first_gap)
        )
        new = add_node(graph, pattern)
        winner = graph.nodes[new]
        if extends:
            connect(graph, first, new)
    if counters["teaching"]:
        winner["owner"] = IN_LESSON

    winner_id = winner["id"]
    if counters["since_cleanup"] >= settings["cleanup_interval"]:  # 8
        clean_up(graph)
    return winner_id


@kernel
def _extends_cluster(graph: Graph, pattern: np.ndarray, first: int, gap: float) -> bool:
    """Step 6c: whether the input lies further out than its nearest node, by a long step."""
    label_clusters(graph)
    cluster = graph.nodes[first]["cluster"]
    centre = graph.patterns[find_centre(graph, cluster)]
    outwards = distance(centre, pattern) > distance(centre, graph.patterns[first])
    return outwards and spread_minus(graph, cluster, 1.0, gap) < 0


@kernel
def _adapt(graph: Graph, pattern: np.ndarray, first: int, gap: float, second: int) -> None:
    """Step 7. In a lifelong network `second` may be NONE."""
    settings, counters, winner = graph.settings[0], graph.counters[0], graph.nodes[first]
    winner["error"] += gap  # 7d
    winner["signals"] += 1  # 7e
    winner["last_win"] = counters["inputs"]
    if winner["owner"] != UNTAUGHT and not counters["teaching"]:
        return  # only a lesson moves a taught node
    rate = 1 / winner["signals"]
    move_node(graph, first, pattern, rate)  # 7f

    unlinked = second != NONE and graph.nodes[second]["owner"] == winner["owner"]
    following = first_edge(graph, first)
    while following != NONE:
        edge = following
        neighbour, following = follow(graph, edge, first)
        entry = graph.edges[edge]
        if neighbour == second:
            entry["age"], unlinked = 0, False  # 7c
        else:
            entry["age"] += 1  # 7a
        move_node(graph, neighbour, pattern, 0.01 * rate)  # 7g
        if entry["age"] > settings["max_edge_age"]:
            disconnect(graph, edge)  # 7h: no other node's edges have aged
    if unlinked:
        connect(graph, first, second)  # 7b
        move_node(graph, second, pattern, 0.01 * rate)  # 7g
