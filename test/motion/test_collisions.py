import math
import sys

import numpy as np
import pytest
from toy_arms import (
    BARE_BOOM,
    BOOM,
    CRATE,
    ENDLESS_BOOM,
    JOINTS,
    LEFT,
    RIGHT,
    ROD,
    make_router,
    refusal,
    require,
)

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.routes import Router

MESH_BOOM = BOOM.replace('<box size="1 0.02 0.02"/>', '<mesh filename="package://boom/rod.stl"/>')
FLAT_ROD = """solid rod
facet normal 0 0 1
outer loop
vertex -0.5 -0.01 0
vertex -0.5 0.01 0
vertex 0.5 0 0
endloop
endfacet
endsolid rod
"""


@pytest.fixture
def _pinocchio():
    require("pinocchio")


with_model = pytest.mark.usefixtures("_pinocchio")


def shelf(gap, width=0.2):
    """Return a box that is `gap` below the level rod."""
    return f"shelf box size 0.2 {width} 0.1 at 0.6 0 {0.44 - gap}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bin", "a name and a kind"),
        ("bin bax size 1 1 1", "did you mean 'box'"),
        ("bin box at 1 1 1", "needs size with 3 numbers"),
        ("bin box size 1 1 nan", "needs size with 3 numbers"),
        ("bin box size 1 1 0", "above zero"),
        ("bin box size 1 1 1 size 1 1 1", "given twice"),
        ("bin box 1 1 1", "no field '1'"),
        ("post cylinder radius 1 lenght 1", "did you mean 'length'"),
        ("table plane normal 0 0 0", "side that is free"),
        ("crate plane", "names 'crate' twice"),
    ],
)
def test_a_mistyped_obstacle_is_explained(text, words):
    with pytest.raises(MsoinnError, match=rf"^arm_commander\.obstacles .*{words}"):
        CommanderSettings.build("arm_commander", {"obstacles": [CRATE, text]})


def test_without_geometry_or_when_turned_off_moves_are_unchecked():
    for router in (make_router(BARE_BOOM), make_router(obstacles=[CRATE], check_collisions=False)):
        assert not router.is_checked
        assert np.array_equal(router.route(LEFT, RIGHT, {}), [LEFT, RIGHT])


def test_obstacles_need_an_arm_to_be_checked_against():
    reason, words = refusal(make_router, BARE_BOOM, obstacles=[CRATE])
    assert reason == Reason.NO_MODEL and "collision geometry" in words


def test_only_geometry_needs_pinocchio(monkeypatch):
    monkeypatch.setitem(sys.modules, "pinocchio", None)
    for module in ("collisions", "bounds", "kinematics"):
        monkeypatch.delitem(sys.modules, f"msoinn_ros.motion.{module}", raising=False)
    assert not make_router(BARE_BOOM).is_checked
    reason, words = refusal(make_router)
    assert reason == Reason.NO_MODEL and "pip install pin" in words


@with_model
def test_the_arms_description_is_chosen_over_a_cameras():
    camera = f'<robot name="camera"><link name="lens">{ROD}</link></robot>'
    settings = CommanderSettings(joints=JOINTS)
    limits = find_limits(settings, read_joints(BOOM))
    heard = ([camera, BOOM, "<broken", camera], [BARE_BOOM, camera], [])
    checked = [Router(urdfs, limits, settings, ArmMap()).is_checked for urdfs in heard]
    assert checked == [True, False, False]


@with_model
@pytest.mark.parametrize(
    "obstacle",
    [
        CRATE,
        "sheet box size 0.01 0.0001 1 at 0.99 0.013 0.5",
        "wire cylinder radius 0.0005 length 2 at 0.9 0.1 0 rpy 0.1 0 0",
        "wall plane at 0.95 0 0 normal -2 0 0",
    ],
)
def test_an_obstacle_between_two_clear_poses_is_named(obstacle):
    router = make_router(obstacles=[obstacle])
    reason, words = refusal(router.route, LEFT, RIGHT, {})
    assert reason == Reason.COLLISION
    assert obstacle.split()[0] in words and ("rod" in words or "flap" in words)
    assert len(router.route(LEFT, LEFT - 0.1, {})) == 2


@with_model
def test_the_margin_decides():
    assert len(make_router(obstacles=[shelf(0.0105)]).route(LEFT, RIGHT, {})) == 2
    _, words = refusal(make_router(obstacles=[shelf(0.008)]).route, LEFT, RIGHT, {})
    assert "rod would come within" in words and "mm of shelf" in words
    router = make_router(obstacles=[shelf(0.008)], collision_margin=0.005)
    assert len(router.route(LEFT, RIGHT, {})) == 2


@with_model
def test_a_start_or_goal_may_be_within_the_margin_but_not_in_contact():
    router, above = make_router(obstacles=[shelf(0.002)]), np.zeros(2)
    for line in ((LEFT, above), (above, RIGHT), (above, np.array([0.05, 0]))):
        assert np.array_equal(router.route(*line, {}), line)
    pressed = np.array([0, -0.01])
    assert refusal(router.route, LEFT, pressed, {})[1] == "at the goal, rod would touch shelf"
    assert "where the arm stands" in refusal(router.route, pressed, LEFT, {})[1]


@with_model
def test_a_close_start_does_not_excuse_a_later_brush_with_the_same_thing():
    router = make_router(
        BOOM.replace('lower="-3.14" upper="3.14"', 'lower="-9" upper="9"'), obstacles=[shelf(0.005)]
    )
    assert len(router.route(np.zeros(2), np.array([5.0, 0]), {})) == 2
    assert "shelf" in refusal(router.route, np.zeros(2), np.array([7.5, 0]), {})[1]


@with_model
def test_a_base_may_stand_on_a_table_but_a_plane_the_wrong_way_up_blocks():
    router = make_router(obstacles=["table plane"])
    assert len(router.route(LEFT, RIGHT, {})) == 2
    assert "table" in refusal(router.route, LEFT, np.array([0, -0.6]), {})[1]
    upside_down = make_router(obstacles=["table plane normal 0 0 -1"])
    assert "table" in refusal(upside_down.route, LEFT, RIGHT, {})[1]


@with_model
def test_a_mimic_joint_follows_the_gripper():
    router = make_router(obstacles=["rail box size 0.2 0.1 0.4 at 1 0 0.2"])
    assert len(router.route(LEFT, RIGHT, {"grip": 0.0, "wheel": 3.0})) == 2
    assert "flap would" in refusal(router.route, LEFT, RIGHT, {"grip": 1.0})[1]


@with_model
def test_a_sliding_joint_is_followed():
    urdf = BOOM.replace('"lift" type="revolute"', '"lift" type="prismatic"')
    router = make_router(urdf, obstacles=["pin cylinder radius 0.001 length 2 at 0.9 -0.5 0"])
    assert len(router.route(np.zeros(2), np.array([0, 0.47]), {})) == 2
    assert "pin" in refusal(router.route, np.zeros(2), np.array([0, 1.0]), {})[1]


@with_model
def test_a_continuous_joint_is_checked_the_short_way():
    start, goal = np.array([2.5, 0]), np.array([-2.5, 0])
    way = make_router(ENDLESS_BOOM, obstacles=[CRATE]).route(start, goal, {})
    assert np.allclose(way, [start, [math.tau - 2.5, 0]])
    behind = make_router(ENDLESS_BOOM, obstacles=[CRATE.replace("at 0.8", "at -0.8")])
    assert "crate" in refusal(behind.route, start, goal, {})[1]


@with_model
def test_a_routine_is_refused_for_contact_only():
    path = np.array([LEFT, [0.5, 0], RIGHT])
    make_router(obstacles=[shelf(0.001)]).check_demonstrated(path, {})
    router = make_router(obstacles=[shelf(-0.001)])
    for points in (path, path, np.zeros((1, 2))):
        assert refusal(router.check_demonstrated, points, {}) == (
            Reason.COLLISION,
            "in the routine, rod would touch shelf",
        )


@with_model
def test_a_routine_is_checked_again_when_the_gripper_has_moved():
    router, path = make_router(obstacles=["rail box size 0.2 0.1 0.4 at 1 0 0.2"]), [LEFT, RIGHT]
    router.check_demonstrated(np.array(path), {"grip": 0.0})
    assert "flap" in refusal(router.check_demonstrated, np.array(path), {"grip": 1.0})[1]


@with_model
def test_the_corner_that_a_routine_cuts_is_checked():
    router = make_router(obstacles=["post box size 0.1 0.1 0.488 at 0.9 -0.062 0.244"])
    path = np.array([[-0.5, 0], [0, 0], [0, -0.4]])
    for leg in (path[:2], path[1:]):
        router.check_demonstrated(leg, {})
    assert "post" in refusal(router.check_demonstrated, path, {})[1]


@with_model
@pytest.mark.parametrize("source", ["AMENT_PREFIX_PATH", "ROS_PACKAGE_PATH", "mesh_folders"])
def test_a_mesh_is_found_in_its_package(source, tmp_path, monkeypatch):
    package = tmp_path / "share" / "boom"
    package.mkdir(parents=True)
    (package / "rod.stl").write_text(FLAT_ROD)
    folders = [str(package)] if source == "mesh_folders" else []
    if not folders:
        monkeypatch.setenv(source, str(tmp_path if "AMENT" in source else package.parent))
    post = "post cylinder radius 0.01 length 2 at 0.5 0 0"
    router = make_router(MESH_BOOM, obstacles=[post], mesh_folders=folders)
    assert "rod" in refusal(router.route, LEFT, RIGHT, {})[1]


@with_model
def test_a_missing_or_broken_mesh_is_named_with_the_remedy(tmp_path):
    reason, words = refusal(make_router, MESH_BOOM)
    assert reason == Reason.NO_MODEL
    assert "package://boom/rod.stl of rod was not found" in words and "mesh_folders" in words
    (tmp_path / "boom").mkdir()
    (tmp_path / "boom" / "rod.stl").write_text("not a mesh")
    reason, words = refusal(make_router, MESH_BOOM, mesh_folders=[str(tmp_path)])
    assert reason == Reason.NO_MODEL and "rod.stl of rod cannot be read" in words


@with_model
@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('size="1 0.02 0.02"', 'size="1 0.02"'),
        ('size="1 0.02 0.02"', ""),
        ('size="1 0.02 0.02"', 'size="1 nan 0.02"'),
        ('radius="0.03"', ""),
        ('radius="0.03"', 'radius="-0.03"'),
        ("<cylinder", "<cone"),
        ('<link name="finger"/>', ""),
        ('joint="grip"', 'joint="follower"'),
        ('axis xyz="0 0 1"', 'axis xyz="0 0 0"'),
    ],
)
def test_a_faulty_urdf_is_refused(good, bad):
    reason, words = refusal(make_router, BOOM.replace(good, bad))
    assert reason == Reason.NO_MODEL and "URDF cannot be loaded" in words


@with_model
def test_an_srdf_says_which_links_may_touch(tmp_path):
    srdf, pairs = tmp_path / "boom.srdf", [("mast", "rod")]
    for text in (None, "<robot", "<robot/>", '<robot><disable_collisions link1="rod"/></robot>'):
        if text:
            srdf.write_text(text)
        reason, words = refusal(make_router, srdf=str(srdf))
        assert reason == Reason.NO_MODEL and str(srdf) in words

    def router():
        lines = "".join(f'<disable_collisions link1="{a}" link2="{b}"/>' for a, b in pairs)
        srdf.write_text(f"<robot>{lines}</robot>")
        return make_router(srdf=str(srdf))

    assert "base would touch mast" in refusal(router().route, LEFT, RIGHT, {})[1]
    pairs.append(("mast", "base"))
    assert len(router().route(LEFT, RIGHT, {})) == 2
