"""Memories of any size: the drawn signs, and then made-up descriptors."""

import functools
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.memory.history import Draft
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.nodes import packing
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.simulation import arm_geometry
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import SIGNS, photograph

JOINTS = tuple(f"joint{number}" for number in range(1, 7))
ARM = Layout("joints", JOINTS)
DRAWN = SIGNS[:5]
STEP = SECOND // 15


def description() -> str:
    """Return the URDF of the simulated arm, with these joints."""
    urdf = arm_geometry.URDF.read_text(encoding="utf-8")
    for old, new in zip(arm_geometry.ARM, JOINTS, strict=True):
        urdf = urdf.replace(f'"{old}"', f'"{new}"')
    return urdf


def pose(number: int) -> np.ndarray:
    return np.random.default_rng([0, number]).uniform(-2, 2, len(JOINTS))


@functools.cache
def jpeg(number: int | None) -> bytes:
    """Return one room, with a drawn sign or with none."""
    name = None if number is None else DRAWN[number]
    picture = photograph(name, np.random.default_rng(number or 0), room=0)
    return cv2.imencode(".jpg", picture)[1].tobytes()


def message(number: int | None, stamp: int) -> Any:
    return packing.compressed_image(stamp, jpeg(number))


@functools.cache
def sighting(number: int) -> Sample:
    """Return how sign `number` looks to the learner."""
    if number < len(DRAWN):
        (sample,) = CameraFeatures(CameraSettings()).read(message(number, SECOND), SECOND)
        assert sample.vector is not None
        return replace(sample, presence=None)
    drawn = sighting(0)
    vector = np.random.default_rng([1, number]).normal(size=np.asarray(drawn.vector).shape)
    return replace(drawn, vector=vector / np.linalg.norm(vector))


def showing(number: int, start: int, frames: int, held: np.ndarray) -> Iterator[tuple[str, Sample]]:
    """Yield a showing at 15 Hz. Its view differs by 0.15 from the usual one, each frame by 0.1."""
    rng, usual = np.random.default_rng(start), sighting(number)
    size = np.size(np.asarray(usual.vector))
    view = np.asarray(usual.vector) + rng.normal(0, 0.15 / size**0.5, size)
    for index, noise in enumerate(rng.normal(0, 0.1 / size**0.5, (frames, size))):
        stamp = start + index * STEP
        yield POSE, Sample(stamp, ARM, held + rng.normal(0, 1e-4, len(held)))
        yield "camera", replace(usual, stamp=stamp, vector=view + noise)


@functools.cache
def taught_memory(signs: int) -> Memory:
    pipeline = Pipeline(load_configuration())
    pipeline.set_mode(Mode.TEACH)
    for number in range(signs):
        for modality, sample in showing(number, (1 + 3 * number) * SECOND, 16, pose(number)):
            pipeline.feed(modality, sample)
    assert len(pipeline.changes) == signs
    return pipeline.memory


class SavingPipeline(Pipeline):
    """Saves each change before it applies it, as the live nodes do."""

    def __init__(self, store: MemoryStore, memory: Memory) -> None:
        super().__init__(load_configuration(), memory)
        self._store = store
        self.saves: list[float] = []  # the seconds that each took
        store.save(self.memory, {})

    def apply(self, change: Draft) -> None:
        start = time.perf_counter()
        self._store.save(self.memory, change.change)
        self.saves.append(time.perf_counter() - start)
        super().apply(change)
