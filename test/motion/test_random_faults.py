"""Moves under seeded mixtures of all that networks, drivers and people do to them."""

import numpy as np
import pytest
from bench import (
    LOWER,
    SPEED,
    STEP,
    UPPER,
    WEIGHTS,
    Bench,
    distance_from_line,
    distance_from_path,
    routine,
)

GOAL_TOLERANCE, PATH_TOLERANCE = 0.03, 0.12  # rad; the defaults
OFF_PATH = 0.02  # rad; what is left of 0.05 once the steps have used 0.03
WIDTHS = (0.8, 0.8, 0.8, 0.2, 0.2, 0.2, 0.8, 0.8)


def falsified(rng):
    """Return a way in which a driver, or a second publisher, falsifies readings."""
    wrong = rng.choice([0, 0.01, 0.1, 1]) * rng.normal(size=3) / WEIGHTS
    false = (lambda pose: pose + wrong) if wrong.any() else np.zeros_like
    return rng.choice(
        [
            lambda pose: [false(pose)],
            lambda pose: [false(pose), pose],
            lambda pose: [pose, false(pose)] if rng.random() < 0.2 else [pose],
            lambda pose: [pose * np.nan],
        ]
    )


def disturb(bench, rng):
    """Cause one fault for a while."""
    kind = rng.choice(["none", "lost", "late", "false", "missing", "slider"])
    bench.deaf, bench.silent = kind == "lost", kind == "missing"
    bench.delay = rng.uniform(0, 0.5) if kind == "late" else 0.0
    if kind == "false":
        bench.garble = falsified(rng)
    if kind == "slider":
        bench.controller.slider = rng.choice([0.1, 0.3, 0.6, 1, 1])
    bench.run(rng.choice([STEP, 0.1, 0.3, 0.6, 1.5], p=[0.3, 0.3, 0.25, 0.1, 0.05]))
    vars(bench).pop("garble", None)
    bench.deaf = bench.silent = False
    bench.delay = 0.0


def go_through_faults(bench, order, rng):
    """Carry out an order, which may be ended early, and check what must hold whatever happens."""
    bench.controller.from_setpoint = rng.random() < 0.5
    bench.start(order)
    stop_at, ending = rng.integers(25), rng.choice(["none", "stop", "teach", "kill"])
    for number in range(25):
        if number == stop_at and ending == "stop":
            bench.stop()
        elif number == stop_at:
            bench.objection, bench.killed = "teach" * (ending == "teach"), ending == "kill"
        disturb(bench, rng)
        bench.run(rng.uniform(0, 0.4))
    bench.controller.slider = 1
    bench.run(2) if bench.killed else bench.finish()
    bench.run(2)

    trail = np.array(bench.trail)
    assert np.all(np.ptp(trail[-100:], axis=0) * WEIGHTS <= 0.01) and not bench.speeds[-1].any()
    assert np.all((trail >= np.array(LOWER) - 1e-9) & (trail <= np.array(UPPER) + 1e-9))
    assert np.all(np.abs(bench.speeds) <= SPEED)
    has_strayed = "strayed" in bench.commander.status  # and is then held where it is measured
    return trail, has_strayed, bench.commander.enabled and not bench.killed


@pytest.mark.parametrize("seed", range(200))
def test_the_arm_stays_on_its_line_and_within_its_limits_and_comes_to_rest(seed):
    rng = np.random.default_rng(seed)
    start, goal = rng.uniform([-1, 0, -1], [1, 0.1, 1], (2, 3))
    goal[0] = rng.choice([goal[0], -1, 1])  # often right on a limit
    bench = Bench(start=start)
    trail, has_strayed, has_arrived = go_through_faults(bench, goal, rng)
    assert distance_from_line(trail, start, goal) <= (PATH_TOLERANCE if has_strayed else 0.003)
    if has_arrived:
        assert np.all(np.abs(bench.position - goal) * WEIGHTS <= GOAL_TOLERANCE)


@pytest.mark.parametrize("seed", range(100))
def test_so_it_does_in_a_routine_whose_gripper_acts_only_at_its_places(seed):
    rng = np.random.default_rng(seed)
    ways = rng.choice([0.05, 0.3], (6, 1)) * rng.normal(size=(6, 3)) / WEIGHTS
    vertices = np.clip([0.8, 0.05, 0] + np.cumsum(ways, axis=0), LOWER, UPPER)
    rows = [(*vertices[n], width) for n, width in zip((0, 1, 2, 2, 3, 4, 4, 5), WIDTHS)]
    bench = Bench(start=vertices[0], grippers=("finger",), gripper_squeeze=-0.1)
    bench.held = rng.choice([0, 0.35])
    trail, has_strayed, has_arrived = go_through_faults(bench, routine(*rows), rng)
    assert distance_from_path(trail, vertices) <= (PATH_TOLERANCE if has_strayed else OFF_PATH)
    for row, width in bench.grips:
        assert np.all(
            np.abs(trail[row] - vertices[2 if width < 0.5 else 4]) * WEIGHTS <= GOAL_TOLERANCE
        )
    if has_arrived:
        assert np.all(np.abs(bench.position - vertices[-1]) * WEIGHTS <= GOAL_TOLERANCE)
        assert min(bench.widths) <= 0.35 and bench.width == pytest.approx(0.8)
