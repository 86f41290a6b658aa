"""What an input stage hands to its learner."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.layout import Layout
from msoinn_ros.presence import Presence


@dataclass(frozen=True)
class Sample:
    stamp: int
    layout: Layout
    vector: np.ndarray | None  # None if the camera looked and saw no sign
    picture: bytes = b""  # JPEG
    doubt: str = ""  # why some of the vector is NaN, which stands for "not believed"
    presence: Presence | None = None  # for a camera's sign
    taken_away: tuple[int, ...] = ()  # things that this frame proves to have been
    things: tuple[int, ...] = ()  # that a camera has seen, and not yet seen gone
    leeway: float = 1.0  # the share of the recall radius within which it may recall
