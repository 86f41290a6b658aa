"""A million frames of teaching and recall, watching memory: `python -m benchmarks.soak`.

Every frame goes through the learners and the associator, and every hundredth showing through
decoding and vision too. The memory is saved and reopened at each row.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.live import usage
from benchmarks.synthetic import DRAWN, STEP, message, pose, showing, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.memory.store import MAIN
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.stamps import SECOND

SIGNS, FRAMES_A_SHOWING, SHOWINGS_A_ROW, ROWS = 50, 40, 5000, 5


class Soak:
    def __init__(self) -> None:
        self.pipeline = Pipeline(load_configuration(), taught_memory(SIGNS))
        self._features, self._start = CameraFeatures(CameraSettings()), 1000 * SECOND

    def show(self, number: int, teaching: bool, filmed: bool = False) -> bool:
        """Return whether the showing recalled what it should: its own pose, or nothing."""
        self._start += 4 * SECOND
        self.pipeline.set_teaching(teaching)
        self.pipeline.announcements.clear()
        held, poses = pose(number) * teaching, []
        if filmed:  # the camera must see the last sign go
            for stamp in range(self._start - SECOND - STEP * 3, self._start, STEP * 3):
                self._features.read(message(None, stamp), stamp)
        for modality, sample in showing(number, self._start, FRAMES_A_SHOWING, held):
            samples = [sample]
            if filmed and modality != POSE:
                samples = self._features.read(message(number, sample.stamp), sample.stamp)
            recalls = (found for each in samples for found in self.pipeline.feed(modality, each))
            poses += [found.values for found in recalls if found.target == POSE]
        if teaching or number >= SIGNS:
            return not poses
        return len(poses) == 1 and np.allclose(poses[0], pose(number), atol=0.001)


def rows(store: MemoryStore) -> Iterator[list[object]]:
    soak, rng = Soak(), np.random.default_rng(0)
    for row in range(1, ROWS + 1):
        faults = 0
        for count in range(SHOWINGS_A_ROW):
            teaching, filmed = rng.random() < 0.2, count % 100 == 0
            choices = len(DRAWN) if filmed else SIGNS if teaching else 2 * SIGNS
            faults += not soak.show(int(rng.integers(choices)), teaching, filmed)
        store.save(soak.pipeline.memory)
        kept = sum(soak.show(number, teaching=False) for number in range(SIGNS))
        yield [
            f"{row * SHOWINGS_A_ROW * FRAMES_A_SHOWING:,}",
            f"{usage(os.getpid())[1]:.0f} MB",
            f"{(store.folder / MAIN).stat().st_size / 1e6:.2f} MB",
            sum(len(known.network) for known in store.load().knowledge.values()),
            f"{kept} of {SIGNS}",
            faults,
        ]


def main() -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        header = ["Frames", "Resident", "File", "Nodes", "Pairs recalled", "Faulty showings"]
        print_table(header, rows(MemoryStore(Path(folder))))


if __name__ == "__main__":
    main()
