"""Build the few kinds of SDF element that the world is made of. Lengths are in metres."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

Vector = Sequence[float]
GRAVITY = 9.81  # m/s^2, as in room.sdf


class Shape(NamedTuple):
    geometry: dict[str, Any]
    at: Vector  # (x, y, z), or (x, y, z, roll, pitch, yaw)
    colour: Vector  # RGB, from 0 to 1

    @property
    def placed(self) -> dict[str, Any]:
        return {"pose": (*self.at, 0, 0, 0)[:6], "geometry": self.geometry}


def add(parent: Element, tag: str, content: Any = None, **attributes: str) -> Element:
    """Append an element. A dictionary becomes its children, and a tuple its spaced values."""
    element = SubElement(parent, tag, attributes)
    if isinstance(content, dict):
        for child, value in content.items():
            add(element, child, value)
    elif isinstance(content, tuple):
        element.text = " ".join(map(str, content))
    elif content is not None:
        element.text = str(content)
    return element


def add_fixed_model(world: Element, name: str, pose: Vector = (0, 0, 0, 0, 0, 0)) -> Element:
    """Append a model that never moves, and return its one link."""
    model = add(world, "model", {"static": "true", "pose": tuple(pose)}, name=name)
    return add(model, "link", name=name)


def add_link(model: Element, name: str, mass: float, inertia: float) -> Element:
    """Append a link of `mass` kg, with `inertia` kg m^2 about each axis."""
    inertial = {"mass": mass, "inertia": dict.fromkeys(("ixx", "iyy", "izz"), inertia)}
    return add(model, "link", {"inertial": inertial}, name=name)


def add_visual(link: Element, shape: Shape) -> Element:
    material = {"ambient": (*shape.colour, 1), "diffuse": (*shape.colour, 1)}
    return add(link, "visual", shape.placed | {"material": material}, name=f"visual_{len(link)}")


def add_collision(link: Element, shape: Shape, friction: float = 1, mask: int = 0xFFFF) -> str:
    """Append a solid, and return its name. Two solids collide if their masks share a bit."""
    surface = {
        "friction": {"ode": {"mu": friction, "mu2": friction}},
        "contact": {"collide_bitmask": mask},
    }
    name = f"collision_{len(link)}"
    add(link, "collision", shape.placed | {"surface": surface}, name=name)
    return name


def add_system(parent: Element, name: str, **settings: Any) -> Element:
    """Append one of Gazebo's own plugins, such as "joint-state-publisher"."""
    system = f"gz::sim::systems::{name.title().replace('-', '')}"
    return add(parent, "plugin", settings, filename=f"gz-sim-{name}-system", name=system)


def add_servo(controller: Element, joint: str, **gains: float) -> None:
    """Give a joint-trajectory-controller a joint. All its joints must have the same `gains`."""
    for tag, value in {"joint_name": joint, **gains}.items():
        add(controller, tag, value)


def box(x: float, y: float, z: float) -> dict[str, Any]:
    return {"box": {"size": (x, y, z)}}


def cylinder(radius: float, length: float) -> dict[str, Any]:
    return {"cylinder": {"radius": radius, "length": length}}


def sphere(radius: float) -> dict[str, Any]:
    return {"sphere": {"radius": radius}}
