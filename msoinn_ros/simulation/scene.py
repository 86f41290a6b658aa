"""Write the world that Gazebo loads: the room, its furniture, the arm and the presenter."""

import math
from pathlib import Path
from xml.etree import ElementTree

from msoinn_ros.arm.description import read_joints
from msoinn_ros.simulation.gazebo import PARTS
from msoinn_ros.simulation.presenter import add_presenter
from msoinn_ros.simulation.sdf import add, add_visual, box, cylinder, sphere

_URDF = PARTS / "arm.urdf"
ARM = read_joints(_URDF.read_text(encoding="utf-8"))

_ON_WALL = (0, math.pi / 2, 0)
_DARK, _WOOD = (0.15, 0.16, 0.18), (0.5, 0.37, 0.26)
_FURNITURE = {  # shape, place and colour
    "floor": (box(6, 7, 0.02), (0, 0.5, -0.01), (0.45, 0.46, 0.48)),
    "wall": (box(0.02, 7, 2.8), (2, 0.5, 1.4), (0.74, 0.78, 0.8)),
    "bench": (box(2.3, 2.7, 0.75), (0.85, 0.45, 0.375), (0.74, 0.64, 0.5)),
    "camera stand": (cylinder(0.008, 0.4), (-0.05, 0, 0.95), _DARK),
    "camera body": (box(0.07, 0.07, 0.05), (-0.05, 0, 1.15), _DARK),
    "camera lens": (cylinder(0.018, 0.03), (0, 0, 1.15, *_ON_WALL), _DARK),
    "shelf": (box(0.2, 0.9, 0.025), (1.9, -0.55, 1.4), _WOOD),
    "red book": (box(0.15, 0.05, 0.24), (1.9, -0.85, 1.53), (0.62, 0.2, 0.18)),
    "green book": (box(0.15, 0.07, 0.2), (1.9, -0.78, 1.51), (0.25, 0.45, 0.33)),
    "blue book": (box(0.15, 0.04, 0.22), (1.9, -0.68, 1.52, 0.25, 0, 0), (0.2, 0.32, 0.58)),
    "tin": (cylinder(0.055, 0.13), (1.9, -0.3, 1.48), (0.8, 0.72, 0.35)),
    "clock": (cylinder(0.13, 0.02), (1.98, 0.35, 1.6, *_ON_WALL), _DARK),
    "clock face": (cylinder(0.115, 0.02), (1.975, 0.35, 1.6, *_ON_WALL), (0.95, 0.95, 0.92)),
    "minute hand": (box(0.005, 0.012, 0.1), (1.96, 0.35, 1.65), _DARK),
    "hour hand": (box(0.005, 0.07, 0.014), (1.96, 0.315, 1.6), _DARK),
    "carton": (box(0.25, 0.34, 0.24), (1.75, -0.7, 0.87, 0, 0, 0.3), (0.62, 0.48, 0.3)),
    "ball": (sphere(0.08), (1.7, -0.25, 0.83), (0.75, 0.18, 0.15)),
    "bottle": (cylinder(0.04, 0.26), (1.75, 0.2, 0.88), (0.3, 0.5, 0.42)),
    "tool box": (box(0.16, 0.3, 0.13), (1.8, 0.55, 0.815), (0.22, 0.34, 0.55)),
}


def write_world(folder: Path) -> Path:
    """Write the world and the files it needs into `folder`, and return the world's path."""
    folder = folder.resolve()
    document = ElementTree.parse(PARTS / "room.sdf")
    (world,) = document.getroot()
    (arm,) = world.iterfind("include/uri")
    arm.text = str(_URDF)
    furniture = add(add(world, "model", {"static": "true"}, name="furniture"), "link", name="all")
    for name, piece in _FURNITURE.items():
        add_visual(furniture, *piece).set("name", name.replace(" ", "_"))
    camera = world.findtext("model[@name='camera']/pose", "").split()
    add_presenter(world, [float(value) for value in camera], folder)
    document.write(folder / "world.sdf", encoding="utf-8")
    return folder / "world.sdf"
