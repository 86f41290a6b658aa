"""Build the few kinds of SDF element that the world is made of. Lengths are in metres."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement

Vector = Sequence[float]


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


def add_visual(link: Element, geometry: dict[str, Any], at: Vector, colour: Vector) -> Element:
    """Append a shape at (x, y, z), or (x, y, z, roll, pitch, yaw), in an RGB colour from 0 to 1."""
    content = {
        "pose": (*at, 0, 0, 0)[:6],
        "geometry": geometry,
        "material": {"ambient": (*colour, 1), "diffuse": (*colour, 1)},
    }
    return add(link, "visual", content, name=f"visual_{len(link)}")


def box(x: float, y: float, z: float) -> dict[str, Any]:
    return {"box": {"size": (x, y, z)}}


def cylinder(radius: float, length: float) -> dict[str, Any]:
    return {"cylinder": {"radius": radius, "length": length}}


def sphere(radius: float) -> dict[str, Any]:
    return {"sphere": {"radius": radius}}
