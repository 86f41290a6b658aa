"""Tell whether anything has happened in a view, at a fraction of the cost of a search."""

import cv2
import numpy as np

_CELLS = (64, 48)  # the smallest sign that can be found covers a dozen
_MOST_CHANGE = 0.08  # of a cell's brightness, in any colour


class Glance:
    """A frame reduced to a few cells, each the mean of sixteen of its pixels."""

    def __init__(self, frame: np.ndarray) -> None:
        pixels = cv2.resize(frame, (4 * _CELLS[0], 4 * _CELLS[1]), interpolation=cv2.INTER_NEAREST)
        self._cells = cv2.resize(pixels, _CELLS, interpolation=cv2.INTER_AREA)

    def is_like(self, other: "Glance | None") -> bool:
        if other is None:
            return False
        change = cv2.absdiff(self._cells, other._cells)
        return bool((change <= np.float32(_MOST_CHANGE) * self._cells + 1).all())
