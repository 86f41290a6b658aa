"""Image messages to BGR arrays, live and from bags alike."""

import struct
from typing import Any

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError

MAX_PIXELS = 50_000_000

# ROS names a Bayer pattern by its first two rows; OpenCV by the second row, from its second pixel.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_COLOUR = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
} | {f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()}
# Encoding: bytes per sample, samples per pixel, conversion to BGR.
ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    **{
        f"{name}{8 * size}": (size, samples, conversion)
        for name, (samples, conversion) in _COLOUR.items()
        for size in (1, 2)
    },
    "8uc1": (1, 1, cv2.COLOR_GRAY2BGR),
    "8uc3": (1, 3, None),
    "8uc4": (1, 4, cv2.COLOR_BGRA2BGR),
    "yuv422": (1, 2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (1, 2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (1, 2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (1, 2, cv2.COLOR_YUV2BGR_YUY2),
    "nv12": (1, 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, 1, cv2.COLOR_YUV2BGR_NV21),
}
_DEPTH = ("16uc1", "16sc1", "32fc1", "64fc1")
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class BadFrame(MsoinnError):
    """A frame that cannot be used. The next one may be fine."""


def decode_frame(message: Any) -> np.ndarray:
    """Return the picture in a sensor_msgs Image or CompressedImage as (h, w, 3) uint8 BGR.

    The result may share memory with the message. Raises `BadFrame`.
    """
    data = np.frombuffer(message.data, np.uint8)
    if hasattr(message, "encoding"):
        return _decode_raw(message, data)
    return _decode_compressed(message.format, data)


def _refuse_depth(name: str) -> None:
    if name.lower().split(";")[0] in _DEPTH or "compresseddepth" in name.lower():
        raise BadFrame(f"this is a depth image ({name}); use the camera's colour topic")


def _check_size(width: int, height: int) -> None:
    if width * height == 0:
        raise BadFrame(f"the image is empty ({width}x{height})")
    if width * height > MAX_PIXELS:
        raise BadFrame(f"the image is {width}x{height}, over {MAX_PIXELS // 10**6} megapixels")


def _decode_raw(message: Any, data: np.ndarray) -> np.ndarray:
    encoding, width, height = message.encoding.lower(), int(message.width), int(message.height)
    _refuse_depth(message.encoding)
    if encoding not in ENCODINGS:
        raise BadFrame(f"unknown encoding {message.encoding!r}; known are {', '.join(ENCODINGS)}")
    _check_size(width, height)
    size, samples, conversion = ENCODINGS[encoding]
    planar = encoding.startswith("nv")
    if ((planar or samples == 2) and width % 2) or (planar and height % 2):
        raise BadFrame(f"a {encoding} image cannot have the odd size {width}x{height}")

    rows, row_bytes = height * 3 // 2 if planar else height, width * samples * size
    step = int(message.step) or row_bytes
    if step < row_bytes:
        raise BadFrame(
            f"step is {step}, but a row of {width} {encoding} pixels is {row_bytes} bytes"
        )
    needed = step * (rows - 1) + row_bytes
    if len(data) < needed:
        raise BadFrame(
            f"short data: {len(data)} bytes, but {width}x{height} {encoding} needs {needed}"
        )

    sample = np.dtype(f"{'>' if message.is_bigendian else '<'}u{size}")
    pixels: np.ndarray = np.ndarray(
        (rows, width, samples), sample, data, 0, (step, samples * size, size)
    )
    if size == 2:  # 10- and 12-bit sensors fill only the low bits
        pixels = (pixels >> max(int(pixels.max()).bit_length() - 8, 0)).astype(np.uint8)
    pixels = np.ascontiguousarray(pixels)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    """Walk the header's segments. OpenCV would pad a truncated picture with grey, in silence."""
    size, at = (0, 0), 2
    while at + 9 <= len(data) and data[at] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">BHBHH", data, at + 1)
        if marker in _JPEG_FRAME_MARKERS:
            size = width, height
            _check_size(*size)
        if marker == 0xDA and data.rfind(b"\xff\xd9") > at:
            return size
        at += 1 if marker == 0xFF else 2 + length
    raise BadFrame("broken JPEG: the data is truncated or damaged")


def _decode_compressed(declared: str, data: np.ndarray) -> np.ndarray:
    _refuse_depth(declared)
    payload = data.tobytes()
    if payload.startswith(b"\xff\xd8"):
        kind, size = "JPEG", _jpeg_size(payload)
    elif payload.startswith(b"\x89PNG") and len(payload) >= 24:
        kind, size = "PNG", struct.unpack_from(">II", payload, 16)
    else:
        raise BadFrame(
            f"the compressed image ({len(data)} bytes, format {declared!r}) is neither JPEG nor PNG"
        )
    _check_size(*size)
    picture = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise BadFrame(f"broken {kind}: the data is truncated or damaged")
    return picture
