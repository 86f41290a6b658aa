import numpy as np
import pytest

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.signs import SIGNS, draw_sign, photograph


def test_each_sign_is_its_own_picture_on_a_transparent_ground():
    signs = [draw_sign(name, 64) for name in SIGNS]
    assert len({sign.tobytes() for sign in signs}) == len(SIGNS)
    for sign in signs:
        assert sign.shape == (64, 64, 4)
        assert (sign[0, 0, 3], sign[32, 32, 3]) == (0, 255)


def test_the_left_arrow_points_left():
    white = draw_sign("turn_left", 100)[25:50, :, 2] > 200
    assert white[:, 15:45].sum() > white[:, 55:85].sum()


def test_a_photograph_follows_its_seed():
    first, again, other = (
        photograph("stop", np.random.default_rng(s), (320, 240)) for s in (1, 1, 2)
    )
    assert first.shape == (240, 320, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_an_unknown_sign_lists_the_known_ones():
    with pytest.raises(MsoinnError, match=r"'halt'.*stop"):
        draw_sign("halt", 64)
