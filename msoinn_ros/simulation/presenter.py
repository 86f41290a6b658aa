"""The presenter: a carriage that sets the viewpoint, and on it a lift for each sign.

At zero every sign is hidden inside the bench. The lifts are joints named after their signs.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.simulation.arm_geometry import FIXED_CAMERA
from msoinn_ros.simulation.cards import add_card
from msoinn_ros.simulation.frames import matrix_of, pose_of
from msoinn_ros.simulation.sdf import (
    GRAVITY,
    Shape,
    Vector,
    add,
    add_link,
    add_servo,
    add_system,
    add_visual,
    box,
)
from msoinn_ros.vision.signs import SIGNS

RAISED = 0.8  # m, a lift's position while its sign is shown
_SIDE = 0.26  # m, of a sign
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
    def random(
        cls,
        rng: np.random.Generator,
        distances: tuple[float, float] = (0.7, 1.3),
        bearings: tuple[float, float] = (-0.25, 0.25),
    ) -> "View":
        """Return a view of the whole sign. `bearings` bound `left`, as a share of the distance."""
        distance = rng.uniform(*distances)
        most = np.array([0.15 * distance, *map(math.radians, (30, 15, 8))])
        return cls(distance, distance * rng.uniform(*bearings), *rng.uniform(-most, most).tolist())

    def through(self, camera: np.ndarray) -> "View":
        """Return the fixed camera's view of a sign that another sees like this.

        `camera` is the other's (4, 4) transform in the world.
        """
        sign = matrix_of((self.distance, self.left, self.up, self.roll, self.tilt, self.pan))
        x, y, z, roll, tilt, pan = pose_of(np.linalg.solve(matrix_of(FIXED_CAMERA), camera @ sign))
        return View(x, y, z, pan, tilt, roll)


def raising(sign: str) -> dict[str, float]:
    """Return the lifts' positions that show one sign."""
    return hiding() | {sign: RAISED}


def hiding() -> dict[str, float]:
    return dict.fromkeys(SIGNS, 0.0)


def add_presenter(world: Element, folder: Path) -> None:
    """Add the model with its origin at the fixed camera, and write its signs into `folder`."""
    model = add(world, "model", {"pose": FIXED_CAMERA}, name="presenter")
    add_system(model, "joint-state-publisher", topic="/presenter/joint_states")
    servos = add_system(model, "joint-trajectory-controller", topic="/presenter/joint_trajectory")

    def add_joint(name: str, kind: str, axis: Vector, parent: str, load: float) -> None:
        content = {"parent": parent, "child": f"{name}_link", "axis": {"xyz": axis}}
        add(model, "joint", content, name=name, type=kind)
        gains = {"position_p_gain": load * _BANDWIDTH**2, "velocity_p_gain": load * _BANDWIDTH * 2}
        weight = load * GRAVITY * axis[2] * (kind == "prismatic")
        add_servo(servos, name, **gains, position_cmd_offset=weight)

    carriage = "world"
    for name, (kind, axis, links) in _CARRIAGE.items():
        add_joint(name, kind, axis, carriage, links * _CARRIAGE_MASS)
        carriage = add_link(model, f"{name}_link", _CARRIAGE_MASS, _CARRIAGE_MASS).attrib["name"]
    for sign in SIGNS:
        add_joint(sign, "prismatic", (0, 0, 1), carriage, _SIGN_MASS)
        link = add_link(model, f"{sign}_link", _SIGN_MASS, _SIGN_MASS)
        add_card(link, sign, _SIDE, (0, 0, -RAISED), folder)
        pole = Shape(box(0.01, 0.016, RAISED), (0.008, 0, -1.5 * RAISED), (0.45, 0.45, 0.47))
        add_visual(link, pole)
