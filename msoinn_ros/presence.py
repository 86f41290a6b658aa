"""How a thing came to be in a camera's view, which decides what it may teach and move."""

from dataclasses import dataclass
from enum import Enum


class Standing(str, Enum):
    ARRIVED = "arrived"  # frames saw the same view without it
    WITH_VIEW = "with_view"  # the view changed with it; it arrived unless the arm caused that
    PRESENT = "present"  # it was there already, or the camera turned to it
    HELD = "held"  # it did not arrive, but has since moved against its background


@dataclass(frozen=True)
class Presence:
    """`thing` names it until it has been seen to go.

    That is the stamp of its first sighting, or of the change of view that brought it.
    """

    thing: int
    standing: Standing
