"""What a learner tells the associator about each input."""

from dataclasses import dataclass

from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import JITTER, SECOND

UNSEEN_LIMIT = SECOND - JITTER  # a showing that goes unseen for this long has ended


@dataclass(frozen=True)
class Radii:
    """How to read one modality's distances."""

    same: float  # this near, an input is the very thing that was taught
    recall: float  # this near, it may cue what that thing is linked to
    margin: float  # by how much it must be nearer than anything with another answer


@dataclass(frozen=True)
class Match:
    """Where one input lies among a modality's clusters. Making it changed no network."""

    modality: str
    stamp: int
    showing: int | None  # the stamp at which its showing or hold began; None if nothing is seen
    nearest: tuple[tuple[int, float], ...]  # (cluster, distance) of those in reach, nearest first
    radii: Radii
    revision: int  # of the network that `nearest` refers to
    presence: Presence | None = None  # for a camera's sign
    taken_away: tuple[int, ...] = ()  # things that this input proves to have been
    things: tuple[int, ...] = ()  # that a camera has seen, and not yet seen gone
    pose: tuple[float, ...] = ()  # the arm's joint values
    foreign: str = ""  # the input's descriptor, if the memory has another

    @property
    def is_just_there(self) -> bool:
        """Whether a camera's thing has neither arrived nor proved to be held."""
        return self.presence is not None and self.presence.standing is Standing.PRESENT

    @property
    def thing(self) -> int | None:
        """What is in view. A camera's thing outlasts interruptions, and so its showings."""
        return self.presence.thing if self.presence else self.showing
