"""The frames of a camera on this machine, or of a video that plays over and over."""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError

_USUAL_RATE = 30.0  # frames a second, of a video that does not say
_LARGEST_SIDE = 1280  # pixels


class Footage:
    """Opens a device by its number, or a file. Raises `MsoinnError` if it gives no frame."""

    def __init__(self, source: int | Path) -> None:
        self._is_video = isinstance(source, Path)
        self._capture = cv2.VideoCapture(source if isinstance(source, int) else str(source))
        if not self._capture.read()[0]:
            raise MsoinnError(
                f"{source} is not a video that OpenCV can play; for photos, name their folder"
                if self._is_video
                else f"camera {source} gives no picture: is it plugged in, and not in use?"
            )

    def frames(self) -> Iterator[np.ndarray]:
        """Yield BGR frames as they are due, until the device or the file fails."""
        rate, due = self._capture.get(cv2.CAP_PROP_FPS), time.monotonic()
        period = 1 / (rate if 0 < rate <= 240 else _USUAL_RATE) if self._is_video else 0
        while (frame := self._next()) is not None:
            zoom = _LARGEST_SIDE / max(frame.shape)
            yield cv2.resize(frame, None, None, zoom, zoom, cv2.INTER_AREA) if zoom < 1 else frame
            due = max(due + period, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))

    def _next(self) -> np.ndarray | None:
        frame = self._capture.read()[1]
        if frame is None and self._is_video:
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, 0)
            frame = self._capture.read()[1]
        return frame
