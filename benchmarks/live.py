"""Latency, load and start-up of the live nodes: `python -m benchmarks.live`."""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
import time
from array import array
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sensor_msgs.msg import Image, JointState

from benchmarks.synthetic import JOINTS, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.clustering import warm_up
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.operator import Operator, ros_context, spinning, wait_for
from msoinn_ros.pipeline.camera_features import CameraFeatures, CameraSettings
from msoinn_ros.pipeline.configuration import load_configuration
from msoinn_ros.pipeline.storage import MemoryStore
from msoinn_ros.processes import MSOINN, isolate, running
from msoinn_ros.stamps import SECOND, stamp_of
from msoinn_ros.vision.signs import SIGNS, photograph

SECONDS, FRAME_RATE = 20, 30
QUIET = ("--ros-args", "--log-level", "warn")
PICTURES = [
    array("B", photograph(sign, np.random.default_rng(seed)).tobytes())
    for seed, sign in enumerate(SIGNS[:5])
]


def frame(number: int, stamp: int) -> Image:
    """Return a raw 640x480 frame. The sign changes every two seconds."""
    data = PICTURES[number // (2 * FRAME_RATE) % len(PICTURES)]
    return Image(
        header=wire.header(stamp), height=480, width=640, step=1920, encoding="bgr8", data=data
    )


class Driver(Operator):
    """Publishes as a camera and an arm would, and notes how late each frame's echo is."""

    def __init__(self) -> None:
        super().__init__()
        self.sent: list[int] = []
        self.delays: dict[int, float] = {}
        self._frames = self.create_publisher(Image, "camera/image_raw", 1)
        self._states = self.create_publisher(JointState, "joint_states", 10)
        self._state = wire.joint_state(0, JOINTS, np.zeros(len(JOINTS)))
        wire.judgements("camera").subscribe(self, lambda judged: self._echo(judged.stamp))
        self.create_subscription(Image, "relayed3", lambda m: self._echo(stamp_of(m, 0)), 1)

    def send_frame(self, number: int) -> None:
        self.sent.append(time.time_ns())
        self._frames.publish(frame(number, self.sent[-1]))

    def send_state(self, _: int) -> None:
        self._state.header = wire.header(time.time_ns())
        self._states.publish(self._state)

    def measure(self) -> np.ndarray:
        """Return each frame's delay in milliseconds, infinite if it was dropped."""
        first = len(self.sent)
        wait_for(lambda: len(self.sent) > first + (SECONDS + 1) * FRAME_RATE, "frames", 3 * SECONDS)
        stamps = self.sent[first : first + SECONDS * FRAME_RATE]
        return np.array([self.delays.get(stamp, np.inf) for stamp in stamps])

    def _echo(self, stamp: int) -> None:
        self.delays[stamp] = (time.time_ns() - stamp) / 1e6


@contextmanager
def repeating(act: Callable[[int], None], rate: float) -> Iterator[None]:
    def repeat() -> None:
        start = time.monotonic()
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            time.sleep(max(start + number / rate - time.monotonic(), 0))
            act(number)

    stop, thread = threading.Event(), threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@contextmanager
def driven(commands: list[list[Any]], joint_rate: float) -> Iterator[tuple[Driver, int, float]]:
    """Yield the driver, the first process's id, and the seconds until a frame got through."""
    with ExitStack() as stack:
        driver = Driver()
        stack.enter_context(spinning(driver))
        stack.enter_context(repeating(driver.send_frame, FRAME_RATE))
        stack.enter_context(repeating(driver.send_state, joint_rate))
        start = time.monotonic()
        first, *_ = [stack.enter_context(running(command)) for command in commands]
        wait_for(lambda: driver.delays, "the first frame to get through", 120)
        ready = time.monotonic() - start
        wait_for(lambda: len(driver.delays) > 3 * FRAME_RATE, "the processes to settle")
        yield driver, first.pid, ready


def usage(pid: int) -> tuple[float, float]:
    """Return a process's CPU seconds and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def percentile_95(values: Any) -> float:
    return float(np.percentile(np.compress(np.isfinite(values), values), 95))


def dropped(delays: np.ndarray) -> str:
    return f"{np.isinf(delays).sum()} of {len(delays)}"


def vision_time() -> float:
    """Return the 95th percentile in milliseconds, with the pauses that a live camera leaves."""
    features, times = CameraFeatures(CameraSettings()), []
    for number in range(len(PICTURES) * 2 * FRAME_RATE):
        message, start = frame(number, SECOND + number * SECOND // FRAME_RATE), time.perf_counter()
        features.read(message, 0)
        times.append(time.perf_counter() - start)
        time.sleep(max(1 / FRAME_RATE - times[-1], 0))
    return 1000 * percentile_95(times)


def latency_rows(run: list[Any]) -> Iterator[tuple[str, str]]:
    hops = itertools.pairwise(["camera/image_raw", "relayed1", "relayed2", "relayed3"])
    with driven([[sys.executable, "-m", "benchmarks.relay", *h] for h in hops], 100) as found:
        relayed = found[0].measure()
    apart = [[*run, "--only", node, *QUIET] for node in load_configuration().nodes]
    with driven(apart, 100) as (driver, _, ready):
        judged = driver.measure()
    ours, relays, vision = percentile_95(judged), percentile_95(relayed), vision_time()
    yield "Frame published to association evaluated, six processes", f"{ours:.1f} ms"
    yield "Three bare relays; vision alone", f"{relays:.1f} ms; {vision:.1f} ms"
    yield "Against 1.5 x the relays, plus vision", f"{ours / (1.5 * relays + vision):.2f}"
    yield "Frames dropped by the six; by the relays", f"{dropped(judged)}; {dropped(relayed)}"
    yield "Start to first judged frame, six processes", f"{ready:.1f} s"


def load_rows(run: list[Any]) -> Iterator[tuple[str, str]]:
    with driven([[*run, *QUIET]], 1000) as (driver, pid, ready):
        start, (cpu_before, _) = time.monotonic(), usage(pid)
        delays = driver.measure()
        elapsed, (cpu, megabytes) = time.monotonic() - start, usage(pid)
    yield "Start to first judged frame, one process", f"{ready:.1f} s"
    yield "30 Hz frames, 1 kHz joints: frames dropped", dropped(delays)
    yield "The same: load; memory", f"{(cpu - cpu_before) / elapsed:.2f} cores; {megabytes:.0f} MB"


def help_row() -> tuple[str, str]:
    times = []
    for _ in range(5):
        start = time.monotonic()
        subprocess.run([*MSOINN, "--help"], check=True, capture_output=True)
        times.append(time.monotonic() - start)
    return "`msoinn --help`", f"{np.median(times):.2f} s"


def main() -> None:
    isolate()
    warm_up()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder, ros_context():
        store = MemoryStore(Path(folder))
        store.save(taught_memory(50))
        store.close()
        run = [*MSOINN, "run", "--memory", folder]
        print_table(
            ["Live, 640x480, 50 signs taught", "Measured"],
            itertools.chain(load_rows(run), latency_rows(run), [help_row()]),
        )


if __name__ == "__main__":
    main()
