"""What passes between the associator, which owns the networks, and the learners, which run them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from msoinn_ros.association.lessons import Lesson
from msoinn_ros.memory.contents import Network, Node
from msoinn_ros.memory.growth import Growth
from msoinn_ros.memory.history import Draft
from msoinn_ros.memory.memory import NETWORKS, NODES, Memory

NO_REVISION = -1


@dataclass(frozen=True)
class Request:
    """Asks the learners in a lesson how their networks would grow by it."""

    number: int
    lesson: Lesson
    revisions: Mapping[str, int]  # of the networks to start from


@dataclass(frozen=True)
class Proposal:
    """A learner's answer. It takes effect only if the associator saves it."""

    request: int
    modality: str
    growth: Growth | None  # None if the learner lacks the inputs or the revision


@dataclass(frozen=True)
class NetworkUpdate:
    """A saved change of one network, from the revision `base`, or from nothing if that is None."""

    modality: str
    base: int | None
    revision: int
    network: Network | None
    nodes: tuple[Node, ...]
    removed: tuple[int, ...] = ()


class Revisions:
    """Numbers the states of each network, from `first` on, so that both sides mean the same one."""

    def __init__(self, memory: Memory, modalities: Iterable[str], first: int) -> None:
        self._memory, self._requests = memory, count(first)
        # Those in which all that is taught stands as it does now; the last is the present one.
        self.valid = dict.fromkeys(modalities, range(first, first + 1))

    def request(self, lesson: Lesson) -> Request:
        present = {modality: self.valid[modality][-1] for modality in lesson.parts}
        return Request(next(self._requests), lesson, present)

    def whole(self, modality: str) -> NetworkUpdate:
        network, nodes = self._memory.networks.get(modality), self._memory.nodes[modality]
        return NetworkUpdate(modality, None, self.valid[modality][-1], network, (*nodes.values(),))

    def advance(self, draft: Draft) -> list[NetworkUpdate]:
        """Return the updates for a change that has just been applied."""
        updates = []
        for modality, valid in self.valid.items():
            rows = {key[2]: n for key, n in draft.change.items() if key[:2] == (NODES, modality)}
            if rows or (NETWORKS, modality) in draft.change:
                oldest = valid.start if draft.is_background else valid.stop
                self.valid[modality] = range(oldest, valid.stop + 1)
                nodes = tuple(filter(None, rows.values()))
                removed = tuple(number for number, node in rows.items() if node is None)
                network = self._memory.networks.get(modality)
                updates.append(
                    NetworkUpdate(modality, valid[-1], valid.stop, network, nodes, removed)
                )
        return updates
