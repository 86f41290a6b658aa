"""The topics between the nodes, and the records that they carry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from rclpy.duration import Duration as Lifespan
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription
from std_msgs.msg import String

from msoinn_ros.arm.description import MOST_DESCRIPTIONS
from msoinn_ros.association.matches import Match
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.motion.plan import Order
from msoinn_ros.pipeline.replication import NetworkUpdate, Proposal, Request
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.presence import Standing
from msoinn_ros.records import pack, unpack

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
BUSY: Channel[bool] = Channel("msoinn/busy", LATCHED, bool)  # the associator, with a change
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
