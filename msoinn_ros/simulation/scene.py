"""Write the world that Gazebo loads: the room, its furniture, and every other part."""

import math
from pathlib import Path
from xml.etree import ElementTree

from msoinn_ros.simulation.arm_geometry import FIXED_CAMERA
from msoinn_ros.simulation.arm_model import add_arm
from msoinn_ros.simulation.cards import add_card
from msoinn_ros.simulation.cell import add_cell
from msoinn_ros.simulation.gazebo import PARTS
from msoinn_ros.simulation.household import add_household
from msoinn_ros.simulation.presenter import add_presenter
from msoinn_ros.simulation.sdf import (
    Shape,
    add_collision,
    add_fixed_model,
    add_visual,
    box,
    cylinder,
    sphere,
)
from msoinn_ros.simulation.sensors import add_camera
from msoinn_ros.simulation.sorting_script import LYING_CARD
from msoinn_ros.simulation.tasks import Setup

_ON_WALL = (0, math.pi / 2, 0)
_DARK, _WOOD, _PLASTER = (0.15, 0.16, 0.18), (0.5, 0.37, 0.26), (0.74, 0.78, 0.8)
_FLOOR = Shape(box(6, 7, 0.2), (0, 0.5, -0.1), (0.45, 0.46, 0.48))
_FURNITURE = {  # out of the arm's reach, and so only to be seen
    "wall": Shape(box(0.02, 7, 2.8), (2.4, 0.5, 1.4), _PLASTER),
    "counter": Shape(box(0.4, 5, 0.75), (2.2, 0.4, 0.375), (0.66, 0.6, 0.52)),
    "shelf": Shape(box(0.2, 0.9, 0.025), (2.3, -0.65, 1.4), _WOOD),
    "red book": Shape(box(0.15, 0.05, 0.24), (2.3, -0.95, 1.53), (0.62, 0.2, 0.18)),
    "green book": Shape(box(0.15, 0.07, 0.2), (2.3, -0.88, 1.51), (0.25, 0.45, 0.33)),
    "blue book": Shape(box(0.15, 0.04, 0.22), (2.3, -0.78, 1.52, 0.25, 0, 0), (0.2, 0.32, 0.58)),
    "tin": Shape(cylinder(0.055, 0.13), (2.3, -0.4, 1.48), (0.8, 0.72, 0.35)),
    "clock": Shape(cylinder(0.13, 0.02), (2.38, 0.35, 1.6, *_ON_WALL), _DARK),
    "clock face": Shape(cylinder(0.115, 0.02), (2.375, 0.35, 1.6, *_ON_WALL), (0.95, 0.95, 0.92)),
    "minute hand": Shape(box(0.005, 0.012, 0.1), (2.36, 0.35, 1.65), _DARK),
    "hour hand": Shape(box(0.005, 0.07, 0.014), (2.36, 0.315, 1.6), _DARK),
    "carton": Shape(box(0.25, 0.34, 0.24), (2.2, -0.85, 0.87, 0, 0, 0.3), (0.62, 0.48, 0.3)),
    "ball": Shape(sphere(0.08), (2.12, -0.3, 0.83), (0.75, 0.18, 0.15)),
    "bottle": Shape(cylinder(0.04, 0.26), (2.15, 0.15, 0.88), (0.3, 0.5, 0.42)),
    "tool box": Shape(box(0.16, 0.3, 0.13), (2.22, 0.96, 0.815), (0.22, 0.34, 0.55)),
    "side wall": Shape(box(6, 0.02, 2.8), (0, 3, 1.4), _PLASTER),
    "door": Shape(box(0.85, 0.04, 2), (1.5, 2.98, 1), _WOOD),
    "door handle": Shape(box(0.14, 0.1, 0.03), (1.2, 2.95, 1.05), _DARK),
    "notice board": Shape(box(0.9, 0.04, 0.6), (-0.1, 2.98, 1.6), (0.68, 0.55, 0.38)),
    "notice": Shape(box(0.21, 0.01, 0.3), (-0.3, 2.95, 1.62, 0, 0.1, 0), (0.95, 0.95, 0.9)),
    "crate": Shape(box(0.4, 0.25, 0.22), (-0.2, 2.35, 0.86), (0.3, 0.42, 0.36)),
}
_LYING_SIDE, _LYING_AT = 0.4, (2.08, 0.88, 0.945, 0, 0.2, 0.3)  # against the tool box


def write_world(folder: Path, setup: Setup) -> Path:
    """Write the world and the files it needs into `folder`, and return the world's path."""
    folder = folder.resolve()
    document = ElementTree.parse(PARTS / "room.sdf")
    (world,) = document.getroot()
    room = add_fixed_model(world, "room")
    for shape in (_FLOOR, *_FURNITURE.values()):
        add_visual(room, shape)
    add_collision(room, _FLOOR)
    if setup.is_sorting:
        add_card(room, LYING_CARD, _LYING_SIDE, _LYING_AT, folder)
    if not setup.has_wrist_camera:
        add_camera(room, FIXED_CAMERA)
    add_household(world)
    add_cell(world)
    add_arm(world, folder, setup)
    add_presenter(world, folder)
    document.write(folder / "world.sdf", encoding="utf-8")
    return folder / "world.sdf"
