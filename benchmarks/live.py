"""Latency, load and start-up of the live nodes: `python -m benchmarks.live`."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.driver import FRAME_RATE, RELAYED, SECONDS, driven, image
from benchmarks.film import CAMERAS, Film
from benchmarks.synthetic import DRAWN, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.nodes.spinning import ros_context
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.processes import MSOINN, isolate
from msoinn_ros.stamps import SECOND


def usage(pid: int) -> tuple[float, float]:
    """Return a process's CPU seconds and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def percentile_95(values: Any) -> float:
    return float(np.percentile(np.compress(np.isfinite(values), values), 95))


def dropped(delays: np.ndarray) -> str:
    return f"{np.isinf(delays).sum()} of {len(delays)}"


def vision_time(film: Film) -> float:
    """Return the 95th percentile in milliseconds, with the pauses that a live camera leaves."""
    features, times = CameraFeatures(CameraSettings()), []
    for number in range(SECONDS * FRAME_RATE):
        message, start = image(film.pictures[film.place(number)]), time.perf_counter()
        features.read(message, SECOND + number * SECOND // FRAME_RATE)
        times.append(time.perf_counter() - start)
        time.sleep(max(1 / FRAME_RATE - times[-1], 0))
    return 1000 * percentile_95(times)


def together(run: list[Any], film: Film) -> Iterator[tuple[str, str]]:
    with driven([run], film, 1000) as (driver, pid, started, connected):
        start, (cpu_before, _) = time.monotonic(), usage(pid)
        delays = driver.measure()
        elapsed, (cpu, megabytes) = time.monotonic() - start, usage(pid)
    yield "One process: nodes started; first frame judged", f"{started:.1f} s; {connected:.1f} s"
    yield "With 1 kHz joints: frames dropped", dropped(delays)
    yield "Load; memory", f"{(cpu - cpu_before) / elapsed:.2f} cores; {megabytes:.0f} MB"


def apart(run: list[Any], film: Film) -> Iterator[tuple[str, str]]:
    hops = itertools.pairwise(["camera/image_raw", "first_hop", "second_hop", RELAYED])
    relays = [[sys.executable, "-m", "benchmarks.relay", *hop] for hop in hops]
    with driven(relays, film, 100) as (driver, *_, bare_connected):
        relayed = driver.measure()
    nodes = [[*run, "--only", node] for node in load_configuration().nodes]
    with driven(nodes, film, 100) as (driver, _, started, connected):
        judged = driver.measure()
    ours, bare, vision = percentile_95(judged), percentile_95(relayed), vision_time(film)
    yield "Six processes: nodes started; first frame judged", f"{started:.1f} s; {connected:.1f} s"
    yield "Three bare relays: first frame through", f"{bare_connected:.1f} s"
    yield "Frame published to association evaluated", f"{ours:.1f} ms"
    yield "Three bare relays; vision alone", f"{bare:.1f} ms; {vision:.1f} ms"
    yield "Against 1.5 x the relays, plus vision", f"{ours / (1.5 * bare + vision):.2f}"
    yield "Frames dropped by the six; by the relays", f"{dropped(judged)}; {dropped(relayed)}"


def help_time() -> float:
    times = []
    for _ in range(5):
        start = time.monotonic()
        subprocess.run([*MSOINN, "--help"], check=True, capture_output=True)
        times.append(time.monotonic() - start)
    return float(np.median(times))


def main() -> None:
    isolate()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder, ros_context():
        with closing(MemoryStore(Path(folder))) as store:
            store.save(taught_memory(50), {})
        run = [*MSOINN, "run", "--memory", folder]
        films = (Film(camera, FRAME_RATE, len(DRAWN)) for camera in CAMERAS)
        columns = [dict([*together(run, film), *apart(run, film)]) for film in films]
    print_table(
        ["Live, 50 signs taught", *(f"{camera.title()} camera" for camera in CAMERAS)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )
    print(f"`msoinn --help` takes {help_time():.2f} s.\n")


if __name__ == "__main__":
    main()
