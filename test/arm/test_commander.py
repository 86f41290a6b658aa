import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from msoinn_ros.arm.commander import Commander
from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import SECOND

NAMES = ("bend", "slide", "spin")
DESCRIPTION = {
    "bend": Joint("revolute", -1, 1, 0.2),
    "slide": Joint("prismatic", 0, 0.1, 1),
    "spin": Joint("continuous", speed=3),
}
LOWER, UPPER, SPEED = [-1, 0, -math.inf], [1, 0.1, math.inf], np.array([0.2, 0.02, 0.25])
STEP = 0.02


class Bench:
    """A commander, and an arm that follows it at `obedience` times the commanded pace."""

    def __init__(self, description=DESCRIPTION, **settings):
        self.time, self.position, self.obedience = 100.0, np.zeros(3), 1.0
        self.objection, self.sent, self.trail = "", [], []
        chosen = CommanderSettings(**{"joints": NAMES} | settings)
        self.commander = Commander(chosen, self._take, self.stamp, lambda: self.time)
        self.commander.describe(description)
        self.run(0.5)

    def stamp(self, age=0.0):
        return round((self.time - age) * SECOND)

    def _take(self, command):
        self.sent.append(command)
        self._elapsed, self._origin = 0.0, self.position

    def place(self, pose):
        self.position = np.array(pose, float)
        self.run(0.5)

    def run(self, seconds, joints=True, mode=True, age=0.0):
        for _ in range(round(seconds / STEP)):
            self.time += STEP
            if self.sent and self.obedience:
                self._elapsed += STEP * self.obedience
                times = [0, *self.sent[-1].times]
                path = np.vstack([self._origin, self.sent[-1].positions])
                self.position = np.array([np.interp(self._elapsed, times, p) for p in path.T])
            self.trail.append(self.position)
            if joints:
                self.commander.hear_joints(self.stamp(age), dict(zip(NAMES, self.position)))
            if mode:
                self.commander.hear_mode(self.objection)
            self.commander.watch()

    def recall(self, pose, age=0.0):
        self.commander.recall(self.stamp(age), dict(zip(NAMES, pose)))


@pytest.fixture
def bench():
    bench = Bench()
    bench.commander.enable()
    bench.run(1)
    return bench


def assert_keeps_limits(command):
    assert np.all(np.diff([0, *command.times]) > 0)
    assert np.all((command.positions >= LOWER) & (command.positions <= UPPER))
    assert np.all(np.abs(command.velocities) <= SPEED * 1.0001)
    paces = np.abs(np.diff(command.positions, axis=0)) / np.diff(command.times)[:, None]
    assert np.all(paces <= SPEED * 1.0001)
    assert not command.velocities[-1].any()


def assert_holding(bench, why, at):
    assert not bench.commander.enabled and why in bench.commander.status
    assert len(bench.sent) == 2 and len(bench.sent[1].times) == 1
    assert bench.sent[1].positions[0] == pytest.approx(at, abs=0.006)


def test_a_recall_is_one_minimum_jerk_move_from_the_measured_pose(bench):
    bench.place([0.2, 0, 0])
    bench.recall([-0.6, 0.01, 0.3])
    bench.run(10)
    (command,) = bench.sent
    t = command.times / command.times[-1]
    assert command.positions[:, 0] == pytest.approx(0.2 - 0.8 * (10 * t**3 - 15 * t**4 + 6 * t**5))
    assert command.times[-1] == pytest.approx(1.875 * 0.8 / 0.2, rel=0.01)
    assert "arrived" in bench.commander.status


def test_a_recall_just_after_arrival_is_followed():
    bench = Bench(speed=3)
    bench.commander.enable()
    bench.recall([0, 0, 1])
    while "arrived" not in bench.commander.status:
        bench.run(STEP)
    bench.recall([0, 0, 0])
    assert len(bench.sent) == 2


def test_a_move_is_timed_from_when_it_is_sent_though_the_joint_states_are_held_up():
    bench = Bench(speed=1)
    bench.commander.enable()
    bench.run(0.4, joints=False)
    bench.recall([0, 0, 2])
    bench.run(5)
    assert "arrived" in bench.commander.status


def test_a_continuous_joint_goes_the_short_way(bench):
    bench.place([0, 0, 3.0])
    bench.recall([0, 0, -3.141])
    assert bench.sent[0].positions[-1, 2] == pytest.approx(math.tau - 3.141)


def test_a_bounded_joint_of_two_turns_is_not_wrapped():
    bench = Bench(DESCRIPTION | {"spin": Joint("revolute", -7, 7, 3)})
    bench.place([0, 0, 3.0])
    bench.commander.enable()
    bench.recall([0, 0, -3.141])
    assert bench.sent[0].positions[-1, 2] == -3.141


@given(st.floats(0.02, 7.5), st.floats(-1, 1))
def test_a_new_sign_during_a_move_causes_no_jerk(when, goal):
    bench = Bench()
    bench.commander.enable()
    bench.recall([0.8, 0, 0])
    bench.run(when)
    bench.recall([goal, 0, 0])
    bench.run(bench.sent[-1].times[-1] + 0.1)
    speeds = np.diff(np.array(bench.trail)[::5, 0]) / (5 * STEP)
    assert np.abs(np.diff(speeds)).max() / (5 * STEP) <= 0.4
    assert bench.position[0] == pytest.approx(goal) and bench.commander.enabled


@pytest.mark.parametrize(
    ("settings", "description", "why"),
    [
        ({"joints": ()}, DESCRIPTION, "explicit list of joints"),
        ({}, {}, "limits of bend are unknown"),
        ({"lower_limits": LOWER, "upper_limits": UPPER}, {}, "limits of bend are unknown"),
        ({"joints": ("bend", "x")}, DESCRIPTION | {"x": DESCRIPTION["bend"]}, "lack x"),
        ({}, DESCRIPTION | {"spin": Joint("continuous", mimics=True)}, "mimics"),
    ],
)
def test_motion_cannot_be_enabled_without_joints_and_limits(settings, description, why):
    with pytest.raises(MsoinnError, match=why):
        Bench(description, **settings).commander.enable()


@pytest.mark.parametrize("description", [{}, DESCRIPTION])
def test_configured_limits_stand_in_for_a_description_or_tighten_it(description):
    limits = {"lower_limits": [-0.5, 0, -1], "upper_limits": [0.5, 0.1, 1]}
    bench = Bench(description, **limits, speed_limits=[0.1] * 3)
    bench.commander.enable()
    bench.recall([0.6, 0, 0])
    assert not bench.sent
    bench.recall([0.5, 0, 0])
    assert np.abs(bench.sent[0].velocities).max() == pytest.approx(0.1, rel=0.01)


@pytest.mark.parametrize(
    ("pose", "age", "why"),
    [
        ([0.5, 0, 0], 0.6, "in the past"),
        ([0.5, 0, 0], -0.6, "in the future"),
        ([1.01, 0, 0], 0, "outside the limits: bend"),
        ([0, -0.001, 0], 0, "outside the limits: slide"),
        ([0, 0, math.nan], 0, "outside the limits: spin"),
        ([0.5, 0], 0, "lacks spin"),
    ],
)
def test_a_bad_recall_moves_nothing_and_says_why(bench, pose, age, why):
    bench.recall(pose, age)
    bench.run(1)
    assert not bench.sent and why in bench.commander.status


def test_an_arm_outside_its_limits_or_being_jogged_is_left_alone(bench):
    bench.place([1.1, 0, 0])
    bench.recall([0, 0, 0])
    assert "the arm is outside the limits" in bench.commander.status
    bench.position = np.array([0.9, 0, 0])
    bench.run(0.1)
    bench.recall([0, 0, 0])
    assert "something else is moving" in bench.commander.status and not bench.sent


def test_nothing_recalled_earlier_fires_when_motion_is_turned_on():
    bench = Bench()
    bench.recall([0.5, 0, 0])
    bench.commander.enable()
    bench.recall([0.5, 0, 0], age=0.1)
    bench.run(2)
    assert not bench.sent


@pytest.mark.parametrize(
    ("obedience", "why"), [(0, "stalled"), (0.4, "strayed"), (-1, "strayed"), (2.5, "strayed")]
)
def test_an_arm_that_does_not_follow_is_held_and_never_retried(bench, obedience, why):
    bench.recall([0.9, 0, 0])
    bench.run(3)
    bench.obedience = obedience
    while bench.commander.enabled:
        bench.run(STEP)
    stopped, bench.obedience = bench.position, 1
    bench.recall([0.9, 0, 0])
    bench.run(5)
    assert_holding(bench, why, stopped)
    assert bench.position == pytest.approx(stopped)


def test_an_arm_that_stops_just_short_is_late(bench):
    bench.obedience = 0
    bench.recall([0.05, 0, 0])
    bench.run(3)
    assert_holding(bench, "late", [0, 0, 0])


@pytest.mark.parametrize(
    ("trouble", "why"),
    [
        ({"joints": False}, "joint states have stopped"),
        ({"mode": False}, "associator is silent"),
        ({"age": 5.0}, "time jumped back"),
    ],
)
def test_a_silent_or_stale_input_stops_the_move_within_the_speed_limit(bench, trouble, why):
    bench.recall([0.9, 0, 0])
    bench.run(3)
    bench.run(2, **trouble)
    assert not bench.commander.enabled and why in bench.commander.status
    assert len(bench.sent) == 2
    assert np.all(np.abs(np.diff(bench.trail, axis=0)) / STEP <= SPEED * 1.0001)


def test_teach_mode_stops_a_move_and_keeps_motion_off(bench):
    bench.recall([0.9, 0, 0])
    bench.run(3)
    bench.objection = "the mode is teach"
    bench.run(STEP)
    assert_holding(bench, "teach", bench.position)
    with pytest.raises(MsoinnError, match="teach"):
        bench.commander.enable()
    bench.objection = ""
    bench.run(1)
    assert not bench.commander.enabled


POSES = st.tuples(st.floats(-1.2, 1.2), st.floats(-0.01, 0.11), st.floats(-4, 4))
EVENTS = st.lists(
    st.tuples(
        st.sampled_from(["on", "on", "off", "teach", "recall mode", "silence", "freeze", ""]),
        POSES,
        st.floats(0.02, 3),
    ),
    max_size=8,
)


@given(EVENTS)
def test_whatever_happens_moves_need_permission_and_keep_the_limits(events):
    bench, permitted = Bench(), False
    for event, pose, seconds in [("on", (1, 0.1, 0), 2), *events]:
        bench.objection = {"teach": "teach", "recall mode": ""}.get(event, bench.objection)
        bench.run(0.6, joints=event != "silence")
        if event == "on" and not bench.objection:
            bench.commander.enable()
            permitted = True
        elif event == "off":
            bench.commander.disable("asked")
        permitted &= event not in ("off", "teach", "silence")
        count = len(bench.sent)
        bench.recall(pose)
        assert permitted or len(bench.sent) == count
        bench.obedience = float(event != "freeze")
        bench.run(seconds)
    assert bench.sent
    for command in bench.sent:
        assert_keeps_limits(command)
