"""The paper's experiment, simulated: drawn signs before a wall, and an arm with eight joints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np

from msoinn_ros.config.configuration import Configuration
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_source
from msoinn_ros.stamps import SECOND, nanoseconds
from msoinn_ros.vision.signs import draw_sign

Stream = list[tuple[str, Sample]]

CAMERA = "camera"
TWINS = {  # of the same colours, and another shape
    "stop": "no_entry",
    "turn_left": "turn_right",
    "speed_30": "speed_80",
    "bend_left": "bend_right",
}
SIGNS = (*TWINS, *TWINS.values())
JOINTS = tuple(f"joint_{number}" for number in range(1, 9))
GAP = 1.0  # s between two showings, in which the arm moves

_FRAME, _SIDE, _WALL = (160, 120), 96, 150  # pixels, and a grey level
_TICK = SECOND // 5  # between two frames, and between two joint states
_GLIMPSE = 4  # frames in which to recall


@dataclass(frozen=True)
class View:
    """How a sign is shown, apart from the trembling of the hand that holds it."""

    shift: float = 0.0  # sideways, as a share of the sign's width
    scale: float = 1.0
    turn: float = 0.0  # degrees
    light: float = 1.0  # multiplies every pixel
    noise: float = 0.01  # the deviation of each pixel, as a share of full scale


class Classroom:
    """Films showings through a configuration's input stages. One seed gives one set of poses."""

    def __init__(self, configuration: Configuration, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self.poses = dict(zip(SIGNS, self._rng.uniform(-1, 1, (len(SIGNS), 8)), strict=True))
        self._sources = {name: make_source(configuration, name) for name in (CAMERA, POSE)}
        # The default pipeline must see the last sign go. The paper's takes a wall for a sign too.
        self._empty_frames = 0 if configuration.associator.algorithm == "paper" else 6
        self.now, self._pose = SECOND, np.zeros(len(JOINTS))

    def lessons(self, signs: Sequence[str], seconds: float) -> Stream:
        """Show each sign once, in a random order, while the arm holds its pose."""
        stream: Stream = []
        for sign in self._rng.permutation(signs).tolist():
            for pose in np.linspace(self._pose, self.poses[sign], nanoseconds(GAP) // _TICK, False):
                stream += self._tick(None, View(), pose)
            self._pose = self.poses[sign]
            for _ in range(nanoseconds(seconds) // _TICK):
                stream += self._tick(sign, View(), self._pose)
        return stream

    def glimpse(self, sign: str, view: View) -> Stream:
        """Show a sign briefly, with no joint states."""
        self.now += 2 * SECOND
        stream: Stream = []
        for _ in range(self._empty_frames):
            stream += self._tick(
                None, View(light=view.light), None, np.random.default_rng(self.now)
            )
        return stream + [entry for _ in range(_GLIMPSE) for entry in self._tick(sign, view, None)]

    def _tick(
        self,
        sign: str | None,
        view: View,
        pose: np.ndarray | None,
        rng: np.random.Generator | None = None,
    ) -> Iterator[tuple[str, Sample]]:
        self.now += _TICK
        messages = {CAMERA: _image_message(film(sign, view, rng or self._rng))}
        if pose is not None:
            position = pose + self._rng.normal(0, 1e-4, len(pose))
            messages[POSE] = SimpleNamespace(name=JOINTS, position=position)
        for modality, message in messages.items():
            for sample in self._sources[modality].read(message, self.now):
                yield modality, sample


def film(sign: str | None, view: View, rng: np.random.Generator) -> np.ndarray:
    """Return a BGR frame. As in the author's runs, each differs by up to 3 degrees and 1%."""
    turn, scale = rng.uniform(-1, 1, 2) * (3, 0.01)
    frame: np.ndarray = np.full((*_FRAME[::-1], 3), _WALL, np.uint8)
    if sign:
        move = cv2.getRotationMatrix2D((_SIDE / 2,) * 2, view.turn + turn, view.scale * (1 + scale))
        move[:, 2] = move[:, 2] + (np.array(_FRAME) - _SIDE) / 2 + (view.shift * _SIDE, 0)
        frame = cv2.warpAffine(_on_wall(sign), move, _FRAME, borderValue=(_WALL,) * 3)
    start = rng.integers(frame.size)
    noise = _grain()[start : start + frame.size].reshape(frame.shape)
    return cv2.addWeighted(frame, view.light, noise, 255 * view.noise, 0, dtype=cv2.CV_8U)


def _image_message(bgr: np.ndarray) -> SimpleNamespace:
    height, width, _ = bgr.shape
    return SimpleNamespace(
        encoding="bgr8", width=width, height=height, step=0, is_bigendian=0, data=bgr.data
    )


@cache
def _on_wall(sign: str) -> np.ndarray:
    drawn = draw_sign(sign, _SIDE)
    opacity = drawn[..., 3:] / 255
    return (drawn[..., :3] * opacity + _WALL * (1 - opacity)).round().astype(np.uint8)


@cache
def _grain() -> np.ndarray:
    """Normal noise for two frames, since drawing it anew would take longer than the vision."""
    return np.random.default_rng(0).standard_normal(2 * 3 * _FRAME[0] * _FRAME[1], np.float32)
