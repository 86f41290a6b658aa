"""Teaching and recall over topics, with each node in a process of its own."""

import numpy as np
import pytest
from rig import APART, JOINTS, NODES, open_rig, picture
from sensor_msgs.msg import CompressedImage, Image

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.store import load_memory
from msoinn_ros.waiting import wait_for

STOP, LEFT = [0.5, 0.02, -1.0], [-0.7, 0.0, 2.0]


def taught(folder):
    return [entry for entry in load_memory(folder).entries.values() if entry.state == "taught"]


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory"), APART) as rig:
        assert rig.client.says("associator").startswith("recall")
        assert rig.client.says("arm_commander") == "motion is off"
        assert rig.teach("stop", STOP).startswith("learnt sign 0 with pose shoulder=0.500")
        assert taught(rig.memory), "the lesson was announced before it was saved"
        rig.teach("turn_left", LEFT)
        rig.arm.place([0, 0, 0])
        yield rig


def test_a_taught_sign_recalls_its_joint_state_once_with_the_stamp_of_a_frame(rig):
    for sign, pose in (("stop", STOP), ("turn_left", LEFT)):
        recalled = rig.recall(sign)
        rig.watch(1)
        assert rig.probe.recalls[-1] is recalled
        assert tuple(recalled.name) == JOINTS
        assert list(recalled.position) == pytest.approx(pose)
        stamp = recalled.header.stamp.sec * 10**9 + recalled.header.stamp.nanosec
        assert stamp in [judgement.stamp for judgement in rig.judgements]
    assert rig.arm.accepted == []


def test_an_untaught_sign_recalls_nothing_and_diagnostics_say_why(rig):
    rig.clear_view()
    count = len(rig.probe.recalls)
    rig.camera.show(picture("give_way"))
    rig.wait_until_said("associator", "unknown sign")
    rig.watch(1)
    assert len(rig.probe.recalls) == count


def test_forget_undo_and_save(rig):
    rig.clear_view()
    with pytest.raises(MsoinnError, match="no taught sign is in view"):
        rig.client.forget()
    rig.recall("stop")
    assert rig.client.forget().startswith("forgot sign 0")
    rig.wait_until_said("associator", "unknown sign")
    assert len(taught(rig.memory)) == 1
    rig.client.undo()
    assert list(rig.recall("stop").position) == pytest.approx(STOP)
    assert str(rig.memory) in rig.client.save()
    assert len(taught(rig.memory)) == 2


def test_the_annotated_image_and_the_picture_of_a_held_pose_are_published(rig):
    frames, pictures, node = [], [], rig.probe
    watching = node.create_subscription(Image, "msoinn/camera/annotated", frames.append, 1)
    topic = "msoinn/camera/recalled/compressed"
    looking = node.create_subscription(CompressedImage, topic, pictures.append, 1)
    wait_for(lambda: frames, "an annotated frame")
    rig.arm.place(LEFT)
    wait_for(lambda: pictures, "the sign's picture")
    rig.between_callbacks(node.destroy_subscription, watching)
    rig.between_callbacks(node.destroy_subscription, looking)
    assert (frames[0].encoding, frames[0].width, frames[0].height) == ("bgr8", 320, 240)
    assert pictures[0].data.tobytes() == load_memory(rig.memory).picture("camera", 1)


def test_saving_by_hand_loses_no_lesson(rig):
    rig.clear_view()
    rig.client.set_mode("teach")
    said = len(rig.probe.announcements)
    rig.arm.place([1.1, 0, 0])
    rig.camera.show(picture("danger"))
    end = rig.now() + 2.5 * 10**9
    while rig.judgements[-1].stamp < end:
        rig.client.save()
    rig.camera.show(picture(None))
    rig.client.set_mode("recall")
    wait_for(lambda: rig.probe.announcements[said:], "the lesson")
    assert list(rig.recall("danger").position) == pytest.approx([1.1, 0, 0])


def test_a_second_pipeline_cannot_write_the_same_memory(rig, capfd):
    first = rig.processes["associator"]
    assert rig.start("associator").wait(60) == 2
    rig.processes["associator"] = first
    assert "another pipeline is writing" in capfd.readouterr().err


@pytest.mark.parametrize("node", NODES[:-1])
def test_the_rest_carry_on_when_a_node_restarts(rig, node):
    rig.kill(node)
    rig.start(node)
    rig.wait_until_ready()
    pose = np.array(LEFT) + 0.005 * (1 + NODES.index(node)) * np.array([1, 0, 1])
    assert rig.teach("turn_left", pose).startswith("learnt")
    assert list(rig.recall("turn_left").position) == pytest.approx(pose)


def test_two_robots_work_side_by_side(rig, tmp_path):
    count = len(rig.probe.recalls)
    rig.clear_view()
    with open_rig(tmp_path) as other:
        other.teach("stop", LEFT)
        assert list(other.recall("stop").position) == pytest.approx(LEFT)
    assert len(rig.probe.recalls) == count
    assert list(rig.recall("stop").position) == pytest.approx(STOP)
