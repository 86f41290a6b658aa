"""The camera's picture with what was made of it."""

import cv2
import numpy as np

from msoinn_ros.vision.region import Box

MIN_WIDTH = 320  # pixels; smaller frames are enlarged to keep the caption legible
_AMBER, _GREEN, _WHITE = np.array([0, 170, 255]), np.array([90, 210, 60]), (255, 255, 255)


def annotate(bgr: np.ndarray, box: Box | None, state: str, confidence: float) -> np.ndarray:
    """Return a copy with the box, and a caption with the state and the confidence (0 to 1)."""
    zoom = -(-MIN_WIDTH // max(bgr.shape[:2]))
    image: np.ndarray = cv2.resize(bgr, None, fx=zoom, fy=zoom)
    height, width = image.shape[:2]
    unit = max(width / 640, 0.7)
    confidence = min(max(confidence, 0), 1)
    colour = (_AMBER + confidence * (_GREEN - _AMBER)).tolist()
    line, top = round(2 * unit), max(height - round(34 * unit), 0)
    if box is not None:
        cv2.rectangle(image, [zoom * value for value in box], colour, line)
    image[top:] //= 4
    image[top : top + 2 * line, : round(confidence * width)] = colour
    caption = f"{state}  {confidence:.0%}" if box is not None else state
    origin = (round(10 * unit), height - round(9 * unit))
    cv2.putText(
        image,
        caption,
        origin,
        cv2.FONT_HERSHEY_DUPLEX,
        0.6 * unit,
        _WHITE,
        max(line // 2, 1),
        cv2.LINE_AA,
    )
    return image
