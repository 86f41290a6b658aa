import time

import pytest
from rclpy.action import ActionClient, ActionServer
from rclpy.qos import QoSProfile
from std_msgs.msg import String

from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.nodes.executor import PipelineExecutor
from msoinn_ros.nodes.stage import OK, StageNode
from msoinn_ros.nodes.streams import StreamSubscription
from msoinn_ros.waiting import wait_for

DEPTH = 20


class Stage(StageNode):
    def __init__(self):
        super().__init__(COMMANDER, load_configuration(), "executor_test")
        self.runner = PipelineExecutor([self])

    def health(self):
        return OK, ""

    def stream(self, callback, polled):
        """Follow a busy topic, and return its publisher."""
        qos = QoSProfile(depth=DEPTH)
        self.drained.append(StreamSubscription(self, String, "busy", callback, qos, polled))
        publisher = self.create_publisher(String, "busy", qos)
        wait_for(publisher.get_subscription_count, "the subscription")
        return publisher

    def run_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            self.runner.step()


@pytest.fixture
def stage(ros):
    stage = Stage()
    yield stage
    stage.runner.shutdown()
    stage.destroy_node()


@pytest.mark.parametrize("polled", [False, True])
def test_a_batch_is_read_whole_and_in_order(stage, polled):
    heard, sent = [], [String(data=str(number)) for number in range(DEPTH)]
    publisher = stage.stream(heard.append, polled)
    for message in sent:
        publisher.publish(message)
    stage.run_until(lambda: len(heard) == DEPTH)
    assert heard == sent


@pytest.mark.parametrize("polled", [False, True])
def test_a_flood_leaves_timers_their_turn(stage, polled):
    heard, ticks = [], []
    publisher = stage.stream(lambda m: heard.append(m) or publisher.publish(m), polled)
    publisher.publish(String())
    stage.create_timer(0.01, lambda: ticks.append(len(heard)))
    stage.run_until(lambda: ticks and ticks[-1] > 10 * DEPTH)


def test_an_error_in_a_drained_callback_is_not_swallowed(stage):
    stage.stream(lambda _: 1 / 0, polled=True).publish(String())
    with pytest.raises(ZeroDivisionError):
        stage.run_until(lambda: False)


def test_a_guard_condition_whose_trigger_is_lost_is_still_served(stage):
    woken = []
    stage.create_guard_condition(lambda: woken.append(True))
    stage.run_until(lambda: woken)


def test_actions_do_not_wait_for_the_chores_turn(stage):
    action = pytest.importorskip("control_msgs.action").GripperCommand
    ActionServer(stage, action, "grip", lambda goal: goal.succeed() or action.Result())
    client, times = ActionClient(stage, action, "grip"), []
    stage.run_until(client.server_is_ready)
    for _ in range(20):
        start, answer = time.monotonic(), client.send_goal_async(action.Goal())
        stage.run_until(answer.done)
        stage.run_until(answer.result().get_result_async().done)
        times.append(time.monotonic() - start)
    assert sorted(times)[10] < 0.1
