"""Small bags for tests, written from (nanoseconds, topic, message)."""

from functools import cache

import cv2
import numpy as np
import pytest

pytest.importorskip("rosbags")  # rosdep cannot install these from apt
pytest.importorskip("mcap")

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import photograph

ROS2, ROS1 = get_typestore(Stores.ROS2_JAZZY), get_typestore(Stores.ROS1_NOETIC)
START = 1_700_000_000 * SECOND
CAMERA, JOINT_STATES = "/camera/image_raw/compressed", "/joint_states"
JOINTS = ("shoulder", "elbow", "wrist")
LESSONS = {"stop": (0.1, -0.6, 0.9), "turn_left": (0.8, 0.2, -0.3)}


def message(kind, *fields, **named):
    """Build any standard message, such as message("std_msgs/String", "text")."""
    return ROS2.types[kind.replace("/", "/msg/")](*fields, **named)


def header(stamp):
    time = message("builtin_interfaces/Time", *divmod(stamp, SECOND))
    return message("std_msgs/Header", time, "")


def joint_state(stamp, positions, names=JOINTS):
    values, nothing = np.array(positions, float), np.zeros(0)
    return message("sensor_msgs/JointState", header(stamp), list(names), values, nothing, nothing)


def compressed_image(stamp, jpeg):
    data = np.frombuffer(jpeg, np.uint8)
    return message("sensor_msgs/CompressedImage", header(stamp), "jpeg", data)


@cache
def photo(sign, view=0):
    """Return a JPEG of a room with the sign, or without one if `sign` is None."""
    frame = photograph(sign, np.random.default_rng(view), (320, 240))
    return cv2.imencode(".jpg", frame)[1].tobytes()


def showings(lessons=LESSONS, *, seconds=1.6, gap=0.4, start=START, view=0, names=JOINTS):
    """Return entries in which each sign is shown while the arm holds its pose.

    `lessons` is a dict or a list of (sign, pose). Frames come at 10 Hz and joints at 50 Hz. Before
    each showing the camera sees an empty room for `gap` seconds.
    """
    entries, stamp = [], start
    for sign, pose in lessons.items() if isinstance(lessons, dict) else lessons:
        for tick in range(round((gap + seconds) * 50)):
            entries.append((stamp, JOINT_STATES, joint_state(stamp, pose, names)))
            if tick % 5 == 0:
                jpeg = photo(sign if tick >= gap * 50 else None, view)
                entries.append((stamp, CAMERA, compressed_image(stamp, jpeg)))
            stamp += SECOND // 50
    return entries


def write_bag(path, entries, storage="sqlite3", compression="none"):
    """Write a bag and return its path.

    `storage` is sqlite3, mcap or ros1. `compression` is file, message or storage for ROS 2, and
    bz2 or lz4 for ROS 1.
    """
    ros1 = storage == "ros1"
    if ros1:
        writer = rosbag1.Writer(path)
        if compression != "none":
            writer.set_compression(writer.CompressionFormat[compression.upper()])
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=8, storage_plugin=plugin)
        mode = rosbag2.CompressionMode[compression.upper()]
        writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    with writer:
        connections = {}
        for received, topic, content in sorted(entries, key=lambda entry: entry[0]):
            kind = content.__msgtype__
            if topic not in connections:
                types = ROS1 if ros1 else ROS2
                connections[topic] = writer.add_connection(topic, kind, typestore=types)
            data = ROS2.serialize_cdr(content, kind)
            data = ROS2.cdr_to_ros1(data, kind) if ros1 else data
            writer.write(connections[topic], received, data)
    return path
