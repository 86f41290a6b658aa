"""What stands within the arm's reach: the bench, two trays, a pillar, and the blocks to sort.

Places are in the frame of the arm's base, as config/gazebo.yaml lists them for the commander.
"""

from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.simulation.arm_geometry import MOUNT, Spot
from msoinn_ros.simulation.frames import matrix_of, pose_of
from msoinn_ros.simulation.sdf import (
    Shape,
    Vector,
    add,
    add_collision,
    add_fixed_model,
    add_link,
    add_system,
    add_visual,
    box,
    cylinder,
)
from msoinn_ros.simulation.sensors import add_contact_sensor

BLOCK_SIDE, _BLOCK_MASS = 0.035, 0.03  # m, kg
PICK_UP, PILLAR = Spot(-2.55, 0.4, BLOCK_SIDE / 2), Spot(-0.91, 0.39, 0.2)
TRAYS = {"left": Spot(-0.24, 0.47, 0.026), "right": Spot(-1.57, 0.47, 0.026)}  # mid-floor
COLOURS = {"left": (0.1, 0.35, 0.8), "right": (0.1, 0.6, 0.25)}  # of each tray, and its blocks

# A tray slopes away from the arm, so each block slides off the place where the next is dropped.
_LENGTH, _WIDTH, _RIM, _WALL, _SLOPE, _SLIPPERY = 0.3, 0.09, 0.02, 0.012, 0.12, 0.05
_FLOOR = 0.05  # m thick, mostly within the bench; a block falls 4 mm in one physics step
_DARK = (0.15, 0.16, 0.18)
# Blocks rest on the bench and in the trays, so contacts are sensed by a twin that they do not feel.
_BLOCKS, _NOT_BLOCKS = 0x01, 0x02


def _tray_frame(side: str) -> np.ndarray:
    return matrix_of((*TRAYS[side].xyz, 0, _SLOPE, TRAYS[side].yaw))


def _tray(side: str) -> list[Shape]:
    pale = [0.45 + 0.5 * part for part in COLOURS[side]]
    height, middle = _RIM + _FLOOR, (_RIM - _FLOOR) / 2
    parts = [Shape(box(_LENGTH, _WIDTH, _FLOOR), (0, 0, -_FLOOR / 2), pale)]
    for sign in (-1, 1):
        end, edge = sign * (_LENGTH + _WALL) / 2, sign * (_WIDTH + _WALL) / 2
        parts += [Shape(box(_WALL, _WIDTH + 2 * _WALL, height), (end, 0, middle), pale)]
        parts += [Shape(box(_LENGTH, _WALL, height), (0, edge, middle), pale)]
    return [part._replace(at=pose_of(_tray_frame(side) @ matrix_of(part.at))) for part in parts]


FIXTURES = {
    "bench": [Shape(box(3.4, 1.9, 0.75), (0.34, -0.28, -0.375), (0.74, 0.64, 0.5))],
    "pillar": [Shape(cylinder(0.035, 2 * PILLAR.height), PILLAR.xyz, (0.62, 0.64, 0.68))],
    "camera_stand": [
        Shape(cylinder(0.008, 0.4), (-0.46, 0.27, 0.2), _DARK),
        Shape(box(0.07, 0.07, 0.05), (-0.46, 0.27, 0.4), _DARK),
    ],
    **{f"{side}_tray": _tray(side) for side in TRAYS},
}


def add_cell(world: Element) -> None:
    link = add_fixed_model(world, "cell", MOUNT)
    for name, shapes in FIXTURES.items():
        for shape in shapes:
            add_visual(link, shape)
            add_collision(link, shape, friction=_SLIPPERY if name.endswith("tray") else 1)
        twins = [add_collision(link, shape, mask=_NOT_BLOCKS) for shape in shapes]
        add_contact_sensor(link, name, twins, world)
    feeder = add(world, "model", {"static": "true", "pose": MOUNT}, name="feeder")
    add(feeder, "link", name="feeder")
    for side in TRAYS:
        supply = add_system(feeder, "breadcrumbs", topic=f"/blocks/new_{side}", max_deployments=-1)
        _add_block(add(add(supply, "breadcrumb"), "sdf", version="1.9"), side)


def _add_block(parent: Element, side: str) -> None:
    model = add(parent, "model", {"pose": (*PICK_UP.xyz, 0, 0, PICK_UP.yaw)}, name=side)
    link = add_link(model, "block", _BLOCK_MASS, _BLOCK_MASS * BLOCK_SIDE**2 / 6)
    cube = Shape(box(*[BLOCK_SIDE] * 3), (0, 0, 0), COLOURS[side])
    add_visual(link, cube)
    add_collision(link, cube, mask=_BLOCKS)
    settings = {"dimensions": 3, "odom_publish_frequency": 5, "odom_topic": "/blocks/odometry"}
    add_system(model, "odometry-publisher", **settings)


def place_of(block: Vector) -> str:
    """Return "pick_up", "left", "right" or "elsewhere" for a block's (x, y, z) in the world."""
    centre = np.linalg.solve(matrix_of(MOUNT), [*block, 1])
    if np.linalg.norm(centre[:3] - PICK_UP.xyz) < BLOCK_SIDE / 2:
        return "pick_up"
    for side in TRAYS:
        x, y, z, _ = np.linalg.solve(_tray_frame(side), centre)
        if abs(x) < _LENGTH / 2 and abs(y) < _WIDTH / 2 and 0 < z < BLOCK_SIDE:
            return side
    return "elsewhere"
