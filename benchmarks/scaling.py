"""Frames and lessons with few and many signs: `python -m benchmarks.scaling`."""

import gc
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from benchmarks.synthetic import (
    ARM,
    DRAWN,
    STEP,
    SavingPipeline,
    message,
    pose,
    showing,
    taught_memory,
)
from benchmarks.tables import print_table
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import POSE
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND

SIZES, FRAMES, FRAMES_A_SIGN, POSES_A_FRAME = (10, 10_000), 600, 30, 3
LESSONS = 100


def rows(memories: list[Memory], mode: Mode) -> Iterator[list[object]]:
    features = CameraFeatures(CameraSettings())
    pipelines = [Pipeline(load_configuration(), memory) for memory in memories]
    vision, rest, recalls = 0.0, np.zeros(len(SIZES)), np.zeros(len(SIZES), int)
    for pipeline in pipelines:
        pipeline.set_mode(mode)
        for modality, sample in showing(0, 0, 1, pose(0)):  # the first input builds an index
            pipeline.feed(modality, sample)
    for number in range(FRAMES):
        sign, stamp = number // FRAMES_A_SIGN % len(DRAWN), SECOND + number * STEP
        held, start = pose(sign) * (mode is Mode.TEACH), time.thread_time()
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
            mode,
            f"{size:,}",
            *(f"{seconds * 1000 / FRAMES:.2f} ms" for seconds in (vision + after, after)),
            f"{(vision + after) / (vision + rest[0]):.2f}",
            recalled + len(pipeline.changes),
        ]


def lessons(memory: Memory, folder: Path) -> list[object]:
    """Time from the input that completes a lesson until it is on the disk and with the learners."""
    with closing(MemoryStore(folder)) as store:
        pipeline, times = SavingPipeline(store, memory), []
        pipeline.set_mode(Mode.TEACH)
        for number in range(10**6, 10**6 + LESSONS):
            for modality, sample in showing(number, 3 * number * SECOND, 16, pose(number)):
                count, start = len(pipeline.changes), time.perf_counter()
                pipeline.feed(modality, sample)
                if len(pipeline.changes) > count:
                    times.append(1000 * (time.perf_counter() - start))
    assert len(times) == LESSONS
    return [f"{np.median(times):.1f} ms; {max(times):.1f} ms"]


def main() -> None:
    cv2.setNumThreads(1)
    memories = [taught_memory(size) for size in SIZES]
    gc.freeze()  # as the nodes do, once they have loaded the memory
    print_table(
        ["Mode", "Signs taught", "A frame", "Of that, after vision", "Ratio", "Recalls or lessons"],
        [row for mode in Mode for row in rows(memories, mode)],
    )
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Signs taught", "A lesson: median; slowest"],
            (
                [f"{size:,}", *lessons(memory, Path(scratch, str(size)))]
                for size, memory in zip(SIZES, memories, strict=True)
            ),
        )


if __name__ == "__main__":
    main()
