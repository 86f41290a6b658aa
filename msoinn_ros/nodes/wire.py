"""The topics between the nodes, and how each is packed into a standard message type."""

import importlib
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from builtin_interfaces.msg import Duration, Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.duration import Duration as Lifespan
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Float64MultiArray, Header, String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from msoinn_ros.arm.description import MOST_DESCRIPTIONS
from msoinn_ros.association.matches import Match
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Mode, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.motion.legs import Command
from msoinn_ros.motion.plan import Order
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.replication import NetworkUpdate, Proposal, Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.presence import Standing
from msoinn_ros.records import pack, unpack
from msoinn_ros.stamps import SECOND, nanoseconds
from msoinn_ros.wording import event_words

T = TypeVar("T")

STREAM = QoSProfile(depth=10)
LATEST = QoSProfile(depth=1)
# A controller that subscribes reliably must not be sent an old leg when an outage ends.
COMMANDS = QoSProfile(depth=1, lifespan=Lifespan(seconds=0.5))
_INPUTS = QoSProfile(depth=50)  # they come in batches
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DESCRIPTIONS = QoSProfile(depth=MOST_DESCRIPTIONS, durability=DurabilityPolicy.TRANSIENT_LOCAL)

RECALLED_JOINTS = "msoinn/recalled_joints"
RECALLED_TRAJECTORY = "msoinn/recalled_trajectory"
ANNOUNCEMENTS = "msoinn/announcements"
EVENTS, EVENT_QUEUE = "msoinn/events", QoSProfile(depth=100)
ATTENDANCE = "msoinn/attendance"
DIAGNOSTICS = "/diagnostics"

_JOINT_KEY = "pose."
_WARNINGS = (Kind.UNKNOWN, Kind.CONTESTED, Kind.STOPPED, Kind.REFUSED)


@dataclass(frozen=True)
class Permission:
    """Whether the associator lets the arm move."""

    mode: Mode
    objection: Reason | None
    sign_in_view: bool  # one that is recognised


@dataclass(frozen=True)
class Judgement:
    """What the associator made of one input."""

    stamp: int
    reason: Reason
    caption: str
    confidence: float
    name: str = ""  # of the entry that it was taken for
    entry: int | None = None
    about: str = ""  # the modality that the reason is about
    progress: float = 0.0  # of a lesson, from 0 to 1


@dataclass(frozen=True)
class Preview:
    """A small copy of a camera's frame, with what was found in it."""

    camera: str
    stamp: int
    lag: float  # s by which the stamp was behind the node's clock
    jpeg: bytes
    box: tuple[float, ...]  # x, y, width and height as shares of the frame's; empty if no sign
    standing: Standing | None  # of that sign
    judgement: Judgement | None  # of this frame or one just before; None if there is none


@dataclass(frozen=True)
class Channel(Generic[T]):
    """A topic that carries one of our records as JSON in a std_msgs/String."""

    topic: str
    qos: QoSProfile
    kind: Any  # the type of its records

    def publisher(self, node: Node) -> "Sender[T]":
        return Sender(node.create_publisher(String, self.topic, self.qos))

    def subscribe(self, node: Node, callback: Callable[[T], None]) -> Subscription:
        log = partial(node.get_logger().error, once=True)
        return node.create_subscription(String, self.topic, self.reader(callback, log), self.qos)

    def reader(
        self, callback: Callable[[T], object], on_fault: Callable[[str], object]
    ) -> Callable[[String], None]:
        """Return a subscription's callback. Anyone may publish here, so no message ends a node."""

        def read(message: String) -> None:
            try:
                record = unpack(message.data, self.kind)
            except MsoinnError as fault:
                on_fault(f"dropped a malformed message on {self.topic}: {fault}")
                return
            try:
                callback(record)
            except Exception as fault:  # well formed, but with values that fit nothing here
                on_fault(f"dropped a message on {self.topic}: {fault!r}")

        return read


class Sender(Generic[T]):
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher

    @property
    def heard(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def publish(self, record: T) -> None:
        self._publisher.publish(String(data=pack(record)))


MODE: Channel[Permission] = Channel("msoinn/mode", LATEST, Permission)
ORDERS: Channel[Order] = Channel("msoinn/orders", LATEST, Order)
MAP_REVISION: Channel[int] = Channel("msoinn/map_revision", LATEST, int)  # the commander's
REQUESTS: Channel[Request] = Channel("msoinn/requests", STREAM, Request)
POSE_PREVIEWS: Channel[dict[str, float]] = Channel(
    f"msoinn/{POSE}/previews", LATEST, Mapping[str, float]
)
PROPOSALS: Channel[Proposal] = Channel("msoinn/proposals", STREAM, Proposal)


def samples(modality: str) -> Channel[Sample]:
    return Channel(f"msoinn/{modality}/samples", _INPUTS, Sample)


def matches(modality: str) -> Channel[Match]:
    """Each learner has its own, so that a quick modality cannot crowd out a slow one."""
    return Channel(f"msoinn/{modality}/matches", _INPUTS, Match)


def updates(modality: str) -> Channel[NetworkUpdate]:
    return Channel(f"msoinn/{modality}/updates", STREAM, NetworkUpdate)


def judgements(modality: str) -> Channel[Judgement]:
    return Channel(f"msoinn/{modality}/judgements", STREAM, Judgement)


def previews(camera: str) -> Channel[Preview]:
    return Channel(f"msoinn/{camera}/previews", LATEST, Preview)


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


def key_values(fields: Mapping[str, object]) -> list[KeyValue]:
    return [KeyValue(key=key, value="" if v is None else str(v)) for key, v in fields.items()]


def event_array(events: Sequence[Event], now: int) -> DiagnosticArray:
    """Return a status for each event: its kind is the name, and its fields are the values."""
    statuses = []
    for event in events:
        fields = {k: v for k, v in vars(event).items() if k not in ("kind", "pose")}
        fields["stamp"] = f"{Decimal(event.stamp).scaleb(-9):f}"
        fields |= {_JOINT_KEY + joint: value for joint, value in event.pose.items()}
        level = DiagnosticStatus.WARN if event.kind in _WARNINGS else DiagnosticStatus.OK
        statuses.append(
            DiagnosticStatus(
                level=level,
                name=str(event.kind),
                message=event_words(event),
                values=key_values(fields),
            )
        )
    return DiagnosticArray(header=header(now), status=statuses)


def read_event(status: DiagnosticStatus) -> Event | None:
    """Return None for a status that is no event, or one of a kind that this release lacks."""
    fields = {pair.key: pair.value for pair in status.values}
    joints = {k.removeprefix(_JOINT_KEY): v for k, v in fields.items() if k.startswith(_JOINT_KEY)}
    try:
        entry, other = (int(fields[key]) if fields[key] else None for key in ("id", "other_id"))
        return Event(
            Kind(status.name),
            Reason(fields["reason"]),
            int(Decimal(fields["stamp"]).scaleb(9)),
            entry,
            fields["name"],
            fields["modality"],
            {joint: float(value) for joint, value in joints.items()},
            other,
            fields["other_name"],
            fields["detail"],
            int(fields["steps"]),
        )
    except (KeyError, ValueError, ArithmeticError):
        return None


def joint_state(stamp: int, names: Sequence[str], positions: np.ndarray) -> JointState:
    return JointState(header=header(stamp), name=list(names), position=array("d", positions))


def compressed_image(stamp: int, jpeg: bytes) -> CompressedImage:
    return CompressedImage(header=header(stamp), format="jpeg", data=array("B", jpeg))


def recalled(recall: Recall, kind: type) -> Any:
    """Return a recall as the message type of its target's topic."""
    if kind is JointState:
        pose = joint_state(recall.stamp, recall.names, recall.values)
        pose.header.frame_id = recall.cue  # whose stamp it bears
        return pose
    if kind is CompressedImage:
        return compressed_image(recall.stamp, recall.picture)
    return Float64MultiArray(data=array("d", recall.values))


def recalled_trajectory(recall: Recall, dwells: Sequence[float]) -> JointTrajectory:
    """Return a point for each step. They are a second apart, and further after a dwell."""
    times = np.arange(1, len(dwells) + 1) + np.cumsum([0, *dwells[:-1]])
    message = joint_trajectory(Command(recall.names, times, recall.steps, recall.steps[:, :0]))
    message.header = header(recall.stamp)
    message.header.frame_id = recall.cue
    return message


def joint_trajectory(command: Command) -> JointTrajectory:
    """Return the command with a zero stamp, which the controller reads as now.

    Without accelerations, the controller joins the points with cubics.
    """
    points = []
    rows = (command.times, command.positions, command.velocities)
    for time, position, velocity in zip(*rows, strict=True):
        seconds, rest = divmod(nanoseconds(float(time)), SECOND)
        points.append(
            JointTrajectoryPoint(
                positions=array("d", position),
                velocities=array("d", velocity),
                time_from_start=Duration(sec=seconds, nanosec=rest),
            )
        )
    return JointTrajectory(joint_names=list(command.names), points=points)
