"""Turn a run's overview frames into a small, captioned GIF."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from msoinn_ros.stamps import SECOND

_BAR, _FONT_SIZE = 36, 19  # pixels
_BAR_COLOUR = (32, 36, 44)
_COLOURS, _SAMPLED_FRAMES = 160, 40


class Animation:
    """Plays `speed_up` times as fast as it was filmed."""

    def __init__(self, speed_up: float) -> None:
        self._speed_up = speed_up
        self.frames: list[tuple[int, np.ndarray, str]] = []

    def add(self, stamp: int, rgb: np.ndarray, caption: str) -> None:
        self.frames.append((stamp, rgb, caption))

    def save(self, path: Path) -> None:
        """One palette and no dithering keep still pixels equal, and GIF stores only changes."""
        stamps, frames, captions = zip(*self.frames, strict=True)
        pictures = list(map(_captioned, frames, captions))
        samples = np.vstack(
            [np.array(p) for p in pictures[:: len(pictures) // _SAMPLED_FRAMES + 1]]
        )
        palette = Image.fromarray(samples).quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
        centiseconds = np.rint(np.diff(stamps) / SECOND / self._speed_up * 100).astype(int)
        durations = [*(10 * centiseconds).tolist(), 500]
        first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _captioned(rgb: np.ndarray, caption: str) -> Image.Image:
    height, width = rgb.shape[:2]
    picture = Image.new("RGB", (width, height + _BAR), _BAR_COLOUR)
    picture.paste(Image.fromarray(rgb))
    font, centre = ImageFont.load_default(_FONT_SIZE), (width / 2, height + _BAR / 2)
    ImageDraw.Draw(picture).text(centre, caption, "white", font, anchor="mm")
    return picture
