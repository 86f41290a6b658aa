"""A tilted rectangle in a frame, and the upright picture of what it holds."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

Box = tuple[int, int, int, int]  # x, y, width, height in pixels


@dataclass(frozen=True)
class Region:
    """The square from -1 to 1, carried into a frame by `axes` (2x2) and `centre` (x, y)."""

    centre: np.ndarray
    axes: np.ndarray

    @classmethod
    def whole(cls, frame: np.ndarray, fill: float = 1.0) -> "Region":
        """The middle of a frame: the share `fill` of its width and height."""
        size = np.array(frame.shape[1::-1], float)
        return cls((size - 1) / 2, np.diag(size * fill / 2))

    @cached_property
    def size(self) -> float:
        """The side of a square of the same area, in pixels."""
        (a, b), (c, d) = self.axes.tolist()
        return 2 * math.sqrt(abs(a * d - b * c))

    @cached_property
    def span(self) -> float:
        """The larger of its width and its height in the frame, in pixels, corners aside."""
        return 2 * max(math.hypot(*row) for row in self.axes.tolist())

    @cached_property
    def _point(self) -> complex:
        return complex(*self.centre)

    def distance(self, other: "Region") -> float:
        """Between the centres, in pixels."""
        return abs(self._point - other._point)

    def matches(self, other: "Region", tolerance: float) -> bool:
        """Whether centres and spans differ by less than the share `tolerance` of the span."""
        difference = max(self.distance(other), abs(self.span - other.span))
        return difference < tolerance * max(self.span, other.span)

    def square(self) -> "Region":
        """The upright square of the same centre and span."""
        return Region(self.centre, np.eye(2) * (self.span / 2))

    def upright(self) -> "Region":
        """The region without its tilt."""
        return Region(self.centre, np.diag(np.hypot(*self.axes)))

    def box(self, frame: np.ndarray) -> Box:
        """The upright box, within the frame."""
        reach, limit = np.linalg.norm(self.axes, axis=1), frame.shape[1::-1]
        x, y = np.clip(np.rint(self.centre + 0.5 - reach), 0, limit).astype(int).tolist()
        right, bottom = np.clip(np.rint(self.centre + 0.5 + reach), 0, limit).astype(int).tolist()
        return x, y, right - x, bottom - y

    def cut(self, frame: np.ndarray, side: int, fill: float) -> np.ndarray:
        """Return a (side, side, 3) picture of which the region spans the share `fill`."""
        shrinkage = self.span / (side * fill)
        halvings = (shrinkage > 1.4) + (shrinkage > 4)  # oversample, against aliasing
        large = side << halvings
        to_frame = np.empty((2, 3))
        to_frame[:, :2] = self.axes / (large * fill / 2)
        to_frame[:, 2] = self.centre - (to_frame[:, 0] + to_frame[:, 1]) * (large - 1) / 2
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpAffine(frame, to_frame, (large, large), None, flags, cv2.BORDER_REPLICATE)
        for _ in range(halvings):
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return picture
