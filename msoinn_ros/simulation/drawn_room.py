"""A camera's view of a plain room, in which an unsteady hand holds up a card."""

import cv2
import numpy as np

FRAME = (640, 480)
# Each as its corners, and its BGR colour.
_FURNITURE = (
    (((0, 0), (640, 0), (640, 480), (0, 480)), (206, 214, 220)),
    (((0, 0), (84, 0), (84, 352), (0, 392)), (176, 184, 192)),
    (((528, 0), (640, 0), (640, 352), (528, 352)), (172, 158, 132)),
    (((518, 0), (530, 0), (530, 352), (518, 352)), (236, 238, 238)),
    (((84, 352), (640, 352), (640, 480), (0, 480), (0, 392)), (128, 136, 146)),
    (((84, 340), (518, 340), (518, 352), (84, 352)), (236, 238, 238)),
    (((70, 402), (590, 402), (640, 450), (640, 480), (0, 480), (0, 466)), (112, 154, 192)),
)
_RATES = np.array([1.3, 0.9, 0.8, 0.7, 1.1])  # rad/s at which the hand sways, in each way


class DrawnRoom:
    def __init__(self) -> None:
        room = np.zeros((*FRAME[::-1], 3), np.uint8)
        for corners, colour in _FURNITURE:
            cv2.fillPoly(room, [np.array(corners)], colour)
        y, x = np.ogrid[-0.7 : 1.3 : FRAME[1] * 1j, -1 : 1 : FRAME[0] * 1j]  # type: ignore[misc]
        light = 1 - 0.12 * (x * x + y * y)[..., np.newaxis]
        self._empty = (cv2.GaussianBlur(room, (0, 0), 2) * light).astype(np.uint8)
        self._rng = np.random.default_rng(0)
        self._noises = self._rng.integers(0, 6, (5, *room.shape), np.uint8)

    def film(self, card: np.ndarray | None, seconds: float) -> np.ndarray:
        """Return a BGR frame with sensor noise, and a BGRA card as it is held at that time."""
        frame: np.ndarray = self._empty
        if card is not None:
            held = cv2.warpPerspective(card, _hold(card, seconds), FRAME)
            alpha = held[..., 3].astype(np.float32) / 255
            frame = cv2.blendLinear(cv2.cvtColor(held, cv2.COLOR_BGRA2BGR), frame, alpha, 1 - alpha)
        return cv2.add(frame, self._noises[self._rng.integers(len(self._noises))])


def _hold(card: np.ndarray, seconds: float) -> np.ndarray:
    """Return the (3, 3) transform from a card's pixels to the frame's."""
    tilt, nearness, slant, *drift = np.sin(_RATES * seconds)
    centred, placed = np.eye(3), np.eye(3)
    centred[:2, 2] = -np.array(card.shape[1::-1]) / 2
    slanted = np.array([[np.cos(0.3 * slant), 0, 0], [0, 1, 0], [0.0004 * slant, 0, 1]])
    placed[:2] = cv2.getRotationMatrix2D((0, 0), 5 * tilt, 1 + 0.1 * nearness)
    placed[:2, 2] = np.divide(FRAME, 2) + 10 * np.array(drift)
    return placed @ slanted @ centred
