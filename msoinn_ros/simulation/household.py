"""What makes the room lived in: light that changes, and a figure who walks past."""

import math
from xml.etree.ElementTree import Element

from msoinn_ros.simulation.sdf import (
    Shape,
    add,
    add_link,
    add_servo,
    add_system,
    add_visual,
    box,
    cylinder,
    sphere,
)

# The joint `sky` turns a white and a warm light about the vertical. This is its angle for each.
LIGHTS = {"noon": 0.0, "shade": -math.pi / 2, "evening": math.pi * 0.8}
WALK = 4.2  # m along the aisle, which is the position of the joint `walk` at its far end
WALK_TIME = 5.0  # s

_LAMPS = {  # colour and direction
    "white": ((1, 0.98, 0.95, 1), (0.7, -0.35, -0.6)),
    "warm": ((0.9, 0.5, 0.2, 1), (-0.8, -0.2, -0.15)),
}
_START = (1.72, -1.75, 0, 0, 0, 0)
_MASS, _DRAG = 70, 300  # kg, N s/m; the sky has the same numbers for turning
_SHIRT, _TROUSERS, _SKIN = (0.55, 0.18, 0.3), (0.15, 0.2, 0.35), (0.72, 0.52, 0.4)
_FIGURE = [
    *(Shape(cylinder(0.08, 0.9), (x, x, 0.45, 2.5 * x, 0, 0), _TROUSERS) for x in (-0.09, 0.09)),
    Shape(box(0.36, 0.26, 0.6), (0, 0, 1.15), _SHIRT),
    *(Shape(cylinder(0.05, 0.6), (x, 0, 1.12, x, 0, 0), _SHIRT) for x in (-0.22, 0.22)),
    Shape(cylinder(0.05, 0.1), (0, 0, 1.48), _SKIN),
    Shape(sphere(0.11), (0, 0, 1.61), _SKIN),
]


def add_household(world: Element) -> None:
    """Add a model whose two joints head for their targets as fast as a fixed push drives them."""
    model = add(world, "model", {"pose": _START}, name="household")
    servos = add_system(model, "joint-trajectory-controller", topic="/household/joint_trajectory")

    def add_part(joint: str, kind: str, axis: tuple[int, ...], speed: float) -> Element:
        motion = {"xyz": axis, "dynamics": {"damping": _DRAG}}
        content = {"parent": "world", "child": f"{joint}_link", "axis": motion}
        add(model, "joint", content, name=joint, type=kind)
        push = {"position_cmd_min": -_DRAG * speed, "position_cmd_max": _DRAG * speed}
        add_servo(servos, joint, position_p_gain=2 * _DRAG, **push)
        return add_link(model, f"{joint}_link", _MASS, _MASS)

    figure = add_part("walk", "prismatic", (0, 1, 0), WALK / (WALK_TIME - 1))
    for shape in _FIGURE:
        add_visual(figure, shape)
    sky = add_part("sky", "revolute", (0, 0, 1), 2 * math.pi)
    for name, (colour, direction) in _LAMPS.items():
        content = {"cast_shadows": "false", "diffuse": colour, "direction": direction}
        add(sky, "light", content, name=name, type="directional")
