"""Where in a frame a sign might be: one small network, run over an image pyramid."""

import math
from pathlib import Path

import cv2
import numpy as np

from msoinn_ros.vision.inputs import FINDER_STRIDE, FINDER_UNIT, flatten_light
from msoinn_ros.vision.network import WEIGHTS, Network, probability
from msoinn_ros.vision.region import Region

SEARCH_SCALE = 0.4  # a 40-pixel sign is searched for at 16 pixels
SEARCH_PIXELS = 256 * 192  # frames larger than 640x480 are scaled down further, to this
MIN_SCORE = 0.08  # from the finder network
MAX_PROPOSALS = 8
LEVEL_RATIO = 2.5
LAST_LEVEL = 36  # pixels; at this size a sign that fills the frame is within the network's range

Proposal = tuple[float, Region]  # a score from 0 to 1, and a place


def _pyramid(frame: np.ndarray, scale: float) -> list[np.ndarray]:
    height, width = frame.shape[:2]
    levels: list[np.ndarray] = []
    while not levels or min(levels[-1].shape[:2]) > LAST_LEVEL:
        size = max(round(width * scale), FINDER_STRIDE), max(round(height * scale), FINDER_STRIDE)
        # Area averaging is quick only for whole ratios.
        doubled = cv2.resize(levels[-1] if levels else frame, (2 * size[0], 2 * size[1]))
        levels.append(cv2.resize(doubled, size, interpolation=cv2.INTER_AREA))
        scale /= LEVEL_RATIO
    return levels


class Proposer:
    """Runs the finder network in the ONNX file `path`."""

    def __init__(self, path: Path = WEIGHTS / "finder.onnx") -> None:
        self._path = path
        self._networks: list[Network] = []  # one a level, as OpenCV is slow to change input size

    def __call__(self, frame: np.ndarray) -> list[Proposal]:
        """Return the few places that are worth a closer look, best first."""
        scale = min(math.sqrt(SEARCH_PIXELS / (frame.shape[0] * frame.shape[1])), SEARCH_SCALE)
        return self.scan(frame, scale, MIN_SCORE)[:MAX_PROPOSALS]

    def scan(self, frame: np.ndarray, scale: float, min_score: float) -> list[Proposal]:
        """Return every peak, best first. The largest level is the frame times `scale`."""
        peaks, min_logit = [], math.log(min_score / (1 - min_score))
        for index, level in enumerate(_pyramid(frame, scale)):
            if index == len(self._networks):
                self._networks.append(Network(self._path))
            logits, *geometry = self._networks[index](flatten_light(level))
            zoom = np.divide(frame.shape[1::-1], level.shape[1::-1])
            highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
            for row, column in np.argwhere((logits == highest) & (logits > min_logit)):
                x, y, size = (float(values[row, column]) for values in geometry)
                centre = np.array([column + x + 0.5, row + y + 0.5]) * FINDER_STRIDE * zoom - 0.5
                region = Region(centre, np.diag(zoom * FINDER_UNIT * math.exp(size) / 2))
                peaks.append((probability(logits[row, column]), region))
        return sorted(peaks, key=lambda peak: -peak[0])
