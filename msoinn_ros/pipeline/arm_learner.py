"""The learner of poses, whose showings are holds."""

import numpy as np

from msoinn_ros.arm.stillness import HoldTracker
from msoinn_ros.association.matches import UNSEEN_LIMIT, Radii
from msoinn_ros.association.pairing import Lesson
from msoinn_ros.clustering import MSoinn
from msoinn_ros.config.learners import ArmLearnerSettings
from msoinn_ros.joint_space import SAME_ANGLE, JointSpace
from msoinn_ros.pipeline.knowledge import Knowledge
from msoinn_ros.pipeline.learner import Input, Learner

_NODE_RADIUS = 0.25  # rad; wider than any hold, so that a pose needs one node


class ArmLearner(Learner):
    """Compares poses joint by joint, and sets a pose's value from its latest hold."""

    def __init__(self, modality: str, settings: ArmLearnerSettings) -> None:
        super().__init__(modality, settings, Radii(SAME_ANGLE, SAME_ANGLE, 0), _NODE_RADIUS)
        self._stillness = settings.stillness

    def adopt(self, knowledge: Knowledge | None) -> None:
        super().adopt(knowledge)
        if knowledge:
            self._poses = np.asfortranarray(knowledge.network.patterns)
            self._clusters = knowledge.network.node_clusters

    def _new_tracker(self) -> HoldTracker:
        layout = self._layout
        self._space = JointSpace(layout.names, layout.continuous, layout.prismatic)
        return HoldTracker(self._space, self._stillness, UNSEEN_LIMIT)

    def _nearest(self, knowledge: Knowledge, vector: np.ndarray) -> tuple[tuple[int, float], ...]:
        if not len(self._poses):
            return ()
        distances = self._space.gaps(self._poses, vector).max(axis=1)
        best = distances.argmin()
        return ((int(self._clusters[best]), float(distances[best])),)

    def _teach(self, network: MSoinn, lesson: Lesson, inputs: list[Input]) -> np.ndarray:
        clusters = lesson.parts[self.modality].clusters
        if lesson.continues:  # the announced value stands, though the arm may be starting to leave
            value = network.patterns[network.node_ids == clusters[0]][0]
        else:
            value = np.median([i.smoothed for i in inputs], axis=0)
        for cluster in clusters:
            network.place(cluster, value)
        winners = super()._teach(network, lesson, inputs)
        network.place(network.node_clusters[network.node_ids == winners.max()].item(), value)
        return winners
