"""What the benchmarks' camera sees: a room for two seconds, then a sign for two, and so on."""

import cv2
import numpy as np

from msoinn_ros.vision.signs import SIGNS, photograph

CYCLE = 4  # s
CAMERAS = ("fixed", "shaking")
_TAKES = 7  # different frames of each view


class Film:
    """Frames of 640x480 with sensor noise. A sign always trembles, as in a hand."""

    def __init__(self, camera: str, rate: int, signs: int) -> None:
        self._rate, self._rng = rate, np.random.default_rng(0)
        self.pictures = [
            self._take(view, shakes=sign is not None or camera == "shaking")
            for shown in SIGNS[:signs]
            for sign in (None, shown)
            for view in [photograph(sign, self._rng)] * _TAKES
        ]

    def place(self, number: int) -> int:
        """Return which of the `pictures` a frame is."""
        view = number // (self._rate * CYCLE // 2)
        return (view * _TAKES + number % _TAKES) % len(self.pictures)

    def _take(self, view: np.ndarray, shakes: bool) -> np.ndarray:
        if shakes:
            move = cv2.getRotationMatrix2D((320, 240), self._rng.normal(0, 1), 1)
            move[:, 2] = move[:, 2] + self._rng.normal(0, 3, 2)
            view = cv2.warpAffine(view, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        return cv2.add(view, self._rng.integers(0, 8, view.shape, np.uint8))
