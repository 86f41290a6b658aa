import weakref

import cv2
import numpy as np
import pytest

from msoinn_ros.vision.finder import Finder
from msoinn_ros.vision.prominence import Age
from msoinn_ros.vision.search_scheduler import SearchScheduler
from msoinn_ros.vision.signs import SIGNS, draw_sign, photograph

FRAME_NS = 66_000_000


def room(seed=0, size=(640, 480)):
    return photograph(None, np.random.default_rng(seed), size)


def paste(frame, name, centre, side):
    sign = draw_sign(name, side)
    x, y = centre[0] - side // 2, centre[1] - side // 2
    alpha, under = sign[..., 3:] / 255, frame[y : y + side, x : x + side]
    under[:] = sign[..., :3] * alpha + under * (1 - alpha)
    return frame


class Watcher:
    def __init__(self):
        self.schedule, self.finder = SearchScheduler(), Finder(lambda *_: Age.NEW)

    def trail(self, stamp, bgr):
        found = self.finder.find(self.schedule(stamp, bgr))
        return [(frame, sign.region) for frame, sign in found]

    def find(self, stamp, bgr):
        trail = self.trail(stamp, bgr)
        return trail[-1][1] if trail else None


def is_at(region, centre, side):
    near = region is not None and np.abs(region.centre - centre).max() < 0.12 * side
    return near and 0.8 < region.size / side < 1.15


@pytest.mark.parametrize("side", [40, 70, 110, 180, 290, 470])
def test_signs_are_found_from_small_to_filling_the_frame(side):
    rng, watcher = np.random.default_rng(side), Watcher()
    for index, name in enumerate(SIGNS):
        centre = rng.integers(side // 2, np.array([640, 480]) - side // 2)
        frame = paste(room(index), name, centre, side)
        assert is_at(watcher.find(index * 10**9, frame), centre, side), name


@pytest.mark.parametrize("size", [(96, 96), (320, 240), (480, 640), (1920, 1080)])
def test_any_frame_size_will_do(size):
    centre, side = (size[0] // 2, size[1] // 2), max(min(size) // 5, 40)
    assert is_at(Watcher().find(0, paste(room(size=size), "stop", centre, side)), centre, side)


def test_a_card_in_a_hand_yields_its_sign():
    frame = room()
    cv2.rectangle(frame, (200, 120, 220, 200), (235, 235, 235), -1)
    cv2.ellipse(frame, (440, 300), (60, 35), 30, 0, 360, (120, 150, 200), -1)
    assert is_at(Watcher().find(0, paste(frame, "speed_30", (310, 220), 150)), (310, 220), 150)


@pytest.mark.parametrize("colour", [(30, 30, 200), (25, 25, 25), (40, 150, 30)])
@pytest.mark.parametrize("shape", ["star", "arrow"])
def test_cut_outs_on_a_wall_are_found(shape, colour):
    angles = np.arange(10) * np.pi / 5
    star = np.c_[np.sin(angles), -np.cos(angles)] * np.tile([1, 0.42], 5)[:, None]
    arrow = [(-1, -0.3), (0.1, -0.3), (0.1, -0.8), (1, 0), (0.1, 0.8), (0.1, 0.3), (-1, 0.3)]
    frame = room()
    frame[60:400, 150:550] = (190, 200, 205)
    outline = np.array(star if shape == "star" else arrow) * 60 + (350, 230)
    cv2.fillPoly(frame, [outline.astype(np.int32)], colour, cv2.LINE_AA)
    assert is_at(Watcher().find(0, frame), (350, 230), 115)


def test_nothing_is_found_where_there_is_no_sign():
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    flat = [np.full((*size, 3), 128, np.uint8) for size in ((480, 640), (2, 2), (1, 900))]
    watcher = Watcher()
    for frame in [*map(room, range(40)), noise, noise // 64, noise * 0, *flat]:
        assert watcher.find(0, frame) is None


def two_signs(left_side, right_side):
    frame = paste(room(), "speed_30", (160, 240), left_side)
    return paste(frame, "speed_80", (480, 240), right_side)


def test_it_stays_on_one_of_two_similar_signs():
    watcher = Watcher()
    for index in range(10):
        frame = two_signs(*((110, 125) if index % 2 else (125, 105)))
        assert watcher.find(index * FRAME_NS, frame).centre[0] < 320


def test_a_much_nearer_sign_takes_over():
    watcher = Watcher()
    assert watcher.find(0, two_signs(90, 60)).centre[0] < 320
    assert watcher.find(3 * FRAME_NS, two_signs(90, 220)).centre[0] > 320


@pytest.mark.parametrize("stamp", [9 * 10**9, 12 * 10**9])
def test_a_gap_or_a_jump_back_ends_its_loyalty(stamp):
    watcher = Watcher()
    assert watcher.find(10 * 10**9, two_signs(125, 105)).centre[0] < 320
    assert watcher.find(stamp, two_signs(105, 125)).centre[0] > 320


def poster(name="speed_30", x=120):
    return paste(room(), name, (x, 120), 70)


def test_a_lowered_sign_is_lost_at_once():
    watcher = Watcher()
    assert watcher.find(0, poster()) is not None
    assert watcher.find(FRAME_NS, np.full((480, 640, 3), 200, np.uint8)) is None


def test_a_wall_clock_is_no_sign():
    frame, ink = room(), (30, 30, 30)
    cv2.circle(frame, (300, 200), 50, (235, 240, 240), -1, cv2.LINE_AA)
    cv2.circle(frame, (300, 200), 50, ink, 4, cv2.LINE_AA)
    marks = [(hour, 38, 45) for hour in range(12)]
    for hour, *radii in [*marks, (10, 0, 24), (2, 0, 35)]:
        ends = np.outer(radii, (np.sin(hour * np.pi / 6), -np.cos(hour * np.pi / 6)))
        cv2.polylines(frame, [np.add(ends, (300, 200)).astype(np.int32)], False, ink, 2)
    assert Watcher().find(0, frame) is None


def sightings(film):
    """Return the last word on each frame of a film: where its sign is, or None."""
    watcher, regions = Watcher(), [None] * len(film)
    for index, bgr in enumerate(film):
        for frame, region in watcher.trail(index * FRAME_NS, bgr):
            regions[frame.stamp // FRAME_NS] = region
    return regions


@pytest.mark.parametrize("light", [1, 0.15])
@pytest.mark.parametrize("onset", [1, 2, 3])
def test_a_small_sign_counts_from_the_frame_in_which_it_appears(light, onset):
    rng = np.random.default_rng(0)
    for index, name in enumerate(SIGNS):
        centre = rng.integers(30, np.array([610, 450]))
        film = [room(index)] * onset + [paste(room(index), name, centre, 44)] * (4 - onset)
        regions = sightings([cv2.convertScaleAbs(frame, alpha=light) for frame in film])
        assert regions[:onset] == [None] * onset, name
        assert all(is_at(region, centre, 44) for region in regions[onset:]), name


@pytest.mark.parametrize("side", [44, 120])
def test_a_sign_that_jumps_by_half_its_width_is_followed_in_every_frame(side):
    centres = [(300 + side // 2 * (index % 2), 200 + 5 * index) for index in range(9)]
    regions = sightings([room()] + [paste(room(), "danger", centre, side) for centre in centres])
    assert all(map(is_at, regions[1:], centres, [side] * len(centres)))


@pytest.mark.parametrize("stamp", [0, 10**10])
def test_a_sign_is_not_traced_back_across_a_jump_in_time(stamp):
    watcher = Watcher()
    assert watcher.find(10**9, room()) is None
    assert watcher.find(10**9 + FRAME_NS, poster()) is None
    assert [frame.stamp for frame, _ in watcher.trail(stamp, poster())] == [stamp]


def test_stamps_that_crawl_do_not_pile_up_frames():
    watcher, first = Watcher(), room()
    watcher.find(1, room())
    watcher.find(2, first)
    kept = weakref.ref(first)
    del first
    for stamp in range(3, 100):
        watcher.find(stamp, np.zeros((2, 2, 3), np.uint8))
    assert kept() is None
