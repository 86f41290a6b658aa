"""The stand-in arm is as strict as joint_trajectory_controller."""

import pytest
from builtin_interfaces.msg import Duration
from rig import JOINTS, URDF
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from msoinn_ros.simulation.ros.stand_ins import KinematicArm


def point(seconds, **fields):
    due = Duration(sec=seconds)
    return JointTrajectoryPoint(**{"positions": [0.0] * 3, "time_from_start": due} | fields)


@pytest.mark.parametrize(
    ("names", "points", "fault"),
    [
        (JOINTS[:2], [point(1, positions=[0.0] * 2)], "joints"),
        (JOINTS, [], "empty"),
        (JOINTS, [point(1), point(1)], "times"),
        (JOINTS, [point(1, velocities=[0.1] * 3)], "last velocity"),
        (JOINTS, [point(1, positions=[0.0])], "number of values"),
    ],
)
def test_the_stand_in_rejects_what_the_real_controller_rejects(ros, names, points, fault):
    arm = KinematicArm("stand_in", JOINTS, URDF)
    arm._on_command(JointTrajectory(joint_names=list(names), points=points))
    arm.destroy_node()
    assert fault in arm.rejections.pop()
