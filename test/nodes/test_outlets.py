"""The outlets against real subscribers and action servers. Actions need control_msgs."""

import gc
import itertools
import sys
import time

import numpy as np
import pytest
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from rclpy.task import Future
from std_msgs.msg import Empty
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.motion.legs import Command
from msoinn_ros.nodes.outlets import arm_outlet, gripper_outlet
from msoinn_ros.waiting import wait_for

ARM_ACTION = "joint_trajectory_controller/follow_joint_trajectory"
GRIPPERS = {
    "gripper_command": "GripperCommand",
    "parallel_gripper_command": "ParallelGripperCommand",
}
_numbers = itertools.count()


class Bench:
    """The commander's node and the controllers', which run only while a test waits."""

    def __init__(self):
        namespace = f"outlets_{next(_numbers)}"
        self.node, self.driver = (Node(name, namespace=namespace) for name in ("ours", "driver"))
        self.executor, self.faults = SingleThreadedExecutor(), []
        self.executor.add_node(self.node)
        self.executor.add_node(self.driver)

    def arm(self, **values):
        return arm_outlet(self.node, CommanderSettings(**values), self.faults.append)

    def gripper(self, interface, **values):
        if interface != "topic":
            values["gripper_topic"] = "hand/gripper_cmd"
        settings = CommanderSettings(grippers=("finger",), gripper_interface=interface, **values)
        return gripper_outlet(self.node, settings, self.faults.append)

    def listen(self, topic, kind=JointTrajectory):
        heard = []
        self.driver.create_subscription(kind, topic, heard.append, 10)
        self.wait(lambda: self.node.count_subscribers(self.node.resolve_topic_name(topic)))
        return heard

    def wait(self, condition):
        def is_met():
            for _ in range(20):
                self.executor.spin_once(0)
            return condition()

        wait_for(is_met, "the condition", 10)

    def connect(self, outlet, *arguments):
        self.wait(lambda: not refusal(outlet, *arguments))
        return outlet


class Controller:
    """As in ros2_control: a new goal aborts the one that runs, and an inactive one rejects all."""

    def __init__(self, bench, kind, name):
        self._action = getattr(pytest.importorskip("control_msgs.action"), kind)
        self.active, self.goals, self.cancelled, self.aborted = True, [], [], 0
        self._ended = Future()
        self.server = ActionServer(
            bench.driver,
            self._action,
            name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=lambda _: GoalResponse.ACCEPT if self.active else GoalResponse.REJECT,
            cancel_callback=lambda goal: self.cancelled.append(goal) or CancelResponse.ACCEPT,
        )

    def abort(self):
        self._ended.set_result(None)

    async def _execute(self, goal):
        self.abort()
        self.goals.append(goal.request)
        self._ended = Future()
        await self._ended
        goal.abort()
        self.aborted += 1
        return self._action.Result()


@pytest.fixture
def bench(ros):
    bench = Bench()
    yield bench
    bench.executor.shutdown()
    bench.node.destroy_node()
    bench.driver.destroy_node()


def refusal(outlet, *arguments):
    try:
        outlet.connect(*arguments)
    except Refusal as refused:
        assert refused.reason is Reason.NO_CONTROLLER
        return str(refused)
    return ""


def command(*positions):
    points = np.array(positions, dtype=float)[:, None]
    return Command(("elbow",), np.arange(1.0, len(points) + 1), points, np.zeros_like(points))


def positions(trajectory):
    return [point.positions[0] for point in trajectory.points]


def futures():
    gc.collect()
    return sum(type(thing) is Future for thing in gc.get_objects())


def test_the_fallback_topic_serves_until_the_outlet_may_switch(bench):
    outlet = bench.arm(topic="first", fallback_topic="second")
    assert "/first or /" in refusal(outlet, True)
    second = bench.listen("second")
    bench.connect(outlet, True)
    first = bench.listen("first")
    outlet.connect(False)
    outlet.send(command(1))
    bench.wait(lambda: second)
    bench.wait(lambda: outlet.connect(True) or outlet.send(command(2)) or first)
    assert (positions(second[0]), positions(first[0])) == ([1], [2])


@pytest.mark.parametrize("stops_first", [False, True])
def test_a_planner_must_take_both_the_goals_and_the_stops(bench, stops_first):
    outlet = bench.arm(interface="external")
    topics = [("msoinn/approved_trajectory", JointTrajectory), ("msoinn/stop", Empty)]
    heard, missing = topics[::-1] if stops_first else topics
    bench.listen(*heard)
    bench.wait(lambda: heard[0] not in refusal(outlet, True))
    assert missing[0] in refusal(outlet, True)


def test_a_planner_gets_the_via_points_and_every_stop_and_nothing_is_latched(bench):
    outlet = bench.arm(interface="external")
    goals, stops = bench.listen("msoinn/approved_trajectory"), bench.listen("msoinn/stop", Empty)
    bench.connect(outlet, True).send(command(1, 2, 3))
    outlet.halt()
    outlet.halt()
    bench.wait(lambda: goals and len(stops) == 2)
    assert (goals[0].joint_names, positions(goals[0])) == (["elbow"], [1, 2, 3])
    for topic in ("msoinn/approved_trajectory", "msoinn/stop"):
        (found,) = bench.node.get_publishers_info_by_topic(bench.node.resolve_topic_name(topic))
        assert found.qos_profile.reliability == ReliabilityPolicy.RELIABLE
        assert found.qos_profile.durability == DurabilityPolicy.VOLATILE


def test_without_grippers_there_is_no_outlet(bench):
    assert gripper_outlet(bench.node, CommanderSettings(), bench.faults.append) is None


def test_a_gripper_on_a_topic_gets_one_point_at_rest(bench):
    outlet = bench.gripper("topic", gripper_duration=0.5)
    assert "gripper_controller/joint_trajectory" in refusal(outlet)
    heard = bench.listen("gripper_controller/joint_trajectory")
    bench.connect(outlet).send({"finger": 0.25})
    bench.wait(lambda: heard)
    (point,) = heard[0].points
    assert (heard[0].joint_names, positions(heard[0])) == (["finger"], [0.25])
    assert (list(point.velocities), point.time_from_start.nanosec) == ([0], 500_000_000)


def test_without_control_msgs_the_node_starts_and_says_what_to_install(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "control_msgs.action", None)
    assert "install ros-$ROS_DISTRO-control-msgs" in refusal(bench.arm(interface="action"), True)
    for interface in GRIPPERS:
        assert "install ros-$ROS_DISTRO-control-msgs" in refusal(bench.gripper(interface))


def test_legs_that_replace_each_other_are_no_fault(bench):
    pytest.importorskip("control_msgs")
    outlet = bench.arm(interface="action")
    assert ARM_ACTION in refusal(outlet, True)
    controller = Controller(bench, "FollowJointTrajectory", ARM_ACTION)
    bench.connect(outlet, True)
    for leg in range(5):
        outlet.send(command(leg))
        bench.wait(lambda leg=leg: controller.goals[leg:])
    outlet.halt()
    bench.wait(lambda: controller.aborted == 4)
    assert [positions(goal.trajectory) for goal in controller.goals] == [[n] for n in range(5)]
    assert bench.faults == controller.cancelled == []


def test_the_fallback_controllers_action_serves_too(bench):
    controller = Controller(bench, "FollowJointTrajectory", "second/follow_joint_trajectory")
    outlet = bench.arm(interface="action", fallback_topic="second/joint_trajectory")
    bench.connect(outlet, True).send(command(1))
    bench.wait(lambda: controller.goals)


def test_a_rejected_leg_is_a_fault(bench):
    Controller(bench, "FollowJointTrajectory", "follow").active = False
    bench.connect(bench.arm(interface="action", action="follow"), True).send(command(1))
    bench.wait(lambda: bench.faults)
    assert [fault.reason for fault in bench.faults] == [Reason.NO_CONTROLLER]


def test_goals_leave_nothing_behind_whether_answered_or_not(bench):
    controller = Controller(bench, "FollowJointTrajectory", ARM_ACTION)
    outlet, before = bench.connect(bench.arm(interface="action"), True), futures()
    controller.active = False  # so that the server, in this process too, keeps nothing
    for leg in range(100):
        outlet.send(command(leg))
        bench.wait(lambda leg=leg: bench.faults[leg:])
    assert futures() <= before + 1
    controller.server.destroy()
    start = time.monotonic()
    for leg in range(1000):
        outlet.send(command(leg))
    assert time.monotonic() - start < 10
    assert futures() <= before + 11


@pytest.mark.parametrize("effort", [0, 20])
@pytest.mark.parametrize("interface", GRIPPERS)
def test_a_gripper_that_stalls_is_no_fault_and_is_never_cancelled(bench, interface, effort):
    controller = Controller(bench, GRIPPERS[interface], "hand/gripper_cmd")
    outlet = bench.connect(bench.gripper(interface, gripper_effort=effort))
    for count in (1, 2):
        outlet.send({"finger": np.float64(0.25)})
        bench.wait(lambda count=count: len(controller.goals) == count)
        controller.abort()
        bench.wait(lambda count=count: controller.aborted == count)
    assert bench.faults == controller.cancelled == []
    sent = controller.goals[0].command
    if interface == "gripper_command":
        assert (sent.position, sent.max_effort) == (0.25, effort)
    else:
        assert (sent.name, list(sent.position)) == (["finger"], [0.25])
        assert list(sent.effort) == ([effort] if effort else [])


@pytest.mark.parametrize("interface", GRIPPERS)
def test_a_rejected_gripper_goal_is_a_fault(bench, interface):
    Controller(bench, GRIPPERS[interface], "hand/gripper_cmd").active = False
    bench.connect(bench.gripper(interface)).send({"finger": 0})
    bench.wait(lambda: bench.faults)
    assert [fault.reason for fault in bench.faults] == [Reason.GRIPPER]
