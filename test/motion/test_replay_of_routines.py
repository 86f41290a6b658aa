"""Routines on a model of the real controller, with a gripper."""

import numpy as np
import pytest
from bench import SPEED, STEP, WEIGHTS, Bench, distance_from_path, routine

from msoinn_ros.arm.limits import TIME_TO_SPEED
from msoinn_ros.motion.rounding import CORNER_CUT

GRIPPER = {"grippers": ("finger",), "gripper_squeeze": -0.1}
PICK = routine(
    (0, 0, 0, 0.8),
    (0.3, 0, 0.1, 0.8),
    (0.4, 0.01, 0.4, 0.8),
    (0.4, 0.01, 0.4, 0.2),
    (0.1, 0.01, 0.5, 0.2),
    (-0.2, 0.01, 0.4, 0.2),
    (-0.2, 0.01, 0.4, 0.8),
    (-0.2, 0.01, 0.1, 0.8),
)
ARC = [(0.5 * np.sin(a), 0, 0.5 - 0.5 * np.cos(a)) for a in np.linspace(0, 3, 9)]
PATHS = {
    "arc": ARC,
    "square": [(0, 0, 0), (0.4, 0, 0), (0.4, 0, 0.4), (0, 0, 0.4), (0, 0, 0)],
    "to and fro": [(0, 0, 0), (0.4, 0, 0), (0.1, 0, 0), (0.4, 0, 0), (0, 0, 0)],
    "zigzag": [(0.05 * n, 0.002 * (n % 2), 0.04 * (n % 2)) for n in range(8)],
    "two turns": [(0, 0, 0), (0.1, 0, 7), (0.1, 0.01, 7)],
}


def arm(steps):
    return np.array([[step.joints[name] for name in ("bend", "slide", "spin")] for step in steps])


def kinds(bench):
    return [(event.kind, event.reason) for event in bench.events]


def passes_in_order(trail, vertices):
    row = 0
    for vertex in vertices:
        near = np.flatnonzero((np.abs(trail[row:] - vertex) * WEIGHTS).max(axis=1) <= CORNER_CUT)
        if not len(near):
            return False
        row += near[0]
    return True


@pytest.mark.parametrize("slider", [1, 0.4])
@pytest.mark.parametrize("from_setpoint", [False, True])
@pytest.mark.parametrize("name", PATHS)
def test_the_arm_passes_every_via_point_in_order_and_keeps_its_limits(name, from_setpoint, slider):
    bench, vertices = Bench(), np.array(PATHS[name], float)
    bench.controller.from_setpoint, bench.controller.slider = from_setpoint, slider
    bench.start(routine(*vertices)).finish(600)
    bench.run(1)  # it has arrived within 0.002 rad, and its last leg may still be running
    trail = np.array(bench.trail)
    assert kinds(bench)[-1][0] == "arrived" and trail[-1] == pytest.approx(vertices[-1], abs=1e-3)
    assert distance_from_path(trail, vertices) <= CORNER_CUT and passes_in_order(trail, vertices)
    assert np.all(np.abs(bench.speeds) <= SPEED)
    if slider == 1:
        assert np.all(np.abs(np.diff(bench.speeds, axis=0)) / STEP <= SPEED / TIME_TO_SPEED)


@pytest.mark.parametrize(("name", "least"), [("arc", 0.3), ("square", 0.02)])
def test_it_flows_through_via_points_without_stopping(name, least):
    bench = Bench().start(routine(*PATHS[name]))
    bench.finish()
    speeds = (np.abs(bench.speeds) / SPEED).max(axis=1)
    under_way = np.flatnonzero(speeds > 0.4)
    assert speeds[under_way[0] : under_way[-1]].min() >= least


def test_the_gripper_acts_exactly_at_its_places_and_the_arm_waits_for_it():
    bench = Bench(**GRIPPER)
    bench.held = 0.35
    bench.start(PICK).finish()
    assert [goal for _, goal in bench.grips] == pytest.approx([0.1, 0.8])
    places = [bench.trail[row] for row, _ in bench.grips]
    assert np.array(places) == pytest.approx(arm(PICK)[[3, 6]], abs=1e-3)
    fingers_move = np.flatnonzero(np.diff(bench.widths))
    assert np.abs(bench.speeds[fingers_move]).sum() * STEP <= 1e-3 and min(bench.widths) == 0.35
    assert kinds(bench) == [("move_started", "recognised"), ("arrived", "recognised")]


def test_a_gripper_that_already_holds_something_wider_than_was_shown_goes_on():
    bench = Bench(**GRIPPER)
    bench.held = 0.35
    for order in (PICK[:5], PICK[4:]):
        bench.start(order).finish()
        assert kinds(bench)[-1][0] == "arrived"


def test_a_single_pose_sets_the_gripper_only_if_it_differs():
    bench = Bench(**GRIPPER).start(routine((0.1, 0, 0, 0.805)))
    bench.finish()
    assert bench.grips == []
    bench.start(routine((0.1, 0, 0, 0.3))).finish()
    assert bench.width == pytest.approx(0.2)


def test_a_dwell_rests_the_arm_for_its_time():
    times = []
    for dwell in (0.5, 3.5):
        bench = Bench().start(routine((0, 0, 0), (0.2, 0, 0), (0.4, 0, 0), at_1=dwell))
        times.append(bench.finish())
    assert times[1] - times[0] == pytest.approx(3, abs=2 * STEP)


def test_a_lost_gripper_command_is_sent_again_and_a_dead_gripper_is_named():
    bench = Bench(**GRIPPER)
    bench.deaf = True
    bench.start(routine((0, 0, 0, 0.8), (0, 0, 0, 0.2)), 1)
    bench.deaf = False
    bench.finish()
    assert kinds(bench)[-1][0] == "arrived" and len(bench.grips) == 2
    bench.deaf = True
    bench.start(routine((0, 0, 0, 0.8), (0.3, 0, 0, 0.8))).finish()
    assert kinds(bench)[-1] == ("stopped", "gripper") and "not moving" in bench.commander.status
    assert not np.any(bench.trail)


def test_a_gripper_that_does_not_open_fully_ends_the_routine():
    bench = Bench(**GRIPPER)
    bench.width = bench.width_goal = 0.2
    bench.run(0.1)
    bench.start(routine((0, 0, 0, 0.8), (0.3, 0, 0, 0.8)))
    while bench.width < 0.5:
        bench.run(STEP)
    bench.width_goal = bench.width
    bench.finish()
    assert "did not get to its goal" in bench.commander.status and not np.any(bench.trail)


def test_a_sign_during_a_routine_is_refused_unless_it_interrupts():
    bench = Bench(**GRIPPER).start(PICK, 7)
    bench.recall([0, 0, 0])
    assert kinds(bench)[-1] == ("refused", "in_routine") and bench.commander.motion == "moving"
    bench.recall([0, 0, 0], interrupts=True)
    bench.finish()
    assert kinds(bench)[2:] == [
        ("stopped", "replaced"),
        ("move_started", "recognised"),
        ("arrived", "recognised"),
    ]
    assert bench.position == pytest.approx([0, 0, 0], abs=1e-3) and bench.width < 0.2


def test_after_a_stop_the_gripper_stays_shut_and_nothing_resumes():
    bench = Bench(**GRIPPER).start(PICK, 7)
    bench.stop()
    bench.finish()
    stopped_at = bench.position
    bench.commander.enable()
    bench.run(5)
    assert bench.position == pytest.approx(stopped_at) and len(bench.grips) == 1


@pytest.mark.parametrize(
    ("settings", "steps", "cause"),
    [
        ({}, PICK, "the routine moves finger, which is in neither"),
        (GRIPPER, [*PICK, *routine((2, 0, 0, 0.8))], "step 9 is outside the limits"),
    ],
)
def test_a_routine_that_cannot_be_finished_is_not_begun(settings, steps, cause):
    bench = Bench(**settings).start(steps, 1)
    assert cause in bench.commander.status and bench.sent == bench.grips == []


def test_an_external_planner_gets_each_approved_move_and_every_stop():
    bench = Bench(interface="external", **GRIPPER).start(PICK)
    bench.finish()
    assert [len(command.times) for command in bench.sent] == [3, 2, 1] and bench.halts == []
    assert kinds(bench)[-1][0] == "arrived" and len(bench.grips) == 2
    bench.start([0.9, 0, 0], 1).stop()
    bench.run(1.5)
    assert len(bench.halts) >= 5 and bench.commander.motion == "stopping"
    bench.controller.place(bench.position)
    bench.finish()
    bench.start([5, 0, 0])
    assert len(bench.sent) == 4 and kinds(bench)[-1] == ("refused", "outside_limits")


def test_a_planner_that_does_nothing_is_named():
    bench = Bench(interface="external")
    bench.deaf = True
    bench.start([0.5, 0, 0]).finish()
    assert ("stopped", "not_following") in kinds(bench) and bench.halts
