import cv2
import numpy as np
import pytest

from msoinn_ros.vision.finder import Finder
from msoinn_ros.vision.glance import Glance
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


def find(finder, stamp, bgr):
    return finder.find(finder.scout(stamp, bgr))


def is_at(region, centre, side):
    near = region is not None and np.abs(region.centre - centre).max() < 0.12 * side
    return near and 0.8 < region.size / side < 1.15


@pytest.mark.parametrize("side", [40, 70, 110, 180, 290, 470])
def test_signs_are_found_from_small_to_filling_the_frame(side):
    rng, finder = np.random.default_rng(side), Finder()
    for index, name in enumerate(SIGNS):
        centre = rng.integers(side // 2, np.array([640, 480]) - side // 2)
        frame = paste(room(index), name, centre, side)
        assert is_at(find(finder, index * 10**9, frame), centre, side), name


@pytest.mark.parametrize("size", [(96, 96), (320, 240), (480, 640), (1920, 1080)])
def test_any_frame_size_will_do(size):
    centre, side = (size[0] // 2, size[1] // 2), max(min(size) // 5, 40)
    assert is_at(find(Finder(), 0, paste(room(size=size), "stop", centre, side)), centre, side)


def test_a_card_in_a_hand_yields_its_sign():
    frame = room()
    cv2.rectangle(frame, (200, 120, 220, 200), (235, 235, 235), -1)
    cv2.ellipse(frame, (440, 300), (60, 35), 30, 0, 360, (120, 150, 200), -1)
    assert is_at(find(Finder(), 0, paste(frame, "speed_30", (310, 220), 150)), (310, 220), 150)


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
    assert is_at(find(Finder(), 0, frame), (350, 230), 115)


def test_nothing_is_found_where_there_is_no_sign():
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    flat = [np.full((*size, 3), 128, np.uint8) for size in ((480, 640), (2, 2), (1, 900))]
    finder = Finder()
    for frame in [*map(room, range(40)), noise, noise // 64, noise * 0, *flat]:
        assert find(finder, 0, frame) is None


def two_signs(left_side, right_side):
    frame = paste(room(), "speed_30", (160, 240), left_side)
    return paste(frame, "speed_80", (480, 240), right_side)


def test_it_stays_on_one_of_two_similar_signs():
    finder = Finder()
    for index in range(10):
        frame = two_signs(*((110, 125) if index % 2 else (125, 105)))
        assert find(finder, index * FRAME_NS, frame).centre[0] < 320


def test_a_much_nearer_sign_takes_over():
    finder = Finder()
    assert find(finder, 0, two_signs(90, 60)).centre[0] < 320
    assert find(finder, 3 * FRAME_NS, two_signs(90, 220)).centre[0] > 320


@pytest.mark.parametrize("stamp", [9 * 10**9, 12 * 10**9])
def test_a_gap_or_a_jump_back_ends_its_loyalty(stamp):
    finder = Finder()
    assert find(finder, 10 * 10**9, two_signs(125, 105)).centre[0] < 320
    assert find(finder, stamp, two_signs(105, 125)).centre[0] > 320


def watch(finder, start, seconds, frame):
    """Return the x of what is found in the last of these frames, which start at `start` s."""
    for index in range(round(seconds * 15)):
        found = find(finder, round(start * 1e9) + index * FRAME_NS, frame)
    return None if found is None else round(found.centre[0], -1)


def poster(name="speed_30", x=120):
    return paste(room(), name, (x, 120), 70)


@pytest.fixture
def finder_beside_poster():
    finder = Finder()
    assert watch(finder, 0, 1, poster()) == 120
    assert watch(finder, 1, 1, paste(poster(), "stop", (400, 300), 160)) == 400
    return finder


def test_what_stayed_put_beside_a_shown_sign_is_scenery(finder_beside_poster):
    assert watch(finder_beside_poster, 2, 1, poster()) is None


def test_scenery_is_remembered_while_someone_stands_before_it(finder_beside_poster):
    assert watch(finder_beside_poster, 2, 1, room()) is None
    assert watch(finder_beside_poster, 15, 1, poster()) is None


@pytest.mark.parametrize(
    ("start", "name", "x"),
    [(2, "speed_80", 120), (2, "speed_30", 140), (40, "speed_30", 120), (0, "speed_30", 120)],
    ids=["another sign in its place", "moved", "after a long absence", "after a jump back"],
)
def test_scenery_counts_again(finder_beside_poster, start, name, x):
    assert watch(finder_beside_poster, start, 0.3, poster(name, x)) == x


def test_a_sign_held_too_far_away_beside_a_poster_is_not_scenery():
    finder, sign = Finder(), ("stop", (400, 300), 50)
    assert watch(finder, 0, 1, poster()) == 120
    assert watch(finder, 1, 1, paste(poster(), *sign)) == 120
    assert watch(finder, 2, 1, paste(room(), *sign)) == 400


def test_a_lowered_sign_is_lost_at_once():
    finder = Finder()
    assert find(finder, 0, poster()) is not None
    assert find(finder, FRAME_NS, np.full((480, 640, 3), 200, np.uint8)) is None


def test_a_wall_clock_is_no_sign():
    frame, ink = room(), (30, 30, 30)
    cv2.circle(frame, (300, 200), 50, (235, 240, 240), -1, cv2.LINE_AA)
    cv2.circle(frame, (300, 200), 50, ink, 4, cv2.LINE_AA)
    marks = [(hour, 38, 45) for hour in range(12)]
    for hour, *radii in [*marks, (10, 0, 24), (2, 0, 35)]:
        ends = np.outer(radii, (np.sin(hour * np.pi / 6), -np.cos(hour * np.pi / 6)))
        cv2.polylines(frame, [np.add(ends, (300, 200)).astype(np.int32)], False, ink, 2)
    assert find(Finder(), 0, frame) is None


@pytest.mark.parametrize("light", [1, 0.15])
def test_a_small_sign_is_found_in_the_frame_in_which_it_appears(light):
    rng = np.random.default_rng(0)
    for index, name in enumerate(SIGNS):
        finder, centre = Finder(), rng.integers(30, np.array([610, 450]))
        empty, shown = room(index), paste(room(index), name, centre, 44)
        assert find(finder, 0, cv2.convertScaleAbs(empty, alpha=light)) is None
        found = find(finder, FRAME_NS, cv2.convertScaleAbs(shown, alpha=light))
        assert is_at(found, centre, 44), name


def test_sensor_noise_is_no_change_of_view():
    noises = np.random.default_rng(0).normal(0, 3, (2, 480, 640, 3))
    first, second = (Glance(cv2.convertScaleAbs(room() + noise)) for noise in noises)
    assert first.is_like(second)


@pytest.mark.parametrize("lead", [1, 4, 30])
def test_preparing_frames_ahead_changes_no_result(lead):
    rng = np.random.default_rng(0)
    views = [photograph(name, rng) for name in (None, "stop", None, None, "danger", "parking")]
    film = [np.roll(view, shift, axis=1) for view in views for shift in (0, 0, 0, 0, 9, 3, 11)]

    def centres(lead):
        finder, waiting = Finder(), []
        for index, bgr in enumerate(film):
            waiting.append(finder.scout(index * FRAME_NS, bgr))
            while len(waiting) > (lead if index + 1 < len(film) else 0):
                found = finder.find(waiting.pop(0))
                yield found and found.centre.tolist()

    in_step = list(centres(0))
    assert sum(map(bool, in_step)) == 21
    assert list(centres(lead)) == in_step
