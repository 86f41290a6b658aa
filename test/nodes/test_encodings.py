"""Every image encoding, with and without row padding, recalls the same from a bag and live."""

import csv
import itertools

import numpy as np
import pytest
from bag_writing import ROS2, START, header, message, showings, write_bag
from encoded_frames import HEIGHT, WIDTH, image
from rig import open_rig
from sensor_msgs.msg import Image

from msoinn_ros.cli import main
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.frames import ENCODINGS
from msoinn_ros.waiting import wait_for

POSE, TOPIC = (0.8, 0.2, -0.3), "camera/image_raw"
EMPTY = image("bgr8", np.full((HEIGHT, 3 * WIDTH), 170, np.uint8))
FORMS = list(itertools.product(ENCODINGS, (0, 6)))


def frame(stamp, fields):
    return message("sensor_msgs/Image", header=header(stamp), **vars(fields))


def frames():
    """Yield (stamp, message) for a showing of the left turn in each form."""
    for number, (encoding, padding) in enumerate(FORMS):
        fields = image(encoding, padding=padding)
        for step in range(7):  # the first three show the view without it
            stamp = START + 3 * number * SECOND + step * SECOND * 2 // 5
            yield stamp, frame(stamp, fields if step >= 3 else EMPTY)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encodings")
    bag = write_bag(folder / "teach", showings({"turn_left": POSE, "turn_right": (0, 0, 0)}))
    assert main(["teach", str(bag), "--memory", str(folder / "memory")]) == 0
    return folder / "memory"


def test_from_a_bag(memory, tmp_path):
    bag = write_bag(tmp_path / "bag", [(stamp, f"/{TOPIC}", sent) for stamp, sent in frames()])
    table = tmp_path / "recalls.csv"
    assert main(["recall", str(bag), "--memory", str(memory), "--out", str(table)]) == 0
    with table.open() as file:
        assert [float(row["shoulder"]) for row in csv.DictReader(file)] == [POSE[0]] * len(FORMS)


def test_live_and_a_depth_image_is_named(ros, memory):
    with open_rig(memory, settings=(), groups=()) as rig:
        rig.camera.show(None)
        rig.arm.silent = True
        camera = rig.probe.create_publisher(Image, TOPIC, 1)
        rig.start("camera_features", "camera_learner", "associator")

        def is_judged(sent):
            camera.publish(bytes(ROS2.serialize_cdr(sent, sent.__msgtype__)))
            return rig.judgements and rig.judgements[-1].reason == "nothing_seen"

        stamps, blank = itertools.count(SECOND, SECOND), image("mono8", width=8, height=8)
        wait_for(lambda: is_judged(frame(next(stamps), blank)), "the nodes", 120)
        for stamp, sent in frames():
            is_judged(sent)
            wait_for(lambda at=stamp: rig.judgements[-1].stamp == at, "the frame's judgement")
        wait_for(lambda: len(rig.probe.recalls) >= len(FORMS), "a recall for each form")
        poses = [dict(zip(r.name, r.position))["shoulder"] for r in rig.probe.recalls]
        assert poses == [POSE[0]] * len(FORMS)

        is_judged(frame(stamp + SECOND, depth()))
        rig.wait_until_said("camera_features", "depth")


def depth():
    fields = image("mono16")
    fields.encoding = "16UC1"
    return fields
