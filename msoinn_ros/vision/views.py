"""A frame in miniature, for asking what has changed and what has not."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from msoinn_ros.vision.places import GRID, HEIGHT, WIDTH, Place

_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
_DARK = float(_LOG[20])
_MOST_RELIGHTING = 0.5  # in the logarithm of brightness
LEAST_LANDMARKS = 3
_LEAST_SLOPE = 0.25  # an edge that is nearer level than this is level alone, however strong
_KEPT_DETAIL = 0.04  # of its variance, by which the change in a detail may vary
_COLOURFUL = 0.05  # the spread of hues, in the logarithm of brightness, from which they count
_COLOUR_SLACK = 0.15  # by which colours may correlate less than brightness
_WITHOUT_GREY = np.eye(3) - 1 / 3
_NOISE, _TEXTURE = 0.06, 0.05  # a difference that means nothing, and a cell's spread


class Patch(NamedTuple):
    """A box cut from a view."""

    image: np.ndarray
    bgr: np.ndarray


class View:
    """The logarithm of a frame's brightness at 160x120, in a grid of 20x15 cells."""

    def __init__(self, stamp: int, bgr: np.ndarray) -> None:
        self.stamp = stamp
        self._agreements: WeakKeyDictionary[View, np.ndarray] = WeakKeyDictionary()
        # Area averaging is quick only for whole ratios.
        doubled = cv2.resize(bgr, (2 * WIDTH, 2 * HEIGHT))
        small = cv2.resize(doubled, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        self._bgr = cv2.blur(small, (2, 2))
        self.image: np.ndarray = cv2.LUT(cv2.cvtColor(self._bgr, cv2.COLOR_BGR2GRAY), _LOG)

    @cached_property
    def spread(self) -> np.ndarray:
        """Each cell's standard deviation."""
        return np.sqrt(np.maximum(by_cell(self.image**2) - by_cell(self.image) ** 2, 0))

    @property
    def textured(self) -> np.ndarray:
        return self.spread > _TEXTURE

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the cells with an upright edge, and of those with a level one."""
        across, down = (by_cell(np.abs(cv2.Sobel(self.image, -1, x, 1 - x))) for x in (1, 0))
        upright, level = (
            self.textured & (along > np.maximum(_TEXTURE, _LEAST_SLOPE * other))
            for along, other in ((across, down), (down, across))
        )
        return upright, level

    @property
    def landmarks(self) -> np.ndarray:
        """A mask of the cells that any motion of the camera would change, unlike a level edge."""
        return np.logical_and(*self._edges)

    @property
    def is_dark(self) -> bool:
        """Whether it shows nothing for want of light, as through a covered lens."""
        return float(self.image.mean()) < _DARK and not self.textured.any()

    @property
    def is_blank(self) -> bool:
        return not self.textured.any() and not self.is_dark

    def patch(self, place: Place) -> Patch:
        window = place.window()
        return Patch(self.image[window], self._bgr[window])

    def likeness(self, patch: Patch, place: Place, slack: float) -> float:
        """Return a patch's best correlation, from -1 to 1, within `slack` sizes of a place.

        Colour only counts against it. The box around a cut-out is mostly background, and so may
        correlate in brightness with a view that lacks the cut-out.
        """
        around = place.window(border=max(slack * max(place.width, place.height), 2.5))
        window, (height, width) = self.image[around], patch.image.shape
        if window.shape[0] < height or window.shape[1] < width:
            return 0.0
        if min(_deviation(window), _deviation(patch.image)) < _NOISE / 4:
            return 0.0  # what is flat correlates with anything
        scores = cv2.matchTemplate(window - window.mean(), patch.image, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < _COLOUR_SLACK or _deviation(hues := _hues(patch.bgr)) < _COLOURFUL:
            return best
        there = _hues(self._bgr[around][y : y + height, x : x + width])
        return min(best, correlation(hues, there) + _COLOUR_SLACK)

    def details_kept(self, before: "View", window: tuple[slice, slice]) -> tuple[np.ndarray, ...]:
        """Return masks of a window's pixels: those at an edge in `before`, and those unchanged."""
        detail = _local_variance(before.image[window])
        change = _local_variance(self.image[window] - before.image[window])
        return detail > 2 * _TEXTURE**2, change < _KEPT_DETAIL * detail

    def agrees(self, other: "View") -> np.ndarray:
        """Return a mask of the cells that show the same in `other`."""
        if other not in self._agreements:  # many things ask about the same few views
            self._agreements[other] = self._agrees(other.image)
        return self._agreements[other]

    def agrees_if_moved(self, other: "View", shift: tuple[float, float]) -> np.ndarray:
        move = np.array([[1, 0, shift[0]], [0, 1, shift[1]]], float)
        return self._agrees(cv2.warpAffine(other.image, move, (WIDTH, HEIGHT), borderValue=-9))

    def is_steady_since(self, other: "View", outside: np.ndarray) -> bool | None:
        """Tell by the cells `outside` whether the camera has stayed put; None if they cannot."""
        if np.count_nonzero(other.landmarks & outside) >= LEAST_LANDMARKS:
            # A few faint landmarks may match by chance, but a turn changes most edges across it.
            is_same = self.is_same_as(other)
            is_turned = any(share(is_same, edges & outside) < 0.4 for edges in other._edges)
            return not is_turned and share(is_same, other.landmarks & outside) >= 0.6
        changed = ~self.is_same_as(other) & other.textured & outside
        return False if np.count_nonzero(changed) >= LEAST_LANDMARKS else None

    def is_shifted(self, before: "View", cells: np.ndarray | bool = True) -> bool:
        """Tell whether the picture, within the mask `cells`, is an earlier one moved as a whole."""
        shift, textured = self.shift_from(before), cells & self.textured
        return bool(
            max(map(abs, shift)) > 2
            and textured.mean() >= 0.05
            and share(self.agrees_if_moved(before, shift), textured)
            >= 0.6
            > share(self.agrees(before), textured)
        )

    def shift_from(self, other: "View") -> tuple[float, float]:
        """Return by how many pixels the picture as a whole has moved since `other`."""
        taper = cv2.createHanningWindow((WIDTH, HEIGHT), cv2.CV_32F)
        images = (view.image - view.image.mean() for view in (other, self))
        (x, y), _ = cv2.phaseCorrelate(next(images), next(images), taper)
        return x, y

    def _agrees(self, image: np.ndarray) -> np.ndarray:
        return self._differences(image) < _NOISE + 0.6 * self.spread

    def is_same_as(self, other: "View") -> np.ndarray:
        """Like `agrees`, but with no allowance for a shift of a pixel or two."""
        return self._differences(other.image) < _NOISE / 3 + 0.3 * other.spread

    def _differences(self, image: np.ndarray) -> np.ndarray:
        difference = self.image - image
        relighting = min(max(usual_level(difference), -_MOST_RELIGHTING), _MOST_RELIGHTING)
        return by_cell(np.abs(difference - relighting))


def share(mask: np.ndarray, among: np.ndarray) -> float:
    """Return the share of the cells `among` that are in `mask`; 0 if there are none."""
    return np.count_nonzero(mask & among) / max(np.count_nonzero(among), 1)


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-3))


def _hues(bgr: np.ndarray) -> np.ndarray:
    """Return how each pixel's colour differs from the usual one, whatever the light."""
    logarithm = cv2.LUT(bgr, _LOG)
    return cv2.transform(cv2.subtract(logarithm, np.array(cv2.mean(logarithm))), _WITHOUT_GREY)


def usual_level(image: np.ndarray) -> float:
    """Return the middle one of the cells' means."""
    levels = np.sort(by_cell(image), axis=None)
    return float(levels[len(levels) // 2])


def _deviation(image: np.ndarray) -> float:
    """Like np.std, in a fraction of its time."""
    return cv2.meanStdDev(image.reshape(len(image), -1))[1].item()


def by_cell(image: np.ndarray) -> np.ndarray:
    """Return each cell's mean."""
    return cv2.resize(image, GRID, interpolation=cv2.INTER_AREA)


def _local_variance(patch: np.ndarray) -> np.ndarray:
    patch = patch - patch[0, 0]
    return cv2.blur(patch**2, (5, 5)) - cv2.blur(patch, (5, 5)) ** 2
