"""Read what matters about the joints from the URDFs that a robot publishes."""

import math
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from msoinn_ros.errors import MsoinnError

MOST_DESCRIPTIONS = 20  # that are kept, from the drivers of one robot


@dataclass(frozen=True)
class Joint:
    kind: str  # "revolute", "continuous" or "prismatic"
    lower: float = -math.inf  # rad or m
    upper: float = math.inf
    speed: float = math.inf  # rad/s or m/s
    mimics: bool = False


class Descriptions:
    """Every description that has been heard: the arm's, and those of a camera or a gripper."""

    def __init__(self) -> None:
        self._heard: deque[Mapping[str, Joint]] = deque(maxlen=MOST_DESCRIPTIONS)

    def add(self, description: Mapping[str, Joint]) -> None:
        if description in self._heard:
            self._heard.remove(description)
        if description:
            self._heard.append(description)

    def is_foremost(self, description: Mapping[str, Joint], names: Collection[str]) -> bool:
        """Tell whether a description has some of `names`, and no other has more."""
        count = len(description.keys() & names)
        return count > 0 and all(len(other.keys() & names) <= count for other in self._heard)

    def of(self, names: Collection[str]) -> dict[str, Joint]:
        """Return each joint from the description that has most of `names`; in a tie, the latest."""
        ranked = sorted(self._heard, key=lambda description: len(description.keys() & names))
        return {name: found[name] for found in ranked for name in names if name in found}


def read_joints(urdf: str) -> dict[str, Joint]:
    """Return the joints with one degree of freedom, within their soft limits if they have any.

    A limit that is not stated, or is given as zero for want of a figure, is infinite.
    """
    # Like ROS's own parser, this one knows nothing of XML namespaces.
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    try:
        parser.Parse(urdf.lstrip("\ufeff \t\r\n"), True)
        return {
            element.attrib["name"]: joint
            for element in tree.close().findall("joint")
            if (joint := read_joint(element))
        }
    except (expat.ExpatError, KeyError, ValueError) as error:
        raise MsoinnError(f"robot_description is not a valid URDF: {error}") from error


def read_joint(element: Element) -> Joint | None:
    """Return None for a joint that has no degree of freedom, or several."""
    kind, mimics = element.get("type", ""), element.find("mimic") is not None
    if kind not in ("revolute", "continuous", "prismatic"):
        return None
    limit, soft = (_attributes(element, tag) for tag in ("limit", "safety_controller"))
    speed = float(limit.get("velocity", 0))
    lower, upper = _range(limit.get("lower", "0"), limit.get("upper", "0"))
    least, most = _range(soft.get("soft_lower_limit", "-inf"), soft.get("soft_upper_limit", "inf"))
    bounds = (
        (-math.inf, math.inf) if kind == "continuous" else (max(lower, least), min(upper, most))
    )
    return Joint(kind, *bounds, speed if speed > 0 else math.inf, mimics)


def _attributes(element: Element, tag: str) -> Mapping[str, str]:
    child = element.find(tag)
    return {} if child is None else child.attrib


def _range(lower: str, upper: str) -> tuple[float, float]:
    bounds = float(lower), float(upper)
    return bounds if any(bounds) else (-math.inf, math.inf)
