"""Routines and collision checks through the real nodes, each in a process of its own."""

import signal
from contextlib import suppress

import numpy as np
import pytest
from commands import msoinn
from rig import APART, JOINTS, SETTINGS, open_rig, picture
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.store import load_memory
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.simulation.ros.stand_ins import KinematicGripper
from msoinn_ros.waiting import wait_for

BRISK = (*SETTINGS, "arm_commander.speed=0.8", "arm_commander.path_tolerance=0.4")
GRIPPER = ("arm_commander.grippers=finger", "arm_commander.gripper_squeeze=-0.1")
# A ball on an arm that turns and slides upwards, and a post that stands in its way.
URDF = """<robot name="rig"><link name="base"/><link name="a"/><link name="b"/>
  <link name="ball"><collision><origin xyz="0.5 0 0"/>
    <geometry><sphere radius="0.02"/></geometry></collision></link>{}</robot>""".format(
    "".join(
        f"""<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>
        <axis xyz="{axis}"/>
        <limit lower="-{reach}" upper="{reach}" velocity="1" effort="1"/></joint>"""
        for name, kind, parent, child, axis, reach in (
            ("shoulder", "revolute", "base", "a", "0 0 1", 2),
            ("slide", "prismatic", "a", "b", "0 0 1", 0.1),
            ("wrist", "continuous", "b", "ball", "1 0 0", 9),
        )
    )
)
POST = "arm_commander.obstacles=post box size 0.2 0.04 0.04 at 0.5 0 -0.02"


def begin_recording(rig, sign):
    rig.clear_view()
    rig.client.set_mode("record")
    rig.camera.show(picture(sign))
    rig.wait_until_said("associator", "recording")
    rig.camera.show(picture(None))


def test_a_routine_is_recorded_replayed_with_its_gripper_and_not_lost_at_ctrl_c(ros, tmp_path):
    with open_rig(tmp_path, groups=(), settings=(*BRISK, *GRIPPER)) as rig:
        gripper, published, client = KinematicGripper(rig.namespace, "finger"), [], rig.client
        gripper.place([0.6])
        gripper.create_subscription(JointTrajectory, wire.RECALLED_TRAJECTORY, published.append, 1)
        with spinning(gripper):
            nodes = rig.start(*(node for (node,) in APART))
            rig.wait_until_ready()
            rig.teach("turn_left", [0, 0, 0])
            begin_recording(rig, "stop")
            rig.arm.guide([0.5, 0, 0], 1)
            gripper.guide([0.2], 0.5)
            rig.arm.guide([0.5, 0, 2], 1.5)
            client.set_mode("recall")
            assert client.wait_for("learnt", reason="recorded", timeout=30).steps == 4

            rig.arm.guide([0, 0, 0], 1.5)
            gripper.guide([0.6], 0.5)
            gripper.stop = 0.3
            client.enable_motion()
            rig.recall("stop")
            wait_for(lambda: gripper.accepted, "the gripper's command")
            assert rig.arm.position == pytest.approx([0.5, 0, 0], abs=0.015)
            rig.camera.show(picture("turn_left"))
            assert client.wait_for("refused", timeout=30).reason == "in_routine"
            client.wait_for("arrived", timeout=60)
            assert [*rig.arm.position, *gripper.position] == pytest.approx(
                [0.5, 0, 2, 0.3], abs=0.015
            )
            assert (published[0].joint_names, len(published[0].points)) == ([*JOINTS, "finger"], 4)

            begin_recording(rig, "danger")
            rig.arm.guide([0, 0, 2], 1)
            nodes.send_signal(signal.SIGINT)
            assert nodes.wait(30) == 0
    assert sorted(len(entry.steps) for entry in load_memory(tmp_path).entries.values()) == [1, 2, 4]


def test_the_arm_is_refused_a_way_through_a_post_and_goes_round_once_it_has_been_shown_how(
    ros, tmp_path
):
    pytest.importorskip("pinocchio")
    settings = (*BRISK, POST, "arm_commander.linear_speed=0.06")
    with open_rig(tmp_path, APART, settings, URDF) as rig:
        client = rig.client
        rig.teach("stop", [0.6, 0, 0])
        rig.teach("turn_left", [-0.6, 0, 0])
        rig.clear_view()
        assert client.enable_motion() == "motion is on"
        rig.recall("stop")
        refusal = client.wait_for("refused", timeout=30)
        assert (
            refusal.reason == "collision" and "ball" in refusal.detail and "post" in refusal.detail
        )
        check = ("memory", "check", "--memory", tmp_path, f"--set={POST}")
        (tmp_path / "arm.urdf").write_text(URDF)
        check += ("--urdf", tmp_path / "arm.urdf")
        assert "sign 0 cannot be reached from sign 1" in msoinn(*check, status=1)

        client.stop()
        for pose in ([-0.6, 0.08, 0], [0.6, 0.08, 0], [0.6, 0, 0]):
            rig.arm.guide(pose, 1.5)
        rig.kill("arm_commander")  # so that it has to ask for the whole map
        rig.start("arm_commander")
        rig.wait_until_ready()
        rig.clear_view()
        assert "0 obstructions among 2 entries" in msoinn(*check)
        rig.arm.trail.clear()

        def is_enabled():
            with suppress(MsoinnError):
                return client.enable_motion()

        wait_for(is_enabled, "the new commander to hear all its inputs")
        rig.recall("turn_left")
        client.wait_for("arrived", timeout=60)
        trail = np.array([pose for _, pose in rig.arm.trail])
        assert trail[np.abs(trail[:, 0]) < 0.04, 1].min() > 0.02
