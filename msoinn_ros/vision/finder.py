"""Finds the most prominent sign in a frame, and stays on it."""

from collections import deque
from collections.abc import Callable

import numpy as np

from msoinn_ros.vision.aligner import Aligner, Alignment
from msoinn_ros.vision.prominence import Age, is_beyond_doubt, most_prominence, prominence
from msoinn_ros.vision.proposer import Proposal, Proposer
from msoinn_ros.vision.region import Region
from msoinn_ros.vision.search_scheduler import Frame

MAX_CHECKS = 3  # proposals given to the aligner in one search
NEAR_TIE = 1.1  # a proposal that could win by less than this is not worth checking
MEMORY_NS = 500_000_000
MAX_UNSEARCHED = 32  # frames kept; all those between two searches, up to 170 Hz


def _is_recent(stamp_ns: int, now: Frame) -> bool:
    return 0 < now.stamp - stamp_ns <= MEMORY_NS


def _is_at(region: Region, followed: Region | None) -> bool:
    return followed is not None and region.matches(followed, 0.5)


class Finder:
    """Searches the frames that come with proposals, and follows its sign through the others.

    It follows a new sign backwards too, so that a showing begins with its very first frame.
    `age_of` tells how long what a region of a frame holds has been there.
    """

    def __init__(self, age_of: Callable[[np.ndarray, Region], Age]) -> None:
        self._proposer, self._align, self._age_of = Proposer(), Aligner(), age_of
        self._followed: Region | None = None
        self._followed_ns = 0
        self._unsearched: deque[Frame] = deque(maxlen=MAX_UNSEARCHED)  # and not followed through

    def find(self, frame: Frame) -> list[tuple[Frame, Alignment]]:
        """Return where the sign is, after where it was in any frames that had seemed empty."""
        followed = self._followed if _is_recent(self._followed_ns, frame) else None
        if frame.proposals is None:
            found = self._follow(frame.bgr, followed) if followed else None
            if found is None:
                self._unsearched.append(frame)
                return []
        else:
            found = self._choose(frame.bgr, frame.proposals, followed)
        earlier = [before for before in self._unsearched if _is_recent(before.stamp, frame)]
        self._unsearched.clear()
        if found is None:
            return []
        self._followed, self._followed_ns = found.region, frame.stamp
        return self._trace_back(frame, found, earlier)

    def _trace_back(
        self, frame: Frame, sign: Alignment, earlier: list[Frame]
    ) -> list[tuple[Frame, Alignment]]:
        trail = [(frame, sign)]
        for before in reversed(earlier):
            found = self._follow(before.bgr, trail[0][1].region)
            if found is None:
                break
            trail.insert(0, (before, found))
        return trail

    def _follow(self, bgr: np.ndarray, followed: Region) -> Alignment | None:
        found = self._align(bgr, followed)
        if is_beyond_doubt(found) and found.region.matches(followed, 0.12):
            return found
        return self._choose(bgr, self._proposer.near(bgr, followed), followed)

    def _choose(
        self, bgr: np.ndarray, proposals: list[Proposal], followed: Region | None
    ) -> Alignment | None:
        """Have the aligner check the likeliest proposals, and return the most prominent sign."""
        checked: list[Region] = []
        best, best_prominence = None, 0.0
        aged = [(self._age_of(bgr, guess), score, guess) for score, guess in proposals]
        for age, score, guess in sorted(aged, key=lambda entry: -entry[0].weight):
            if len(checked) >= MAX_CHECKS + (age.weight < 1):  # one more, lest it be lost
                continue
            most = most_prominence(score, guess.size, age, _is_at(guess, followed))
            if most < NEAR_TIE * best_prominence or any(guess.matches(c, 0.3) for c in checked):
                continue
            found = self._align(bgr, guess)
            is_followed = _is_at(found.region, followed)
            checked.append(guess)
            if prominence(score, found, age, is_followed) <= best_prominence:
                continue
            # A guess that spans two signs may settle on either.
            region = self._align.settle(bgr, found.region)
            if Age.LYING in (self._age_of(bgr, r) for r in (found.region, region)):
                age = Age.LYING
            if (claim := prominence(score, found, age, is_followed)) > best_prominence:
                best, best_prominence = found._replace(region=region), claim
        return best
