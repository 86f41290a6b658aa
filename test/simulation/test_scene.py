from pathlib import Path
from xml.etree import ElementTree

import pytest

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation.presenter import View, showing
from msoinn_ros.simulation.routes import read_routes, shipped_routes
from msoinn_ros.simulation.scene import ARM, write_world
from msoinn_ros.vision.signs import SIGNS

AHEAD = View(1, 0, 0, 0, 0, 0)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return ElementTree.parse(write_world(tmp_path_factory.mktemp("a room & more")))


def test_the_world_needs_no_download(world):
    files = [Path(element.text) for tag in ("uri", "albedo_map") for element in world.iter(tag)]
    assert len(files) == 1 + 2 * len(SIGNS)
    assert all(file.is_file() for file in files)


def test_a_showing_sets_every_joint_of_the_presenter_and_raises_one_sign(world):
    joints = showing("stop", AHEAD)
    assert joints.keys() == {j.get("name") for j in world.iterfind(".//model/joint")}
    assert [sign for sign in SIGNS if joints[sign]] == ["stop"]


def test_a_misspelt_sign_is_refused_with_the_right_name():
    with pytest.raises(MsoinnError, match="turn_left"):
        showing("turnleft", AHEAD)


def test_the_configuration_has_the_limits_of_the_urdf_and_sim_time():
    configuration = load_configuration(["gazebo"], namespace="sim")
    settings = configuration.of(COMMANDER, CommanderSettings)
    assert [(name, settings.joint(name)) for name in settings.joints] == list(ARM.items())
    assert configuration.use_sim_time


def test_every_topic_of_the_world_is_bridged_and_only_the_clock_leaves_the_namespace(world):
    arm = ElementTree.parse(world.findtext(".//include/uri"))
    topics = {topic.text for model in (world, arm) for topic in model.iter("topic")}
    routes = read_routes(shipped_routes())
    assert {route.gz_topic_name for route in routes} == topics | {"/clock"}
    assert [r.ros_topic_name for r in routes if r.ros_topic_name.startswith("/")] == ["/clock"]


def test_a_misspelt_key_in_the_bridge_file_is_named(tmp_path):
    file = tmp_path / "bridge.yaml"
    file.write_text(shipped_routes().read_text().replace("lazy:", "lasy:"))
    with pytest.raises(MsoinnError, match="lasy"):
        read_routes(file)
