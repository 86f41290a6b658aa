import math
from contextlib import suppress

import numpy as np
import pytest
from bench import DESCRIPTION, LOWER, SPEED, STEP, UPPER, WEIGHTS, Bench, distance_from_line
from hypothesis import given
from hypothesis import strategies as st

from msoinn_ros.arm.description import Joint
from msoinn_ros.errors import MsoinnError

ACCELERATION = 2 * SPEED
GOAL = [0.9, 0.02, 0.3]


@pytest.fixture
def bench():
    bench = Bench()
    bench.commander.enable()
    bench.run(1)
    return bench


def assert_smooth(bench):
    assert np.all(np.abs(bench.speeds) <= SPEED)
    assert np.all(np.abs(np.diff(bench.speeds, axis=0)) / STEP <= ACCELERATION)


@pytest.mark.parametrize("period", [0, 0.02, 0.05])
@pytest.mark.parametrize("goal", [GOAL, [0.201, 0, 0], [0.25, 0, 0], [-1, 0.1, 3]])
def test_a_recall_is_a_smooth_straight_move_from_the_measured_pose(goal, period):
    bench = Bench(start=[0.2, 0, 0], point_period=period).start(goal)
    assert bench.finish() < 1.5 + 1.5 * np.max(np.abs(np.subtract(goal, [0.2, 0, 0])) / SPEED)
    assert "arrived" in bench.commander.status
    bench.run(1)
    assert bench.position == pytest.approx(goal)
    assert distance_from_line(bench.trail, [0.2, 0, 0], goal) < 1e-9
    assert_smooth(bench)


@pytest.mark.parametrize("when", [0.1, 0.9, 2.5])
@pytest.mark.parametrize(("fault", "size"), [("deaf", True), ("silent", True), ("delay", 0.3)])
def test_a_move_goes_on_smoothly_after_a_short_outage(fault, size, when):
    bench = Bench().start(GOAL, when)
    setattr(bench, fault, size)
    bench.run(0.4)
    delattr(bench, fault)
    bench.finish()
    assert bench.position == pytest.approx(GOAL, abs=0.002)
    assert_smooth(bench)


@pytest.mark.parametrize("from_setpoint", [False, True])
@pytest.mark.parametrize("slider", [0.05, 0.1, 0.3, 0.5, 0.9])
def test_a_speed_slider_slows_the_move_in_proportion(slider, from_setpoint):
    bench = Bench()
    bench.controller.slider, bench.controller.from_setpoint = slider, from_setpoint
    assert bench.start([0.3, 0, 0]).finish() < (5 if slider >= 0.1 else 7) / slider
    assert "arrived" in bench.commander.status
    assert bench.position == pytest.approx([0.3, 0, 0], abs=0.002)
    assert np.all(np.abs(bench.speeds) <= slider * SPEED)


@pytest.mark.parametrize("from_setpoint", [False, True])
@pytest.mark.parametrize(("slider", "first"), [(1, 0), (0.82, 2), (0.7, 2), (0.5, 3), (0.35, 4)])
def test_an_arm_that_hears_no_more_rests_within_a_second(slider, first, from_setpoint):
    for when in np.arange(first, first + 1.5, 0.1):
        bench = Bench()
        bench.controller.slider, bench.controller.from_setpoint = slider, from_setpoint
        bench.start(GOAL, when).killed = True
        assert bench.time_to_rest() <= 1


def lagging(setpoint, pose):
    return pose + (setpoint - pose) / 5


def sagging(setpoint, pose):
    return lagging(setpoint - [0.015, 0, -0.015], pose)


def sticking(setpoint, pose):
    return lagging(setpoint - np.clip(setpoint - pose, -0.015 / WEIGHTS, 0.015 / WEIGHTS), pose)


@pytest.mark.parametrize("from_setpoint", [False, True])
@pytest.mark.parametrize("servo", [lagging, sagging, sticking])
def test_an_arm_with_tracking_error_and_a_coarse_encoder_arrives_and_stops(servo, from_setpoint):
    bench = Bench()
    bench.servo, bench.controller.from_setpoint = servo, from_setpoint
    bench.garble = lambda pose: [np.round(pose * WEIGHTS / 0.0015) * 0.0015 / WEIGHTS]
    bench.run(1)
    bench.start(GOAL).finish()
    assert "arrived" in bench.commander.status
    assert bench.start([0, 0, 0], 4).commander.enabled
    bench.stop()
    assert bench.finish() < 2
    assert distance_from_line(bench.trail, [0, 0, 0], GOAL) < 0.12  # the path tolerance


def test_a_recall_just_after_arrival_is_followed():
    bench = Bench(speed=3).start([0, 0, 1])
    bench.finish()
    bench.start([0, 0, 0]).finish()
    assert bench.position == pytest.approx([0, 0, 0], abs=0.002)


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_continuous_joint_goes_the_short_way(wrapped):
    bench = Bench(start=[0, 0, 2.8])
    if wrapped:
        bench.garble = lambda pose: [[*pose[:2], math.remainder(pose[2], math.tau)]]
    bench.start([0, 0, -2.8]).finish()
    assert bench.position[2] == pytest.approx(math.tau - 2.8, abs=0.002)
    assert_smooth(bench)


def test_a_bounded_joint_of_two_turns_is_not_wrapped():
    bench = Bench(DESCRIPTION | {"spin": Joint("revolute", -7, 7, 3)}, start=[0, 0, 3.0])
    bench.start([0, 0, -3.141]).finish()
    assert bench.position[2] == pytest.approx(-3.141, abs=0.002)


@given(st.floats(0.02, 7.5), st.floats(-1, 1))
def test_a_new_sign_during_a_move_causes_no_jerk(when, goal):
    bench = Bench().start([0.8, 0, 0], when)
    bench.start([goal, 0, 0]).finish()
    bench.run(1)
    assert_smooth(bench)
    assert bench.position[0] == pytest.approx(goal, abs=1e-6) and bench.commander.enabled


@pytest.mark.parametrize(
    ("settings", "description", "why"),
    [
        ({"joints": ()}, DESCRIPTION, "explicit list of joints"),
        ({}, {}, "limits of bend are unknown"),
        ({"lower_limits": LOWER, "upper_limits": UPPER}, {}, "limits of bend are unknown"),
        ({"joints": ("bend", "x")}, DESCRIPTION | {"x": DESCRIPTION["bend"]}, "lack x"),
        ({}, DESCRIPTION | {"spin": Joint("revolute")}, "range of spin is unknown: set"),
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
    bench.finish()
    assert 0.06 < np.abs(bench.speeds).max() <= 0.1


def test_a_description_without_speed_limits_leaves_the_cap():
    description = DESCRIPTION | {"bend": Joint("revolute", -1, 1)}
    bench = Bench(description).start([0.9, 0, 0])
    bench.finish()
    assert 0.15 < np.abs(bench.speeds).max() <= 0.25


def test_only_a_change_in_the_arms_own_description_turns_motion_off(bench):
    for other in ({}, {"pan": Joint("continuous")}, {"bend": Joint("continuous")}, DESCRIPTION):
        bench.commander.describe(other)
    assert bench.commander.enabled
    bench.commander.describe(DESCRIPTION | {"bend": Joint("revolute", -0.5, 0.5)})
    assert "robot_description changed" in bench.commander.status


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


def test_an_arm_outside_its_limits_or_being_jogged_is_left_alone():
    bench = Bench(start=[1.1, 0, 0]).start([0, 0, 0])
    assert "the arm is outside the limits" in bench.commander.status
    bench.servo = lambda _, pose: pose - [0.01, 0, 0]
    bench.run(0.5)
    bench.recall([0, 0, 0])
    assert "something else is moving" in bench.commander.status and not bench.sent


def test_nothing_recalled_earlier_fires_when_motion_is_turned_on():
    bench = Bench()
    bench.recall([0.5, 0, 0])
    bench.commander.enable()
    bench.recall([0.5, 0, 0], age=0.1)
    bench.run(2)
    assert not bench.sent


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
        bench.silent = event == "silence"
        bench.run(0.6)
        if event == "on" and not bench.objection:
            with suppress(MsoinnError):
                bench.commander.enable()
                permitted = True
        elif event == "off":
            bench.stop()
        permitted &= event not in ("off", "teach", "silence")
        count = len(bench.sent)
        bench.recall(pose)
        assert permitted or len(bench.sent) == count
        bench.controller.slider, bench.silent = float(event != "freeze"), False
        bench.run(seconds)
    assert bench.sent
    for command in bench.sent:
        assert np.all((command.positions >= LOWER) & (command.positions <= UPPER))
    assert np.all(np.abs(bench.speeds) <= SPEED)


def test_a_clock_that_was_late_for_a_moment_makes_no_later_leg_jump_ahead():
    bench = Bench(point_period=0.01)
    bench.run(0.1, age=-0.3)  # the joint states overtake a simulated clock
    bench.time += 0.3
    bench.run(0.5)
    bench.start([0.9, 0, 0]).finish()
    assert np.abs(bench.speeds[:, 0]).max() <= SPEED[0]
    assert bench.position == pytest.approx([0.9, 0, 0])
