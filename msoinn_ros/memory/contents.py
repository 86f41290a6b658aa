"""The records that a memory is made of. None ever changes; an edit puts a new one in its place.

Their fields are the stored format, which docs/memory.md describes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from msoinn_ros.association.links import State
from msoinn_ros.association.matches import Radii
from msoinn_ros.layout import POSE, Layout

MAP = -1  # the cluster of the arm's nodes that it has passed through, and not held
MOST_STEPS = 2000  # of one routine
LONGEST_DWELL = 3600.0  # s


@dataclass(frozen=True)
class Network:
    """All of one modality's M-SOINN but its nodes."""

    layout: Layout
    algorithm: str
    radii: Radii  # as its learner last had them
    next_node: int = 0  # lower ids have been used
    inputs: int = 0
    since_cleanup: int = 0  # the paper's count_p
    pinned: bool = False  # something has been learnt with this layout, so no other may replace it

    def is_comparable(self, layout: Layout, algorithm: str) -> bool:
        """Tell whether its patterns mean what those of another network do."""
        ours = self.layout
        return (ours.source, ours.names, self.algorithm) == (layout.source, layout.names, algorithm)


@dataclass(frozen=True, eq=False)
class Node:
    """An M-SOINN node. Its cluster is an entry's id, or for the arm a pose's oldest node or MAP."""

    id: int
    cluster: int
    pattern: np.ndarray  # (dim,) float64
    signals: int = 1
    error: float = 0.0
    last_win: int = 0  # the network's count of inputs
    edges: tuple[tuple[int, int, int], ...] = ()  # to older nodes: (id, age, signals)


@dataclass(frozen=True)
class Step:
    node: int | None  # of the target's cluster in which it lies; None until it has been placed
    values: tuple[float, ...] = ()  # a pose's own exact joint values, in rad or m
    dwell: float = 0.0  # s for which the arm rests there
    is_demonstrated: bool = False  # a person guided the arm here from the step before


@dataclass(frozen=True)
class Waypoint:
    """A step of the arm as people edit it, and as the commander gets it."""

    joints: Mapping[str, float]
    dwell: float = 0.0
    is_demonstrated: bool = False


@dataclass(frozen=True)
class Link:
    """What an entry leads to in one other modality."""

    steps: tuple[Step, ...]
    taught: bool = True  # a person vouched for it
    support: int = 0  # the inputs of its lessons, or the showings that were observed with it
    share: float = 1.0  # paper: of all the inputs that the entry was counted with


@dataclass(frozen=True)
class Entry:
    """A cluster of any modality but the arm, as people name and edit it."""

    id: int
    modality: str
    name: str
    state: State
    showings: int = 0
    first_seen: int = 0  # stamps, in ns; 0 if unknown
    last_seen: int = 0
    links: Mapping[str, Link] = field(default_factory=dict)  # by target modality
    interrupts: bool = False  # showing it ends a routine that is under way

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.links[POSE].steps if POSE in self.links else ()


@dataclass(frozen=True)
class EntryCopy:
    """An entry with all that belongs to it."""

    entry: Entry
    nodes: tuple[Node, ...]
    pictures: tuple[tuple[int, bytes], ...]  # (node id, JPEG)
    counts: tuple[tuple[str, int, str, int, int], ...]  # cue, its node, target, its node, count


@dataclass(frozen=True)
class HistoryItem:
    """One change, with what it takes to undo it."""

    stamp: int
    words: str  # as it was announced
    entry: int | None  # that it was about
    added: tuple[int, ...]  # entries that did not exist before it
    before: tuple[EntryCopy, ...]  # the others that it changed, as they were
