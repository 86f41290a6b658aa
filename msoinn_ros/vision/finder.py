"""Finds the most prominent sign in a frame, and stays on it."""

import math

import numpy as np

from msoinn_ros.vision.aligner import Aligner, Alignment
from msoinn_ros.vision.network import WEIGHTS
from msoinn_ros.vision.proposer import Proposer
from msoinn_ros.vision.region import Region
from msoinn_ros.vision.scenery import Scenery

SEARCH_SCALE = 0.4  # a 40-pixel sign is searched for at 16 pixels
SEARCH_PIXELS = 256 * 192  # frames larger than 640x480 are scaled down further, to this
MIN_SCORE = 0.08  # from the finder network
NOTABLE = 0.2  # the score from which a place is watched as possible scenery
MAX_PROPOSALS = 8
MAX_CHECKS = 3  # proposals given to the aligner in one search
MIN_EVIDENCE = 2.5  # log-odds, from both networks
PLAIN_DOUBT = 4.0  # a board or cut-out needs this much more, as many things resemble one
BENEFIT = 2.0  # and the followed sign this much less
PLAIN_WEIGHT = 0.4  # the prominence of a board or cut-out, beside a road sign of its size
LOYALTY = 1.3  # how many times more prominent another sign must be to take over
NEAR_TIE = 1.1  # a proposal that could win by less than this is not worth checking
SEARCH_EVERY_NS = 190_000_000  # while a sign is being followed
MEMORY_NS = 500_000_000


def _evidence(found: Alignment) -> float:
    return found.belief - PLAIN_DOUBT * found.plainness


class Finder:
    """A small network proposes places, and the aligner checks and refines them."""

    def __init__(self) -> None:
        self._propose = Proposer(WEIGHTS / "finder.onnx")
        self._align = Aligner()
        self._scenery = Scenery()
        self._followed: Region | None = None
        self._followed_ns = self._searched_ns = 0

    def find(self, stamp_ns: int, frame: np.ndarray) -> Region | None:
        """Return where the most prominent sign is. Stamps tell when to forget the last one."""
        if not 0 < stamp_ns - self._followed_ns <= MEMORY_NS:
            self._followed = None
        found = self._follow(frame) if stamp_ns - self._searched_ns < SEARCH_EVERY_NS else None
        if found is None:
            found, self._searched_ns = self._search(stamp_ns, frame), stamp_ns
        if found is not None:
            self._followed, self._followed_ns = found, stamp_ns
        return found

    def _follow(self, frame: np.ndarray) -> Region | None:
        """Return the followed sign if it has hardly moved, which spares a search."""
        if self._followed is None:
            return None
        found = self._align(frame, self._followed)
        is_there = _evidence(found) >= MIN_EVIDENCE and found.region.matches(self._followed, 0.12)
        return found.region if is_there else None

    def _search(self, stamp_ns: int, frame: np.ndarray) -> Region | None:
        scale = min(math.sqrt(SEARCH_PIXELS / (frame.shape[0] * frame.shape[1])), SEARCH_SCALE)
        proposals = self._propose(frame, scale, MIN_SCORE)[:MAX_PROPOSALS]
        self._scenery.observe(
            stamp_ns, frame, [region for score, region in proposals if score > NOTABLE]
        )
        checked: list[Region] = []
        best, best_prominence = None, 0.0
        for score, guess in proposals:
            hopeless = score * guess.size * self._loyalty(guess) < NEAR_TIE * best_prominence
            repeated = any(guess.matches(other, 0.3) for other in checked)
            if hopeless or repeated or self._scenery.holds(guess):
                continue
            found = self._align(frame, guess)
            prominence = self._prominence(score, found)
            if prominence > best_prominence and not self._scenery.holds(found.region):
                best, best_prominence = found.region, prominence
            checked.append(guess)
            if len(checked) == MAX_CHECKS:
                break
        self._scenery.pass_over(best)
        return None if best is None else self._align.settle(frame, best)

    def _loyalty(self, region: Region) -> float:
        return LOYALTY if self._followed and region.matches(self._followed, 0.5) else 1

    def _prominence(self, score: float, found: Alignment) -> float:
        """Return the size, weighted by how surely it is a sign; 0 if it is too doubtful."""
        loyalty = self._loyalty(found.region)
        odds = score / max(1 - score, 1e-3)
        evidence = math.log(odds) + _evidence(found)
        if evidence + BENEFIT * (loyalty > 1) < MIN_EVIDENCE:
            return 0.0
        return score * found.region.size * loyalty * (1 - (1 - PLAIN_WEIGHT) * found.plainness)
