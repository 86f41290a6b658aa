"""Teaching and recall stay right under what real drivers and recordings send."""

import itertools
import math
import random
from array import array
from contextlib import contextmanager

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from rig import NODES, open_rig, picture
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Header, String

from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import Node
from msoinn_ros.nodes import packing, wire
from msoinn_ros.pipeline.replication import NetworkUpdate
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.records import pack
from msoinn_ros.stamps import SECOND
from msoinn_ros.waiting import wait_for

rng = random.Random(0)
LASTING = wire.DESCRIPTIONS  # a QoS that suits every subscriber


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory"), settings=()) as rig:
        rig.teach("stop", [0.5, 0, 0])
        yield rig


@contextmanager
def garbled(part, garble):
    part.garble = garble
    try:
        yield
    finally:
        del part.garble


def assert_teaches_and_recalls(rig, sign, pose):
    assert rig.teach(sign, pose).startswith("learnt")
    for shown, expected in ((sign, pose), ("stop", [0.5, 0, 0])):
        recalled = rig.recall(shown)
        assert recalled.name == rig.arm.names
        assert list(recalled.position) == pytest.approx(expected)


def permute(message):
    order = rng.sample(range(3), 3)
    message.name = [message.name[i] for i in order]
    message.position = array("d", [message.position[i] for i in order])
    return [message]


def add_gripper(message):
    return [message, JointState(name=["finger"], position=[rng.random()])]  # with a zero stamp


def add_nan(message):
    message.velocity = message.effort = array("d", [math.nan] * 3)
    return [message]


@pytest.mark.parametrize(
    ("garble", "sign", "angle"),
    [(permute, "turn_left", 0.1), (add_gripper, "turn_right", 0.2), (add_nan, "give_way", 0.3)],
)
def test_joint_states_as_drivers_send_them(rig, garble, sign, angle):
    with garbled(rig.arm, garble):
        assert_teaches_and_recalls(rig, sign, [angle, 0.01, -1])


def test_three_frames_in_four_are_lost(rig):
    kept = itertools.chain.from_iterable(rng.sample([0, 0, 0, 1], 4) for _ in itertools.count())
    with garbled(rig.camera, lambda frame: next(kept) and frame):
        assert_teaches_and_recalls(rig, "no_entry", [-0.4, 0, 1])


def test_a_camera_without_stamps_pairs_by_arrival(rig):
    def blank(frame):
        frame.header = Header()
        return frame

    with garbled(rig.camera, blank):
        assert_teaches_and_recalls(rig, "speed_30", [-0.8, 0, 1])


def test_a_camera_on_another_clock_is_named(rig):
    def shift(frame):
        frame.header.stamp.sec += 40
        return frame

    said = len(rig.probe.announcements)
    rig.client.set_mode("teach")
    with garbled(rig.camera, shift):
        rig.wait_until_said("associator", "clocks are offset")
        rig.camera.show(picture("speed_80"))
        rig.watch(42)
        rig.camera.show(picture(None))
        rig.client.set_mode("recall")
    assert len(rig.probe.announcements) == said


def test_a_broken_frame_and_a_silent_camera_are_named(rig):
    with garbled(rig.camera, lambda frame: packing.compressed_image(rig.now(), frame.data[:500])):
        rig.wait_until_said("camera_features", "JPEG")
    rig.camera.show(None)
    rig.wait_until_said("camera_features", "no messages on")
    rig.wait_until_said("associator", "no input from camera")
    rig.camera.show(picture(None))
    assert rig.recall("stop").position[0] == 0.5


def test_the_camera_may_be_replaced_by_a_best_effort_one(rig):
    camera = rig.camera
    with garbled(camera, lambda frame: None):
        rig.wait_until_said("camera_features", "no messages on")
        topic, reliable = camera._frames.topic_name, camera._frames
        camera._frames = camera.create_publisher(CompressedImage, topic, qos_profile_sensor_data)
        rig.between_callbacks(camera.destroy_publisher, reliable)
    assert_teaches_and_recalls(rig, "ahead_only", np.array([1.2, 0, 1]))
    assert rig.judgements[-1].stamp > rig.now() - 5 * SECOND


def test_malformed_messages_on_every_internal_topic_are_dropped_and_named(rig):
    nonsense = [
        pack(Sample(rig.now(), Layout("joints", ("a",)), np.ones((2, 2)))),
        pack(Match("smell", 1, 1, (), Radii(1, 1, 1), 0)),
        pack(NetworkUpdate("arm", None, 5, None, (Node(0, 0, np.ones((2, 2))),))),
    ]
    topics = [
        topic
        for topic, kinds in rig.probe.get_topic_names_and_types()
        if topic.startswith(f"/{rig.namespace}/msoinn/") and kinds == ["std_msgs/msg/String"]
        if not topic.endswith(("announcements", "busy", "judgements", "previews"))
    ]
    assert len(topics) == 11
    publishers = [rig.probe.create_publisher(String, topic, LASTING) for topic in topics]
    wait_for(lambda: all(p.get_subscription_count() for p in publishers), "the subscribers")
    for text in (*nonsense, "", "{}", "[1]", "hello"):
        for publisher in publishers:
            publisher.publish(String(data=text))
        rig.watch(0.1)
    for node in ("associator", "arm_learner", "camera_learner", "arm_commander"):
        rig.wait_until_said(node, "dropped a malformed message on msoinn/")
    for publisher in publishers:
        rig.between_callbacks(rig.probe.destroy_publisher, publisher)
    assert rig.recall("stop").position[0] == 0.5


def test_an_input_that_has_a_publisher_but_is_silent_is_subscribed_afresh(rig):
    def subscribers():
        found = rig.probe.get_subscriptions_info_by_topic(rig.camera._frames.topic_name)
        return {tuple(subscriber.endpoint_gid) for subscriber in found}

    rig.watch(0.1)
    before = subscribers()
    with garbled(rig.camera, lambda frame: None):
        wait_for(lambda: subscribers() - before, "a new subscription")
    assert rig.recall("stop").position[0] == 0.5


def test_a_cameras_description_leaves_a_lift_its_close_poses(ros, tmp_path):
    with open_rig(tmp_path, groups=()) as rig:
        camera = rig.probe.create_publisher(String, "robot_description", wire.LATCHED)
        camera.publish(String(data='<robot><joint name="mount" type="fixed"/></robot>'))
        rig.start(*NODES)
        rig.wait_until_ready()
        rig.teach("stop", [0.5, 0.01, 0])
        rig.teach("turn_left", [0.5, 0.03, 0])
        rig.clear_view()
        assert rig.client.enable_motion() == "motion is on; moves are unchecked for collisions"
        rig.client.stop()
        assert rig.recall("stop").position[1] == pytest.approx(0.01)


def test_a_burst_of_joint_states_is_read_whole(ros, tmp_path):
    with open_rig(tmp_path, groups=(), settings=["joint_listener.topic=burst"]) as rig:
        rig.start("joint_listener")
        states, samples = rig.probe.create_publisher(JointState, "burst", 200), []
        wire.samples("arm").subscribe(rig.probe, samples.append)

        def send(stamp):
            states.publish(packing.joint_state(stamp, ["elbow"], np.zeros(1)))

        wait_for(lambda: samples or send(rig.now()), "the listener", 120)
        stamps = rig.now() + SECOND + np.arange(160) * (SECOND // 200)
        for stamp in stamps.tolist():
            send(stamp)
        wait_for(lambda: samples[-1].stamp == stamps[-4], "the last pose")
    assert [sample.stamp for sample in samples[-40:]] == stamps[::4].tolist()
