"""The arm's drawing and its ghost's way, from descriptions."""

import base64
from importlib import metadata

import numpy as np
import pytest
from classroom import ARM, Classroom, pose, sign
from toy_arms import require

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.web.ghost import Errand, plan_way
from msoinn_ros.web.scene import describe_scene

URDF = """<robot name="r" xmlns="http://www.ros.org">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <joint name="copy" type="prismatic"><parent link="arm"/><child link="tip"/>
    <origin xyz="0 0 0.5"/><axis xyz="0 2 0"/>
    <mimic joint="a" multiplier="-2" offset="0.1"/></joint>
  <joint name="a" type="continuous"><parent link="base"/><child link="arm"/></joint>
  <link name="base"><visual><origin xyz="1 0 0" rpy="0 0 1.5707963"/>
    <geometry><box size="0.2 0.4 0.6"/></geometry><material name="red"/></visual></link>
  <link name="arm"><visual><geometry>
    <mesh filename="package://no/such.stl"/></geometry></visual></link>
  <link name="tip"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
</robot>"""


def corners(part):
    return np.frombuffer(base64.b64decode(part["corners"]), "<f4").reshape(-1, 3)


def extent(part):
    return pytest.approx([*corners(part).min(axis=0), *corners(part).max(axis=0)], abs=0.003)


def test_links_come_parents_first_with_their_shapes_among_the_obstacles():
    obstacles = ("table plane at 0 0 -0.1", "post cylinder radius 0.1 length 1 at 2 0 0.5")
    obstacles += ("wall plane at -1 0 0 normal 1 0 0",)
    camera = "<robot><joint name='lens' type='fixed'/></robot>"
    scene = describe_scene([URDF, camera], ["a"], CommanderSettings(obstacles=obstacles))
    base, arm, tip = scene["links"]
    assert [link["parent"] for link in scene["links"]] == [-1, 0, 1]
    assert extent(base["parts"][0]) == [0.8, -0.1, -0.3, 1.2, 0.1, 0.3]
    assert base["parts"][0]["colour"] == [1, 0, 0]
    assert extent(tip["parts"][0]) == [-0.1] * 3 + [0.1] * 3
    assert tip["joint"] == {
        "name": "a",
        "gain": -2,
        "offset": 0.1,
        "slides": True,
        "axis": [0, 1, 0],
    }
    assert "package://no/such.stl was not found" in scene["note"]
    assert extent(arm["parts"][-1]) == [-0.02, -0.02, 0, 0.02, 0.02, 0.5]
    post, wall = scene["obstacles"]
    assert scene["floor"] == -0.1 and extent(post) == [1.9, -0.1, 0, 2.1, 0.1, 1]
    assert extent(wall) == [-1, -0.6, -0.6, -1, 0.6, 0.6]


@pytest.mark.parametrize(
    ("urdfs", "cause"),
    [([], "no URDF on robot_description"), ([URDF.replace("0 0 0.5", "0 0")], "cannot be drawn")],
)
def test_a_description_that_cannot_be_drawn_is_refused_with_the_cause(urdfs, cause):
    with pytest.raises(MsoinnError, match=cause):
        describe_scene(urdfs, ["a"], CommanderSettings())


def test_a_real_arms_fine_meshes_are_made_coarse_and_keep_their_size(monkeypatch):
    require("pinocchio")
    if not any(metadata.distributions(name="example-robot-data")):
        pytest.skip("needs example-robot-data")
    share = metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share")
    urdf = (share / "example-robot-data/robots/so_arm_description/urdf/so101.urdf").read_text()
    arguments = [urdf], ["shoulder_pan"], CommanderSettings(mesh_folders=(str(share),))
    coarse = describe_scene(*arguments)
    monkeypatch.setattr("msoinn_ros.web.shapes._MOST_TRIANGLES", 10**9)
    fine = describe_scene(*arguments)
    parts = ([part for link in each["links"] for part in link["parts"]] for each in (coarse, fine))
    pairs = [(corners(ours), corners(whole)) for ours, whole in zip(*parts)]
    assert not coarse["note"] and max(len(whole) for _, whole in pairs) > 30_000
    for ours, whole in pairs:
        assert 300 < len(ours) <= 9000
        assert np.ptp(ours, axis=0) == pytest.approx(np.ptp(whole, axis=0), abs=0.008)


def test_the_ghost_goes_from_where_the_arm_is_and_tells_what_would_be_refused():
    room = Classroom()
    room.teach(sign(0), pose(0))
    steps = [dict(zip(ARM.names, row)) for row in ([1, 0, 0, 3], [1, 0, 0.05, 3])]
    room.edit("edit", 0, poses=steps)
    start = dict(zip(ARM.names, [0, 0, 0, -3]))

    def way(upper):
        settings = CommanderSettings(
            joints=("a", "b", "spin"),
            grippers=("slide",),
            continuous=("spin",),
            lower_limits=(-2, -2, -np.inf),
            upper_limits=(upper, 2, np.inf),
            speed_limits=(1, 1, 1),
        )
        return plan_way(Errand.of(room.memory, "0"), start, [], settings)

    short_way = pytest.approx(3 - 2 * np.pi)
    assert way(2)["poses"] == [start, *(step | {"spin": short_way} for step in steps)]
    assert not way(2)["refusal"] and "a is 1.000" in way(0.5)["refusal"]
    assert way(0.5)["poses"] == [start, *steps]
