"""The camera that the pipeline sees through, and the sensors that report the arm's contacts."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from msoinn_ros.simulation.sdf import Vector, add, add_system

_CAMERA = {
    "horizontal_fov": 1.047,
    "image": {"width": 320, "height": 240},
    "clip": {"near": 0.03, "far": 10},
    "noise": {"type": "gaussian", "stddev": 0.007},
}


def add_camera(link: Element, pose: Vector) -> None:
    """Add a camera that looks along the x of `pose`."""
    content = {"pose": tuple(pose), "topic": "/camera/image", "update_rate": 10, "camera": _CAMERA}
    add(link, "sensor", content, name="camera", type="camera")


def add_contact_sensor(link: Element, name: str, collisions: Iterable[str], world: Element) -> None:
    """Have `name` published at every step in which one of a link's `collisions` is touched.

    Gazebo's own contact message has no standard ROS type, so the world turns it into a string.
    """
    topic = f"/contacts/{name}"
    contact = add(add(link, "sensor", name=f"{name}_contact", type="contact"), "contact")
    for collision in collisions:
        add(contact, "collision", collision)
    add(contact, "topic", topic)
    relay = add_system(world, "triggered-publisher")
    add(relay, "input", type="gz.msgs.Contacts", topic=topic)
    add(relay, "output", f'data: "{name}"', type="gz.msgs.StringMsg", topic="/arm/contacts")
