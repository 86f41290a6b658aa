"""Edges in time: inputs that follow each other without a break are of one thing."""

from itertools import pairwise

import numpy as np

from msoinn_ros.clustering.graph import (
    NONE,
    Graph,
    connect,
    ensure_indexed,
    find_edge,
    has_room,
    rebuilt,
)
from msoinn_ros.clustering.lessons import STRAY, central_row


def tie_winners(
    graph: Graph, rows: np.ndarray, winners: np.ndarray, first_new: int, min_wins: int
) -> tuple[Graph, np.ndarray]:
    """Drop the strays among the nodes from id `first_new` on, and join successive winners.

    Returns the graph, and `winners` with STRAY for each row whose node is gone.
    """
    ids, wins = np.unique(winners, return_counts=True)
    strays = ids[(wins < min_wins) & (ids >= first_new)]
    if len(strays) == len(ids) > 0:
        strays = strays[strays != winners[central_row(rows)]]
    if len(strays):
        graph = rebuilt(graph, keep=~np.isin(graph.used_nodes()["id"], strays))
    ids, owners = graph.used_nodes()["id"], graph.used_nodes()["owner"]
    is_kept = np.isin(winners, ids)
    for one, other in pairwise(np.searchsorted(ids, winners[is_kept]).tolist()):
        if one != other and owners[one] == owners[other]:
            graph = graph if has_room(graph) else rebuilt(graph)
            ensure_indexed(graph)
            if (edge := find_edge(graph, one, other)) == NONE:
                edge = connect(graph, one, other)
            graph.edges[edge]["age"] = 0
            graph.edges[edge]["signals"] += 1
            graph.counters[0]["labelled"] = False
    return graph, np.where(is_kept, winners, STRAY)
