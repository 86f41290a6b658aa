"""Where in a frame a sign might be: one small network, run over an image pyramid."""

import functools
import math
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from msoinn_ros.vision.inputs import FINDER_STRIDE, FINDER_UNIT, flatten_light
from msoinn_ros.vision.network import Network, probability
from msoinn_ros.vision.region import Region

SEARCH_SCALE = 0.4  # a 40-pixel sign is searched for at 16 pixels
SEARCH_PIXELS = 256 * 192  # frames larger than 640x480 are scaled down further, to this
MIN_SCORE = 0.08  # from the finder network
MAX_PROPOSALS = 8
LEVEL_RATIO = 2.5
LAST_LEVEL = 36  # pixels; at this size a sign that fills the frame is within the network's range
NEAR_SIDE = 64  # pixels of the window around a sign, which takes up FINDER_UNIT of them
MAX_NETWORKS = 8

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
    """Runs the finder network. Proposals come best first."""

    def __init__(self) -> None:
        # One for each size of image, as OpenCV is slow to change that.
        self._network = functools.lru_cache(MAX_NETWORKS)(lambda _: Network.shipped("finder"))

    def anywhere(self, frame: np.ndarray) -> list[Proposal]:
        """Return the few places that are worth a closer look."""
        scale = min(math.sqrt(SEARCH_PIXELS / (frame.shape[0] * frame.shape[1])), SEARCH_SCALE)
        whole, levels = Region.whole(frame), _pyramid(frame, scale)
        return _best_first(peak for level in levels for peak in self._peaks(level, whole))

    def near(self, frame: np.ndarray, place: Region) -> list[Proposal]:
        """Return where a sign may have gone from `place`, at a fraction of the cost."""
        window = Region(place.centre, np.eye(2) * place.span / 2 * NEAR_SIDE / FINDER_UNIT)
        return _best_first(self._peaks(window.cut(frame, NEAR_SIDE, 1), window))

    def _peaks(self, image: np.ndarray, window: Region) -> Iterator[Proposal]:
        """Yield the signs in a picture of an upright `window`, at their places in the frame."""
        logits, *geometry = self._network(image.shape)(flatten_light(image))
        reach = window.axes.diagonal()
        zoom, min_logit = 2 * reach / image.shape[1::-1], math.log(MIN_SCORE / (1 - MIN_SCORE))
        highest = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        for row, column in np.argwhere((logits == highest) & (logits > min_logit)):
            x, y, size = (float(values[row, column]) for values in geometry)
            offset = np.array([column + x + 0.5, row + y + 0.5]) * FINDER_STRIDE * zoom - reach
            axes = np.diag(zoom * FINDER_UNIT * math.exp(size) / 2)
            yield probability(logits[row, column]), Region(window.centre + offset, axes)


def _best_first(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: -proposal[0])[:MAX_PROPOSALS]
