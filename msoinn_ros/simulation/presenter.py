"""The presenter: a carriage that sets the viewpoint, and on it a lift for each sign.

At zero every sign is hidden inside the bench. The lifts are joints named after their signs.
"""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import unknown
from msoinn_ros.simulation.sdf import Vector, add, add_visual, box
from msoinn_ros.vision.signs import SIGNS, draw_sign

RAISED = 0.8  # m, a lift's position while its sign is shown
_SIDE = 0.26  # m, of a sign
_TEXTURE_SIDE = 256  # pixels
_CARRIAGE_MASS, _SIGN_MASS = 5.0, 0.01  # kg, and the same number in kg m^2 about each axis
_BANDWIDTH = 16  # rad/s; critically damped, a joint follows a step in about 0.4 s

_CARRIAGE = {  # each joint's kind and axis, and how many links' inertia it moves
    "distance": ("prismatic", (1, 0, 0), 6),
    "left": ("prismatic", (0, 1, 0), 5),
    "up": ("prismatic", (0, 0, 1), 4),
    "pan": ("revolute", (0, 0, 1), 3),
    "tilt": ("revolute", (0, 1, 0), 2),
    "roll": ("revolute", (1, 0, 0), 1),
}


@dataclass(frozen=True)
class View:
    """Where a sign is, seen from the camera, in metres and radians."""

    distance: float
    left: float
    up: float
    pan: float
    tilt: float
    roll: float

    @classmethod
    def random(cls, rng: np.random.Generator) -> "View":
        """Return a view in which the whole sign is inside the frame."""
        distance = rng.uniform(0.7, 1.3)
        most = np.array([0.25 * distance, 0.15 * distance, *map(math.radians, (30, 15, 8))])
        return cls(distance, *rng.uniform(-most, most).tolist())


def showing(sign: str, view: View) -> dict[str, float]:
    """Return the joint positions that show one sign."""
    if sign not in SIGNS:
        raise MsoinnError(f"there is no sign {unknown(sign, SIGNS)}")
    return asdict(view) | hiding() | {sign: RAISED}


def hiding() -> dict[str, float]:
    return dict.fromkeys(SIGNS, 0.0)


def add_presenter(world: Element, camera: Vector, folder: Path) -> None:
    """Add the model with its origin at the camera's pose, and write its signs into `folder`."""
    model = add(world, "model", {"pose": tuple(camera)}, name="presenter")
    _add_system(model, "joint-state-publisher", "/presenter/joint_states")
    controller = _add_system(model, "joint-trajectory-controller", "/presenter/joint_trajectory")

    def add_joint(name: str, kind: str, axis: Vector, parent: str, load: float) -> None:
        content = {"parent": parent, "child": f"{name}_link", "axis": {"xyz": axis}}
        add(model, "joint", content, name=name, type=kind)
        add(controller, "joint_name", name)
        add(controller, "position_p_gain", load * _BANDWIDTH**2)
        add(controller, "velocity_p_gain", load * _BANDWIDTH * 2)

    carriage = "world"
    for name, (kind, axis, links) in _CARRIAGE.items():
        add_joint(name, kind, axis, carriage, links * _CARRIAGE_MASS)
        carriage = _add_link(model, name, _CARRIAGE_MASS).attrib["name"]
    for sign in SIGNS:
        add_joint(sign, "prismatic", (0, 0, 1), carriage, _SIGN_MASS)
        _add_sign(_add_link(model, sign, _SIGN_MASS), sign, folder)


def _add_system(model: Element, name: str, topic: str) -> Element:
    system = f"gz::sim::systems::{name.title().replace('-', '')}"
    return add(model, "plugin", {"topic": topic}, filename=f"gz-sim-{name}-system", name=system)


def _add_link(model: Element, joint: str, mass: float) -> Element:
    inertial = {"mass": mass, "inertia": dict.fromkeys(("ixx", "iyy", "izz"), mass)}
    return add(model, "link", {"inertial": inertial}, name=f"{joint}_link")


def _add_sign(link: Element, sign: str, folder: Path) -> None:
    picture = draw_sign(sign, _TEXTURE_SIDE)
    texture, mesh = folder / f"{sign}.png", folder / f"{sign}.obj"
    texture.write_bytes(cv2.imencode(".png", picture[..., :3])[1].tobytes())
    mesh.write_text(_cut_out(picture[..., 3]))
    face = add_visual(link, {"mesh": {"uri": mesh}}, (0, 0, -RAISED), (1, 1, 1))
    add(face[-1], "pbr", {"metal": {"albedo_map": texture, "metalness": 0, "roughness": 1}})
    add_visual(link, box(0.01, 0.016, RAISED), (0.008, 0, -1.5 * RAISED), (0.45, 0.45, 0.47))


def _cut_out(alpha: np.ndarray) -> str:
    """Return the convex outline of a picture as a Wavefront mesh that faces along -x."""
    hull = cv2.convexHull(cv2.findNonZero((alpha > 127).astype(np.uint8)), clockwise=True)
    corners = (hull[:, 0] + 0.5) / len(alpha)
    lines = ["o sign", "vn -1 0 0"]
    for right, down in corners:
        lines += [f"v 0 {(0.5 - right) * _SIDE} {(0.5 - down) * _SIDE}", f"vt {right} {1 - down}"]
    lines += [f"f 1/1/1 {n}/{n}/1 {n + 1}/{n + 1}/1" for n in range(2, len(corners))]
    return "\n".join(lines) + "\n"
