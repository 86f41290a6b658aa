"""The topology in flat arrays, and the edits that every step is made of.

Kernels name a node by its row. Rows are in order of age, so the lower row wins a tie.
"""

from typing import NamedTuple

import numpy as np

from msoinn_ros.clustering.jit import inlined, kernel
from msoinn_ros.clustering.sketches import blank_codes, sketch_node, sketch_size

NONE = -1
UNTAUGHT = -1
IN_LESSON = -2

COUNTERS = np.dtype(
    [
        ("nodes", "i8"),  # rows in use
        ("edges", "i8"),  # rows in use, removed edges included
        ("next_id", "i8"),
        ("inputs", "i8"),
        ("since_cleanup", "i8"),  # the paper's count_p
        ("unscanned", "i8"),  # searches still to come that pass the sketches over
        ("teaching", "?"),
        ("indexed", "?"),  # the sketches and edge lists are up to date
        ("labelled", "?"),  # the nodes' clusters are up to date
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("id", "i8"),
        ("signals", "i8"),
        ("error", "f8"),
        ("last_win", "i8"),  # the count of inputs when it last won
        ("owner", "i8"),  # the id of its taught cluster, UNTAUGHT or IN_LESSON
        # The rest is derived, or a step's working space.
        ("cluster", "i8"),
        ("first_edge", "i8"),
        ("degree", "i8"),
        ("link", "i8"),
        ("removed", "?"),
        ("score", "f8"),
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("a", "i8"),  # the older end, or NONE once removed
        ("b", "i8"),
        ("age", "i8"),
        ("signals", "i8"),  # lifelong: how many inputs fell between its ends
        ("next_at_a", "i8"),  # each node's edges form a linked list
        ("next_at_b", "i8"),
    ],
    align=True,
)


class Graph(NamedTuple):
    """All that a network holds. The arrays have spare rows; `counters` says how many are used."""

    settings: np.ndarray  # (1,) SETTINGS
    counters: np.ndarray  # (1,) COUNTERS
    nodes: np.ndarray  # (capacity,) NODE
    edges: np.ndarray  # (edge capacity,) EDGE
    patterns: np.ndarray  # (capacity, dim) float64
    sketches: np.ndarray  # (sketch size + 1, capacity) float32, see sketches.py
    codes: np.ndarray  # (capacity, code size) int16, likewise
    shortlist: np.ndarray  # (capacity,) uint32: a search's working space

    def used_nodes(self) -> np.ndarray:
        return self.nodes[: self.counters["nodes"][0]]

    def used_patterns(self) -> np.ndarray:
        return self.patterns[: self.counters["nodes"][0]]

    def used_edges(self) -> np.ndarray:
        edges = self.edges[: self.counters["edges"][0]]
        return edges[edges["a"] != NONE]


def build_graph(
    settings: np.ndarray,
    counters: np.ndarray,
    nodes: np.ndarray,
    edges: np.ndarray,
    patterns: np.ndarray,
) -> Graph:
    """Copy the used parts of a graph into new arrays, with room to grow."""
    count, dim = patterns.shape
    capacity = 16 * ((count + count // 2) // 16 + 4)
    graph = Graph(
        settings,
        counters.copy(),
        np.zeros(capacity, NODE),
        np.zeros(2 * len(edges) + 2 * capacity, EDGE),
        np.zeros((capacity, dim)),
        np.zeros((sketch_size(dim) + 1, capacity), np.float32),
        blank_codes(capacity, dim),
        np.zeros(capacity, np.uint32),
    )
    graph.nodes[:count], graph.patterns[:count], graph.edges[: len(edges)] = nodes, patterns, edges
    graph.counters["nodes"], graph.counters["edges"] = count, len(edges)
    graph.counters["indexed"] = False
    return graph


def empty_graph(settings: np.ndarray) -> Graph:
    nodes, edges = np.zeros(0, NODE), np.zeros(0, EDGE)
    return build_graph(settings, np.zeros(1, COUNTERS), nodes, edges, np.zeros((0, 0)))


def rebuilt(graph: Graph, keep: np.ndarray | None = None) -> Graph:
    """A copy with room to grow, of the nodes that the mask `keep` selects, or of all."""
    nodes, edges, patterns = graph.used_nodes(), graph.used_edges(), graph.used_patterns()
    if keep is not None:
        rows = np.cumsum(keep) - 1
        nodes, patterns = nodes[keep], patterns[keep]
        edges = edges[keep[edges["a"]] & keep[edges["b"]]]
        edges["a"], edges["b"] = rows[edges["a"]], rows[edges["b"]]
    return build_graph(graph.settings, graph.counters, nodes, edges, patterns)


def united(graph: Graph, other: Graph) -> Graph:
    """A copy of `graph` with the nodes and edges of `other`, which shares no node with it."""
    nodes = np.concatenate([graph.used_nodes(), other.used_nodes()])
    patterns = np.concatenate([graph.used_patterns(), other.used_patterns()])
    ours, theirs, order = graph.used_edges(), other.used_edges(), np.argsort(nodes["id"])
    ids = nodes["id"][order]
    for part, edges in ((graph, ours), (other, theirs)):
        for end in "ab":
            edges[end] = np.searchsorted(ids, part.nodes["id"][edges[end]])
    edges = np.concatenate([ours, theirs])
    return build_graph(graph.settings, graph.counters, nodes[order], edges, patterns[order])


@kernel
def node_count(graph: Graph) -> int:
    return graph.counters[0]["nodes"]


@kernel
def has_room(graph: Graph) -> bool:
    """Whether one more input fits, with its clean-up and a spare row to work in."""
    nodes = node_count(graph) + 3
    return nodes <= len(graph.nodes) and graph.counters[0]["edges"] + nodes <= len(graph.edges)


@inlined
def _index(graph: Graph, row: int) -> None:
    sketch_node(graph.sketches, graph.codes, graph.settings[0]["tau"], row, graph.patterns[row])


@kernel
def add_node(graph: Graph, pattern: np.ndarray) -> int:
    """Steps 3a-b and 6a-b: a new node with one signal."""
    counters = graph.counters[0]
    row = counters["nodes"]
    node = graph.nodes[row]
    node["id"] = node["cluster"] = counters["next_id"]
    node["signals"] = 1
    node["error"] = 0.0
    node["last_win"] = counters["inputs"]
    node["owner"] = UNTAUGHT
    node["first_edge"] = NONE
    node["degree"] = 0
    node["removed"] = False
    counters["nodes"] += 1
    counters["next_id"] += 1
    for axis in range(len(pattern)):
        graph.patterns[row, axis] = pattern[axis]
    _index(graph, row)
    return row


@inlined
def move_node(graph: Graph, row: int, target: np.ndarray, rate: float) -> None:
    pattern = graph.patterns[row]
    for axis in range(len(pattern)):
        pattern[axis] += rate * (target[axis] - pattern[axis])
    _index(graph, row)


@kernel
def first_edge(graph: Graph, row: int) -> int:
    return graph.nodes[row]["first_edge"]


@kernel
def follow(graph: Graph, edge: int, row: int) -> tuple[int, int]:
    """The neighbour that `edge` leads to from a node, and that node's next edge or NONE."""
    entry = graph.edges[edge]
    if entry["a"] == row:
        return entry["b"], entry["next_at_a"]
    return entry["a"], entry["next_at_b"]


@inlined
def find_edge(graph: Graph, one: int, other: int) -> int:
    """The edge between two nodes, or NONE."""
    edge = first_edge(graph, one)
    while edge != NONE:
        neighbour, following = follow(graph, edge, one)
        if neighbour == other:
            break
        edge = following
    return edge


@kernel
def connect(graph: Graph, one: int, other: int) -> int:
    """Add an edge of age 0 between two nodes that have none."""
    counters = graph.counters[0]
    edge = counters["edges"]
    counters["edges"] += 1
    counters["labelled"] = False
    entry = graph.edges[edge]
    entry["a"], entry["b"] = min(one, other), max(one, other)
    entry["age"] = entry["signals"] = 0
    _link(graph, edge)
    return edge


@kernel
def disconnect(graph: Graph, edge: int) -> None:
    """Remove an edge. Its row is reclaimed by `compact`."""
    entry = graph.edges[edge]
    for row in (entry["a"], entry["b"]):
        node = graph.nodes[row]
        node["degree"] -= 1
        after = follow(graph, edge, row)[1]
        before = first_edge(graph, row)
        if before == edge:
            node["first_edge"] = after
            continue
        while follow(graph, before, row)[1] != edge:
            before = follow(graph, before, row)[1]
        if graph.edges[before]["a"] == row:
            graph.edges[before]["next_at_a"] = after
        else:
            graph.edges[before]["next_at_b"] = after
    entry["a"] = NONE
    graph.counters[0]["labelled"] = False


@kernel
def compact(graph: Graph) -> None:
    """Drop the nodes marked as removed, with their edges, and close the gaps in the arrays."""
    counters, nodes, edges = graph.counters[0], graph.nodes, graph.edges
    count = 0
    for row in range(counters["nodes"]):
        nodes[row]["link"] = NONE if nodes[row]["removed"] else count
        count += not nodes[row]["removed"]
    edge_count = 0
    for edge in range(counters["edges"]):
        entry = edges[edge]
        if entry["a"] != NONE:
            entry["a"], entry["b"] = nodes[entry["a"]]["link"], nodes[entry["b"]]["link"]
            if entry["a"] != NONE and entry["b"] != NONE:
                edges[edge_count] = entry
                edge_count += 1
    for row in range(counters["nodes"]):
        target = nodes[row]["link"]
        if target != NONE and target != row:
            nodes[target] = nodes[row]
            for axis in range(graph.patterns.shape[1]):
                graph.patterns[target, axis] = graph.patterns[row, axis]
            _index(graph, target)
    if count != counters["nodes"]:
        counters["labelled"] = False
    counters["nodes"], counters["edges"] = count, edge_count
    _link_all(graph)


@kernel
def ensure_indexed(graph: Graph) -> None:
    """Work out the sketches and edge lists after Python has built or edited the graph."""
    if not graph.counters[0]["indexed"]:
        for row in range(node_count(graph)):
            _index(graph, row)
        _link_all(graph)
        graph.counters[0]["indexed"] = True


@kernel
def _link_all(graph: Graph) -> None:
    for row in range(node_count(graph)):
        graph.nodes[row]["first_edge"] = NONE
        graph.nodes[row]["degree"] = 0
    for edge in range(graph.counters[0]["edges"]):
        if graph.edges[edge]["a"] != NONE:
            _link(graph, edge)


@kernel
def _link(graph: Graph, edge: int) -> None:
    entry = graph.edges[edge]
    a, b = graph.nodes[entry["a"]], graph.nodes[entry["b"]]
    entry["next_at_a"], entry["next_at_b"] = a["first_edge"], b["first_edge"]
    a["first_edge"] = b["first_edge"] = edge
    a["degree"] += 1
    b["degree"] += 1
