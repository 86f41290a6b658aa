"""A change of light makes nothing in the room arrive, and hides no real arrival."""

import cv2
import numpy as np
import pytest

from msoinn_ros.presence import Standing
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.arrivals import ArrivalTracker
from msoinn_ros.vision.places import Place
from msoinn_ros.vision.signs import draw_sign, photograph
from msoinn_ros.vision.views import View

PLACE = Place(80, 60, 26, 26)  # the middle of the frame


def room(light, spines, sign=None):
    """Return a frame with a row of books, or with a sign in front of it."""
    frame = photograph(None, np.random.default_rng(0))
    frame[180:300, 260:380] = 150
    for index, shade in enumerate(spines):
        frame[200:285, 275 + 22 * index :][:, :22] = shade
    if sign:
        card = draw_sign(sign, 104)
        np.copyto(frame[188:292, 268:372], card[..., :3], where=card[..., 3:] > 127)
    return (frame * light).astype(np.uint8)


@pytest.mark.parametrize(
    ("sign", "standing"), [(None, Standing.PRESENT), ("stop", Standing.ARRIVED)]
)
@pytest.mark.parametrize("hidden_for", [0, 5], ids=["in sight", "behind a passer-by"])
def test_light_that_swaps_bright_and_dark_brings_nothing_new(sign, standing, hidden_for):
    before, after = room(1, (60, 110, 70, 120)), room(0.7, (230, 190, 240, 180), sign)
    hidden = cv2.rectangle(after.copy(), (250, 0), (390, 480), (50, 45, 60), cv2.FILLED)
    frames = [before] * (10 - hidden_for) + [hidden] * hidden_for + [after]
    tracker = ArrivalTracker()
    for index, frame in enumerate(frames):
        tracker.observe(View(index * SECOND // 10, frame))
        if frame is not after:
            tracker.check_unseen()
    picture = cv2.resize(frames[-1][180:300, 260:380], (96, 96))
    assert tracker.identify(SECOND, PLACE, picture, evidence=8).standing is standing
