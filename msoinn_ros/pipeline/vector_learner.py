"""The learner of a camera or another vector, whose inputs are compared by Euclidean distance."""

from collections import Counter

import numpy as np

from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.association.showings import ShowingTracker
from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.memory.contents import Network
from msoinn_ros.memory.growth import Growth
from msoinn_ros.pipeline.learner import Input, Learner

_LEAST_WINS = 2  # a new node that takes one input of a showing is a stray


class VectorLearner(Learner):
    """The nodes that a showing wins are tied by edges, and what edges connect is one cluster."""

    def __init__(self, modality: str, settings: LearnerSettings) -> None:
        super().__init__(modality, settings, settings.radii)
        self._tuned = settings
        self._tracker: ShowingTracker = self._new_tracker()

    def retune(self, settings: LearnerSettings) -> None:
        """Use these radii from the next input on. What has been learnt stays as it is."""
        self._tuned, self._radii = settings, settings.radii
        self._tracker.change_radius, self._tracker.leap_radius = self._showing_radii()

    def _new_tracker(self) -> ShowingTracker:
        return ShowingTracker(*self._showing_radii(), self._tuned.smoothing, self._tuned.patience)

    def _showing_radii(self) -> tuple[float, float]:
        """Return how far an input may drift, and how far it may leap, within one showing."""
        return self._tuned.scale * self._tuned.change_radius, self._radii.same

    def _learn(self, network: Network, lesson: Lesson, part: Part, inputs: list[Input]) -> Growth:
        before = [node for cluster in part.clusters for node in self._nodes.members(cluster)]
        views = np.array([i.smoothed for i in inputs])
        radius = self._tuned.scale * self._tuned.node_radius
        network, nodes, winners = self._trace(network, before, [views], radius, _LEAST_WINS)
        if lesson.vouched:
            groups = [tuple(node.id for node in nodes)]
        else:
            connected, groups = {node.id: node.cluster for node in nodes}, []
            entries = {node.id: node.cluster for node in before}
            for cluster, _ in Counter(
                connected[w] for w in winners.tolist() if w >= 0
            ).most_common():
                reached = {node for node in connected if connected[node] == cluster}
                joined = {entries[node] for node in reached if node in entries}
                reached |= {node for node in entries if entries[node] in joined}
                if group := tuple(sorted(reached.difference(*groups))):
                    groups.append(group)
        changed = tuple(node for node in nodes if any(node.id in group for group in groups))
        return Growth(self.modality, network, changed, tuple(groups), winners=winners)
