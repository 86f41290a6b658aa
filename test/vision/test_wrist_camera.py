"""A camera on the arm turns to the things of the room, and none of them counts as shown."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from film_set import Robot, Scene

from msoinn_ros.events import Mode
from msoinn_ros.vision.views import View

ROOM, WALL = Scene(), Scene(room=None)


@pytest.fixture(scope="module")
def memory():
    poses = {"stop": 0.5, "turn_left": -0.5, "speed_30": 0.3, "speed_80": 0.8}
    return Robot().teach(ROOM, **poses).pipeline.memory


@pytest.fixture
def robot(memory):
    return Robot(memory=memory)


def test_a_fixed_camera_takes_a_sign_while_the_arm_moves(robot):
    robot.watch(1, ROOM, lambda t: t).watch(1, ROOM.showing("stop"), lambda t: 1 + t)
    assert robot.moves == [0.5]


@pytest.mark.parametrize(
    ("room", "seconds"),
    [*itertools.product([ROOM, Scene(room=5)], [0.1, 0.6, 3]), (WALL, 0.6), (WALL, 3)],
)
@pytest.mark.parametrize("mode", [Mode.RECALL, Mode.TEACH])
def test_what_a_wrist_camera_turns_to_has_not_arrived(robot, room, seconds, mode):
    poster = room.showing("stop", 380)
    robot.pipeline.set_mode(mode)
    for _ in range(2):
        robot.watch(1.5, poster, 0)
        robot.watch(seconds, lambda t: replace(poster, pan=150 * t), lambda t: t)
        robot.watch(3.5, replace(poster, pan=150), 1)
        robot.watch(seconds, lambda t: replace(poster, pan=150 - 150 * t), lambda t: 1 - t)
    assert (robot.moves, robot.lessons) == ([], [])
    robot.pipeline.set_mode(Mode.RECALL)
    assert robot.watch(1, poster, 0).watch(1, poster.showing("turn_left")).moves == [-0.5]


@pytest.mark.parametrize(("pan", "stall"), [(-30, 0.3), (-60, 0.6), (-100, 0.2), (40, 0.3)])
def test_a_lying_card_is_not_the_shown_one_that_has_leapt(robot, pan, stall):
    room = ROOM.showing("speed_80", 110, 150, 70)
    robot.watch(2, room, 0).watch(2, room.showing("speed_30", 220, 110))
    robot.watch(stall, None, lambda t: t).watch(3, replace(room, pan=pan))
    assert robot.moves == [0.3]


@pytest.mark.parametrize("seconds", [0.4, 0.9])
def test_what_is_noticed_only_after_the_arm_has_stopped_came_with_its_turn(robot, seconds):
    there = replace(ROOM.showing("stop", 420, 120, 64), pan=150)
    robot.watch(1.5, Scene(room=5), 0).watch(0.1, Scene(room=5), 1)
    robot.watch(seconds, there.showing("danger", 240, 120, 130)).watch(2, there)
    assert robot.moves == []


@pytest.mark.parametrize("late", [-1.1, 1.1, 2, 500])
def test_a_turn_is_known_for_one_however_late_its_frames_are(robot, late):
    poster = ROOM.showing("stop", 380)
    robot.watch(3, poster, 0, late)
    robot.watch(0.2, lambda t: replace(poster, pan=20 * t), lambda t: t, late)
    robot.watch(3, replace(poster, room=5, pan=150), 1, late)
    assert robot.moves == []


@pytest.mark.parametrize(("pan", "is_steady"), [(0, True), (20, False), (45, False)])
def test_a_turn_shows_in_a_room_whose_few_landmarks_are_faint(pan, is_steady):
    room = np.full((240, 400, 3), 120, np.uint8)
    room[200:] = 190  # a counter
    room[:200, 250:] = 80  # a door
    for left in (262, 294):  # whose handles look much the same from anywhere
        for top in (36, 84, 132):
            room[top : top + 3, left : left + 8] = 50
    before, after = (View(0, room[:, left:][:, :320].copy()) for left in (0, pan))
    assert after.is_steady_since(before, np.ones_like(before.textured)) is is_steady
