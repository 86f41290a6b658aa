"""The same bags through `msoinn teach` and `msoinn recall`, and through separate live nodes."""

import csv
from functools import partial

import numpy as np
import pytest
from bag_writing import CAMERA, JOINT_STATES, ROS2, START, showings, write_bag
from rig import APART, open_rig
from sensor_msgs.msg import CompressedImage, JointState

from msoinn_ros.cli import main
from msoinn_ros.memory.store import MAIN
from msoinn_ros.nodes import wire
from msoinn_ros.stamps import SECOND, stamp_of
from msoinn_ros.waiting import wait_for

LESSONS = {"stop": (0.1, -0.6, 0.9), "turn_left": (0.8, 0.2, -0.3), "speed_30": (-1.0, 0.4, 0.0)}
QUESTIONS = ["speed_30", "no_entry", "stop", "turn_left", "stop"]
TEACHING = showings([*LESSONS.items(), (None, (0, 0, 0))], seconds=2)  # the last sign is seen to go
ASKING = showings([(s, (0, 0, 0)) for s in QUESTIONS], start=START + 60 * SECOND, view=1)
EXPECTED = np.array([LESSONS[sign] for sign in QUESTIONS if sign in LESSONS])


def recall_offline(bag, memory):
    table = memory / "recalls.csv"
    assert main(["recall", str(bag), "--memory", str(memory), "--out", str(table)]) == 0
    with table.open() as file:
        rows = list(csv.DictReader(file))
    return np.array(
        [[row[n] for n in ("stamp", "shoulder", "elbow", "wrist")] for row in rows], float
    )


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offline")
    teaching, asking = write_bag(folder / "teach", TEACHING), write_bag(folder / "ask", ASKING)
    for name in ("first", "second"):
        assert main(["teach", str(teaching), "--memory", str(folder / name)]) == 0
        table = recall_offline(asking, folder / name)
    return folder, table


class Lockstep:
    """Publishes entries, and as offline waits for each frame's judgement and for each save."""

    def __init__(self, rig):
        self.rig, node = rig, rig.probe
        self.outlets = {
            CAMERA: node.create_publisher(CompressedImage, CAMERA[1:], 10),
            JOINT_STATES: node.create_publisher(JointState, JOINT_STATES[1:], 10),
        }
        self._busy = [False]
        wire.BUSY.subscribe(node, self._busy.append)
        rig.camera.show(None)
        rig.arm.silent = True
        for nodes in APART[:-1]:
            rig.start(*nodes)
        warming = (
            showings([(None, (0, 0, 0))], start=START - (10_000 - 2 * n) * SECOND)
            for n in range(4000)
        )
        entries = (entry for stretch in warming for entry in stretch)
        wait_for(lambda: self._send(*next(entries)) or self._is_ready(), "the nodes", 120)

    def _is_ready(self):
        return self.rig.judgements and self.rig.client.is_ready()

    def _send(self, _, topic, message):
        self.outlets[topic].publish(bytes(ROS2.serialize_cdr(message, message.__msgtype__)))

    def _is_judged(self, stamp, frame):
        latest = self.rig.judgements[-1].stamp
        if latest > stamp:  # one old frame is only late; time has jumped back if another follows
            self._send(stamp, CAMERA, frame)
        return latest == stamp

    def play(self, entries):
        """Return a row of stamp and positions for each recall."""
        rig, count = self.rig, len(self.rig.probe.recalls)
        for stamp, topic, message in entries:
            self._send(stamp, topic, message)
            if topic == CAMERA:
                wait_for(partial(self._is_judged, stamp, message), "the frame's judgement")
                wait_for(lambda: not self._busy[-1], "the change to be saved")
        rows = []
        for recall in rig.probe.recalls[count:]:
            pose = dict(zip(recall.name, recall.position))
            rows.append(
                [stamp_of(recall, 0) / SECOND, pose["shoulder"], pose["elbow"], pose["wrist"]]
            )
        return np.array(rows)


def assert_same_recalls(found, expected):
    assert found.shape == expected.shape
    assert np.abs(found - expected)[:, 0].max() <= 0.2
    assert np.abs(found - expected)[:, 1:].max() <= 0.01


def test_offline_runs_are_identical_and_right(offline):
    folder, table = offline
    for name in (MAIN, "recalls.csv"):
        assert (folder / "first" / name).read_bytes() == (folder / "second" / name).read_bytes()
    assert table[:, 1:] == pytest.approx(EXPECTED)


def test_live_nodes_teach_and_recall_as_offline_and_share_its_memory(ros, offline, tmp_path):
    folder, table = offline
    with open_rig(tmp_path, groups=(), settings=(), urdf="") as rig:
        player = Lockstep(rig)
        rig.client.set_mode("teach")
        assert len(player.play(TEACHING)) == 0
        rig.client.set_mode("recall")
        assert_same_recalls(player.play(ASKING), table)
    assert_same_recalls(recall_offline(folder / "ask", tmp_path), table)


def test_a_looping_bag_recalls_the_same_on_every_lap(ros, offline):
    folder, table = offline
    with open_rig(folder / "first", groups=(), settings=(), urdf="") as rig:
        player = Lockstep(rig)
        for _ in range(3):
            assert_same_recalls(player.play(ASKING), table)
