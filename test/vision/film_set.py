"""Made-up films of a room, through the shipped networks and the default pipeline."""

from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import cv2
import numpy as np
from classroom import announcements

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.events import Mode
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_source
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import draw_sign, photograph

WIDTH, HEIGHT, RATE, MARGIN = 320, 240, 10, 200
ARM = Layout("joints", ("elbow",))


@dataclass(frozen=True)
class Scene:
    """`signs` maps names to (x, y, side). `pan` moves the camera sideways, in pixels."""

    room: int | None = 0  # None is a bare wall
    signs: dict = field(default_factory=dict)
    pan: float = 0
    figure: tuple | None = None  # the left edge and the width of someone in front
    light: float = 1.0
    shadow: float = 0  # the x up to which the picture is shaded
    wrist: tuple | None = None  # the x, y and radius of an arm's joint in front
    lamp: float = 0  # brightens the left edge by this share, and dims the right

    def showing(self, name, x=160, y=120, side=90):
        return replace(self, signs=self.signs | {name: (x, y, side)})

    def render(self):
        size = (WIDTH + 2 * MARGIN, HEIGHT)
        frame = np.full((*size[::-1], 3), 170, np.uint8)
        if self.room is not None:
            frame = photograph(None, np.random.default_rng(self.room), size)
        for name, (x, y, side) in self.signs.items():
            sign, left, top = (
                draw_sign(name.removesuffix(" again"), side),
                MARGIN + round(x) - side // 2,
                y - side // 2,
            )
            alpha, under = sign[..., 3:] / 255, frame[top : top + side, left : left + side]
            under[:] = sign[..., :3] * alpha + under * (1 - alpha)
        if self.wrist:
            x, y, radius = (round(value) for value in self.wrist)
            cv2.line(frame, (0, y - 40), (MARGIN + x, y), (30, 120, 205), round(1.5 * radius))
            cv2.circle(frame, (MARGIN + x, y), radius, (75, 78, 85), cv2.FILLED, cv2.LINE_AA)
        frame = frame[:, MARGIN + round(self.pan) :][:, :WIDTH] * self.light
        frame *= np.linspace(1 + self.lamp, 1 - self.lamp, WIDTH)[:, None]
        frame[:, : round(self.shadow)] *= 0.7
        if self.figure:
            left, width = self.figure
            frame[:, max(round(left), 0) : max(round(left + width), 0)] = (50, 45, 60)
        return frame.clip(0, 250).astype(np.uint8)


class Robot:
    def __init__(self, *settings, memory=None):
        self.configuration = load_configuration([], settings)
        self.pipeline = Pipeline(self.configuration, memory)
        self.now, self.angle, self.moves, self.reports = 1000 * SECOND, 0.0, [], []
        self._noise = np.random.default_rng(0).integers(0, 4, (5, HEIGHT, WIDTH, 3), np.uint8)
        self.events = []
        self.restart_camera()

    @property
    def lessons(self):
        return announcements(self.pipeline)

    @property
    def status(self):
        associator = self.pipeline.associator
        return associator.words(associator.status("camera"))

    def restart_camera(self):
        self.camera = make_source(self.configuration, "camera")

    def restart_associator(self):
        before = self.pipeline
        self.pipeline = Pipeline(self.configuration, before.memory)
        self.pipeline.changes = before.changes

    def watch(self, seconds, scene, angle=None, late=0.0):
        """`scene` and `angle` may be functions of the share of the time. None gives no frames."""
        count, last = round(seconds * RATE), None
        for index in range(count):
            self.now += SECOND // RATE
            seen, held = (x(index / count) if callable(x) else x for x in (scene, angle))
            self.angle = self.angle if held is None else held
            self.pipeline.feed("arm", Sample(self.now, ARM, np.array([self.angle])))
            if seen is not None:
                if seen != last:
                    last, picture = seen, seen.render()
                self._film(
                    cv2.add(picture, self._noise[index % 5]), self.now - round(late * SECOND)
                )
        return self

    def teach(self, scene, **angles):
        self.pipeline.set_mode(Mode.TEACH)
        for name, angle in angles.items():
            self.watch(1.2, scene, angle).watch(1.5, scene.showing(name))
        self.watch(1.2, scene).pipeline.set_mode(Mode.RECALL)
        return self

    def _film(self, bgr, stamp):
        header = SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=stamp))
        fields = {"width": WIDTH, "height": HEIGHT, "step": 0, "is_bigendian": 0, "data": bgr.data}
        message = SimpleNamespace(header=header, encoding="bgr8", **fields)
        for sample in self.camera.read(message, self.now):
            for recall in self.pipeline.feed("camera", sample):
                if recall.target == "arm":
                    self.reports.append(round(float(recall.values[0]), 3))
                    self.moves += self.reports[-1:] * (recall.shown_at is not None)
            self.events += self.pipeline.events
