import gzip

import cv2
import numpy as np
import pytest
from classroom import RADII

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.vision.network import WEIGHTS
from msoinn_ros.vision.signs import SIGNS, photograph


def view(name="stop", seed=0):
    return photograph(name, np.random.default_rng(seed))


def test_views_of_one_sign_lie_close_and_other_signs_far():
    camera = SignCamera()
    names = np.repeat(SIGNS, 4)
    vectors = np.array(
        [camera.see(i * 10**9, view(name, i)).vector for i, name in enumerate(names)]
    )
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    same = names[:, None] == names
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert distances[same].max() < RADII.recall_radius
    assert distances[~same].min() > RADII.recall_radius + RADII.margin


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame: frame // 8,
        lambda frame: cv2.convertScaleAbs(frame, alpha=1.7),
        lambda frame: cv2.blur(frame, (11, 1)),
        lambda frame: cv2.resize(frame, None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA),
        lambda frame: cv2.resize(frame, None, fx=0.7, fy=1),
        lambda frame: cv2.warpAffine(
            frame, cv2.getRotationMatrix2D((320, 240), 12, 0.8), (640, 480)
        ),
    ],
    ids=["dark", "bright", "smeared", "far", "turned", "tilted"],
)
def test_light_blur_distance_and_tilt_change_little(spoil):
    frame = view("speed_30")
    clean, spoilt = SignCamera().see(0, frame), SignCamera().see(0, spoil(frame))
    assert np.linalg.norm(clean.vector - spoilt.vector) < 0.45


def test_the_picture_can_be_described_anew():
    seen = SignCamera().see(0, view("speed_80"))
    again = SignCamera(finder="none").see(0, seen.picture)
    assert seen.picture.shape == (96, 96, 3)
    assert np.linalg.norm(seen.vector - again.vector) < 0.2


def test_an_empty_room_gives_no_sighting_unless_the_finder_is_off():
    assert SignCamera().see(0, view(None)) is None
    assert SignCamera(finder="none").see(0, view(None)) is not None


def test_pixels_are_the_whole_frame_in_rgb():
    frame = np.zeros((480, 640, 3), np.uint8)
    frame[:, :320] = (0, 0, 255)
    seen = SignCamera("none", "pixels").see(0, frame)
    pixels = seen.vector.reshape(60, 80, 3)
    assert seen.box == (0, 0, 640, 480)
    assert pixels[30, 5] == pytest.approx([1, 0, 0])
    assert pixels[30, 75] == pytest.approx([0, 0, 0])
    assert 0 < pixels[30, 40, 0] < 1


def test_a_model_of_ones_own_is_run_and_named_by_its_content(tmp_path):
    def field(number, payload):
        return bytes([number << 3 | 2, len(payload)]) + payload

    def tensor(name, shape):
        sizes = (b"\x08\xe0\x01" if size == 224 else bytes([8, size]) for size in shape)
        dimensions = b"".join(field(1, size) for size in sizes)
        return field(1, name) + field(2, field(1, b"\x08\x01" + field(2, dimensions)))

    # The ONNX protobuf of a model that returns the mean of each channel.
    node = field(1, b"x") + field(2, b"y") + field(4, b"GlobalAveragePool")
    ends = field(11, tensor(b"x", (1, 3, 224, 224))) + field(12, tensor(b"y", (1, 3, 1, 1)))
    for name in ("a.onnx", "b.onnx"):
        (tmp_path / name).write_bytes(
            b"\x08\x06" + field(7, field(1, node) + ends) + field(8, b"\x10\x0b")
        )

    camera = SignCamera("none", str(tmp_path / "a.onnx"))
    frame = np.full((48, 64, 3), (0, 150, 200), np.uint8)
    assert camera.see(0, frame).vector == pytest.approx([0.8, 0.6, 0], abs=1e-3)
    assert camera.identity == SignCamera("none", str(tmp_path / "b.onnx")).identity
    assert len({camera.identity, SignCamera().identity, SignCamera("none", "pixels").identity}) == 3


def test_wrong_settings_name_their_cause(tmp_path):
    (tmp_path / "notes.onnx").write_text("not a model")
    (tmp_path / "empty.onnx").touch()
    (tmp_path / "small.onnx").write_bytes(
        gzip.decompress((WEIGHTS / "aligner.onnx.gz").read_bytes())
    )
    for settings, cause in [
        ({"finder": "colour"}, "network or none"),
        ({"descriptor": "hog"}, "network, pixels or an ONNX file"),
        ({"descriptor": str(tmp_path / "notes.onnx")}, "cannot load"),
        ({"descriptor": str(tmp_path / "empty.onnx")}, "empty.onnx"),
        ({"descriptor": str(tmp_path / "small.onnx")}, "1x3x224x224"),
    ]:
        with pytest.raises(MsoinnError, match=cause):
            SignCamera(**settings)


def test_the_weights_stay_under_five_megabytes():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 5_000_000
