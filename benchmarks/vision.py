"""CPU time that vision takes for one 640x480 frame on one core: python -m benchmarks.vision"""

import itertools
import time
from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.tables import print_table
from msoinn_ros.vision.camera import SignCamera
from msoinn_ros.vision.signs import SIGNS, photograph

REPEATS = 15
FRAME_NS = 66_666_667


def milliseconds(work: Callable[[np.ndarray], object], frames: list[np.ndarray]) -> list[str]:
    """Return the time of the median frame and of the slowest, each a median of its repeats."""
    times = np.empty((len(frames), REPEATS))
    for index, repeat in np.ndindex(times.shape):
        start = time.process_time()
        work(frames[index])
        times[index, repeat] = time.process_time() - start
    each = 1000 * np.median(times, axis=1)
    return [f"{np.median(each):.1f}", f"{each.max():.1f}"]


def main() -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    signs = [photograph(name, rng) for name in SIGNS]
    rooms = [photograph(None, rng) for _ in SIGNS]
    crowds = [np.tile(cv2.resize(frame, (320, 240)), (2, 2, 1)) for frame in signs]
    camera, without_finder = SignCamera(), SignCamera(finder="none")
    stamps = itertools.count(0, FRAME_NS)

    def search(frame: np.ndarray) -> object:
        return camera.see(0, frame)  # a stamp that stands still makes it forget the last sign

    cases = [
        ("Full search, one sign", search, signs),
        ("Full search, four signs", search, crowds),
        ("Full search, no sign", search, rooms),
        ("Following a sign between searches", lambda frame: camera.see(next(stamps), frame), signs),
        ("Finder off", lambda frame: without_finder.see(0, frame), signs),
    ]
    print_table(
        [f"OpenCV {cv2.__version__}", "Median frame, ms", "Slowest frame, ms"],
        ([name, *milliseconds(work, frames)] for name, work, frames in cases),
    )


if __name__ == "__main__":
    main()
