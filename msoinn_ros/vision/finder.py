"""Finds the most prominent sign in a frame, and stays on it."""

import math

import cv2
import numpy as np

from msoinn_ros.vision.aligner import Aligner, Alignment, probability
from msoinn_ros.vision.inputs import FINDER_STRIDE, FINDER_UNIT, flatten_light
from msoinn_ros.vision.network import WEIGHTS, Network
from msoinn_ros.vision.region import Region

SEARCH_PIXELS = 256 * 192  # the largest level; a 40-pixel sign in 640x480 is 16 wide there
LEVEL_RATIO = 2.5
CANDIDATES = 4
MIN_SCORE = 0.3  # from the finder network
MIN_BELIEF = 0.5  # from the aligner
LOYALTY = 1.5  # how many times more prominent another sign must be to take over
MEMORY_NS = 500_000_000


def _pyramid(frame: np.ndarray) -> list[np.ndarray]:
    """Return ever smaller copies, down to one in which a sign that fills the frame is found."""
    height, width = frame.shape[:2]
    scale = min(math.sqrt(SEARCH_PIXELS / (width * height)), 0.4)
    levels: list[np.ndarray] = []
    while not levels or min(levels[-1].shape[:2]) > 36:
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        doubled = cv2.resize(levels[-1] if levels else frame, (2 * size[0], 2 * size[1]))
        levels.append(cv2.resize(doubled, size, interpolation=cv2.INTER_AREA))
        scale /= LEVEL_RATIO
    return levels


class Finder:
    """A small network proposes places over an image pyramid, and the aligner checks each."""

    def __init__(self) -> None:
        self._networks: list[Network] = []  # one a level, as OpenCV is slow to change input size
        self._align = Aligner()
        self._followed: Region | None = None
        self._followed_ns = 0

    def find(self, stamp_ns: int, frame: np.ndarray) -> Region | None:
        """Return where the most prominent sign is. Stamps tell when to forget the last one."""
        if not 0 <= stamp_ns - self._followed_ns <= MEMORY_NS:
            self._followed = None
        best, best_prominence = None, 0.0
        for score, guess in self._propose(frame):
            found = self._align(frame, guess)
            prominence = score * self._prominence(found)
            if prominence > best_prominence:
                best, best_prominence = found, prominence
        if best is None:
            return None
        self._followed, self._followed_ns = self._align(frame, best.region).region, stamp_ns
        return self._followed

    def _prominence(self, found: Alignment) -> float:
        followed = self._followed is not None and self._followed.holds(found.region.centre)
        if found.belief < MIN_BELIEF * (0.5 if followed else 1):
            return 0.0
        loyalty = LOYALTY if followed else 1
        return found.region.size * found.belief * (1 - 0.6 * found.plainness) * loyalty

    def _propose(self, frame: np.ndarray) -> list[tuple[float, Region]]:
        """Return the likeliest places with their scores, best first, one for each thing."""
        peaks = []
        for index, level in enumerate(_pyramid(frame)):
            if index == len(self._networks):
                self._networks.append(Network(WEIGHTS / "finder.onnx"))
            padded = (
                cv2.copyMakeBorder(level, 0, FINDER_STRIDE, 0, FINDER_STRIDE, cv2.BORDER_REPLICATE)
                if min(level.shape[:2]) < FINDER_STRIDE
                else level
            )
            logits, *geometry = self._networks[index](flatten_light(padded))
            scale = np.divide(frame.shape[1::-1], level.shape[1::-1])
            is_peak = (logits == cv2.dilate(logits, np.ones((3, 3), np.uint8))) & (
                logits > math.log(MIN_SCORE / (1 - MIN_SCORE))
            )
            for row, column in np.argwhere(is_peak):
                x, y, size = (float(values[row, column]) for values in geometry)
                centre = np.array([column + x + 0.5, row + y + 0.5]) * FINDER_STRIDE * scale - 0.5
                region = Region(centre, np.diag(scale * FINDER_UNIT * math.exp(size) / 2))
                peaks.append((probability(logits[row, column]), region))

        chosen: list[tuple[float, Region]] = []
        for score, region in sorted(peaks, key=lambda peak: -peak[0]):
            if len(chosen) < CANDIDATES and not any(_same(region, other) for _, other in chosen):
                chosen.append((score, region))
        return chosen


def _same(first: Region, second: Region) -> bool:
    return first.holds(second.centre) and 0.7 < first.size / second.size < 1 / 0.7
