"""How fast `msoinn teach` and `msoinn recall` get through a bag, and in how much memory.

The bag has 640x480 JPEG frames at 15 Hz and six joints at 100 Hz. Each command is a process of its
own, start-up included. The floor is a process that only reads, decodes and looks for signs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from benchmarks.tables import print_table
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.vision.frames import decode_frame
from msoinn_ros.vision.signs import SIGNS, photograph

IMAGE, JOINTS = "sensor_msgs/msg/CompressedImage", "sensor_msgs/msg/JointState"
TOPICS = {IMAGE: "/camera/image_raw/compressed", JOINTS: "/joint_states"}
TICKS = 300  # a second; both rates divide it
CYCLE = 4  # s: the arm moves before an empty room for half of it, then a sign is shown


class Cost(NamedTuple):
    wall: float  # s
    cpu: float  # s
    megabytes: float


def messages(seconds: int) -> Iterator[tuple[int, str, tuple[Any, ...]]]:
    """Yield (stamp, type, fields after the header)."""
    rng, names = np.random.default_rng(0), [f"joint_{number}" for number in range(6)]
    poses = rng.uniform(-2, 2, (len(SIGNS), len(names)))
    grain = rng.integers(0, 8, (3, 480, 640, 3), np.uint8)
    for cycle in range(seconds // CYCLE):
        sign = cycle % len(SIGNS)
        views = [photograph(name, rng) for name in (None, SIGNS[sign])]
        jpegs = [[cv2.imencode(".jpg", cv2.add(v, g))[1].ravel() for g in grain] for v in views]
        for tick in range(CYCLE * TICKS):
            stamp = (1 + cycle * CYCLE) * SECOND + tick * SECOND // TICKS
            if tick % 20 == 0:
                yield stamp, IMAGE, ("jpeg", jpegs[tick >= CYCLE * TICKS / 2][tick % 3])
            if tick % 3 == 0:
                way = (poses[sign] - poses[sign - 1]) * min(tick / TICKS / 1.5, 1)
                position = rng.normal(poses[sign - 1] + way, 1e-4)
                yield stamp, JOINTS, (names, position, np.zeros(0), np.zeros(0))


def write_bag(path: Path, seconds: int) -> None:
    store = get_typestore(Stores.ROS2_JAZZY)
    types: Any = store.types
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as bag:
        topics = {kind: bag.add_connection(t, kind, typestore=store) for kind, t in TOPICS.items()}
        for stamp, kind, fields in messages(seconds):
            moment = types["builtin_interfaces/msg/Time"](*divmod(stamp, SECOND))
            message = types[kind](types["std_msgs/msg/Header"](moment, ""), *fields)
            bag.write(topics[kind], stamp, store.serialize_cdr(message, kind))


def floor(path: Path) -> None:
    camera = SignCamera()
    with AnyReader([path]) as reader:
        for connection, stamp, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            if connection.msgtype == IMAGE:
                camera.see(stamp, decode_frame(message))


def cost_of(module: str, *words: object) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(folder: Path, seconds: int) -> Iterator[list[str]]:
    bag, memory = folder / f"bag_{seconds}", ("--memory", folder / f"memory_{seconds}")
    write_bag(bag, seconds)
    least = cost_of("benchmarks.bags", "--floor", bag)
    costs = {
        "floor": least,
        "teach": cost_of("msoinn_ros", "teach", bag, *memory),
        "recall": cost_of("msoinn_ros", "recall", bag, *memory, "--out", folder / "recalls.csv"),
    }
    for name, (wall, cpu, megabytes) in costs.items():
        times = [f"{wall:.1f}", f"{cpu:.1f}"]
        ratios = [f"{seconds / wall:.1f}x", f"{wall / least.wall:.2f}x", f"{cpu / least.cpu:.2f}x"]
        yield [f"{seconds} s", name, *times, *ratios, f"{megabytes:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, nargs="+", default=[40, 400], help="bag lengths")
    parser.add_argument("--floor", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.floor:
        floor(arguments.floor)
        return
    warm_up = "from msoinn_ros.clustering import warm_up; warm_up()"  # compiles on a first run
    subprocess.run([sys.executable, "-c", warm_up], check=True)
    header = [
        "Bag",
        "Run",
        "Wall, s",
        "CPU, s",
        "Real time",
        "Wall / floor",
        "CPU / floor",
        "Peak MB",
    ]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, (row for s in arguments.seconds for row in measure(Path(folder), s)))


if __name__ == "__main__":
    main()
