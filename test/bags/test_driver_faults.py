"""What real drivers do to joint states, descriptions and stamps teaches right, or is named."""

from dataclasses import replace

import numpy as np
import pytest
from bag_writing import (
    CAMERA,
    JOINT_STATES,
    JOINTS,
    LESSONS,
    START,
    header,
    joint_state,
    message,
    showings,
    write_bag,
)
from commands import msoinn, recalled

from msoinn_ros.stamps import SECOND

LIFT = {"stop": (0.1, 0.2, 0.3), "turn_left": (0.12, 0.2, 0.3)}
ARM = """<robot name="arm" xmlns="http://www.ros.org"><gazebo><sensor:camera/></gazebo>
  <joint name="shoulder" type="prismatic"><limit upper="1" velocity="0"/></joint>
  <joint name="elbow" type="continuous"/></robot>"""
CAMERA_MOUNTS = (
    '<robot name="camera"><joint name="mount" type="fixed"/></robot>',
    '<robot name="camera"><joint name="shoulder" type="continuous"/></robot>',
)


def poses_after(folder, entries, *options, lessons=LESSONS):
    """Teach from `entries`, and return what was said and what clean showings then recall."""
    memory = folder / "memory"
    said = msoinn("teach", write_bag(folder / "teach", entries), "--memory", memory, *options)
    rows = recalled(write_bag(folder / "recall", showings(lessons, gap=1.2)), memory)
    return said, [tuple(float(row[name]) for name in JOINTS) for row in rows]


def refusal(folder, entries):
    return msoinn("teach", write_bag(folder / "bag", entries), "--memory", folder / "no", status=2)


def with_stamps(entries, error):
    """Add `error(number)` seconds to the stamp of each frame."""
    return [
        (at, topic, replace(sent, header=header(at + round(error(number) * SECOND))))
        if topic == CAMERA
        else (at, topic, sent)
        for number, (at, topic, sent) in enumerate(entries)
    ]


def second_publisher(pose, rate, clock=0):
    times = (START + int(n * SECOND / rate) - 1000 for n in range(4 * rate))
    return [(at, JOINT_STATES, joint_state(at + clock * SECOND, pose)) for at in times]


def test_an_occasional_message_of_zeros_changes_nothing(tmp_path):
    said, poses = poses_after(tmp_path, showings() + second_publisher((0, 0, 0), rate=2))
    assert poses == list(LESSONS.values()) and "warning" not in said


@pytest.mark.parametrize(
    ("pose", "rate", "clock"),
    [((0, 0, 0), 50, 0), ((0, 0, 0), 10, 0), ((0, 0, 0), 10, 99), ((0.2, -0.6, 0.9), 200, 0)],
)
def test_publishers_that_contradict_each_other_teach_nothing(tmp_path, pose, rate, clock):
    said = refusal(tmp_path, showings() + second_publisher(pose, rate, clock))
    assert "/joint_states: the joint states contradict each other on " in said


@pytest.mark.parametrize("other", CAMERA_MOUNTS)
@pytest.mark.parametrize("topic", ["/robot_description", "/camera/robot_description"])
@pytest.mark.parametrize("later", [-1, 1])
def test_a_cameras_description_does_not_replace_the_arms(tmp_path, other, topic, later):
    descriptions = [
        (START + 1, "/robot_description", message("std_msgs/String", ARM)),
        (START + 1 + later, topic, message("std_msgs/String", other)),
    ]
    _, poses = poses_after(tmp_path, showings(LIFT) + descriptions, lessons=LIFT)
    assert poses == list(LIFT.values())


@pytest.mark.parametrize("offset", [-1.0, -0.7, -0.4, 0.4, 0.7, 1.0])
def test_a_camera_whose_stamps_are_steadily_off_teaches_each_sign_its_own_pose(tmp_path, offset):
    entries = with_stamps(showings(seconds=1.4), lambda _: offset)
    assert poses_after(tmp_path, entries)[1] == list(LESSONS.values())


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (lambda _: -3, "clocks are offset"),
        (lambda _: 1000, "clocks are offset"),
        (lambda n: np.random.default_rng(n).uniform(-1, 1), "stamps jump about"),
    ],
)
def test_worse_stamps_are_named_with_a_setting_that_works(tmp_path, error, words):
    entries, setting = with_stamps(showings(), error), "associator.stamps=arrival"
    said = refusal(tmp_path, entries)
    assert words in said and setting in said
    assert poses_after(tmp_path, entries, "--set", setting)[1] == list(LESSONS.values())
