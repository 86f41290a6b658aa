"""Drawn signs or a folder's photos, as cards that an unsteady hand holds up in a drawn room."""

import math
import warnings
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.signs import SIGNS, draw_sign, photograph

FRAME = (640, 480)
MOST_PHOTOS = 1000
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".ppm", ".tif", ".tiff", ".gif")
_SMALLEST, _LARGEST = 220, 0.9  # a card's side in pixels, and as a share of the frame's


class Cards:
    """The drawn signs, or the photos in a folder and those below it."""

    def __init__(self, folder: Path | None = None) -> None:
        self._files = _photos(folder) if folder else []
        self.names = [file.stem for file in self._files] or [n.replace("_", " ") for n in SIGNS]

    def picture(self, number: int) -> np.ndarray:
        """Return a card as (h, w, 4) uint8 BGRA, in the size at which it is held up."""
        if not 0 <= number < len(self.names):
            raise MsoinnError(f"there is no card {number}")
        return _read(self._files[number]) if self._files else draw_sign(SIGNS[number], _SMALLEST)


class Room:
    """Films a room with sensor noise."""

    def __init__(self) -> None:
        self._rng = rng = np.random.default_rng(0)
        self._empty = photograph(None, rng, FRAME, room=0)
        self._noises = rng.integers(0, 6, (5, *self._empty.shape), np.uint8)

    def film(self, card: np.ndarray | None, seconds: float) -> np.ndarray:
        """Return a BGR frame, with a BGRA card as it is held at that time."""
        frame = self._empty
        if card is not None:
            height, width = card.shape[:2]
            tilt, nearness, *drift = (math.sin(rate * seconds) for rate in (1.3, 0.9, 0.7, 1.1))
            move = cv2.getRotationMatrix2D((width / 2, height / 2), 5 * tilt, 1 + 0.06 * nearness)
            move[:, 2] = move[:, 2] + np.subtract(FRAME, (width, height)) / 2 + 10 * np.array(drift)
            held = cv2.warpAffine(card, move, FRAME)
            alpha = held[..., 3].astype(np.float32) / 255
            frame = cv2.blendLinear(cv2.cvtColor(held, cv2.COLOR_BGRA2BGR), frame, alpha, 1 - alpha)
        return cv2.add(frame, self._noises[self._rng.integers(len(self._noises))])


def _photos(folder: Path) -> list[Path]:
    found = (
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _SUFFIXES and not file.name.startswith(".") and file.is_file()
    )
    files = sorted(islice(found, MOST_PHOTOS + 1))
    if not files:
        raise MsoinnError(f"{folder} holds no photos ({', '.join(_SUFFIXES)})")
    if len(files) > MOST_PHOTOS:
        raise MsoinnError(f"{folder} holds over {MOST_PHOTOS:,} photos; name a smaller folder")
    return files


def _read(file: Path) -> np.ndarray:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(file) as image:
                image.draft(None, FRAME)
                photo = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Warning, Image.DecompressionBombError) as error:
        raise MsoinnError(f"cannot read {file.name}: {error}") from None
    largest = _LARGEST * min(np.divide(FRAME, photo.size))
    zoom = min(max(_SMALLEST / min(photo.size), 1), largest)
    size = [math.ceil(zoom * side) for side in photo.size]
    return cv2.cvtColor(np.asarray(photo.resize((size[0], size[1]))), cv2.COLOR_RGBA2BGRA)
