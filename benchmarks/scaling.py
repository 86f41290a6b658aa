"""The time a frame takes with few and with many signs taught: `python -m benchmarks.scaling`."""

import time

import cv2
import numpy as np

from benchmarks.synthetic import ARM, DRAWN, STEP, message, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.pipeline.camera_features import CameraFeatures, CameraSettings
from msoinn_ros.pipeline.configuration import load_configuration
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import POSE, Sample
from msoinn_ros.stamps import SECOND

SIZES, FRAMES, POSES_A_FRAME = (10, 1000), 600, 3


def main() -> None:
    cv2.setNumThreads(1)
    features = CameraFeatures(CameraSettings())
    pipelines = [Pipeline(load_configuration(), taught_memory(size)) for size in SIZES]
    vision, rest, recalls = 0.0, np.zeros(len(SIZES)), np.zeros(len(SIZES), int)
    for number in range(FRAMES):
        stamp, start = SECOND + number * STEP, time.thread_time()
        sample = features.read(message(number // 30 % len(DRAWN), stamp), stamp)
        assert sample
        vision += time.thread_time() - start
        for index, pipeline in enumerate(pipelines):
            start = time.thread_time()
            for later in range(POSES_A_FRAME):
                pipeline.feed(POSE, Sample(stamp + later, ARM, np.zeros(len(ARM.names))))
            recalls[index] += len(pipeline.feed("camera", sample))
            rest[index] += time.thread_time() - start
    total = vision + rest
    print_table(
        ["Signs taught", "A frame", "Of that, after vision", "Ratio", "Recalls"],
        (
            (
                size,
                f"{t * 1000 / FRAMES:.2f} ms",
                f"{r * 1000 / FRAMES:.2f} ms",
                f"{t / total[0]:.2f}",
                n,
            )
            for size, t, r, n in zip(SIZES, total, rest, recalls, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
