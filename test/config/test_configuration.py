from pathlib import Path

import pytest

from msoinn_ros.cli.parameters import reference
from msoinn_ros.config.configuration import load_configuration, write_assignments
from msoinn_ros.config.ros_arguments import split_ros_arguments
from msoinn_ros.errors import MsoinnError

CLEAN = "arm_commander:\n  ros__parameters:\n    joints: [a, b]\n    speed: 1.0\n"
BOMB = "".join(
    f"{new}: &{new} {{{', '.join(f'k{n}: *{old}' for n in range(20))}}}\n"
    for old, new in zip("abcdef", "bcdefg")
)


def load(tmp_path, content, *assignments, namespace=""):
    path = tmp_path / "robot.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_configuration([path], assignments, namespace)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("1.0", "1"),
        CLEAN.replace("1.0", "1e0"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "/" + CLEAN,
        "/**/" + CLEAN,
        CLEAN.replace("arm_commander", "/**"),
        CLEAN + "usb_cam:\n  ros__parameters:\n    framerate: 30.0\n",
        CLEAN + "camera_features:\n  ros__parameters:\n",
        CLEAN.replace("1.0", "0.5") + CLEAN,
        CLEAN + "---\n" + CLEAN,
        CLEAN + "forward_position_controller:\n  ros__parameters:\n    joints: [c]\n",
        CLEAN + "arm_controller:\n  ros__parameters:\n    joints: [c]\n",
        CLEAN + "arm_planner:\n  ros__parameters:\n    gains: {a: {p: 1}}\n",
        CLEAN + "/**:\n  ros__parameters:\n    update_rate: 500\n    camera: front\n",
        CLEAN + "    qos_overrides./parameter_events.publisher.depth: 5\n",
        "base: &base {ros__parameters: &values {joints: [a, b]}}\n"
        "arm_commander: {ros__parameters: {<<: *values, speed: 1}}",
    ],
)
def test_files_as_people_save_them_mean_the_same(tmp_path, content):
    assert load(tmp_path, content) == load(tmp_path, CLEAN)
    assert repr(load(tmp_path, content).nodes["arm_commander"].speed) == "1.0"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("speed", "sped"), "no parameter 'sped'; did you mean 'speed'"),
        (CLEAN.replace("arm_commander", "commander"), "did you mean 'arm_commander'"),
        (CLEAN.replace("arm_commander", "ur"), "there is no node 'ur'"),
        (CLEAN.replace("arm_commander", "/**").replace("speed", "sped"), "did you mean 'speed'"),
        (CLEAN.replace("1.0", "fast"), "arm_commander.speed is 'fast'; it must be a number"),
        (CLEAN.replace("1.0", "true"), "must be a number"),
        (CLEAN.replace("1.0", ".nan"), "from 0.01 to 3"),
        (CLEAN.replace("1.0", "30"), "from 0.01 to 3"),
        (CLEAN.replace("[a, b]", "a"), "must be a list"),
        (CLEAN.replace("[a, b]", "{a: 1}"), "must be a list"),
        (CLEAN.replace("[a, b]", "[a, a]"), "names 'a' twice"),
        (CLEAN + "    lower_limits: [0]\n", "one for each of the 2 joints"),
        (CLEAN + "    continuous: [c]\n", "continuous names no joint 'c'"),
        (CLEAN + "    gripper_interface: gripper_command\n", "needs the name of an action"),
        (
            CLEAN + "    grippers: [g]\n    topic: t\n    gripper_topic: t\n",
            "gripper_topic is the arm's topic",
        ),
        (
            CLEAN + "    grippers: [g, h]\n    gripper_interface: gripper_command\n"
            "    gripper_topic: hand/gripper_cmd\n",
            "gripper_command moves one",
        ),
        (CLEAN.replace("__", "_"), "two underscores"),
        (CLEAN.replace("    ", "\t"), "line 3"),
        ("", "found nothing at the top"),
        (CLEAN + CLEAN.replace("arm_commander", "arm_comander"), "did you mean 'arm_commander'"),
        (CLEAN + "    topic:\n", "topic is None"),
        ("a: &a {x: {ros__parameters: {}}}\n" + BOMB, "over 100,000 keys"),
        (CLEAN + "#" * 1_000_000, "over 1,000,000 bytes"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_fault_in_a_file_is_named_with_its_fix(tmp_path, content, message):
    with pytest.raises(MsoinnError, match=message):
        load(tmp_path, content)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("finder=none", "write NODE.PARAMETER=VALUE"),
        ("camera.finder=none", "there is no node 'camera'"),
        ("camera_features.finder=off", "must be network or none"),
        ("camera_learner.cleanup_interval=1.5", "a whole number"),
        ("associator.vectors=wrench", "wrench_listener.topic is empty"),
        ("associator.vectors=arm", "cannot hold 'arm'"),
        ("associator.use_sim_time=soon", "true or false"),
        ("joint_listener.joints=a", "add it to joint_listener.joints"),
    ],
)
def test_a_fault_in_an_assignment_is_named_with_its_fix(tmp_path, assignment, message):
    with pytest.raises(MsoinnError, match=message):
        load(tmp_path, CLEAN, assignment)


def test_assignments_override_files_and_text_stays_text(tmp_path):
    assignments = ["arm_commander.joints=1, no", "associator.memory=2024", "arm_commander.speed=2"]
    nodes = load(tmp_path, CLEAN, *assignments).nodes
    assert nodes["arm_commander"].joints == nodes["joint_listener"].joints == ("1", "no")
    assert (nodes["associator"].memory, nodes["arm_commander"].speed) == ("2024", 2.0)


def test_each_robot_takes_its_own_section(tmp_path):
    both = "/left/" + CLEAN + "/right/" + CLEAN.replace("1.0", "0.5")
    assert load(tmp_path, both, namespace="/left").nodes["arm_commander"].speed == 1
    assert load(tmp_path, both, namespace="right").nodes["arm_commander"].speed == 0.5
    with pytest.raises(MsoinnError, match="applies in the namespace /middle"):
        load(tmp_path, both, namespace="middle")


def test_a_section_without_a_namespace_applies_in_all_but_yields_to_one_with(tmp_path):
    own = "/cell/" + CLEAN.replace("1.0", "0.1")
    assert load(tmp_path, own + CLEAN, namespace="cell").nodes["arm_commander"].speed == 0.1
    assert load(tmp_path, own + CLEAN, namespace="other").nodes["arm_commander"].speed == 1


@pytest.mark.parametrize(
    ("ros", "ours"),
    [
        ("-p speed:=0.1", "arm_commander.speed=0.1"),
        ("--param arm_commander:joints:=[a,b]", "arm_commander.joints=a,b"),
        (
            "-p vectors:=[w] -p w_listener:topic:=/w -p fields:=[data]",
            "associator.vectors=w w_listener.topic=/w w_listener.fields=data",
        ),
        ("-p associator:algorithm:=paper", "associator.algorithm=paper"),
        (
            "-p memory:='2024' -p use_sim_time:=on",
            "associator.memory=2024 associator.use_sim_time=true",
        ),
    ],
)
def test_ros_arguments_mean_what_set_means(ros, ours):
    found = split_ros_arguments(["run", "--ros-args", *ros.split(), "--log-level", "warn"])
    assert (found.words, found.rest) == (["run"], ["--ros-args", "--log-level", "warn"])
    assert load_configuration([], found.assignments) == load_configuration([], ours.split())


def test_a_bare_ros_parameter_is_for_the_nodes_of_its_process():
    found = split_ros_arguments(["--ros-args", "-p", "topic:=/eye", "--", "--only", "x"])
    nodes = load_configuration([], found.assignments, own_nodes=["camera_features"]).nodes
    assert (nodes["camera_features"].topic, nodes["joint_listener"].topic) == (
        "/eye",
        "joint_states",
    )
    assert found.words == ["--only", "x"]


def test_the_list_of_nodes_follows_the_modalities():
    added = load_configuration([], ["associator.cameras=camera,wrist"]).nodes.keys()
    assert added - load_configuration().nodes.keys() == {"wrist_features", "wrist_learner"}


@pytest.mark.parametrize(("name", "count"), [("ur5e", 6), ("fr3", 7), ("so101.yaml", 5)])
def test_shipped_arms_are_found_by_name(name, count):
    assert len(load_configuration([name]).nodes["joint_listener"].joints) == count


@pytest.mark.parametrize(
    ("arm", "gripper", "joint"),
    [
        ("so101", "so101_gripper", "gripper_joint"),
        ("fr3", "fr3_gripper", "fr3_finger_joint1"),
        ("ur5e", "robotiq_2f_85", "robotiq_85_left_knuckle_joint"),
    ],
)
def test_a_shipped_gripper_adds_its_joint_to_an_arm_that_has_none(arm, gripper, joint):
    alone, both = load_configuration([arm]).nodes, load_configuration([arm, gripper]).nodes
    for node in ("joint_listener", "arm_commander"):
        assert alone[node].grippers == ()
        assert both[node].listed == (*alone[node].joints, joint)
        assert both[node].topic == alone[node].topic


def test_the_action_is_that_of_the_topics_controller_unless_it_is_named():
    assert load_configuration(["ur5e"]).nodes["arm_commander"].actions == (
        "scaled_joint_trajectory_controller/follow_joint_trajectory",
        "joint_trajectory_controller/follow_joint_trajectory",
    )
    named = load_configuration(["ur5e"], ["arm_commander.action=/follow"])
    assert named.nodes["arm_commander"].actions == ("/follow",)


def test_the_default_file_changes_no_default():
    assert load_configuration(["default"]) == load_configuration()


def test_the_reference_page_is_that_of_the_declarations():
    assert (Path(__file__).parents[2] / "docs/parameters.md").read_text() == reference()


@pytest.mark.parametrize(
    "assignments",
    [
        [],
        ["arm_commander.joints=", "joint_listener.joints=a,b", "associator.use_sim_time=on"],
        ["associator.memory=/tmp/Åre: #1 'x'", "arm_commander.speed=1e-1", "*.algorithm=paper"],
        ["arm_commander.joints=007,no", "arm_commander.lower_limits=-.inf,0"],
    ],
)
def test_the_file_that_a_launch_writes_does_what_its_assignments_do(tmp_path, assignments):
    wanted = load(tmp_path, CLEAN, *assignments, namespace="cell")
    write_assignments(tmp_path / "set.yaml", assignments, wanted)
    assert (
        load_configuration([tmp_path / "robot.yaml", tmp_path / "set.yaml"], [], "cell") == wanted
    )
