"""Read what matters about the joints from a URDF."""

import math
from dataclasses import dataclass
from xml.etree import ElementTree

from msoinn_ros.errors import MsoinnError


@dataclass(frozen=True)
class Joint:
    kind: str  # "revolute", "continuous" or "prismatic"
    lower: float = -math.inf  # rad or m
    upper: float = math.inf
    speed: float = math.inf  # rad/s or m/s
    mimics: bool = False


def read_joints(urdf: str) -> dict[str, Joint]:
    """Return the joints with one degree of freedom. A limit that is not stated is infinite."""
    try:
        return {
            element.attrib["name"]: _read_joint(element)
            for element in ElementTree.fromstring(urdf.strip()).findall("joint")
            if element.get("type") in ("revolute", "continuous", "prismatic")
        }
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise MsoinnError(f"robot_description is not a valid URDF: {error}") from error


def _read_joint(element: ElementTree.Element) -> Joint:
    kind, limit = element.attrib["type"], element.find("limit")
    mimics = element.find("mimic") is not None
    if limit is None:
        return Joint(kind, mimics=mimics)
    lower, upper, speed = (float(limit.get(key, 0)) for key in ("lower", "upper", "velocity"))
    if kind == "continuous":
        lower, upper = -math.inf, math.inf
    return Joint(kind, lower, upper, speed if speed > 0 else math.inf, mimics)
