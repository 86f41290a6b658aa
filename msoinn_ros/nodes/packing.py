"""Our values as ROS's standard messages, and back."""

import importlib
from array import array
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Float64MultiArray, Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.motion.legs import Command
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.stamps import SECOND, nanoseconds
from msoinn_ros.wording import event_words

_JOINT_KEY = "pose."
_WARNINGS = (Kind.UNKNOWN, Kind.CONTESTED, Kind.STOPPED, Kind.REFUSED)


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
