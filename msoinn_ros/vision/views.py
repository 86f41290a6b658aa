"""A frame in miniature, for asking what has changed and what has not."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from msoinn_ros.vision.region import Region

WIDTH, HEIGHT, _CELL = 160, 120, 8
_GRID = (WIDTH // _CELL, HEIGHT // _CELL)
_LOG = np.log(np.arange(256, dtype=np.float32) + 16)
_DARK = float(_LOG[20])
_MOST_RELIGHTING = 0.5  # in the logarithm of brightness
_LEAST_LANDMARKS = 3
_KEPT_DETAIL = 0.04  # of its variance, by which the change in a detail may vary
_KEPT_EDGE = 0.6  # the correlation, of either sign, of a cell that shows the same edges
_OTHER_LIGHT = 0.04  # a change in the logarithm of the usual brightness
_SAME_EDGES = 0.35  # the correlation of one thing's edges in two lights
_FAINT_EDGE = 0.25  # the gradient at which an edge counts for half
_COLOURFUL = 0.05  # the spread of hues, in the logarithm of brightness, from which they count
_COLOUR_SLACK = 0.15  # by which colours may correlate less than brightness
_WITHOUT_GREY = np.eye(3) - 1 / 3
_NOISE, _TEXTURE = 0.06, 0.05  # a difference that means nothing, and a cell's spread


class Place(NamedTuple):
    """An upright box in a view, by its centre and size in the view's pixels."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, region: Region, frame: np.ndarray) -> "Place":
        zoom = np.array([WIDTH / frame.shape[1], HEIGHT / frame.shape[0]])
        centre, size = (region.centre + 0.5) * zoom, 2 * np.hypot(*region.axes.T) * zoom
        return cls(*centre.tolist(), *size.tolist())

    def offset(self, other: "Place") -> float:
        """Return the largest difference in position or size, as a share of the larger size."""
        size = max(self.width, self.height, other.width, other.height)
        return max(abs(mine - theirs) for mine, theirs in zip(self, other, strict=True)) / size

    def way_to(self, other: "Place") -> float:
        """Return the distance between the centres, as a share of the larger size."""
        size = max(self.width, self.height, other.width, other.height)
        return max(abs(other.x - self.x), abs(other.y - self.y)) / size

    def shifted(self, right: float, down: float) -> "Place":
        """Return the box moved by that many of its widths and heights."""
        return self._replace(x=self.x + right * self.width, y=self.y + down * self.height)

    def encloses(self, other: "Place") -> bool:
        """Tell whether the middle of another box, over half of it each way, lies within this."""
        return (
            abs(other.x - self.x) + 0.3 * other.width <= self.width / 2
            and abs(other.y - self.y) + 0.3 * other.height <= self.height / 2
        )

    def disc(self, window: tuple[slice, slice], zoom: float = 1.0) -> np.ndarray:
        """Return a mask of the pixels of a window that lie in the box's inscribed ellipse."""
        rows, columns = np.ogrid[window]
        across, down = (columns + 0.5 - self.x) / self.width, (rows + 0.5 - self.y) / self.height
        return across**2 + down**2 <= zoom**2 / 4

    def window(self, zoom: float = 1.0, border: float = 0.0) -> tuple[slice, slice]:
        """Return the rows and the columns of the box, enlarged about its centre."""
        rows = _span(self.y, zoom * self.height / 2 + border, HEIGHT)
        return rows, _span(self.x, zoom * self.width / 2 + border, WIDTH)

    def cells(self, zoom: float, border: float = 0.0) -> np.ndarray:
        """Return a mask of the cells that the enlarged box touches."""
        mask = np.zeros(_GRID[::-1], bool)
        rows, columns = (
            slice(span.start // _CELL, -(-span.stop // _CELL)) for span in self.window(zoom, border)
        )
        mask[rows, columns] = True
        return mask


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
        return np.sqrt(np.maximum(_by_cell(self.image**2) - _by_cell(self.image) ** 2, 0))

    @property
    def textured(self) -> np.ndarray:
        return self.spread > _TEXTURE

    @cached_property
    def landmarks(self) -> np.ndarray:
        """A mask of the cells that any motion of the camera would change, unlike a level edge."""
        across, down = (_by_cell(np.abs(cv2.Sobel(self.image, -1, x, 1 - x))) for x in (1, 0))
        return self.textured & (np.minimum(across, down) > _TEXTURE)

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
        if min(window.std(), patch.image.std()) < _NOISE / 4:  # flat: it correlates with anything
            return 0.0
        scores = cv2.matchTemplate(window - window.mean(), patch.image, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < _COLOUR_SLACK or (hues := _hues(patch.bgr)).std() < _COLOURFUL:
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
        if np.count_nonzero(other.landmarks & outside) >= _LEAST_LANDMARKS:
            return share(self.is_same_as(other), other.landmarks & outside) >= 0.6
        changed = ~self.is_same_as(other) & other.textured & outside
        return False if np.count_nonzero(changed) >= _LEAST_LANDMARKS else None

    def is_relit(self, before: "View", cells: np.ndarray) -> bool:
        """Tell whether this is an earlier view in other light: above all within the mask `cells`.

        Light changes how strong edges are. Whatever stands in the way hides some and adds others.
        """
        if np.count_nonzero(before.landmarks) < _LEAST_LANDMARKS:
            return False
        shared = _by_cell(self.image * before.image) - _by_cell(self.image) * _by_cell(before.image)
        is_kept = np.abs(shared) > _KEPT_EDGE * self.spread * before.spread
        is_same = is_kept | ~(self.textured | before.textured)
        return bool(is_same.mean() >= 0.95 and share(is_same, cells) >= 0.9)

    def is_lit_like(self, other: "View") -> bool:
        return bool(abs(np.median(_by_cell(self.image - other.image))) < _OTHER_LIGHT)

    def is_only_relit_at(self, before: "View", place: Place) -> bool:
        """Tell whether the light has changed, and a place still has the edges that it had.

        Light from another side swaps light and dark, so that a shelf of books seems a new thing.
        """
        return not self.is_lit_like(before) and all(
            _edge_likeness(self.image[window], before.image[window]) > _SAME_EDGES
            for window in (place.window(), np.s_[:, :])  # and so has the room: it is no other
        )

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
        levels = np.sort(_by_cell(difference), axis=None)
        relighting = min(max(levels[len(levels) // 2], -_MOST_RELIGHTING), _MOST_RELIGHTING)
        return _by_cell(np.abs(difference - relighting))


def share(mask: np.ndarray, among: np.ndarray) -> float:
    """Return the share of the cells `among` that are in `mask`; 0 if there are none."""
    return np.count_nonzero(mask & among) / max(np.count_nonzero(among), 1)


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-3))


def _edge_likeness(first: np.ndarray, second: np.ndarray) -> float:
    ours, theirs = _edges(first), _edges(second)
    most = np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-3
    return float(np.vdot(ours, theirs).real / most)


def _edges(image: np.ndarray) -> np.ndarray:
    """Return complex numbers: twice each gradient's angle, and a length up to 1 for any edge."""
    gradient = cv2.Sobel(image, -1, 1, 0) + 1j * cv2.Sobel(image, -1, 0, 1)
    return gradient**2 / (np.abs(gradient) ** 2 + _FAINT_EDGE**2)


def _hues(bgr: np.ndarray) -> np.ndarray:
    """Return how each pixel's colour differs from the usual one, whatever the light."""
    logarithm = cv2.LUT(bgr, _LOG)
    return cv2.transform(cv2.subtract(logarithm, np.array(cv2.mean(logarithm))), _WITHOUT_GREY)


def _span(centre: float, reach: float, limit: int) -> slice:
    """Return at least two pixels, within the view."""
    start = min(max(round(centre - reach), 0), limit - 2)
    return slice(start, min(max(round(centre + reach), start + 2), limit))


def _by_cell(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, _GRID, interpolation=cv2.INTER_AREA)


def _local_variance(patch: np.ndarray) -> np.ndarray:
    patch = patch - patch[0, 0]
    return cv2.blur(patch**2, (5, 5)) - cv2.blur(patch, (5, 5)) ** 2
