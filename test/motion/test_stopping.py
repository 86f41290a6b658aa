"""A stop ends with the arm measured at rest, whatever the network and the driver do."""

import numpy as np
import pytest
from bench import SPEED, STEP, Bench, distance_from_line

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason, Refusal

START, GOAL = [-0.5, 0.05, 1.2], [0.9, 0.05, 1.2]


@pytest.fixture
def bench():
    """At full speed."""
    return Bench(start=START).start(GOAL, 3)


def test_attended_motion_ends_after_a_second_without_a_sign_of_life():
    bench = Bench(start=START)
    bench.commander.enable(attended=True)
    bench.recall(GOAL)
    for _ in range(3):
        bench.run(0.9)
        bench.commander.enable()  # from a console, which must not lift the condition
        bench.commander.attend()
    bench.run(0.9)
    assert bench.commander.motion == "moving"
    bench.run(0.2)
    assert bench.events[-1].reason is Reason.UNATTENDED
    assert_off(bench, "whoever turned it on")

    bench.commander.enable()
    bench.commander.attend()
    bench.run(3)
    assert bench.commander.motion == "on"


def assert_off(bench, why):
    bench.finish()
    assert bench.commander.status.startswith(f"motion is off: {why}")
    assert bench.time_to_rest() == 0
    assert np.all(np.abs(bench.speeds) <= SPEED)


def run_until_off(bench, **options):
    for _ in range(200):
        if bench.commander.enabled:
            bench.run(STEP, **options)


def test_a_stop_brakes_at_once_and_says_so_until_the_arm_rests(bench):
    before = bench.position[0]
    bench.stop()
    assert bench.commander.status == "stopping; motion is off: asked"
    assert bench.time_to_rest() <= 0.5
    assert 0 < bench.position[0] - before < 0.04
    assert_off(bench, "asked")


@pytest.mark.parametrize("loss", [0.1, 0.3, 5])
def test_a_lost_stop_still_ends_within_a_second(bench, loss):
    before, bench.deaf = bench.position[0], True
    bench.stop()
    bench.run(loss)
    bench.deaf = False
    assert bench.time_to_rest() <= max(1 - loss, 0)
    assert bench.position[0] - before < 0.09
    assert_off(bench, "asked")


def test_a_paused_controller_is_left_no_leg_to_resume_though_holds_are_lost(bench):
    bench.controller.slider = 0
    bench.run(0.5)
    paused_at, bench.deaf = bench.position, True
    bench.stop()
    bench.run(0.7)
    bench.deaf = False
    bench.finish()
    bench.controller.slider = 1
    bench.run(2)
    assert bench.position == pytest.approx(paused_at, abs=0.001)


def test_an_arm_that_does_not_come_to_rest_raises_the_alarm_and_is_not_pulled_back(bench):
    bench.stop()
    bench.servo = lambda _, pose: pose + [0.2 * STEP, 0, 0]
    bench.run(2.1)
    assert bench.commander.is_alarmed and "NOT MEASURED AT REST" in bench.commander.status
    with pytest.raises(MsoinnError, match="last stop has not ended"):
        bench.commander.enable()
    count = len(bench.sent)
    bench.run(1)
    bench.servo = lambda _, pose: pose
    bench.finish()
    assert len(bench.sent) == count and bench.commander.status == "motion is off: asked"


def test_without_joint_states_the_last_leg_ends_the_move_and_rest_is_not_claimed(bench):
    count, bench.silent = len(bench.sent), True
    assert bench.time_to_rest() <= 1
    assert len(bench.sent) == count and bench.commander.is_alarmed
    bench.silent = False
    assert_off(bench, "the joint states have stopped")


@pytest.mark.parametrize(
    ("trouble", "why"), [({"mode": False}, "the associator is silent"), ({"age": 5}, "time jumped")]
)
def test_a_silent_or_stale_input_stops_the_move(bench, trouble, why):
    bench.run(3, **trouble)
    assert_off(bench, why)


def test_teach_mode_stops_a_move_and_keeps_motion_off(bench):
    bench.objection = "the mode is teach"
    bench.run(STEP)
    assert_off(bench, "the mode is teach")
    with pytest.raises(MsoinnError, match="teach"):
        bench.commander.enable()
    bench.objection = ""
    bench.run(1)
    assert not bench.commander.enabled


def test_an_inactive_controller_is_named_with_the_way_to_check():
    bench = Bench()
    bench.controller.active = False
    assert bench.start([0.5, 0, 0]).finish() < 3
    assert_off(bench, "the controller did not follow: bend")
    assert "ros2 control list_controllers" in bench.commander.status


def test_a_blocked_arm_is_held_where_it_is_and_never_retried(bench):
    bench.frozen = True
    blocked_at = bench.position
    run_until_off(bench)
    bench.finish()
    bench.frozen = False
    bench.recall(GOAL)
    bench.run(3)
    assert_off(bench, "the controller did not follow")
    assert bench.position == pytest.approx(blocked_at, abs=0.001)


@pytest.mark.parametrize("push", [[0, 0, 0.2], [-0.15, 0, 0]])
def test_an_arm_that_strays_is_held_where_it_is(bench, push):
    bench.servo = lambda _, pose: pose + np.multiply(push, STEP)
    run_until_off(bench)
    bench.servo, strayed_to = lambda _, pose: pose, bench.position
    assert_off(bench, "the arm strayed")
    assert bench.sent[-1].positions[-1] == pytest.approx(strayed_to, abs=0.005)


@pytest.mark.parametrize("false", [np.zeros_like, lambda pose: pose + [0.1, 0, 0.1]])
def test_occasional_false_readings_do_not_disturb_a_move(bench, false):
    for _ in range(8):
        bench.garble = lambda pose: [false(pose)]
        bench.run(STEP)
        del bench.garble
        bench.run(0.4)
    bench.finish()
    assert "arrived" in bench.commander.status
    assert distance_from_line(bench.trail, START, GOAL) < 1e-9


@pytest.mark.parametrize("moving", [True, False])
@pytest.mark.parametrize(
    ("garble", "why"),
    [
        (lambda pose: [0 * pose], "jumped further than the arm can move"),
        (lambda pose: [0 * pose, pose], "contradict each other"),
    ],
)
def test_lasting_false_readings_turn_motion_off_and_are_never_moved_to(moving, garble, why):
    bench = Bench(start=START).start(GOAL if moving else START, 3)
    bench.garble = garble
    bench.run(1)
    bench.recall([0.5, 0, 0])
    bench.commander.disable(Refusal(Reason.ASKED, bench.commander.status))
    assert bench.time_to_rest() == 0 and why in bench.commander.status
    assert distance_from_line(bench.trail, START, GOAL) < 1e-9
