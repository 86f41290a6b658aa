import numpy as np
import pytest

pytest.importorskip("PIL", minversion="10.1")

from PIL import Image

from msoinn_ros.simulation.animation import Animation
from msoinn_ros.stamps import SECOND


def test_frames_keep_their_colours_and_the_pace_of_their_stamps(tmp_path):
    animation, colours = Animation(speed_up=1.5), [(200, 0, 0), (0, 200, 0), (0, 0, 200)]
    for tenths, colour in zip((0, 3, 9), colours, strict=True):
        animation.add(tenths * SECOND // 10, np.full((40, 80, 3), colour, np.uint8), "words")
    animation.save(tmp_path / "run.gif")

    durations = []
    with Image.open(tmp_path / "run.gif") as gif:
        for index, colour in enumerate(colours):
            gif.seek(index)
            assert gif.convert("RGB").getpixel((5, 5)) == colour
            durations.append(gif.info["duration"])
    assert durations[1] == 2 * durations[0]
