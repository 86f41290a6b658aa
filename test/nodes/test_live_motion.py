"""The commander in its own process, against a controller that is as strict as the real one."""

import math
import signal
from contextlib import suppress

import numpy as np
import pytest
from rig import APART, JOINTS, NODES, SETTINGS, open_rig, picture
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.operator import wait_for
from msoinn_ros.stamps import SECOND

NEAR, FAR, BEYOND = [0.2, 0.005, 3.141], [1.5, 0.0, -3.0], [2.2, 0.0, 0.0]
HOME = [0.0, 0.0, -3.0]
LOWER, UPPER, SPEED = [-2, -0.1, -math.inf], [2, 0.1, math.inf], [0.25, 0.02, 0.25]


@pytest.fixture(scope="module")
def taught(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory"), APART) as rig:
        rig.arm.garble = flicker_around_pi
        rig.teach("stop", NEAR)
        del rig.arm.garble
        rig.teach("turn_left", FAR)
        rig.teach("give_way", BEYOND)
        yield rig


def flicker_around_pi(message):
    message.position[2] *= (-1) ** (message.header.stamp.nanosec // 30_000_000)
    return [message]


@pytest.fixture
def rig(taught):
    """The arm at home with motion off. Every command that a test causes must keep the limits."""
    for node in NODES:
        if taught.processes[node].poll() is not None:
            taught.start(node)
    arm = taught.arm
    arm.frozen, arm.silent, arm.clock_offset = False, False, 0
    taught.camera.show(picture(None))
    taught.wait_until_ready()
    taught.operator.call("teach", on=False)
    wait_for(lambda: can_enable(taught), "a restarted node and the commander to find each other")
    taught.operator.call("enable_motion", on=False)
    taught.clear_view()
    arm.place(HOME)
    arm.accepted.clear()
    yield taught
    vars(taught.camera).pop("garble", None)
    assert arm.rejections == []
    for point in (point for command in arm.accepted for point in command.points):
        assert np.all((np.array(point.positions) >= LOWER) & (np.array(point.positions) <= UPPER))
        assert np.all(np.abs(point.velocities) <= SPEED)


def can_enable(rig):
    with suppress(MsoinnError):
        return rig.operator.call("enable_motion")


def start_long_move(rig):
    rig.operator.call("enable_motion")
    rig.camera.show(picture("turn_left"))
    wait_for(lambda: rig.arm.position[0] > 0.1, "the arm to get going")


def assert_stopped(rig):
    wait_for(lambda: len(rig.arm.accepted) == 2, "a hold")
    (hold,) = rig.arm.accepted[1].points
    wait_for(lambda: np.allclose(rig.arm.position, hold.positions), "the arm to rest")
    assert rig.arm.position[0] < 1


def assert_nothing_moves(rig, sign):
    rig.camera.show(picture(sign))
    rig.watch(1.5)
    assert rig.arm.accepted == []


def test_joints_taught_at_both_ends_of_the_circle_come_back_by_the_short_way(rig):
    rig.operator.call("enable_motion")
    assert abs(rig.recall("stop").position[2]) == pytest.approx(math.pi, abs=1e-3)
    rig.wait_until_said("arm_commander", "arrived")
    assert len(rig.arm.accepted) == 1
    assert rig.arm.position == pytest.approx([0.2, 0.005, -math.pi], abs=1e-3)


def test_nothing_recalled_while_motion_was_off_fires_when_it_is_turned_on(rig):
    rig.recall("stop")
    rig.operator.call("enable_motion")
    assert_nothing_moves(rig, "stop")


def test_an_unknown_sign_and_a_pose_outside_the_limits_move_nothing(rig):
    rig.operator.call("enable_motion")
    assert_nothing_moves(rig, "no_entry")
    rig.recall("give_way")
    rig.wait_until_said("arm_commander", "outside the limits: shoulder")
    assert rig.arm.accepted == []


def test_teach_mode_turns_motion_off_and_recalls_nothing(rig):
    rig.operator.call("enable_motion")
    count = len(rig.operator.recalls)
    rig.operator.call("teach")
    rig.wait_until_said("arm_commander", "motion is off: the mode is teach")
    with pytest.raises(MsoinnError, match="the mode is teach"):
        rig.operator.call("enable_motion")
    assert_nothing_moves(rig, "stop")
    rig.operator.call("teach", on=False)
    assert len(rig.operator.recalls) == count


def test_a_stale_frame_moves_nothing(rig):
    def delay(frame):
        frame.header.stamp.sec -= 3
        return frame

    rig.operator.call("enable_motion")
    rig.camera.garble = delay
    rig.camera.show(picture("stop"))
    rig.wait_until_said("arm_commander", "its frame is stamped")
    assert rig.arm.accepted == []


def test_stale_joint_states_forbid_motion(rig):
    rig.operator.call("enable_motion")
    rig.arm.clock_offset = -5 * SECOND
    rig.wait_until_said("arm_commander", "motion is off")
    with pytest.raises(MsoinnError, match="joint state is stamped"):
        rig.operator.call("enable_motion")
    assert_nothing_moves(rig, "stop")


def test_an_arm_frozen_mid_move_and_then_released_does_not_lunge(rig):
    start_long_move(rig)
    rig.arm.frozen = True
    rig.wait_until_said("arm_commander", "motion is off: the arm st")
    assert_stopped(rig)
    frozen_at = rig.arm.position
    rig.arm.trail.clear()
    rig.arm.frozen = False
    rig.recall("turn_left")
    rig.watch(0.5)
    assert np.abs([pose - frozen_at for _, pose in rig.arm.trail.copy()]).max() < 1e-6
    assert len(rig.arm.accepted) == 2


def test_a_new_sign_during_a_move_carries_on_from_its_speed(rig):
    start_long_move(rig)
    rig.camera.show(picture("stop"))
    wait_for(lambda: len(rig.arm.accepted) == 2, "the second move")
    speeds = [point.velocities[0] for point in rig.arm.accepted[1].points]
    assert speeds[0] > 0.05 and np.abs(np.diff(speeds)).max() <= 0.5 * 0.05
    rig.wait_until_said("arm_commander", "arrived")
    assert rig.arm.position[0] == pytest.approx(NEAR[0], abs=0.03)


def test_turning_motion_off_stops_a_move(rig):
    start_long_move(rig)
    rig.operator.call("enable_motion", on=False)
    assert_stopped(rig)


def test_joint_states_that_stop_end_the_move(rig):
    start_long_move(rig)
    rig.arm.silent = True
    assert_stopped(rig)
    rig.wait_until_said("arm_commander", "motion is off: the joint state")


def test_a_dead_associator_ends_the_move(rig):
    start_long_move(rig)
    rig.kill("associator")
    assert_stopped(rig)
    rig.wait_until_said("arm_commander", "motion is off: the associator is silent")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_shutting_down_stops_a_move_and_a_restart_has_motion_off(rig, number):
    start_long_move(rig)
    rig.processes["arm_commander"].send_signal(number)
    assert rig.processes["arm_commander"].wait(30) == 0
    assert_stopped(rig)
    rig.start("arm_commander")
    rig.wait_until_ready()
    assert rig.operator.says("arm_commander") == "motion is off"


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ((), "explicit list of joints"),
        (SETTINGS, "limits of shoulder are unknown"),
        (
            (
                *SETTINGS,
                "associator.algorithm=paper",
                *(f"arm_commander.{name}_limits=1,1,1" for name in ("lower", "upper", "speed")),
            ),
            "paper's algorithm cannot",
        ),
    ],
)
def test_motion_cannot_be_enabled(ros, tmp_path, settings, why):
    with open_rig(tmp_path, settings=settings, urdf="") as rig:
        with pytest.raises(MsoinnError, match=why):
            rig.operator.call("enable_motion")
        forged = rig.operator.create_publisher(JointState, wire.RECALLED_JOINTS, 1)
        wait_for(lambda: forged.get_subscription_count() == 2, "the commander to listen")
        forged.publish(wire.joint_state(rig.now(), JOINTS, np.ones(3)))
        rig.watch(0.5)
        assert rig.arm.accepted == []


def point(seconds, **fields):
    time = wire.Duration(sec=seconds)
    return JointTrajectoryPoint(**{"positions": [0.0] * 3, "time_from_start": time} | fields)


@pytest.mark.parametrize(
    ("names", "points", "fault"),
    [
        (JOINTS[:2], [point(1)], "joints"),
        (JOINTS, [], "empty"),
        (JOINTS, [point(1), point(1)], "times"),
        (JOINTS, [point(1, velocities=[0.1] * 3)], "last velocity"),
        (JOINTS, [point(1, positions=[0.0])], "number of values"),
    ],
)
def test_the_stand_in_rejects_what_the_real_controller_rejects(taught, names, points, fault):
    taught.arm._on_command(JointTrajectory(joint_names=list(names), points=points))
    assert fault in taught.arm.rejections.pop()
