"""A million frames in every mode, watching memory and disk: `python -m benchmarks.soak`.

Every frame goes through the learners and the associator, and every hundredth showing through
decoding and vision too. Each change is saved, as the live nodes save it.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.live import usage
from benchmarks.synthetic import DRAWN, STEP, SavingPipeline, message, pose, showing, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import POSE
from msoinn_ros.memory.store import MAIN, MemoryStore, load_memory
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.stamps import SECOND

SIGNS, UNTAUGHT, FRAMES_A_SHOWING, SHOWINGS_A_ROW, ROWS = 50, 5000, 40, 5000, 5


class Soak:
    def __init__(self, store: MemoryStore) -> None:
        self.pipeline = SavingPipeline(store, taught_memory(SIGNS))
        self._features, self._start = CameraFeatures(CameraSettings()), 1000 * SECOND

    def show(self, number: int, mode: Mode, held: np.ndarray, filmed: bool = False) -> bool:
        """Return whether the showing recalled what it should: its own pose, or nothing."""
        self._start += 4 * SECOND
        self.pipeline.set_mode(mode)
        self.pipeline.changes.clear()
        self.pipeline.saves.clear()
        poses = []
        if filmed:  # the camera must see the last sign go
            for stamp in range(self._start - SECOND - STEP * 3, self._start, STEP * 3):
                self._features.read(message(None, stamp), stamp)
        for modality, sample in showing(number, self._start, FRAMES_A_SHOWING, held):
            samples = [sample]
            if filmed and modality != POSE:
                samples = self._features.read(message(number, sample.stamp), sample.stamp)
            recalls = (found for each in samples for found in self.pipeline.feed(modality, each))
            poses += [found.values for found in recalls if found.target == POSE]
        if mode is Mode.TEACH or number >= SIGNS:
            return not poses
        return len(poses) == 1 and np.allclose(poses[0], pose(number), atol=0.001)


def rows(store: MemoryStore) -> Iterator[list[object]]:
    soak, rng, strangers = Soak(store), np.random.default_rng(0), 0
    for row in range(1, ROWS + 1):
        faults = 0
        for count in range(SHOWINGS_A_ROW):
            mode = list(Mode)[rng.choice(3, p=[0.4, 0.2, 0.4])]
            filmed = count % 100 == 0
            number = int(rng.integers(len(DRAWN) if filmed else SIGNS))
            if mode is not Mode.TEACH and not filmed and rng.random() < 0.5:
                number, strangers = SIGNS + strangers % UNTAUGHT, strangers + 1
            held = pose(number if mode is Mode.TEACH else int(rng.integers(10**9)))
            faults += not soak.show(number, mode, held, filmed)
        kept = sum(soak.show(number, Mode.RECALL, 0 * pose(0)) for number in range(SIGNS))
        memory = soak.pipeline.memory
        yield [
            f"{row * SHOWINGS_A_ROW * FRAMES_A_SHOWING:,}",
            f"{min(strangers, UNTAUGHT):,}",
            f"{usage(os.getpid())[1]:.0f} MB",
            f"{(store.folder / MAIN).stat().st_size / 1e6:.1f} MB",
            len(memory.entries),
            f"{sum(map(len, memory.nodes.values())):,}",
            f"{kept} of {SIGNS}",
            faults,
        ]
    assert load_memory(store.folder).rows.keys() == soak.pipeline.memory.rows.keys()


def main() -> None:
    cv2.setNumThreads(1)
    header = ["Frames", "Untaught signs", "Resident", "File", "Entries", "Nodes"]
    with tempfile.TemporaryDirectory() as folder:
        print_table([*header, "Pairs recalled", "Faulty showings"], rows(MemoryStore(Path(folder))))


if __name__ == "__main__":
    main()
