"""The cell's geometry, checked by the commander's own collision model."""

from itertools import combinations, product

import numpy as np
import pytest

from msoinn_ros.arm.collision_settings import read_obstacle
from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.events import Refusal
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.routes import Router
from msoinn_ros.simulation.arm_geometry import (
    ARM,
    FINGERS,
    MOUNT,
    URDF,
    fingertips,
    hand_in_base,
    pointing_down_at,
)
from msoinn_ros.simulation.cell import BLOCK_SIDE, FIXTURES, PICK_UP, TRAYS, place_of
from msoinn_ros.simulation.demonstrations import OPEN, READY, SPOTS, demonstrate, end_of, way_to
from msoinn_ros.simulation.frames import matrix_of
from msoinn_ros.simulation.pose_script import HOME, POSES
from msoinn_ros.simulation.tasks import Setup

SETTINGS = load_configuration(Setup("blocks").files).of(COMMANDER, CommanderSettings)
OPENED = dict.fromkeys(FINGERS, OPEN)


@pytest.fixture(scope="module")
def router():
    pytest.importorskip("pinocchio")
    return Router([URDF.read_text()], find_limits(SETTINGS, ARM), SETTINGS, ArmMap())


def test_sorting_runs_with_the_default_speed_and_supervision():
    defaults = CommanderSettings()
    changed = {n for n in defaults.names() if getattr(defaults, n) != getattr(SETTINGS, n)}
    about_the_gripper = {"grippers", "prismatic", "gripper_squeeze"}
    assert changed == {"topic", "joints", "point_period", "obstacles"} | about_the_gripper


@pytest.mark.parametrize("name", FIXTURES)
def test_the_commander_is_told_of_all_that_stands_above_the_bench(name):
    (obstacle,) = (o for o in map(read_obstacle, SETTINGS.obstacles) if o.name == name)
    told = obstacle.values
    for shape in FIXTURES[name]:
        ((kind, size),) = shape.geometry.items()
        if obstacle.kind == "cylinder":
            assert (*told["radius"], *told["length"]) == (size["radius"], size["length"])
            assert told["at"] == pytest.approx(shape.at, abs=0.001)
            continue
        sides = size["size"] if kind == "box" else (*[2 * size["radius"]] * 2, size["length"])
        for signs in product((-0.5, 0.5), repeat=3):
            corner = matrix_of(shape.at) @ [*np.multiply(signs, sides), 1]
            if corner[2] > 1e-9:
                within = np.linalg.solve(matrix_of((*told["at"], *told["rpy"])), corner)[:3]
                assert np.all(np.abs(within) <= np.divide(told["size"], 2))


def test_the_hand_is_where_pinocchio_puts_it():
    pinocchio = pytest.importorskip("pinocchio")
    model = pinocchio.buildModelFromUrdf(str(URDF))
    data, tip = model.createData(), model.getFrameId("left_tip")
    for pose in np.random.default_rng(0).uniform(-1.5, 1.5, (20, 6)):
        pinocchio.framesForwardKinematics(model, data, np.array([*pose, 0, 0]))
        assert hand_in_base(pose) == pytest.approx(data.oMf[model.getFrameId("hand")].homogeneous)
        assert fingertips(pose).xyz == pytest.approx(data.oMf[tip].act(np.array([0, 0, 0.07])))


@pytest.mark.parametrize("spot", SPOTS.values())
def test_the_fingers_point_down_at_a_spot(spot):
    pose = pointing_down_at(spot)
    assert fingertips(pose) == pytest.approx(spot)
    assert hand_in_base(pose)[:3, 2] == pytest.approx([0, 0, -1])


def test_the_pillar_blocks_the_way_back_from_the_left_tray_and_from_parking(router):
    ready = pointing_down_at(READY)
    assert len(router.route(end_of("right"), ready, OPENED)) == 2
    for routine in ("left", "park"):
        with pytest.raises(Refusal, match="pillar"):
            router.route(end_of(routine), ready, OPENED)


def test_a_person_guides_the_arm_between_any_two_places_without_a_touch(router):
    rng = np.random.default_rng(0)
    for start, goal in product([HOME, *map(pointing_down_at, SPOTS.values())], SPOTS.values()):
        path = demonstrate(np.array(start), way_to(goal, start), rng).command.positions
        router.check_demonstrated(path[::10], OPENED)
        assert fingertips(path[-1]) == pytest.approx(goal, abs=0.001)


def test_a_person_can_take_the_arm_from_any_pose():
    rng, most = np.random.default_rng(0), np.array([joint.upper for joint in ARM.values()])
    for start in rng.uniform(-most, most, (200, 6)):
        assert np.all(np.abs([*map(pointing_down_at, way_to(READY, start))]) <= most)


def test_the_straight_way_between_any_two_taught_poses_is_clear(router):
    for start, goal in combinations(np.array([HOME, *POSES.values()]), 2):
        assert len(router.route(start, goal, {})) == 2


@pytest.mark.parametrize(
    ("spot", "place"),
    [
        (PICK_UP, "pick_up"),
        (PICK_UP._replace(height=0.1), "elsewhere"),
        (TRAYS["left"]._replace(height=0.026 + BLOCK_SIDE / 2), "left"),
        (TRAYS["right"]._replace(reach=0.6, height=0.028), "right"),
        (TRAYS["right"]._replace(height=0.1), "elsewhere"),
        (TRAYS["right"]._replace(reach=0.65, height=BLOCK_SIDE / 2), "elsewhere"),
        (TRAYS["right"]._replace(yaw=-1.75, height=BLOCK_SIDE / 2), "elsewhere"),
    ],
)
def test_a_block_is_in_a_tray_only_when_it_lies_on_its_floor(spot, place):
    assert place_of((matrix_of(MOUNT) @ [*spot.xyz, 1])[:3]) == place
