"""A BGR picture in each of the encodings that cameras send."""

import re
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
    if array := re.fullmatch(r"(\d+)([usf])c(\d)", encoding):
        bits, kind = int(array[1]), array[2].replace("s", "i")
        rows = rows_in({"1": "mono8", "3": "bgr8", "4": "bgra8"}[array[3]], bgr).astype(np.int64)
        scaled = rows / 255 if kind == "f" else (rows - 128 * (kind == "i")) << (bits - 8)
        return scaled.astype(f"<{kind}{bits // 8}")
    blue, green, red = cv2.split(bgr)
    planes = {"b": blue, "g": green, "r": red, "a": np.full_like(red, 255)}
    name = encoding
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
    if name == "nv24":
        full = np.dstack([u, v]).repeat(2, axis=0).repeat(2, axis=1)
        return np.vstack([luma, full.reshape(2 * height, width)])
    if name.startswith("nv"):
        return np.vstack([luma, chroma])
    pair = [luma, chroma.repeat(2, axis=0)]
    return np.dstack(pair[::-1] if name in ("yuv422", "uyvy") else pair).reshape(height, -1)


def image(encoding, rows=None, padding=0, **changes):
    rows = rows_in(encoding) if rows is None else rows
    padded = np.pad(rows.view(np.uint8), ((0, 0), (0, padding)), constant_values=99)
    if encoding == "nv24":  # a row of U and V is two rows long, with the padding at its end
        chroma = rows[HEIGHT:].reshape(HEIGHT, -1)
        padded[HEIGHT:] = np.pad(chroma, ((0, 0), (0, 2 * padding))).reshape(2 * HEIGHT, -1)
    fields = {"width": WIDTH, "height": HEIGHT, "step": padded.shape[1], "is_bigendian": 0}
    return SimpleNamespace(**{"encoding": encoding, "data": padded.ravel(), **fields, **changes})
