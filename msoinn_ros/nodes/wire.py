"""The topics between the nodes, and how each is packed into a standard message type."""

import base64
import importlib
import json
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

import numpy as np
from builtin_interfaces.msg import Duration, Time
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Float64MultiArray, Header, String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from msoinn_ros.arm.trajectory import Command
from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.pairing import Lesson, Part
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.knowledge import Answer, Knowledge, Request
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import Layout, Sample
from msoinn_ros.stamps import SECOND, nanoseconds

T = TypeVar("T")

STREAM = QoSProfile(depth=10)
LATEST = QoSProfile(depth=1)
_INPUTS = QoSProfile(depth=50)  # they come in batches
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

RECALLED_JOINTS = "msoinn/recalled_joints"
ANNOUNCEMENTS = "msoinn/announcements"
DIAGNOSTICS = "/diagnostics"


@dataclass(frozen=True)
class Mode:
    teaching: bool
    objection: str  # why the arm may not move, or ""


@dataclass(frozen=True)
class Judgement:
    """What the associator made of one input."""

    stamp: int
    state: str
    confidence: float


@dataclass(frozen=True)
class Channel(Generic[T]):
    """A topic that carries one of our records as JSON in a std_msgs/String."""

    topic: str
    qos: QoSProfile

    def publisher(self, node: Node) -> "Sender[T]":
        return Sender(node.create_publisher(String, self.topic, self.qos))

    def subscribe(self, node: Node, callback: Callable[[T], None]) -> Subscription:
        return node.create_subscription(
            String, self.topic, lambda message: callback(unpack(message)), self.qos
        )


class Sender(Generic[T]):
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher

    @property
    def heard(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def publish(self, record: T) -> None:
        self._publisher.publish(pack(record))


MODE: Channel[Mode] = Channel("msoinn/mode", LATEST)
REQUESTS: Channel[Request] = Channel("msoinn/requests", STREAM)
ANSWERS: Channel[Answer] = Channel("msoinn/answers", STREAM)


def samples(modality: str) -> Channel[Sample]:
    return Channel(f"msoinn/{modality}/samples", _INPUTS)


def matches(modality: str) -> Channel[Match]:
    """Each learner has its own, so that a quick modality cannot crowd out a slow one."""
    return Channel(f"msoinn/{modality}/matches", _INPUTS)


def knowledge(modality: str) -> Channel[Knowledge | None]:
    """The saved network. It is latched, so a learner that starts late receives it."""
    return Channel(f"msoinn/{modality}/knowledge", LATCHED)


def judgements(modality: str) -> Channel[Judgement]:
    return Channel(f"msoinn/{modality}/judgements", STREAM)


_RECORDS = (Mode, Judgement, Sample, Layout, Match, Radii, Request, Lesson, Part, Answer, Knowledge)
_BY_NAME = {record.__name__: record for record in _RECORDS}
_FIELDS = {record: [field.name for field in fields(record)] for record in _RECORDS}


def pack(record: object) -> String:
    return String(data=json.dumps(record, default=_encode))


def unpack(message: String) -> Any:
    return json.loads(message.data, object_hook=_decode)


def _encode(value: Any) -> dict[str, Any]:
    if isinstance(value, bytes):
        return {"@": "bytes", "base64": base64.b64encode(value).decode()}
    if isinstance(value, np.ndarray):
        return {"@": "array", "type": value.dtype.str, "shape": value.shape, "of": value.tobytes()}
    return {"@": type(value).__name__} | {n: getattr(value, n) for n in _FIELDS[type(value)]}


def _decode(entries: dict[str, Any]) -> Any:
    kind = entries.pop("@", None)
    if kind is None:
        return entries
    if kind == "bytes":
        return base64.b64decode(entries["base64"])
    if kind == "array":
        return np.frombuffer(entries["of"], entries["type"]).reshape(entries["shape"])
    return _BY_NAME[kind](**{name: _tuples(value) for name, value in entries.items()})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def message_type(name: str) -> Any:
    """Return the class of a type such as "sensor_msgs/msg/Image"."""
    package, _, kind = name.replace("/", ".").rpartition(".")
    try:
        return getattr(importlib.import_module(package), kind)
    except (ImportError, AttributeError):
        raise MsoinnError(f"the type {name} is not installed or not sourced") from None


def header(stamp: int) -> Header:
    seconds, rest = divmod(stamp, SECOND)
    return Header(stamp=Time(sec=seconds, nanosec=rest))


def joint_state(stamp: int, names: Sequence[str], positions: np.ndarray) -> JointState:
    return JointState(header=header(stamp), name=list(names), position=array("d", positions))


def compressed_image(stamp: int, jpeg: bytes) -> CompressedImage:
    return CompressedImage(header=header(stamp), format="jpeg", data=array("B", jpeg))


def recalled(recall: Recall, kind: type) -> Any:
    """Return a recall as the message type of its target's topic."""
    if kind is JointState:
        return joint_state(recall.stamp, recall.names, recall.values)
    if kind is CompressedImage:
        return compressed_image(recall.stamp, recall.picture)
    return Float64MultiArray(data=array("d", recall.values))


def joint_trajectory(command: Command) -> JointTrajectory:
    """Return the command with a zero stamp, which the controller reads as now."""
    points = []
    rows = (command.times, command.positions, command.velocities, command.accelerations)
    for time, position, velocity, acceleration in zip(*rows, strict=True):
        seconds, rest = divmod(nanoseconds(float(time)), SECOND)
        points.append(
            JointTrajectoryPoint(
                positions=array("d", position),
                velocities=array("d", velocity),
                accelerations=array("d", acceleration),
                time_from_start=Duration(sec=seconds, nanosec=rest),
            )
        )
    return JointTrajectory(joint_names=list(command.names), points=points)
