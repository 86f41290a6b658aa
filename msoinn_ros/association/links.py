"""What this package needs to know of a memory: each cluster's state, and what it leads to."""

from typing import NamedTuple, Protocol

from msoinn_ros.events import Code


class State(Code):
    TAUGHT = "taught"  # a person vouched for it
    OBSERVED = "observed"  # linked by co-occurrence alone
    SEEN = "seen"  # shown, and linked to nothing
    IGNORED = "ignored"  # a person said that it means nothing


class Partner(NamedTuple):
    """What a cluster is linked to in another modality."""

    cluster: int | None  # None for a pose that no cluster holds yet
    poses: tuple[tuple[float, ...], ...] = ()  # the steps, if that modality is the arm
    taught: bool = False
    share: float = 1.0  # of the cue's co-occurrences, where they were counted input by input


class Associations(Protocol):
    def state(self, modality: str, cluster: int) -> State | None:
        """Return None for a cluster of the arm, and for one that is gone."""

    def partner(self, modality: str, cluster: int, target: str) -> Partner | None: ...

    def agree(self, one: Partner, other: Partner) -> bool:
        """Tell whether two partners in one modality are the same answer."""

    def has_links(self, modality: str, target: str) -> bool: ...
