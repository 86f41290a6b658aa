"""The part of finding a sign that can run ahead of the rest, on another thread."""

import numpy as np

from msoinn_ros.vision.proposer import Proposal, Proposer
from msoinn_ros.vision.views import View

SEARCH_EVERY_NS = 190_000_000


class Frame:
    """An (h, w, 3) uint8 picture. It has `proposals` if the whole of it is to be searched."""

    def __init__(
        self, stamp: int, bgr: np.ndarray, proposals: list[Proposal] | None = None
    ) -> None:
        self.stamp, self.bgr, self.proposals = stamp, bgr, proposals
        self.view = View(stamp, bgr)


class SearchScheduler:
    """Proposes places in five frames a second."""

    def __init__(self) -> None:
        self._proposer = Proposer()
        self._last_ns: int | None = None

    def __call__(self, stamp_ns: int, bgr: np.ndarray) -> Frame:
        if self._last_ns is not None and 0 < stamp_ns - self._last_ns < SEARCH_EVERY_NS:
            return Frame(stamp_ns, bgr)
        self._last_ns = stamp_ns
        return Frame(stamp_ns, bgr, self._proposer.anywhere(bgr))
