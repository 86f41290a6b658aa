"""The learner of the arm: its clusters are the poses held, and its other nodes map the ways."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from msoinn_ros.arm.stillness import HoldTracker
from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.association.matches import UNSEEN_LIMIT, Radii
from msoinn_ros.clustering.learning import REACH
from msoinn_ros.config.learners import ArmLearnerSettings
from msoinn_ros.joint_space import SAME_ANGLE
from msoinn_ros.memory.contents import MAP, Network, Node
from msoinn_ros.memory.growth import Growth
from msoinn_ros.pipeline.learner import Input, Learner

MAP_RADIUS = 0.25  # rad; a node of the map stands for the poses this near

_STRIDE = MAP_RADIUS / 2  # between the poses of a move that are learnt
_LONGEST_TRAIL = 2000  # such poses, between two holds


class ArmLearner(Learner):
    """A pose's node stays where it was first held, so no later hold drags it from a taught step."""

    def __init__(self, modality: str, settings: ArmLearnerSettings) -> None:
        super().__init__(modality, settings, Radii(SAME_ANGLE, SAME_ANGLE, 0))
        self._stillness = settings.stillness
        self._trail: deque[tuple[np.ndarray, bool]] = deque(maxlen=_LONGEST_TRAIL)  # and: a leap?

    def _new_tracker(self) -> HoldTracker:
        self._trail.clear()
        return HoldTracker(self._layout.joint_space, self._stillness, UNSEEN_LIMIT)

    def _keep(self, latest: Input) -> None:
        """Also keep the way that the arm has come, unwrapped, and note where it was not seen."""
        space, pose = self._layout.joint_space, latest.vector
        if not self._trail:
            self._trail.append((pose, True))
        elif latest.showing == latest.stamp:  # otherwise it is holding still
            last = self._trail[-1][0]
            step = math.hypot(*space.gaps(pose, last).tolist())
            if step >= _STRIDE:
                is_unseen = latest.stamp - self._inputs[-1].stamp >= UNSEEN_LIMIT
                self._trail.append(
                    (space.align(pose, last), is_unseen or step > REACH * MAP_RADIUS)
                )
        super()._keep(latest)

    def _learn(self, network: Network, lesson: Lesson, part: Part, inputs: list[Input]) -> Growth:
        network, mapped = self._extend_map(network)
        pose = np.median([i.smoothed for i in inputs], axis=0)
        near = self._nodes.near(self._layout, pose, SAME_ANGLE)
        held = next((node for _, node in near if node.cluster != MAP), None)
        network = replace(network, inputs=network.inputs + len(inputs))
        if held is None:
            held = Node(network.next_node, network.next_node, pose, signals=0)
            network = replace(network, next_node=held.id + 1)
        held = replace(held, signals=held.signals + len(inputs), last_win=network.inputs)
        return Growth(
            self.modality, network, (*mapped, held), ((held.id,),), pose=(*pose.tolist(),)
        )

    def _extend_map(self, network: Network) -> tuple[Network, list[Node]]:
        """Learn the trail since the last hold, among the nodes that are in reach of it."""
        if len(self._trail) < 2:
            return network, []
        space, (poses, leaps) = self._layout.joint_space, zip(*self._trail, strict=True)
        self._trail = deque([(poses[-1], True)], _LONGEST_TRAIL)
        nodes = {
            node.id: replace(node, pattern=space.align(node.pattern, pose) * space.weights)
            for pose in poses
            for _, node in self._nodes.near(self._layout, pose, REACH * MAP_RADIUS)
            if node.cluster == MAP
        }
        paths = np.split(np.array(poses) * space.weights, np.flatnonzero(leaps[1:]) + 1)
        network, after, _ = self._trace(network, nodes.values(), paths, MAP_RADIUS, min_wins=1)
        changed = (n for n in after if n.id not in nodes or _has_grown(n, nodes[n.id]))
        return network, [
            replace(n, cluster=MAP, pattern=n.pattern / space.weights) for n in changed
        ]


def _has_grown(node: Node, old: Node) -> bool:
    return node.signals != old.signals or sorted(node.edges) != sorted(old.edges)
