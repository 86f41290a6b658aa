"""The time a frame takes with few and with many signs taught: `python -m benchmarks.scaling`."""

import time
from collections.abc import Iterator

import cv2
import numpy as np

from benchmarks.synthetic import ARM, DRAWN, STEP, message, pose, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND

SIZES, FRAMES, FRAMES_A_SIGN, POSES_A_FRAME = (10, 1000), 600, 30, 3


def rows(memories: list[Memory], teaching: bool) -> Iterator[list[object]]:
    features = CameraFeatures(CameraSettings())
    pipelines = [Pipeline(load_configuration(), memory) for memory in memories]
    vision, rest, recalls = 0.0, np.zeros(len(SIZES)), np.zeros(len(SIZES), int)
    for pipeline in pipelines:
        pipeline.set_teaching(teaching)
    for number in range(FRAMES):
        sign, stamp = number // FRAMES_A_SIGN % len(DRAWN), SECOND + number * STEP
        held, start = pose(sign) * teaching, time.thread_time()
        samples = features.read(message(sign, stamp), stamp)
        vision += time.thread_time() - start
        for index, pipeline in enumerate(pipelines):
            start = time.thread_time()
            for later in range(POSES_A_FRAME):
                pipeline.feed(POSE, Sample(stamp + later * STEP // POSES_A_FRAME, ARM, held))
            recalls[index] += sum(len(pipeline.feed("camera", seen)) for seen in samples)
            rest[index] += time.thread_time() - start
    for size, pipeline, after, recalled in zip(SIZES, pipelines, rest, recalls, strict=True):
        yield [
            "teach" if teaching else "recall",
            f"{size:,}",
            *(f"{seconds * 1000 / FRAMES:.2f} ms" for seconds in (vision + after, after)),
            f"{(vision + after) / (vision + rest[0]):.2f}",
            recalled + len(pipeline.announcements),
        ]


def main() -> None:
    cv2.setNumThreads(1)
    memories = [taught_memory(size) for size in SIZES]
    print_table(
        ["Mode", "Signs taught", "A frame", "Of that, after vision", "Ratio", "Recalls or lessons"],
        [*rows(memories, teaching=False), *rows(memories, teaching=True)],
    )


if __name__ == "__main__":
    main()
