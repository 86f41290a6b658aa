"""Finds the most prominent sign in a frame, and stays on it."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from msoinn_ros.vision.aligner import Aligner, Alignment
from msoinn_ros.vision.proposer import Proposal, Proposer
from msoinn_ros.vision.region import Region
from msoinn_ros.vision.search_scheduler import Frame

MAX_CHECKS = 3  # proposals given to the aligner in one search
MIN_EVIDENCE = 2.5  # log-odds, from both networks
PLAIN_DOUBT = 4.0  # a board or cut-out needs this much more, as many things resemble one
BENEFIT = 2.0  # and the followed sign this much less
PLAIN_WEIGHT = 0.4  # the prominence of a board or cut-out, beside a road sign of its size
LOYALTY = 1.3  # how many times more prominent another sign must be to take over
FAMILIAR_WEIGHT = 0.05  # the prominence of what has long been there, beside a newcomer
NEAR_TIE = 1.1  # a proposal that could win by less than this is not worth checking
MEMORY_NS = 500_000_000
MAX_UNSEARCHED = 32  # frames kept; all those between two searches, up to 170 Hz


def _is_recent(stamp_ns: int, now: Frame) -> bool:
    return 0 < now.stamp - stamp_ns <= MEMORY_NS


def _evidence(found: Alignment) -> float:
    return found.belief - PLAIN_DOUBT * found.plainness


def _loyalty(region: Region, followed: Region | None) -> float:
    return LOYALTY if followed and region.matches(followed, 0.5) else 1


def _prominence(score: float, found: Alignment, followed: Region | None) -> float:
    """Return the size, weighted by how surely it is a sign; 0 if it is too doubtful."""
    loyalty = _loyalty(found.region, followed)
    odds = score / max(1 - score, 1e-3)
    evidence = math.log(odds) + _evidence(found)
    if evidence + BENEFIT * (loyalty > 1) < MIN_EVIDENCE:
        return 0.0
    return score * found.region.size * loyalty * (1 - (1 - PLAIN_WEIGHT) * found.plainness)


class Finder:
    """Searches the frames that come with proposals, and follows its sign through the others.

    It follows a new sign backwards too, so that a showing begins with its very first frame.
    `is_familiar` tells whether a region of a frame holds something that newcomers take over from.
    """

    def __init__(self, is_familiar: Callable[[np.ndarray, Region], bool]) -> None:
        self._proposer, self._align, self._is_familiar = Proposer(), Aligner(), is_familiar
        self._followed: Region | None = None
        self._followed_ns = 0
        self._unsearched: deque[Frame] = deque(maxlen=MAX_UNSEARCHED)  # and not followed through

    def find(self, frame: Frame) -> list[tuple[Frame, Region]]:
        """Return where the sign is, after where it was in any frames that had seemed empty."""
        followed = self._followed if _is_recent(self._followed_ns, frame) else None
        if frame.proposals is None:
            found = followed and self._follow(frame.bgr, followed)
            if found is None:
                self._unsearched.append(frame)
                return []
        else:
            found = self._choose(frame.bgr, frame.proposals, followed)
        earlier = [before for before in self._unsearched if _is_recent(before.stamp, frame)]
        self._unsearched.clear()
        if found is None:
            return []
        self._followed, self._followed_ns = found, frame.stamp
        return self._trace_back(frame, found, earlier)

    def _trace_back(
        self, frame: Frame, region: Region, earlier: list[Frame]
    ) -> list[tuple[Frame, Region]]:
        trail = [(frame, region)]
        for before in reversed(earlier):
            found = self._follow(before.bgr, trail[0][1])
            if found is None:
                break
            trail.insert(0, (before, found))
        return trail

    def _follow(self, bgr: np.ndarray, followed: Region) -> Region | None:
        found = self._align(bgr, followed)
        if _evidence(found) >= MIN_EVIDENCE and found.region.matches(followed, 0.12):
            return found.region
        return self._choose(bgr, self._proposer.near(bgr, followed), followed)

    def _choose(
        self, bgr: np.ndarray, proposals: list[Proposal], followed: Region | None
    ) -> Region | None:
        """Have the aligner check the likeliest proposals, and return the most prominent sign."""
        checked: list[Region] = []
        best, best_prominence = None, 0.0
        weights = [
            FAMILIAR_WEIGHT if self._is_familiar(bgr, guess) else 1 for _, guess in proposals
        ]
        ranked = sorted(zip(weights, proposals, strict=True), key=lambda entry: -entry[0])
        for weight, (score, guess) in ranked:
            if len(checked) >= MAX_CHECKS + (weight < 1):  # one more, so that it is not lost
                continue
            most = weight * score * guess.size * _loyalty(guess, followed)
            if most < NEAR_TIE * best_prominence or any(guess.matches(c, 0.3) for c in checked):
                continue
            found = self._align(bgr, guess)
            prominence = _prominence(score, found, followed)
            checked.append(guess)
            if weight * prominence <= best_prominence:
                continue
            # A guess that spans two signs may settle on either.
            region = self._align.settle(bgr, found.region)
            if weight < 1 or any(self._is_familiar(bgr, r) for r in (found.region, region)):
                prominence *= FAMILIAR_WEIGHT
            if prominence > best_prominence:
                best, best_prominence = region, prominence
        return best
