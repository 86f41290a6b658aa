"""Photos without signs, from Debian's packages and scikit-image: places, and single things."""

from functools import cache

import cv2
import numpy as np
import skimage.data

from training.packages import installed

PLACES = (
    "backgrounds/*_by_*.jpg",
    "backgrounds/mate/nature/*.jpg",
    "palapeli/collection/*.jpg",
    "wallpapers/*/contents/images/2560x1600.jpg",
)
BUSY_PLACES = tuple(
    f"doc/opencv-doc/examples/data/{name}.*g"
    for name in ("aero1", "aloeL", "basketball1", "board", "building", "home", "leuven?", "stuff")
)
THINGS = tuple(
    f"tuxpaint/stamps/{kind}/**/*.png"
    for kind in ("animals", "clothes", "food", "hobbies", "household", "plants", "vehicles")
)
LONGEST = 1024  # pixels


def _within(picture: np.ndarray, longest: int) -> np.ndarray:
    scale = min(longest / max(picture.shape), 1)
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _read(patterns: tuple[str, ...], flags: int, longest: int) -> list[np.ndarray]:
    paths = [path for pattern in patterns for path in installed(pattern)]
    return [_within(np.asarray(cv2.imread(str(path), flags)), longest) for path in paths]


@cache
def places() -> list[np.ndarray]:
    """Return BGR photos. Those of people, rooms and buildings are few, so they come thrice."""
    data = skimage.data
    rgb = [data.astronaut(), data.chelsea(), data.coffee(), data.stereo_motorcycle()[0]]
    busy = [cv2.cvtColor(photo, cv2.COLOR_RGB2BGR) for photo in rgb]
    busy += _read(BUSY_PLACES, cv2.IMREAD_COLOR, LONGEST)
    return _read(PLACES, cv2.IMREAD_COLOR, LONGEST) + 3 * busy


@cache
def things() -> list[np.ndarray]:
    """Return uint8 BGRA photos of food, tools, animals and the like, without their ground."""
    pictures = _read(THINGS, cv2.IMREAD_UNCHANGED, 128)
    return [picture for picture in pictures if picture.shape[2:] == (4,)]
