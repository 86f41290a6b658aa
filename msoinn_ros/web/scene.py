"""The arm and its obstacles as the page draws them: a tree of links, each with its triangles."""

import base64
import json
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.arm.collision_settings import read_obstacle
from msoinn_ros.arm.description import read_joint
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.motion.robot_files import choose_description, leader_of, read_numbers
from msoinn_ros.simulation.frames import matrix_of, turn
from msoinn_ros.web import shapes

_GREY, _OBSTACLE = [0.68, 0.71, 0.76], [0.55, 0.62, 0.72]
_STICK = 0.02  # m, the radius of a link that has no shape
_WALL = (1.2, 1.2, 0.004)  # m, as which a plane is drawn unless it is the floor


@lru_cache(maxsize=1)
def scene_json(urdfs: tuple[str, ...], joints: tuple[str, ...], settings: CommanderSettings) -> str:
    return json.dumps(describe_scene(urdfs, joints, settings))


def describe_scene(
    urdfs: Sequence[str], joints: Sequence[str], settings: CommanderSettings
) -> dict[str, Any]:
    """Return `links`, parents first; `obstacles`; the `floor`'s height; and a `note` for people."""
    robot = choose_description(urdfs, joints)
    if robot is None or robot.find("joint/child") is None:
        raise MsoinnError(f"no URDF on {settings.description_topic} has the arm's links")
    notes: list[str] = []
    try:
        links = [
            _joint_fields(robot, joint)
            | {"parent": parent, "parts": _parts(robot, name, settings.mesh_folders, notes)}
            for name, parent, joint in _tree(robot)
        ]
    except (KeyError, ValueError) as error:
        raise MsoinnError(f"the arm's URDF cannot be drawn ({error!r})") from None
    floor, obstacles = 0.0, []
    for obstacle in map(read_obstacle, settings.obstacles):
        values = obstacle.values
        if obstacle.kind == "plane" and not any(values["normal"][:2]) and values["normal"][2] > 0:
            floor = values["at"][2]
        else:
            obstacles.append(_part(_obstacle(obstacle.kind, values), _OBSTACLE))
    return {"links": links, "obstacles": obstacles, "floor": floor, "note": "".join(notes[:1])}


def _tree(robot: Element) -> list[tuple[str, int, Element | None]]:
    """Return each link's name, its parent's place in the list, and the joint between them."""
    ends = {
        joint: (_end(joint, "parent"), _end(joint, "child")) for joint in robot.findall("joint")
    }
    roots = {parent for parent, _ in ends.values()} - {child for _, child in ends.values()}
    tree: list[tuple[str, int, Element | None]] = [(root, -1, None) for root in sorted(roots)]
    for place, (name, *_) in enumerate(tree):
        below = [joint for joint, (parent, _) in ends.items() if parent == name]
        tree += [(ends.pop(joint)[1], place, joint) for joint in below]
    return tree


def _end(joint: Element, tag: str) -> str:
    return next(joint.iter(tag), joint).attrib["link"]


def _joint_fields(robot: Element, joint: Element | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"origin": _origin(joint)[:3].ravel().tolist(), "joint": None}
    if joint is not None and (moving := read_joint(joint)):
        by_name = {each.attrib["name"]: each for each in robot.findall("joint")}
        leader, gain, offset = leader_of(joint.attrib["name"], by_name)
        axis = read_numbers(joint.find("axis"), "xyz", "1 0 0")
        fields["joint"] = {
            "name": leader,
            "gain": gain,
            "offset": offset,
            "slides": moving.kind == "prismatic",
            "axis": [part / (math.hypot(*axis) or 1) for part in axis],
        }
    return fields


def _parts(robot: Element, name: str, folders: Sequence[str], notes: list[str]) -> list[Any]:
    """Draw a link's visuals; but for meshes its collision shapes, which are far smaller."""
    link = next((link for link in robot.findall("link") if link.get("name") == name), Element(""))
    visuals, solids = link.findall("visual"), link.findall("collision")
    is_plain = visuals and link.find("visual/geometry/mesh") is None
    try:
        parts = [
            _part(
                _placed(_origin(element), shapes.triangles_of(geometry, folders)),
                _colour(robot, element if is_plain else next(iter(visuals), element)),
            )
            for element in (visuals if is_plain else solids or visuals)
            for geometry in element.findall("geometry/*")
        ]
        if parts or robot.find("link/*/geometry") is not None:
            return parts
    except ValueError as error:
        notes.append(f"{name} is drawn as a stick: {error}")
    return [_part(stick, _GREY) for stick in _sticks(robot, name)]


def _sticks(robot: Element, link: str) -> Iterator[np.ndarray]:
    """Yield a knob for a link, and a rod to each joint that it carries."""
    yield shapes.box(*[3 * _STICK] * 3)
    for joint in robot.findall("joint"):
        end = _origin(joint)[:3, 3]
        if _end(joint, "parent") == link and end.any():
            rod = shapes.cylinder(_STICK, float(np.linalg.norm(end)))
            yield _placed(matrix_of(end / 2) @ _upright_to(end), rod)


def _obstacle(kind: str, values: Any) -> np.ndarray:
    if kind == "plane":
        return _placed(matrix_of(values["at"]) @ _upright_to(values["normal"]), shapes.box(*_WALL))
    is_box = kind == "box"
    sizes = values["size"] if is_box else values["radius"] + values["length"]
    triangles = shapes.box(*sizes) if is_box else shapes.cylinder(*sizes)
    return _placed(matrix_of(values["at"] + values["rpy"]), triangles)


def _upright_to(direction: Any) -> np.ndarray:
    """Return the (4, 4) rotation that turns the z axis to a direction."""
    x, y, z = direction
    return turn((0, 0, 1), math.atan2(y, x)) @ turn((0, 1, 0), math.atan2(math.hypot(x, y), z))


def _origin(element: Element | None) -> np.ndarray:
    origin = None if element is None else element.find("origin")
    return matrix_of([n for key in ("xyz", "rpy") for n in read_numbers(origin, key, "0 0 0")])


def _placed(matrix: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    return triangles @ matrix[:3, :3].T + matrix[:3, 3]


def _colour(robot: Element, visual: Element) -> list[float]:
    names = [material.get("name") for material in visual.findall("material")]
    shared = [material for material in robot.iter("material") if material.get("name") in names]
    colours = [c for owner in (visual, *shared) for c in owner.iter("color")]
    return read_numbers(colours[0], "rgba", "1 1 1 1")[:3] if colours else _GREY


def _part(triangles: np.ndarray, colour: Sequence[float]) -> dict[str, Any]:
    corners = base64.b64encode(triangles.astype("<f4").tobytes()).decode()
    return {"colour": colour, "corners": corners}
