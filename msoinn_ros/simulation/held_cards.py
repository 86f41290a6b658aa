"""Drawn signs or a folder's photos, as cards to hold up in the drawn room."""

import math
import warnings
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation.drawn_room import FRAME
from msoinn_ros.vision.signs import SIGNS, draw_sign

MOST_PHOTOS = 1000
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".ppm", ".tif", ".tiff", ".gif")
_SMALLEST, _LARGEST = 190, 0.8  # a card's side in pixels, and as a share of the frame's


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
                photo = ImageOps.exif_transpose(image)
        if photo.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to 8
            photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
        photo = photo.convert("RGBA")
    except (OSError, ValueError, Warning, Image.DecompressionBombError) as error:
        raise MsoinnError(f"cannot read {file.name}: {error}") from None
    largest = _LARGEST * min(np.divide(FRAME, photo.size))
    zoom = min(max(_SMALLEST / min(photo.size), 1), largest)
    size = [math.ceil(zoom * side) for side in photo.size]
    return cv2.cvtColor(np.asarray(photo.resize((size[0], size[1]))), cv2.COLOR_RGBA2BGRA)
