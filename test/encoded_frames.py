"""A BGR picture in each of the encodings that cameras send."""

from types import SimpleNamespace

import cv2
import numpy as np

from msoinn_ros.vision.signs import photograph

FRAME = photograph("turn_left", np.random.default_rng(0))
HEIGHT, WIDTH = FRAME.shape[:2]


def rows_in(encoding, bgr=FRAME):
    """Lay a picture out as sensor_msgs/image_encodings.hpp describes, one array row per row."""
    if encoding.endswith("16"):
        return rows_in(encoding[:-2] + "8", bgr).astype("<u2") * 257
    height, width = bgr.shape[:2]
    blue, green, red = cv2.split(bgr)
    planes = {"b": blue, "g": green, "r": red, "a": np.full_like(red, 255)}
    name = {"8uc1": "mono8", "8uc3": "bgr8", "8uc4": "bgra8"}.get(encoding, encoding)
    if name == "mono8":
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    if name.startswith("bayer_"):
        mosaic = np.empty_like(red)
        for (row, column), colour in zip(np.ndindex(2, 2), name[6:10], strict=True):
            mosaic[row::2, column::2] = planes[colour][row::2, column::2]
        return mosaic
    if name.endswith("8"):
        return np.dstack([planes[colour] for colour in name[:-1]]).reshape(height, -1)
    planar = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
    luma, (u, v) = planar[:height], planar[height:].reshape(2, height // 2, width // 2)
    chroma = np.dstack([v, u] if name == "nv21" else [u, v]).reshape(height // 2, width)
    if name.startswith("nv"):
        return np.vstack([luma, chroma])
    pair = [luma, chroma.repeat(2, axis=0)]
    return np.dstack(pair[::-1] if name in ("yuv422", "uyvy") else pair).reshape(height, -1)


def image(encoding, rows=None, padding=0, **changes):
    rows = rows_in(encoding) if rows is None else rows
    padded = np.pad(rows.view(np.uint8), ((0, 0), (0, padding)), constant_values=99)
    fields = {"width": WIDTH, "height": HEIGHT, "step": padded.shape[1], "is_bigendian": 0}
    return SimpleNamespace(**{"encoding": encoding, "data": padded.ravel(), **fields, **changes})
