"""What one learner knows, and what it answers to a lesson."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from msoinn_ros.association.pairing import Lesson
from msoinn_ros.clustering import MSoinn
from msoinn_ros.layout import Layout


@dataclass(frozen=True)
class Knowledge:
    """A network at one moment. It never changes; a lesson makes a new one."""

    layout: Layout
    algorithm: str
    state: Mapping[str, np.ndarray]

    @cached_property
    def network(self) -> MSoinn:
        """For reading only."""
        return MSoinn.from_state(self.state)

    @cached_property
    def revision(self) -> int:
        """A checksum of the network, by which two processes know that they mean the same one."""
        checksum = 0
        for key in sorted(self.state):
            checksum = zlib.crc32(self.state[key].tobytes(), checksum)
        return checksum

    @cached_property
    def clusters(self) -> dict[int, int]:
        """Each node's cluster, by node id."""
        network = self.network
        return dict(zip(network.node_ids.tolist(), network.node_clusters.tolist(), strict=True))

    def exemplar(self, cluster: int) -> tuple[int, np.ndarray]:
        """Return the id and the pattern of the cluster's node that has won most often."""
        network = self.network
        index = np.where(network.node_clusters == cluster, network.signals, -1).argmax()
        return int(network.node_ids[index]), network.patterns[index].copy()

    def without(self, clusters: set[int]) -> "Knowledge":
        if not clusters:
            return self
        network = self.network.copy()
        for cluster in sorted(clusters):
            network.remove(cluster)
        return replace(self, state=network.state())


@dataclass(frozen=True)
class Request:
    """Asks the learners in a lesson what their networks would be after it."""

    lesson: Lesson
    revisions: Mapping[str, int]  # the networks to start from
    next_ids: Mapping[str, int]  # lower node ids have been used, if only by an undone lesson


@dataclass(frozen=True)
class Answer:
    """A learner's proposal. It takes effect only if the associator saves it."""

    request: Request
    modality: str
    knowledge: Knowledge | None  # None if the learner lacks the inputs or the revision
    stamps: np.ndarray
    winners: np.ndarray  # a node id per stamp, or -1
    pictures: tuple[tuple[int, bytes], ...] = ()  # (node id, JPEG)
