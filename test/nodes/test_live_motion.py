"""The commander in its own process, against a controller that is as strict as the real one."""

import math
import signal
import time
from contextlib import suppress

import numpy as np
import pytest
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from rig import APART, JOINTS, NODES, SETTINGS, open_rig, picture
from sensor_msgs.msg import JointState

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.stamps import SECOND
from msoinn_ros.waiting import wait_for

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
    arm.silent, arm.clock_offset, arm.controller.slider, arm.controller.active = False, 0, 1, True
    taught.camera.show(picture(None))
    taught.wait_until_ready()
    taught.client.set_mode("recall")
    wait_for(lambda: can_enable(taught), "a restarted node and the commander to find each other")
    taught.client.stop()
    wait_for(lambda: taught.client.says("arm_commander").startswith("motion is off"), "a stop")
    arm.place(HOME)
    taught.clear_view()
    arm.accepted.clear()
    arm.trail.clear()
    yield taught
    for part in (taught.camera, arm):
        vars(part).pop("garble", None)
    assert arm.rejections == []
    for point in (point for command in arm.accepted for point in command.points):
        assert np.all((np.array(point.positions) >= LOWER) & (np.array(point.positions) <= UPPER))
    stamps, poses = map(np.array, zip(*arm.trail.copy()))
    assert np.all(np.abs(np.diff(poses, axis=0)) <= np.outer(np.diff(stamps) / SECOND, SPEED))


def can_enable(rig):
    with suppress(MsoinnError):
        return rig.client.enable_motion()


def start_long_move(rig):
    rig.client.enable_motion()
    rig.camera.show(picture("turn_left"))
    wait_for(lambda: rig.arm.position[0] > 0.1, "the arm to get going")


def assert_stopped(rig, within=0.15):
    """The arm comes to rest `within` so many radians: a leg, and the time to deliver the stop."""
    before = rig.arm.position[0]

    def has_rested():
        trail = rig.arm.trail[-120:]
        return len(trail) == 120 and np.ptp([pose for _, pose in trail], axis=0).max() < 1e-4

    wait_for(has_rested, "the arm to rest")
    assert rig.arm.position[0] - before < within


def assert_nothing_moves(rig, sign):
    rig.camera.show(picture(sign))
    rig.watch(1.5)
    assert rig.arm.accepted == []


def test_joints_taught_at_both_ends_of_the_circle_come_back_by_the_short_way(rig):
    rig.client.enable_motion()
    assert abs(rig.recall("stop").position[2]) == pytest.approx(math.pi, abs=1e-3)
    rig.wait_until_said("arm_commander", "arrived")
    assert_stopped(rig)
    assert rig.arm.position == pytest.approx([0.2, 0.005, -math.pi], abs=1e-3)


def test_nothing_recalled_while_motion_was_off_fires_when_it_is_turned_on(rig):
    rig.recall("stop")
    rig.watch(0.5)  # for the commander to hear of it
    assert "already there: take it away" in rig.client.enable_motion()
    assert_nothing_moves(rig, "stop")


def test_a_sign_that_undo_brings_back_while_it_is_in_view_moves_nothing(rig):
    rig.recall("stop")
    rig.client.forget()
    rig.clear_view()
    rig.client.enable_motion()
    assert_nothing_moves(rig, "stop")
    rig.client.undo()
    rig.wait_until_said("associator", "recognised, but it was already there")
    assert_nothing_moves(rig, "stop")


@pytest.mark.parametrize("node", ["camera_features", "camera_learner"])
def test_a_restarted_node_does_not_take_a_sign_in_view_for_a_new_one(rig, node):
    rig.recall("stop")
    rig.client.enable_motion()
    rig.processes[node].send_signal(signal.SIGINT)
    rig.processes[node].wait()
    rig.start(node)
    rig.wait_until_ready()
    assert_nothing_moves(rig, "stop")


def test_an_unknown_sign_and_a_pose_outside_the_limits_move_nothing(rig):
    rig.client.enable_motion()
    assert_nothing_moves(rig, "no_entry")
    rig.recall("give_way")
    rig.wait_until_said("arm_commander", "outside the limits: shoulder")
    assert rig.arm.accepted == []


def test_teach_mode_turns_motion_off_and_recalls_nothing(rig):
    rig.client.enable_motion()
    count = len(rig.probe.recalls)
    rig.client.set_mode("teach")
    rig.wait_until_said("arm_commander", "motion is off: the mode is teach")
    with pytest.raises(MsoinnError, match="the mode is teach"):
        rig.client.enable_motion()
    assert_nothing_moves(rig, "stop")
    rig.client.set_mode("recall")
    assert len(rig.probe.recalls) == count


def test_a_stale_frame_moves_nothing(rig):
    def delay(frame):
        frame.header.stamp.sec -= 3
        return frame

    rig.client.enable_motion()
    rig.camera.garble = delay
    wait_for(lambda: rig.judgements[-1].stamp < rig.now() - 2.9 * SECOND, "a stale frame")
    rig.watch(-2.5)
    rig.camera.show(picture("stop"))
    rig.wait_until_said("arm_commander", "its frame is stamped")
    assert rig.arm.accepted == []


def test_stale_joint_states_forbid_motion(rig):
    rig.client.enable_motion()
    rig.arm.clock_offset = -5 * SECOND
    rig.wait_until_said("arm_commander", "motion is off")
    with pytest.raises(MsoinnError, match="joint state is stamped"):
        rig.client.enable_motion()
    assert_nothing_moves(rig, "stop")


def test_an_arm_paused_mid_move_and_then_released_does_not_lunge(rig):
    start_long_move(rig)
    rig.arm.controller.slider = 0
    rig.wait_until_said("arm_commander", "motion is off: the controller did not follow")
    wait_for(lambda: rig.client.says("arm_commander").startswith("motion is off"), "the stop")
    paused_at, rig.arm.controller.slider = rig.arm.position, 1
    rig.recall("turn_left")
    rig.watch(1)
    assert rig.arm.position == pytest.approx(paused_at, abs=1e-4)


def test_an_inactive_controller_is_named(rig):
    rig.arm.controller.active = False
    rig.client.enable_motion()
    rig.recall("stop")
    rig.wait_until_said("arm_commander", "the controller did not follow")


def test_a_move_arrives_with_the_speed_slider_down(rig):
    rig.arm.controller.slider = 0.4
    rig.client.enable_motion()
    rig.recall("stop")
    rig.wait_until_said("arm_commander", "arrived")
    assert rig.arm.position[0] == pytest.approx(NEAR[0], abs=0.003)


def test_a_new_sign_during_a_move_takes_over(rig):
    start_long_move(rig)
    rig.camera.show(picture("stop"))
    rig.wait_until_said("arm_commander", "arrived")
    assert rig.arm.position[0] == pytest.approx(NEAR[0], abs=0.003)


def test_a_stop_that_the_controller_does_not_hear_stops_the_arm(rig):
    topic = f"/{rig.namespace}/joint_trajectory_controller/joint_trajectory"
    (controller,) = rig.probe.get_subscriptions_info_by_topic(topic)
    assert controller.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT
    start_long_move(rig)
    rig.arm.deaf_until = time.monotonic() + 0.3
    assert rig.client.stop().startswith("stopping")
    assert_stopped(rig)


def test_a_killed_commander_leaves_the_arm_at_rest(rig):
    start_long_move(rig)
    rig.kill("arm_commander")
    assert_stopped(rig)


def test_a_second_publisher_stops_the_move_and_is_named(rig):
    start_long_move(rig)
    forgotten = Node("forgotten", namespace=rig.namespace)
    states = forgotten.create_publisher(JointState, "joint_states", 10)
    forgotten.create_timer(
        0.1, lambda: states.publish(packing.joint_state(rig.now(), JOINTS, [0] * 3))
    )
    with spinning(forgotten):
        rig.wait_until_said("arm_commander", "motion is off: the joint states contradict")
        rig.wait_until_said("joint_listener", f"/{rig.namespace}/forgotten")
        assert_stopped(rig)
        assert rig.arm.position[2] == pytest.approx(HOME[2])
        with pytest.raises(MsoinnError, match="contradict"):
            rig.client.enable_motion()


@pytest.mark.parametrize("offset", [-1, 1])
def test_a_camera_whose_stamps_are_a_second_off_moves_the_arm(rig, offset):
    def shift(frame):
        frame.header.stamp.sec += offset
        return frame

    rig.camera.garble = shift
    rig.watch(3 + offset)
    rig.client.enable_motion()
    rig.watch(0.5 + offset)
    rig.camera.show(picture("stop"))
    rig.wait_until_said("arm_commander", "arrived")


def test_turning_motion_off_stops_a_move(rig):
    start_long_move(rig)
    rig.client.stop()
    assert_stopped(rig)


def test_joint_states_that_stop_end_the_move(rig):
    start_long_move(rig)
    rig.arm.silent = True
    assert_stopped(rig)
    rig.wait_until_said("arm_commander", "motion is off: the joint state")
    rig.wait_until_said("arm_commander", "NOT MEASURED AT REST")
    assert not rig.client.reports["arm_commander"].is_ok


def test_a_dead_associator_ends_the_move(rig):
    start_long_move(rig)
    rig.kill("associator")
    assert_stopped(rig, within=0.9)  # the mode lasts 3 s here
    rig.wait_until_said("arm_commander", "motion is off: the associator is silent")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_shutting_down_stops_a_move_and_a_restart_has_motion_off(rig, number):
    start_long_move(rig)
    rig.processes["arm_commander"].send_signal(number)
    assert_stopped(rig)
    assert rig.processes["arm_commander"].wait(30) == 0
    rig.start("arm_commander")
    rig.wait_until_ready()
    assert rig.client.says("arm_commander") == "motion is off"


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
            rig.client.enable_motion()
        forged = rig.probe.create_publisher(JointState, wire.RECALLED_JOINTS, 1)
        wait_for(lambda: forged.get_subscription_count() == 2, "the commander to listen")
        forged.publish(packing.joint_state(rig.now(), JOINTS, np.ones(3)))
        rig.watch(0.5)
        assert rig.arm.accepted == []


def test_the_fallback_controller_is_used_where_the_first_does_not_exist(ros, tmp_path):
    topic = "joint_trajectory_controller/joint_trajectory"
    settings = (
        *SETTINGS,
        f"arm_commander.topic=scaled_{topic}",
        f"arm_commander.fallback_topic={topic}",
    )
    with open_rig(tmp_path, settings=settings) as rig:
        rig.teach("stop", [0.1, 0, 0])
        rig.arm.place([0.2, 0, 0])
        rig.clear_view()
        rig.client.enable_motion()
        rig.recall("stop")
        rig.wait_until_said("arm_commander", "arrived")
