"""Nodes as ROS's own tools meet them: a program each, and parameters that can be read and set."""

import sys
from pathlib import Path

import numpy as np
import pytest
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from rig import NODES, open_rig, picture

from msoinn_ros.processes import running
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import photograph
from msoinn_ros.waiting import wait_for


@pytest.fixture(scope="module")
def rig(ros, tmp_path_factory):
    with open_rig(tmp_path_factory.mktemp("memory")) as rig:
        rig.teach("stop", [1, 0, 0])
        yield rig


def ask(rig, node, kind, name, **fields):
    client = rig.probe.create_client(kind, f"{node}/{name}")
    wait_for(client.service_is_ready, "the parameter service")
    future = client.call_async(kind.Request(**fields))
    wait_for(future.done, "the answer")
    return future.result()


def refusal(rig, node, name, value):
    """Set a parameter, and return why that failed, or "" if it worked."""
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    (result,) = ask(rig, node, SetParameters, "set_parameters", parameters=parameters).results
    assert result.successful != bool(result.reason)
    return result.reason


def test_parameters_are_declared_with_their_descriptions(rig):
    names = ["speed", "joints"]
    found = ask(rig, "arm_commander", DescribeParameters, "describe_parameters", names=names)
    assert [descriptor.read_only for descriptor in found.descriptors] == [False, True]
    assert found.descriptors[0].additional_constraints == "a number from 0.01 to 3"


@pytest.mark.parametrize(
    ("node", "name", "value", "cause"),
    [
        ("arm_commander", "speed", 30.0, "from 0.01 to 3"),
        ("arm_commander", "speed", "fast", "must be a number"),
        ("arm_commander", "speed", float("nan"), "must be a number"),
        ("arm_commander", "check_collisions", False, "read-only"),
        ("camera_learner", "recall_radius", 0.1, "same_radius is above"),
        ("associator", "use_sim_time", True, "one clock"),
    ],
)
def test_what_is_unsafe_or_wrong_is_refused_with_its_cause(rig, node, name, value, cause):
    assert cause in refusal(rig, node, name, value)


def test_a_new_speed_holds_for_the_next_move_and_is_refused_during_one(rig):
    rig.arm.place([0, 0, 0])
    rig.clear_view()
    rig.arm.trail.clear()
    rig.client.enable_motion()
    assert refusal(rig, "arm_commander", "speed", 0.05) == ""
    rig.recall("stop")
    wait_for(lambda: rig.arm.position[0] > 0.08, "the arm to move")
    assert "moving" in refusal(rig, "arm_commander", "speed", 1)
    rig.client.stop()
    wait_for(lambda: rig.client.motion == "off", "the stop")
    stamps, poses = map(np.array, zip(*rig.arm.trail.copy()))
    assert 0.025 < (np.diff(poses[:, 0]) / np.diff(stamps) * SECOND).max() <= 0.05
    assert refusal(rig, "arm_commander", "speed", 1) == ""


def test_a_new_radius_decides_what_is_recalled(rig):
    rig.clear_view()
    assert refusal(rig, "camera_learner", "scale", 0.01) == ""
    rig.camera.show(photograph("stop", np.random.default_rng(2), (320, 240)))
    rig.watch(1)
    assert rig.judgements[-1].reason == "too_far"
    assert refusal(rig, "camera_learner", "scale", 1) == ""
    wait_for(lambda: rig.judgements[-1].reason == "recognised", "the sign to be known")
    rig.camera.show(picture(None))


def test_each_node_is_a_program_that_takes_ros_arguments(ros, tmp_path):
    programs = [Path(sys.executable).with_name(node) for node in NODES]
    if not programs[0].exists():
        pytest.skip("needs an installation by pip")
    assert all(program.exists() for program in programs)
    (file := tmp_path / "params").write_text("/**:\n  ros__parameters:\n    topic: lens\n")
    with open_rig(tmp_path, groups=()) as rig:
        words = ["--ros-args", "-r", f"__ns:=/{rig.namespace}", "--params-file", file]
        renamed = ["-p", "cameras:=[wrist]", "-r", "__node:=wrist_features"]
        with running([programs[0], *words]), running([programs[0], *words, *renamed]):
            rig.wait_until_said("camera_features", "lens")
            rig.wait_until_said("wrist_features", "lens")
