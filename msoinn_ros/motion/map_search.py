"""Find ways through the arm's map, looking at as few of its poses as possible."""

import math
from collections.abc import Callable
from heapq import heappop, heappush

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.motion.arm_map import ArmMap

START, GOAL = -1, -2  # stand beside the ids of nodes
REACH = 0.375  # rad; a pose is on the map this near to a node, as it is for the arm learner

_OFF_EDGE_COST = 2.0  # per rad between the map and the start or the goal, so that near nodes win
_GREED = 3.0  # the weight of the way still to go
_NEAR_GOAL = 250  # nodes checked from the goal's side, lest a blocked approach mislead the search
_MOST_POSES = 3000  # that one search checks, so that a refusal does not take long either


class MapSearch:
    """Weighted A*, led by each node's distance to the goal through the map.

    A node far from the goal is checked only when it is reached. The caller checks the edges, and
    blocks those that fail.
    """

    def __init__(
        self,
        arm_map: ArmMap,
        limits: Limits,
        start: np.ndarray,
        goal: np.ndarray,
        is_free: Callable[[np.ndarray], bool],
    ) -> None:
        self._map, self._limits, self._is_free = arm_map, limits, is_free
        self._columns = arm_map.columns(limits.names)
        self.entries, self.exits = (
            arm_map.near(pose, self._columns, limits.space, REACH) if self._columns else {}
            for pose in (start, goal)
        )
        self._poses: dict[int, np.ndarray | None] = {START: start, GOAL: goal}  # None if blocked
        self._blocked: set[tuple[int, int]] = set()
        self._to_go: dict[int, float] = {}
        self._frontier = sorted((_OFF_EDGE_COST * d, node) for node, d in self.exits.items())

    def block_edge(self, one: int, other: int) -> None:
        self._blocked.add((one, other))

    def block_node(self, node: int) -> None:
        self._poses[node] = None

    def find(self) -> tuple[list[int], np.ndarray] | None:
        """Return a way from START to GOAL, and its (n, joints) poses unwrapped from the start."""
        while (nodes := self._search()) is not None:
            poses = self._limits.space.unwrap(np.array([self._poses[node] for node in nodes]))
            for index in range(1, len(nodes)):
                # An edge across the seam of a joint that the limits keep from going round.
                if self._limits.space.distance(poses[index], poses[index - 1]) > math.pi:
                    self.block_edge(nodes[index - 1], nodes[index])
                    break
            else:
                return nodes, poses
        return None

    def _search(self) -> list[int] | None:
        parents: dict[int, int] = {}
        queue = [(0.0, 0.0, START, START)]
        while queue and len(self._poses) < _MOST_POSES:
            _, cost, node, parent = heappop(queue)
            if node in parents or not self._is_open(node):
                continue
            parents[node] = parent
            if node == GOAL:
                way = [GOAL]
                while way[-1] != START:
                    way.append(parents[way[-1]])
                return way[::-1]
            for other, length in self._steps(node):
                if other not in parents and (node, other) not in self._blocked:
                    to_go = 0.0 if other == GOAL else self._distance_to_go(other)
                    if to_go < math.inf:
                        heappush(
                            queue, (cost + length + _GREED * to_go, cost + length, other, node)
                        )
        return None

    def _steps(self, node: int) -> list[tuple[int, float]]:
        # The legs off the map are weighted like the way to go, or the farthest entry would win.
        if node == START:
            return [(n, _GREED * _OFF_EDGE_COST * d) for n, d in self.entries.items()]
        points = self._map.points
        near = (n for n in self._map.neighbours.get(node, ()) if n in points)
        steps = [(other, math.dist(points[node], points[other])) for other in near]
        if node in self.exits:
            steps.append((GOAL, _GREED * _OFF_EDGE_COST * self.exits[node]))
        return steps

    def _is_open(self, node: int) -> bool:
        if node not in self._poses:
            pose = self._limits.snap(self._map.pattern(node)[self._columns])
            is_within = ((self._limits.lower <= pose) & (pose <= self._limits.upper)).all()
            self._poses[node] = pose if is_within and self._is_free(pose) else None
        return self._poses[node] is not None

    def _distance_to_go(self, node: int) -> float:
        """Continue Dijkstra's search from the goal until it has reached `node`."""
        to_go, frontier = self._to_go, self._frontier
        points, neighbours = self._map.points, self._map.neighbours
        while node not in to_go and frontier:
            cost, nearest = heappop(frontier)
            if nearest not in to_go and (len(to_go) >= _NEAR_GOAL or self._is_open(nearest)):
                to_go[nearest], point = cost, points[nearest]
                for other in neighbours.get(nearest, ()):
                    if other not in to_go and other in points:
                        heappush(frontier, (cost + math.dist(point, points[other]), other))
        return to_go.get(node, math.inf)
