"""One modality's nodes: by id, by cluster and by distance, and as an `MSoinn` to learn with."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from msoinn_ros.clustering import MSoinn
from msoinn_ros.clustering.graph import UNTAUGHT
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import Network, Node

_ROUNDING = 1e-4  # of squared lengths: more than a float32 product can be off by


class NodeTable(Mapping[int, Node]):
    def __init__(self) -> None:
        self._nodes: dict[int, Node] = {}
        self.clusters: dict[int, set[int]] = {}  # each one's node ids
        self._index: _Index | None = None

    def __getitem__(self, node: int) -> Node:
        return self._nodes[node]

    def __iter__(self) -> Iterator[int]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def put(self, number: int, node: Node | None) -> None:
        """Add or replace the node with this id, or with None remove it."""
        if old := self._nodes.pop(number, None):
            self.clusters[old.cluster].remove(number)
            if not self.clusters[old.cluster]:
                del self.clusters[old.cluster]
        if node:
            self._nodes[number] = node
            self.clusters.setdefault(node.cluster, set()).add(number)
        if not self._nodes:
            self._index = None
        elif self._index:
            self._index.put(number, node)

    def members(self, cluster: int) -> list[Node]:
        """Return a cluster's nodes, oldest first."""
        return [self._nodes[number] for number in sorted(self.clusters.get(cluster, ()))]

    def exemplar(self, cluster: int) -> Node:
        """Return the cluster's node that has won most often."""
        return max(self.members(cluster), key=lambda node: node.signals)

    def near(self, layout: Layout, pattern: np.ndarray, radius: float) -> list[tuple[float, Node]]:
        """Return every node within `radius` of a (dim,) pattern, nearest first."""
        if not self._nodes:
            return []
        if self._index is None or self._index.layout != layout:
            self._index = _Index(layout, self._nodes.values())
        nodes = [self._nodes[number] for number in sorted(self._index.candidates(pattern, radius))]
        if not nodes:
            return []
        distances = layout.space.distances(np.array([node.pattern for node in nodes]), pattern)
        found = zip(distances.tolist(), nodes, strict=True)
        return sorted((pair for pair in found if pair[0] <= radius), key=lambda pair: pair[0])

    def nearest_clusters(
        self, layout: Layout, pattern: np.ndarray, radius: float
    ) -> dict[int, float]:
        """Return the clusters within `radius`, nearest first, with their distances."""
        clusters: dict[int, float] = {}
        for distance, node in self.near(layout, pattern, radius):
            clusters.setdefault(node.cluster, distance)
        return clusters


class _Index:
    """Rules out far nodes with one float32 product. It decides nothing by itself."""

    def __init__(self, layout: Layout, nodes: Collection[Node]) -> None:
        self.layout, self._ids = layout, [node.id for node in nodes]
        self._rows = {number: row for row, number in enumerate(self._ids)}
        self._points = self._embed(np.array([node.pattern for node in nodes]))
        self._lengths = self._least_squares(self._points)

    def put(self, number: int, node: Node | None) -> None:
        if node:
            row = self._rows.setdefault(number, len(self._ids))
            if row == len(self._points):
                self._points = np.concatenate([self._points, self._points])
                self._lengths = np.concatenate([self._lengths, self._lengths])
            self._ids[row : row + 1] = [number]
            point = self._embed(node.pattern[np.newaxis])
            self._points[row], self._lengths[row] = point[0], self._least_squares(point)[0]
        elif (row := self._rows.pop(number, -1)) >= 0:
            last = self._ids.pop()
            if last != number:
                self._ids[row], self._rows[last], end = last, row, len(self._ids)
                self._points[row], self._lengths[row] = self._points[end], self._lengths[end]

    def candidates(self, pattern: np.ndarray, radius: float) -> list[int]:
        point, count = self._embed(pattern[np.newaxis]), len(self._ids)
        # Unlike a matrix product, this starts no threads that would then spin between frames.
        products = np.einsum("ij,j->i", self._points[:count], point[0])
        limit = radius**2 * (1 + _ROUNDING) - self._least_squares(point)[0]
        rows = (self._lengths[:count] - 2 * products <= limit).nonzero()[0]
        return [self._ids[row] for row in rows.tolist()]

    def _embed(self, patterns: np.ndarray) -> np.ndarray:
        return self.layout.space.embed(patterns).astype(np.float32)

    def _least_squares(self, points: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", points, points) * np.float32(1 - _ROUNDING)


def assemble(blank: MSoinn, network: Network, nodes: Iterable[Node]) -> MSoinn:
    """Return a clusterer with the settings of `blank`, these nodes, and the edges between them."""
    nodes = sorted(nodes, key=lambda node: node.id)
    ids = {node.id for node in nodes}
    found = [(a, node.id, age, wins) for node in nodes for a, age, wins in node.edges if a in ids]
    edges = np.array(sorted(found), np.int64).reshape(-1, 4)
    state = {
        "next_id": np.array(network.next_node),
        "inputs": np.array(network.inputs),
        "since_cleanup": np.array(network.since_cleanup),
        "patterns": np.array([node.pattern for node in nodes]) if nodes else np.empty((0, 0)),
        "node_ids": np.array([node.id for node in nodes], np.int64),
        "node_signals": np.array([node.signals for node in nodes], np.int64),
        "node_errors": np.array([node.error for node in nodes], np.float64),
        "node_last_wins": np.array([node.last_win for node in nodes], np.int64),
        "node_taught_clusters": np.full(len(nodes), UNTAUGHT),
        "edges": edges[:, :2],
        "edge_ages": edges[:, 2],
        "edge_signals": edges[:, 3],
    }
    return MSoinn.from_state(blank.state() | state)


def take_apart(clusterer: MSoinn, network: Network) -> tuple[Network, list[Node]]:
    """Return `network` with a clusterer's counters, and its nodes in its own clusters."""
    state, edges = clusterer.state(), defaultdict(list)
    columns = (state[key].tolist() for key in ("edges", "edge_ages", "edge_signals"))
    for (older, newer), age, signals in zip(*columns, strict=True):
        edges[newer].append((older, age, signals))
    rows = zip(
        state["node_ids"].tolist(),
        clusterer.node_clusters.tolist(),
        map(np.copy, state["patterns"]),
        *(state[f"node_{key}"].tolist() for key in ("signals", "errors", "last_wins")),
        strict=True,
    )
    nodes = [Node(*row, edges=tuple(edges[row[0]])) for row in rows]  # type: ignore[misc]
    inputs, since = int(state["inputs"]), int(state["since_cleanup"])
    return replace(network, next_node=clusterer.next_id, inputs=inputs, since_cleanup=since), nodes
