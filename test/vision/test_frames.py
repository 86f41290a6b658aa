import array
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from encoded_frames import FRAME, WIDTH, image, rows_in

from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.vision.frames import ENCODINGS, BadFrame, decode_frame


def compressed(data, declared="jpeg"):
    return SimpleNamespace(format=declared, data=array.array("B", data))


def encoded(extension, *options):
    return cv2.imencode(extension, FRAME, options)[1].tobytes()


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("padding", [0, 7])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_gives_the_picture(encoding, padding):
    grey = cv2.cvtColor(rows_in("mono8"), cv2.COLOR_GRAY2BGR)
    expected = grey if encoding in ("mono8", "mono16", "8uc1", "8sc1") else FRAME
    decoded = decode_frame(image(encoding, padding=padding))
    assert decoded.dtype == np.uint8
    assert difference(decoded, expected) < 1.5


def test_every_encoding_gives_the_same_sign():
    camera = SignCamera()
    expected = camera.see(0, FRAME).vector
    for encoding in ENCODINGS:
        vector = camera.see(0, decode_frame(image(encoding, padding=3))).vector
        assert np.linalg.norm(vector - expected) < 0.4, encoding


def test_live_and_recorded_data_are_alike():
    recorded = image("rgb8")
    live = image("rgb8", data=array.array("B", recorded.data.tobytes()))
    assert np.array_equal(decode_frame(live), decode_frame(recorded))


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("order", "<>")
def test_deep_samples_keep_their_brightness(bits, order):
    grey = rows_in("mono8")
    rows = (grey.astype(np.uint16) << (bits - 8)).astype(f"{order}u2")
    decoded = decode_frame(image("mono16", rows, is_bigendian=order == ">"))
    assert np.array_equal(decoded[..., 0], grey)


@pytest.mark.parametrize("declared", ["jpeg", "jpg", "", "png", "rgb8; jpeg compressed bgr8"])
def test_the_payload_is_trusted_over_the_format(declared):
    progressive = encoded(".jpg", cv2.IMWRITE_JPEG_PROGRESSIVE, 1)
    for data in (encoded(".jpg"), encoded(".jpg") + bytes(100), progressive, encoded(".png")):
        assert difference(decode_frame(compressed(data, declared)), FRAME) < 1.5


def test_every_picture_encoding_of_sensor_msgs_is_known():
    listed = "rgb8 rgba8 rgb16 rgba16 bgr8 bgra8 bgr16 bgra16 mono8 mono16 uyvy yuv422 yuyv"
    bayer = [f"bayer_{p}{bits}" for p in ("rggb", "bggr", "gbrg", "grbg") for bits in (8, 16)]
    arrays = [f"{t}c{n}" for t in ("8u", "8s", "16u", "16s", "32s", "32f", "64f") for n in (3, 4)]
    assert {*listed.split(), "yuv422_yuy2", "nv21", "nv24", *bayer, *arrays} <= ENCODINGS.keys()


@pytest.mark.parametrize(("encoding", "planes"), [("nv21", 1.5), ("nv24", 3)])
def test_a_step_may_span_all_planes(encoding, planes):
    assert difference(decode_frame(image(encoding, step=int(WIDTH * planes))), FRAME) < 1.5


RGB, GREY = FRAME[..., ::-1], rows_in("mono8")


@pytest.mark.parametrize(
    ("declared", "extension", "stored", "expected"),
    [
        ("rgb8; jpeg compressed rgb8", ".jpg", RGB, FRAME),
        ("bgr8; png compressed rgb8", ".png", RGB, FRAME),
        ("rgb16; png compressed rgb16", ".png", RGB.astype(np.uint16) << 8, FRAME),
        ("rgb16; png compressed bgr16", ".png", FRAME.astype(np.uint16) << 2, FRAME),
        ("mono16; png compressed ", ".png", GREY.astype(np.uint16) << 2, GREY[..., None]),
        ("bayer_rggb8; png compressed ", ".png", rows_in("bayer_rggb8"), FRAME),
        ("bayer_grbg16; png compressed ", ".png", rows_in("bayer_grbg16") >> 4, FRAME),
        ("bayer_gbrg8; tiff compressed ", ".tiff", rows_in("bayer_gbrg8"), FRAME),
        ("bayer_rggb8; jpeg compressed mono8", ".jpg", GREY, GREY[..., None]),
        ("rgb8; tiff compressed ", ".tiff", RGB, FRAME),
        ("rgba8; tiff compressed ", ".tiff", cv2.cvtColor(FRAME, cv2.COLOR_BGR2RGBA), FRAME),
        ("bgr16; tiff compressed ", ".tiff", FRAME.astype(np.uint16) << 8, FRAME),
        ("tiff", ".tiff", FRAME, FRAME),
        ("webp", ".webp", FRAME, FRAME),
        ("bmp", ".bmp", FRAME, FRAME),
    ],
)
def test_a_compressed_picture_is_read_as_its_format_declares(declared, extension, stored, expected):
    data = cv2.imencode(extension, np.ascontiguousarray(stored))[1]
    assert difference(decode_frame(compressed(data, declared)), expected) < 1.5


def with_thumbnail(jpeg):
    thumbnail = cv2.imencode(".jpg", FRAME[:8, :8])[1].tobytes()
    return jpeg[:2] + struct.pack(">HH", 0xFFE1, len(thumbnail) + 2) + thumbnail + jpeg[2:]


def claiming_to_be_huge(data, marker, offset, layout):
    huge = bytearray(data)
    struct.pack_into(layout, huge, data.index(marker) + offset, 8000, 8000)
    return huge


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (image("16UC1", rows_in("mono16")), "depth"),
        (image("32FC1", rows_in("bgra8")), "depth"),
        (compressed(bytes(12) + encoded(".png"), "16UC1; compressedDepth png"), "depth"),
        (image("h264", rows_in("mono8")), "unknown encoding 'h264'"),
        (image("bgr8", data=bytes(1000)), "short data: 1000 bytes"),
        (image("bgr8", step=WIDTH), "step is 640"),
        (image("bgr8", width=0), "empty"),
        (image("yuyv", width=639), "odd size"),
        (image("bgr8", width=8000, height=8000), "over 50 megapixels"),
        (compressed(claiming_to_be_huge(encoded(".jpg"), b"\xff\xc0", 5, ">HH")), "megapixels"),
        (compressed(claiming_to_be_huge(encoded(".png"), b"IHDR", 4, ">II")), "megapixels"),
        (compressed(encoded(".jpg")[:-2000]), "broken JPEG"),
        (compressed(encoded(".jpg")[:100]), "broken JPEG"),
        (compressed(with_thumbnail(encoded(".jpg"))[:-2000]), "broken JPEG"),
        (compressed(encoded(".png")[:2000]), "broken PNG"),
        (compressed(b""), "cannot decode this compressed image .0 bytes"),
        (compressed(b"\0\0\0\1gB" + bytes(99), "h264"), "format 'h264'.; use the camera's raw"),
        (compressed(encoded(".tiff"), "32FC1; tiff compressed "), "depth"),
        (compressed(cv2.imencode(".tiff", np.zeros((8000, 8000), np.uint8))[1]), "megapixels"),
    ],
)
def test_a_bad_frame_names_its_cause(message, cause):
    with pytest.raises(BadFrame, match=cause):
        decode_frame(message)
