"""Drawn signs, through the shipped networks and the default settings, to poses."""

from types import SimpleNamespace

import numpy as np
import pytest
from encoded_frames import image, rows_in

from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.events import Mode
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.signs import SIGNS, photograph

POSES = {"speed_30": 0.3, "speed_80": 0.8, "turn_left": -1.0, "turn_right": 1.0}
ARM = Layout("joints", ("elbow",))
RATE = 10


class Stage:
    def __init__(self, room=None):
        """Without a `room`, each view is of another."""
        self.room = room
        self.pipeline = Pipeline(load_configuration())
        self.camera = CameraFeatures(CameraSettings())
        self.now = SECOND

    def show(self, name, seconds, seed, angle=0.0, gap=2.0):
        """Move the sign every 2 s. Return each recall's delay in seconds and its angle."""
        rng = np.random.default_rng([seed, SIGNS.index(name)])
        recalls, empty = [], round(gap * RATE)
        header = SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=0))
        for index in range(-empty, seconds * RATE):
            if index == -empty or index % (2 * RATE) == 0:
                view = self._view(name if index >= 0 else None, rng)
                message = image("bgr8", rows_in("bgr8", view), header=header)
            self.now += SECOND // RATE
            self.pipeline.feed("arm", Sample(self.now, ARM, np.array([angle])))
            for sample in self.camera.read(message, self.now):
                found = self.pipeline.feed("camera", sample)
                recalls += [(index / RATE, r.values[0]) for r in found if r.target == "arm"]
        return recalls

    def _view(self, name, rng):
        if name is None and self.room is None:
            return np.full((480, 640, 3), 170, np.uint8)
        return photograph(name, rng, room=self.room)


@pytest.fixture(scope="module")
def stage():
    stage = Stage()
    stage.pipeline.set_mode(Mode.TEACH)
    for name, angle in POSES.items():
        stage.show(name, 10, 0, angle)
    stage.pipeline.set_mode(Mode.RECALL)
    return stage


@pytest.mark.parametrize("name", POSES)
def test_look_alikes_taught_for_ten_seconds_recall_their_pose_once_and_soon(stage, name):
    for seed in (1, 2, 3):
        [(delay, angle)] = stage.show(name, 3, seed)
        assert angle == pytest.approx(POSES[name])
        assert delay <= 0.5


@pytest.mark.parametrize("name", [name for name in SIGNS if name not in POSES])
def test_untaught_signs_recall_nothing(stage, name):
    assert stage.show(name, 3, 1) == []


@pytest.mark.parametrize("gap", [0, 0.4])
@pytest.mark.parametrize("twin", ["speed_50", "speed_80"])
def test_a_quick_swap_for_a_look_alike_is_a_new_showing(twin, gap):
    stage = Stage(room=0)
    stage.pipeline.set_mode(Mode.TEACH)
    stage.show("speed_60", 2, 0, angle=0.6)
    stage.show(twin, 2, 0, angle=-0.6, gap=gap)
    stage.pipeline.set_mode(Mode.RECALL)
    recalls = stage.show("speed_60", 1, 1) + stage.show(twin, 1, 1, gap=gap)
    assert [angle for _, angle in recalls] == pytest.approx([0.6, -0.6])


def teach_briefly(onset, frames):
    """Show a sign between empty views, at 30 Hz. Return the announcements."""
    pipeline, camera = Pipeline(load_configuration()), CameraFeatures(CameraSettings())
    pipeline.set_mode(Mode.TEACH)
    views = [photograph(name, np.random.default_rng(0)) for name in (None, "stop")]
    empty, shown = (image("bgr8", rows_in("bgr8", view)) for view in views)
    for index, message in enumerate([empty] * onset + [shown] * frames + [empty] * 9):
        now = SECOND + index * SECOND // 30
        pipeline.feed("arm", Sample(now, ARM, np.zeros(1)))
        for sample in camera.read(message, now):
            pipeline.feed("camera", sample)
    return [event.kind for events in pipeline.changes for event in events]


@pytest.mark.parametrize("onset", range(6, 12))
def test_one_second_teaches_wherever_it_falls_between_searches(onset):
    assert teach_briefly(onset, 31) == ["learnt"]
    assert teach_briefly(onset, 30) == []
