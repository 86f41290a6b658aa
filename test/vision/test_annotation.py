import numpy as np

from msoinn_ros.vision.annotation import annotate

FRAME = np.full((480, 640, 3), 100, np.uint8)


def test_the_box_is_drawn_on_a_copy():
    image = annotate(FRAME, (100, 50, 80, 80), "recalled", 1.0)
    assert (FRAME == 100).all()
    assert (image[50, 100:180] != 100).any(axis=1).all()
    assert (image[60:120, 110:170] == 100).all()


def test_state_and_confidence_both_show():
    cases = [("recalled", 0.9), ("recalled", 0.2), ("unknown", 0.2)]
    assert len({annotate(FRAME, (0, 0, 9, 9), *case).tobytes() for case in cases}) == 3


def test_a_tiny_frame_is_enlarged_for_its_caption():
    assert annotate(FRAME[:2, :2], None, "no sign", 0).shape == (320, 320, 3)
