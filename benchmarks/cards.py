"""Home-made cards, beside SIFT with a homography: `python -m benchmarks.cards [ROOMS]`.

ROOMS is a folder of JPEG photos without signs. Without it, the rooms are drawn.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from benchmarks.home_made import FRAME, KINDS, Hold, held_up
from benchmarks.tables import print_table
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import photograph

SEEDS, VIEWS, RATE = 5, 4, 10
LESSON = Hold(10, 15, widths=(120, 240))
HOLDS = {"Freely": Hold(30, 45), "Partly covered": Hold(10, 15, is_covered=True)}
_LEAST_INLIERS, _RATIO = 8, 0.75


class Ours:
    """The default pipeline. A showing is 1.3 s of the room, and then 1.5 s with the card."""

    def __init__(self) -> None:
        self._pipeline, self._camera = (
            Pipeline(load_configuration()),
            CameraFeatures(CameraSettings()),
        )
        self._now = 1000 * SECOND
        self.times: list[float] = []

    def teach(self, number: int, room: np.ndarray, frame: np.ndarray) -> None:
        self._pipeline.set_mode(Mode.TEACH)
        self._show(room, frame, number)

    def recall(self, room: np.ndarray, frame: np.ndarray) -> int | None:
        self._pipeline.set_mode(Mode.RECALL)
        return next(iter(self._show(room, frame, -1)), None)

    def _show(self, room: np.ndarray, frame: np.ndarray, angle: int) -> list[int]:
        self._camera.restart()  # as it has been carried to another room
        recalled = []
        for index, picture in enumerate([room] * 13 + [frame] * 15):
            self._now += SECOND // RATE
            self._pipeline.feed(
                POSE, Sample(self._now, Layout("joints", ("j",)), np.ones(1) * angle)
            )
            header = SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=self._now))
            size = {"width": FRAME[0], "height": FRAME[1], "step": 0, "is_bigendian": 0}
            message = SimpleNamespace(header=header, encoding="bgr8", data=picture.data, **size)
            start = time.process_time()
            samples = self._camera.read(message, self._now)
            recalls = [r for sample in samples for r in self._pipeline.feed("camera", sample)]
            self.times += [time.process_time() - start] * (index >= 13)
            recalled += [round(r.values[0]) for r in recalls if r.target == POSE and r.shown_at]
        return recalled


class Sift:
    """A lesson keeps the keypoints where its frame differs from the room, which favours SIFT."""

    def __init__(self) -> None:
        self._sift, self._matcher = cv2.SIFT.create(), cv2.BFMatcher()
        self._lessons: dict[int, tuple] = {}
        self.times: list[float] = []

    def teach(self, number: int, room: np.ndarray, frame: np.ndarray) -> None:
        card = (cv2.absdiff(room, frame).max(axis=2) > 8).astype(np.uint8)
        self._lessons[number] = self._sift.detectAndCompute(frame, card)

    def recall(self, room: np.ndarray, frame: np.ndarray) -> int | None:
        start = time.process_time()
        seen = self._sift.detectAndCompute(frame, None)
        scores = {number: self._inliers(lesson, seen) for number, lesson in self._lessons.items()}
        self.times.append(time.process_time() - start)
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] >= _LEAST_INLIERS else None

    def _inliers(self, lesson: tuple, seen: tuple) -> int:
        if min(len(lesson[0]), len(seen[0])) < 2:
            return 0
        pairs = self._matcher.knnMatch(lesson[1], seen[1], 2)
        good = [best for best, second in pairs if best.distance < _RATIO * second.distance]
        if len(good) < _LEAST_INLIERS:
            return 0
        here = np.array([lesson[0][match.queryIdx].pt for match in good])
        there = np.array([seen[0][match.trainIdx].pt for match in good])
        return int(np.count_nonzero(cv2.findHomography(here, there, cv2.RANSAC, 4.0)[1]))


def _trial(
    cards: list[np.ndarray], rooms: list[np.ndarray], seed: int, methods: tuple[Ours, Sift]
) -> Iterator[tuple[str, type, str]]:
    """Teach all cards but the last, once each. Yield a hold, a method and a verdict per recall."""
    rng = np.random.default_rng(seed)

    def film(card: np.ndarray, hold: Hold) -> tuple[np.ndarray, np.ndarray]:
        room = rooms[rng.integers(len(rooms))]
        return room, held_up(card, room, rng, hold)

    for number, card in enumerate(cards[:-1]):
        frames = film(card, LESSON)
        for method in methods:
            method.teach(number, *frames)
    for name, number, _ in product(HOLDS, range(len(cards)), range(VIEWS)):
        frames = film(cards[number], HOLDS[name])
        for method in methods:
            if (answer := method.recall(*frames)) is not None:
                verdict = "right" if answer == number else "wrong"
                yield name, type(method), verdict if number < len(cards) - 1 else "untaught"


def rows(rooms: list[np.ndarray]) -> Iterator[list[object]]:
    for kind, drawings in KINDS.items():
        cards, counts = [draw() for draw in drawings], Counter[tuple[str, type, str]]()
        times: dict[type, list[float]] = {Ours: [], Sift: []}
        for seed in range(SEEDS):
            methods = Ours(), Sift()
            counts.update(_trial(cards, rooms, seed, methods))
            for method in methods:
                times[type(method)] += method.times
        taught = SEEDS * VIEWS * (len(cards) - 1)
        totals = {"right": taught, "wrong": taught, "untaught": SEEDS * VIEWS}
        speeds = [f"{1000 * np.mean(each):.1f}" for each in times.values()]
        for hold in HOLDS:
            shares = [[f"{counts[hold, m, v] / n:.2f}" for m in times] for v, n in totals.items()]
            yield [kind, hold, *map("; ".join, [*shares, speeds])]


def main() -> None:
    cv2.setNumThreads(1)
    photos = [path for folder in sys.argv[1:] for path in sorted(Path(folder).rglob("*.jpg"))]
    rooms = [cv2.resize(np.asarray(cv2.imread(str(path))), FRAME) for path in photos]
    rooms = rooms or [photograph(None, np.random.default_rng(seed)) for seed in range(50)]
    header = ["Ours; SIFT", "Held", "Right", "Wrong", "Untaught recalls", "ms a frame"]
    print_table(header, rows(rooms))


if __name__ == "__main__":
    main()
