"""How fast `msoinn teach` and `msoinn recall` get through a bag, and in how much memory.

The bag has 640x480 JPEG frames at 15 Hz and six joints at 100 Hz. Each command is a process of its
own, start-up included. The floor is a process that only reads, decodes and looks for signs, on
the same threads.
"""

import argparse
import itertools
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from benchmarks.film import CAMERAS, CYCLE, Film
from benchmarks.tables import print_table
from msoinn_ros.bags.bag import Excerpt, open_bag
from msoinn_ros.bags.reading import SampleReader
from msoinn_ros.bags.topics import Needs
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import SIGNS

IMAGE, JOINTS = "sensor_msgs/msg/CompressedImage", "sensor_msgs/msg/JointState"
TOPICS = {IMAGE: "/camera/image_raw/compressed", JOINTS: "/joint_states"}
FRAME_RATE, JOINT_RATE, TICKS = 15, 100, 300  # a second
LENGTHS = (40, 400)  # s


class Cost(NamedTuple):
    wall: float  # s
    megabytes: float


def messages(camera: str, seconds: int) -> Iterator[tuple[int, str, tuple[Any, ...]]]:
    """Yield (stamp, type, fields after the header). The arm moves while no sign is shown."""
    rng, names = np.random.default_rng(0), [f"joint_{number}" for number in range(6)]
    poses, film = rng.uniform(-2, 2, (len(SIGNS), len(names))), Film(camera, FRAME_RATE, len(SIGNS))
    jpegs = [cv2.imencode(".jpg", picture)[1].ravel() for picture in film.pictures]
    for tick in range(seconds * TICKS):
        stamp = SECOND + tick * SECOND // TICKS
        frame, between = divmod(tick * FRAME_RATE, TICKS)
        if not between:
            yield stamp, IMAGE, ("jpeg", jpegs[film.place(frame)])
        if tick * JOINT_RATE % TICKS == 0:
            cycle, elapsed = divmod(tick / TICKS, CYCLE)
            sign = int(cycle) % len(SIGNS)
            way = (poses[sign] - poses[sign - 1]) * min(elapsed / 1.5, 1)
            position = rng.normal(poses[sign - 1] + way, 1e-4)
            yield stamp, JOINTS, (names, position, np.zeros(0), np.zeros(0))


def write_bag(path: Path, camera: str, seconds: int) -> None:
    store = get_typestore(Stores.ROS2_JAZZY)
    types: Any = store.types
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as bag:
        topics = {kind: bag.add_connection(t, kind, typestore=store) for kind, t in TOPICS.items()}
        for stamp, kind, fields in messages(camera, seconds):
            moment = types["builtin_interfaces/msg/Time"](*divmod(stamp, SECOND))
            message = types[kind](types["std_msgs/msg/Header"](moment, ""), *fields)
            bag.write(topics[kind], stamp, store.serialize_cdr(message, kind))


def floor(path: Path) -> None:
    configuration = load_configuration()
    reader = SampleReader(configuration, warn=print)
    deque(reader.read(Excerpt(path), Needs.to_teach(configuration)).samples, maxlen=0)


def cost_of(module: str, *words: object) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_maxrss / 1024)


def measure(name: str, bag: Path, folder: Path) -> list[str]:
    with open_bag(Excerpt(bag), warn=print) as opened:
        seconds = (opened.end - opened.start) / SECOND
    memory = ("--memory", tempfile.mkdtemp(dir=folder))
    least = cost_of("benchmarks.bags", "--floor", bag).wall
    costs = [
        cost_of("msoinn_ros", "teach", bag, *memory),
        cost_of("msoinn_ros", "recall", bag, *memory, "--out", folder / "recalls.csv"),
        *(
            cost_of("msoinn_ros", "teach", bag, way, "--memory", tempfile.mkdtemp(dir=folder))
            for way in ("--observe", "--routines")
        ),
    ]
    return [
        f"{name}, {seconds:.0f} s",
        *(f"{seconds / cost.wall:.1f}x" for cost in costs),
        " / ".join(f"{cost.wall / least:.2f}x" for cost in costs),
        f"{max(cost.megabytes for cost in costs):.0f}",
    ]


def rows(folder: Path, own_bags: list[Path]) -> Iterator[list[str]]:
    for camera, seconds in itertools.product(CAMERAS, LENGTHS):
        bag = folder / f"{camera}_{seconds}"
        with multiprocessing.Pool(1) as pool:  # a child's peak memory starts from its parent's
            pool.apply(write_bag, (bag, camera, seconds))
        yield measure(f"{camera.title()} camera", bag, folder)
    for bag in own_bags:
        yield measure(bag.name, bag, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bags", nargs="*", type=Path, help="further bags, with lessons in them")
    parser.add_argument("--floor", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.floor:
        floor(arguments.floor)
        return
    header = ["Bag", "Teach", "Recall", "Observe", "Routines", "Time against the floor", "Peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(Path(folder), arguments.bags))


if __name__ == "__main__":
    main()
