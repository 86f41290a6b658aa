"""The commander's copy of the map of where the arm has been."""

from collections.abc import Iterable, Sequence

import numpy as np

from msoinn_ros.joint_space import JointSpace
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import MAP, Node


class ArmMap:
    """The arm learner's nodes that it has passed through, and the edges between them."""

    def __init__(self) -> None:
        self._clear(None)

    def update(
        self, layout: Layout | None, nodes: Iterable[Node], removed: Iterable[int], whole: bool
    ) -> None:
        """Take one change of the arm's network, or with `whole` all of it."""
        changed = {node.id: node for node in nodes}
        if whole or layout is None or self._layout is None or layout.names != self._layout.names:
            self._clear(layout)
        for number in removed:
            self._remove(number)
        if layout != self._layout:
            changed = self._nodes | changed
            self._clear(layout)
        for number in changed:
            self._remove(number)
        if layout and (mapped := [node for node in changed.values() if node.cluster == MAP]):
            self._add(layout, mapped)

    def columns(self, names: Sequence[str]) -> list[int]:
        """Return where these joints are in a pattern; nothing if the map lacks any."""
        known = self._layout.names if self._layout else ()
        return [known.index(name) for name in names] if set(names) <= set(known) else []

    def pattern(self, node: int) -> np.ndarray:
        return self._nodes[node].pattern

    def near(
        self, pose: np.ndarray, columns: list[int], space: JointSpace, radius: float
    ) -> dict[int, float]:
        """Return the nodes within a Euclidean radius of a pose of these columns, and how far."""
        gaps = space.gaps(self._patterns[: len(self._ids), columns], pose)
        distances = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
        rows = np.flatnonzero(distances <= radius).tolist()
        return dict(sorted((self._ids[row], float(distances[row])) for row in rows))

    def _clear(self, layout: Layout | None) -> None:
        self._layout = layout
        self._nodes: dict[int, Node] = {}
        self.points: dict[int, tuple[float, ...]] = {}  # whose Euclidean distances are in rad
        self.neighbours: dict[int, tuple[int, ...]] = {}  # which need not be among the points
        self._ids: list[int] = []  # of the rows of _patterns
        self._rows: dict[int, int] = {}
        self._patterns = np.empty((0, len(layout.names) if layout else 0))

    def _add(self, layout: Layout, nodes: list[Node]) -> None:
        patterns, first = np.array([node.pattern for node in nodes]), len(self._ids)
        if (size := first + len(nodes)) > len(self._patterns):
            self._patterns = np.resize(self._patterns, (2 * size, len(layout.names)))
        self._patterns[first:size] = patterns
        points = layout.joint_space.embed(patterns) * len(layout.names) ** 0.5
        for node, point in zip(nodes, points.tolist(), strict=True):
            self._nodes[node.id], self.points[node.id] = node, tuple(point)
            self._rows[node.id] = len(self._ids)
            self._ids.append(node.id)
            for older, _, _ in node.edges:
                self.neighbours[node.id] = (*self.neighbours.get(node.id, ()), older)
                self.neighbours[older] = (*self.neighbours.get(older, ()), node.id)

    def _remove(self, number: int) -> None:
        if (node := self._nodes.pop(number, None)) is None:
            return
        del self.points[number]
        for older, _, _ in node.edges:
            for one, other in ((number, older), (older, number)):
                if rest := tuple(n for n in self.neighbours.pop(one, ()) if n != other):
                    self.neighbours[one] = rest
        row, last = self._rows.pop(number), self._ids.pop()
        if last != number:
            self._ids[row], self._rows[last] = last, row
            self._patterns[row] = self._patterns[len(self._ids)]
