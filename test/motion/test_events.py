"""Every order ends in one event, with a reason that a program can read."""

import pytest
from bench import Bench

GOAL = [0.5, 0, 0]


def told(bench):
    assert all((event.id, event.name) == (7, "bin") for event in bench.events if event.pose)
    return [(event.kind, event.reason) for event in bench.events]


def test_a_move_starts_and_arrives():
    bench = Bench().start(GOAL, 0.5)
    assert bench.commander.motion == "moving"
    bench.finish()
    assert told(bench) == [("move_started", "recognised"), ("arrived", "recognised")]
    assert bench.commander.motion == "on"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (Bench.stop, "asked"),
        (lambda bench: setattr(bench, "silent", True), "joints_silent"),
        (lambda bench: setattr(bench, "frozen", True), "not_following"),
        (lambda bench: bench.run(2, mode=False), "associator_silent"),
    ],
)
def test_a_stop_is_told_once_with_its_cause(fault, reason):
    bench = Bench().start([0.9, 0, 0], 0.5)
    fault(bench)
    bench.run(4)
    bench.stop()
    assert told(bench) == [("move_started", "recognised"), ("stopped", reason)]


@pytest.mark.parametrize(
    ("enabled", "pose", "age", "reason"),
    [
        (False, GOAL, 0, "motion_off"),
        (True, [5, 0, 0], 0, "outside_limits"),
        (True, GOAL, 9, "stale"),
    ],
)
def test_an_order_that_moves_nothing_is_refused(enabled, pose, age, reason):
    bench = Bench()
    if enabled:
        bench.commander.enable()
    bench.recall(pose, age)
    assert told(bench) == [("refused", reason)] and bench.sent == []


def test_orders_that_overtake_each_other_are_each_accounted_for():
    bench = Bench().start(GOAL, 0.5)
    bench.recall([-0.5, 0, 0])
    bench.recall([0.2, 0, 0])
    bench.finish()
    assert told(bench)[1:] == [
        ("stopped", "replaced"),
        ("refused", "replaced"),
        ("move_started", "recognised"),
        ("arrived", "recognised"),
    ]
