from dataclasses import asdict, astuple
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation.arm_geometry import ARM, FINGERS, FIXED_CAMERA
from msoinn_ros.simulation.frames import matrix_of
from msoinn_ros.simulation.presenter import View, raising
from msoinn_ros.simulation.routes import read_routes, shipped_routes
from msoinn_ros.simulation.scene import write_world
from msoinn_ros.simulation.tasks import Setup
from msoinn_ros.vision.signs import SIGNS

AHEAD = View(1, 0, 0, 0, 0, 0)


@pytest.fixture(scope="module", params=[Setup(), Setup("blocks"), Setup("blocks", "wrist")])
def setup(request):
    return request.param


@pytest.fixture(scope="module")
def world(setup, tmp_path_factory):
    return ElementTree.parse(write_world(tmp_path_factory.mktemp("a room & more"), setup))


@pytest.fixture(scope="module")
def arm(world):
    return ElementTree.parse(world.findtext(".//include/uri"))


def test_the_world_needs_no_download(world):
    files = {Path(element.text) for tag in ("uri", "albedo_map") for element in world.iter(tag)}
    assert len(files) == 1 + 2 * len(SIGNS)
    assert all(file.is_file() for file in files)


def test_a_showing_sets_every_joint_of_the_presenter_and_raises_one_sign(world):
    joints = asdict(AHEAD) | raising("stop")
    assert joints.keys() == {j.get("name") for j in world.iterfind("*/*[@name='presenter']/joint")}
    assert [sign for sign in SIGNS if joints[sign]] == ["stop"]


def test_a_view_follows_the_camera():
    view = View.random(np.random.default_rng(0))
    assert astuple(view.through(matrix_of(FIXED_CAMERA))) == pytest.approx(astuple(view))
    turned_left = matrix_of((0, 0.5, FIXED_CAMERA[2], 0, 0, np.pi / 2))
    assert astuple(AHEAD.through(turned_left)) == pytest.approx((0, 1.5, 0, np.pi / 2, 0, 0))


def test_there_is_one_camera_and_it_is_where_it_was_asked_for(setup, world, arm):
    cameras = [len(model.findall(".//sensor[@name='camera']")) for model in (world, arm)]
    assert cameras == ([0, 1] if setup.has_wrist_camera else [1, 0])


def test_the_pipeline_lists_the_joints_that_gazebo_reports_and_uses_its_time(setup, arm):
    configuration = load_configuration(setup.files, namespace="sim")
    states = arm.find(".//plugin[topic='/arm/joint_states']")
    listed = configuration.of(COMMANDER, CommanderSettings).listed
    assert list(listed) == [name.text for name in states.iter("joint_name")]
    assert list(listed) == [*ARM, *FINGERS] if setup.is_sorting else list(listed) == [*ARM]
    assert configuration.use_sim_time


def test_every_topic_of_the_world_is_bridged_and_only_the_clock_leaves_the_namespace(world, arm):
    tags = [*world.iter(), *arm.iter()]
    topics = {tag.text for tag in tags if tag.tag.endswith("topic")}
    topics |= {tag.get("topic") for tag in world.iter("output")}
    topics -= {tag.get("topic") for tag in world.iter("input")}
    routes = read_routes(shipped_routes())
    assert {route.gz_topic_name for route in routes} == topics | {"/clock"}
    assert [r.ros_topic_name for r in routes if r.ros_topic_name.startswith("/")] == ["/clock"]


def test_a_misspelt_key_in_the_bridge_file_is_named(tmp_path):
    file = tmp_path / "bridge.yaml"
    file.write_text(shipped_routes().read_text().replace("lazy:", "lasy:"))
    with pytest.raises(MsoinnError, match="lasy"):
        read_routes(file)
