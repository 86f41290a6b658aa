"""Image messages to BGR arrays, live and from bags alike."""

import io
import struct
import warnings
from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from PIL import Image

from msoinn_ros.errors import MsoinnError

MAX_PIXELS = 50_000_000

# ROS names a Bayer pattern by its first two rows; OpenCV by the second row, from its second pixel.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_COLOUR: dict[str, tuple[int, int | None]] = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
} | {f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()}
_DEPTH = ("16uc1", "16sc1", "32sc1", "32fc1", "64fc1")
_NUMBERS = {"8u": "u1", "8s": "i1", "16u": "u2", "16s": "i2", "32s": "i4", "32f": "f4", "64f": "f8"}
_PLAIN = {1: "mono", 3: "bgr", 4: "bgra"}  # what an array is taken for, by its channels
# Encoding: the type of a sample, samples per pixel, conversion to BGR.
ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}{8 * size}": (f"u{size}", *_COLOUR[name]) for name in _COLOUR for size in (1, 2)},
    **{
        f"{prefix}c{channels}": (sample, *_COLOUR[name])
        for prefix, sample in _NUMBERS.items()
        for channels, name in _PLAIN.items()
        if f"{prefix}c{channels}" not in _DEPTH
    },
    "yuv422": ("u1", 2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": ("u1", 2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": ("u1", 2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": ("u1", 2, cv2.COLOR_YUV2BGR_YUY2),
    "nv12": ("u1", 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": ("u1", 1, cv2.COLOR_YUV2BGR_NV21),
    "nv24": ("u1", 1, None),
}
_PLANAR_ROWS = {"nv12": 1.5, "nv21": 1.5, "nv24": 3}  # rows of data for each row of the picture
# BT.601, as OpenCV has it for the other YUV layouts: from (Y, U, V, 1) to (B, G, R).
_YUV_TO_BGR = np.array(
    [[1.164, 2.018, 0, -276.9], [1.164, -0.391, -0.813, 135.5], [1.164, 0, 1.596, -222.9]]
)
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
    kind, samples, conversion = ENCODINGS[encoding]
    sample = np.dtype(f"{'>' if message.is_bigendian else '<'}{kind}")
    size, depth = sample.itemsize, _PLANAR_ROWS.get(encoding, 1)
    if ((depth == 1.5 or samples == 2) and width % 2) or (depth == 1.5 and height % 2):
        raise BadFrame(f"a {encoding} image cannot have the odd size {width}x{height}")

    rows, row_bytes = int(height * depth), width * samples * size
    step = int(message.step) or row_bytes
    if len(data) == step * height and step >= row_bytes * depth:  # a step that spans all planes
        step = int(step / depth)
    if step < row_bytes:
        raise BadFrame(
            f"step is {step}, but a row of {width} {encoding} pixels is {row_bytes} bytes"
        )
    needed = step * (rows - 1) + row_bytes  # the last row may lack its padding
    if len(data) < needed:
        raise BadFrame(
            f"short data: {len(data)} bytes, but {width}x{height} {encoding} needs {needed}"
        )

    pixels: np.ndarray = np.ndarray(
        (rows, width, samples), sample, data, 0, (step, samples * size, size)
    )
    if encoding == "nv24":  # its second plane has rows of U and V, twice as long
        shape, strides = (height, width, 2), (2 * step, 2, 1)
        chroma: np.ndarray = np.ndarray(shape, sample, data, step * height, strides)
        return cv2.transform(np.dstack([pixels[:height], chroma]), _YUV_TO_BGR)
    return _to_bgr(pixels, conversion)


def _to_bgr(pixels: np.ndarray, conversion: int | None) -> np.ndarray:
    pixels = np.ascontiguousarray(pixels if pixels.dtype == np.uint8 else _to_bytes(pixels))
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def _to_bytes(pixels: np.ndarray) -> np.ndarray:
    """Scale by the range in use, as 10- and 12-bit sensors fill only the low bits."""
    if pixels.dtype.kind == "f":
        pixels = np.nan_to_num(pixels, posinf=0).clip(0, 2**31)
        pixels = np.rint(pixels * 255 if pixels.max() < 2 else pixels).astype(np.uint32)
    elif (least := int(pixels.min())) < 0:  # centred on zero
        pixels = pixels.astype(np.int64) + (1 << (-least - 1).bit_length())
    return (pixels >> max(int(pixels.max()).bit_length() - 8, 0)).astype(np.uint8)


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


def _declared_size(payload: bytes) -> tuple[str, tuple[int, int] | None]:
    """Return a picture file's kind and size without decoding it, as far as they can be told."""
    if payload.startswith(b"\xff\xd8"):
        return "JPEG", _jpeg_size(payload)
    if payload.startswith(b"\x89PNG"):
        if b"IEND" not in payload[24:]:
            raise BadFrame("broken PNG: the data is truncated")
        return "PNG", struct.unpack_from(">II", payload, 16)
    with warnings.catch_warnings(), suppress(OSError, ValueError):
        warnings.simplefilter("ignore")
        try:
            with Image.open(io.BytesIO(payload), formats=("TIFF", "WEBP", "BMP", "PPM")) as header:
                return header.format or "", header.size
        except Image.DecompressionBombError:
            raise BadFrame(f"the image is over {MAX_PIXELS // 10**6} megapixels") from None
    return "", None


def _decode_compressed(declared: str, data: np.ndarray) -> np.ndarray:
    _refuse_depth(declared)
    kind, size = _declared_size(data.tobytes())
    if size:
        _check_size(*size)
    pixels = cv2.imdecode(data, cv2.IMREAD_UNCHANGED) if len(data) else None
    if pixels is None:
        raise BadFrame(
            f"OpenCV cannot decode this {kind or 'compressed image'} "
            f"({len(data)} bytes, format {declared!r}); use the camera's raw topic, JPEG or PNG"
        )
    _check_size(*pixels.shape[1::-1])
    channels = 1 if pixels.ndim == 2 else pixels.shape[2]
    if channels not in _PLAIN:
        raise BadFrame(f"the compressed image has {channels} channels, which make no picture")
    return _to_bgr(pixels, _COLOUR[_layout(declared, channels)][1])


def _layout(declared: str, channels: int) -> str:
    """Return what a payload's channels are, by a format "ORIGINAL; CODEC compressed [STORED]"."""
    original, _, rest = declared.lower().partition(";")
    codec, _, stored = (part.strip() for part in rest.partition("compressed"))
    if not stored and (codec == "tiff" or channels == 1):  # these are stored as they came
        stored = original.strip()
    name = stored.rstrip("0123456789")
    if channels > 1 and name.startswith("rgb"):
        return "rgb" if channels == 3 else "rgba"
    return (
        name if channels == 1 and name.startswith("bayer") and name in _COLOUR else _PLAIN[channels]
    )
