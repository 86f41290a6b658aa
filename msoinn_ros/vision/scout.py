"""The part of finding a sign that can run ahead of the rest, on another thread."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.vision.glance import Glance
from msoinn_ros.vision.proposer import Proposal, Proposer

SEARCH_EVERY_NS = 190_000_000


@dataclass(frozen=True)
class Frame:
    stamp: int
    bgr: np.ndarray  # (h, w, 3) uint8
    glance: Glance | None = None
    search_is_due: bool = False
    proposals: list[Proposal] | None = None  # if they have been worked out ahead


class Scout:
    """Marks five frames a second for a search, and proposes places where one is likely.

    Where it guesses wrong, the finder does that work itself, with the same result.
    """

    def __init__(self) -> None:
        self._propose = Proposer()
        self._last_ns: int | None = None
        self._glance: Glance | None = None
        self.is_following = False  # the finder has a sign
        self.is_restless = False  # the finder is searching before a search is due

    def __call__(self, stamp_ns: int, bgr: np.ndarray) -> Frame:
        is_due = self._last_ns is None or not 0 < stamp_ns - self._last_ns < SEARCH_EVERY_NS
        if is_due:
            self._last_ns = stamp_ns
        before, self._glance = self._glance, Glance(bgr)
        if self._glance.is_like(before):
            is_likely = is_due and self.is_following
        else:
            is_likely = is_due or self.is_restless
        return Frame(stamp_ns, bgr, self._glance, is_due, self._propose(bgr) if is_likely else None)
