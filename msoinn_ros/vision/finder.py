"""Finds the most prominent sign in a frame, and stays on it."""

import math

import numpy as np

from msoinn_ros.vision.aligner import Aligner, Alignment
from msoinn_ros.vision.glance import Glance
from msoinn_ros.vision.proposer import Proposer
from msoinn_ros.vision.region import Region
from msoinn_ros.vision.scenery import Scenery
from msoinn_ros.vision.scout import Frame, Scout

NOTABLE = 0.2  # the score from which a place is watched as possible scenery
MAX_CHECKS = 3  # proposals given to the aligner in one search
MIN_EVIDENCE = 2.5  # log-odds, from both networks
PLAIN_DOUBT = 4.0  # a board or cut-out needs this much more, as many things resemble one
BENEFIT = 2.0  # and the followed sign this much less
PLAIN_WEIGHT = 0.4  # the prominence of a board or cut-out, beside a road sign of its size
LOYALTY = 1.3  # how many times more prominent another sign must be to take over
NEAR_TIE = 1.1  # a proposal that could win by less than this is not worth checking
MEMORY_NS = 500_000_000
LONGEST_REST_NS = 990_000_000  # between searches of an empty view that stays the same


def _evidence(found: Alignment) -> float:
    return found.belief - PLAIN_DOUBT * found.plainness


class Finder:
    """A small network proposes places, and the aligner checks and refines them."""

    def __init__(self) -> None:
        self.scout = Scout()  # makes the frames for `find`, and may run ahead of it
        self._propose, self._align, self._scenery = Proposer(), Aligner(), Scenery()
        self._followed: Region | None = None
        self._empty: Glance | None = None  # the last view searched, if it had no sign
        self._followed_ns = self._searched_ns = 0

    def find(self, frame: Frame) -> Region | None:
        """Return where the most prominent sign is. Stamps tell when to forget the last one."""
        if not 0 < frame.stamp - self._followed_ns <= MEMORY_NS:
            self._followed = None
        glance = None if self._followed else frame.glance
        may_rest = 0 < frame.stamp - self._searched_ns < LONGEST_REST_NS
        if may_rest and glance and glance.is_like(self._empty):
            return None
        found = None
        if not frame.search_is_due:
            found = self._follow(frame.bgr)
            self.scout.is_restless = found is None
        if found is None:
            found, self._searched_ns = self._search(frame), frame.stamp
            self._empty = None if found else glance
        self.scout.is_following = found is not None
        if found:
            self._followed, self._followed_ns = found, frame.stamp
        return found

    def _follow(self, bgr: np.ndarray) -> Region | None:
        """Return the followed sign if it has hardly moved, which spares a search."""
        if self._followed is None:
            return None
        found = self._align(bgr, self._followed)
        is_there = _evidence(found) >= MIN_EVIDENCE and found.region.matches(self._followed, 0.12)
        return found.region if is_there else None

    def _search(self, frame: Frame) -> Region | None:
        proposals = self._propose(frame.bgr) if frame.proposals is None else frame.proposals
        notable = [region for score, region in proposals if score > NOTABLE]
        self._scenery.observe(frame.stamp, frame.bgr, notable)
        checked: list[Region] = []
        best, best_prominence = None, 0.0
        for score, guess in proposals:
            hopeless = score * guess.size * self._loyalty(guess) < NEAR_TIE * best_prominence
            repeated = any(guess.matches(other, 0.3) for other in checked)
            if hopeless or repeated or self._scenery.holds(guess):
                continue
            found = self._align(frame.bgr, guess)
            prominence = self._prominence(score, found)
            if prominence > best_prominence and not self._scenery.holds(found.region):
                best, best_prominence = found.region, prominence
            checked.append(guess)
            if len(checked) == MAX_CHECKS:
                break
        self._scenery.pass_over(best)
        return None if best is None else self._align.settle(frame.bgr, best)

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
