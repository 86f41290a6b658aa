"""A camera and an arm for the live benchmarks, as light on the processor as drivers in C++."""

import itertools
import re
import struct
import tempfile
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rclpy.node import Node
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image, JointState

from benchmarks.film import Film
from benchmarks.synthetic import JOINTS
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.runner import STARTED
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.processes import running
from msoinn_ros.stamps import SECOND
from msoinn_ros.threads import iterating
from msoinn_ros.waiting import wait_for

SECONDS, FRAME_RATE = 20, 30
RELAYED = "relayed"  # the topic on which a chain of relays ends
_STAMP, _STAMP_AT = struct.Struct("<iI"), 4  # in a serialised message that starts with a header


def image(bgr: np.ndarray) -> Image:
    return Image(height=480, width=640, step=1920, encoding="bgr8", data=array("B", bgr.tobytes()))


class Driver(Node):
    """Publishes ready-made messages with new stamps, and notes how late each frame's echo is."""

    def __init__(self, film: Film) -> None:
        super().__init__("driver")
        self.sent: list[int] = []
        self.delays: dict[int, float] = {}
        self._film, self._images = film, [serialize_message(image(p)) for p in film.pictures]
        state = packing.joint_state(0, JOINTS, np.zeros(len(JOINTS)))
        state.velocity = state.effort = state.position
        self._state = serialize_message(state)
        self._frames = self.create_publisher(Image, "camera/image_raw", 1)
        self._states = self.create_publisher(JointState, "joint_states", 10)
        wire.judgements("camera").subscribe(self, lambda judged: self._echo(judged.stamp))
        self.create_subscription(Image, RELAYED, self._on_relayed, 1, raw=True)

    def send_frame(self, number: int) -> None:
        self.sent.append(time.time_ns())
        self._frames.publish(_stamped(self._images[self._film.place(number)], self.sent[-1]))

    def send_state(self, _: int) -> None:
        self._states.publish(_stamped(self._state, time.time_ns()))

    def measure(self) -> np.ndarray:
        """Return each frame's delay in milliseconds, infinite if it was dropped."""
        first = len(self.sent)
        wait_for(lambda: len(self.sent) > first + (SECONDS + 1) * FRAME_RATE, "frames", 3 * SECONDS)
        stamps = self.sent[first : first + SECONDS * FRAME_RATE]
        return np.array([self.delays.get(stamp, np.inf) for stamp in stamps])

    def _on_relayed(self, data: bytes) -> None:
        seconds, rest = _STAMP.unpack_from(data, _STAMP_AT)
        self._echo(seconds * SECOND + rest)

    def _echo(self, stamp: int) -> None:
        self.delays[stamp] = (time.time_ns() - stamp) / 1e6


class Run(NamedTuple):
    driver: Driver
    pid: int  # of the first process
    started: float  # s until every process had its nodes, by their logs; NaN for relays
    connected: float  # s until a frame got through, which waits for the middleware's discovery


@contextmanager
def driven(commands: list[list[Any]], film: Film, joint_rate: float) -> Iterator[Run]:
    with ExitStack() as stack:
        driver = Driver(film)
        stack.enter_context(spinning(driver))
        stack.enter_context(iterating(map(driver.send_frame, _ticks(FRAME_RATE))))
        stack.enter_context(iterating(map(driver.send_state, _ticks(joint_rate))))
        # A driver is older than the nodes, and past the announcements that speed up discovery.
        wait_for(lambda: len(driver.sent) > FRAME_RATE, "the driver's first second")
        log, start = stack.enter_context(tempfile.NamedTemporaryFile("a")), time.time()
        first, *_ = [stack.enter_context(running(command, stderr=log)) for command in commands]
        try:
            wait_for(lambda: driver.delays, "the first frame to get through", 120)
        except MsoinnError as error:
            raise SystemExit(f"{Path(log.name).read_text()}{error}") from None
        connected = time.time() - start
        wait_for(lambda: len(driver.delays) > 3 * FRAME_RATE, "the processes to settle")
        times = re.findall(rf"\[([\d.]+)\] \[msoinn\]: {STARTED}", Path(log.name).read_text())
        yield Run(driver, first.pid, max(map(float, times), default=np.nan) - start, connected)


def _stamped(data: bytes, stamp: int) -> bytes:
    rest = memoryview(data)[_STAMP_AT + _STAMP.size :]
    return b"".join([data[:_STAMP_AT], _STAMP.pack(*divmod(stamp, SECOND)), rest])


def _ticks(rate: float) -> Iterator[int]:
    start = time.monotonic()
    for number in itertools.count():
        time.sleep(max(start + number / rate - time.monotonic(), 0))
        yield number
