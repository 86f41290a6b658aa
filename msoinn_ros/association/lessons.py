"""A window of inputs that the learners are asked to learn."""

from collections.abc import Mapping
from dataclasses import dataclass

from msoinn_ros.stamps import SECOND

LONGEST_LESSON = 10 * SECOND


@dataclass(frozen=True)
class Part:
    """One learner's share of a lesson."""

    showing: int | None  # whose inputs to learn; None for every input in the window
    clusters: tuple[int, ...] = ()  # that they may join; none for something new
    shift: int = 0  # ns that bring its stamps onto the clock of the lesson's window
    supersedes: int | None = None  # an entry that was only seen, whose place the lesson takes


@dataclass(frozen=True)
class Lesson:
    """`start` and `end` are stamps. `parts` holds the cue first, then the target."""

    start: int
    end: int
    parts: Mapping[str, Part]
    vouched: bool = True  # a person says that each part's inputs are one thing
    continues: bool = False  # it adds further views to a lesson that has been announced
    replaces: bool = False  # the cue loses the partner that it was taught
