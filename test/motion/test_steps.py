"""From a demonstration to its steps."""

import numpy as np
import pytest
from demonstrations import ARM, OPEN, SHUT, distances, gripper_changes, pick_and_place

from msoinn_ros.layout import Layout
from msoinn_ros.motion.routines import TOLERANCE, find_steps

LAYOUT = Layout("joints", (*ARM, "finger"), grippers=("finger",))
PLANE = Layout("joints", ("x", "y", "finger"), grippers=("finger",))


def steps_of(*keys, layout=PLANE):
    """`keys` are (seconds, values), with straight lines between."""
    at, values = np.array([key[0] for key in keys]), np.array([key[1:] for key in keys], float)
    times = np.arange(0, at[-1] + 0.01, 0.02)
    poses = np.column_stack([np.interp(times, at, column) for column in values.T])
    return find_steps(times, poses, layout)


def near(*rows):
    return pytest.approx(np.array(rows, float), abs=0.021)


@pytest.mark.parametrize("tremor", [0, 0.005, 0.01])
@pytest.mark.parametrize("seed", range(8))
def test_a_pick_and_place_takes_a_few_dozen_steps_and_keeps_its_path_and_its_places(seed, tremor):
    times, readings, places = pick_and_place(seed, tremor)
    steps = find_steps(times, readings, LAYOUT)
    assert len(steps) <= 36
    assert distances(readings[:, :6], steps[:, :6]).max() <= TOLERANCE + tremor * (tremor > 0.005)
    poses, widths = gripper_changes(steps)
    assert poses == pytest.approx(places, abs=0.005 + tremor)
    assert widths == pytest.approx([SHUT, OPEN], abs=0.02)


def test_hesitation_leaves_no_step():
    steps = steps_of(
        (0, 0, 0, 1), (2, 0, 0, 1), (3, 0.5, 0, 1), (9, 0.5, 0.01, 1), (10, 1, 0, 1), (12, 1, 0, 1)
    )
    assert steps.tolist() == [[0, 0, 1], [1, 0, 1]]


def test_a_stroke_to_and_fro_along_one_line_is_kept():
    steps = steps_of((0, 0, 0, 1), (1, 0.6, 0, 1), (2, 0.3, 0, 1), (3, 1, 0, 1), (4, 1, 0, 1))
    assert steps[:, 0] == near(0, 0.6, 0.3, 1)


@pytest.mark.parametrize("seconds", [0.02, 1, 8])
@pytest.mark.parametrize("unit", [1, 0.04])
def test_one_closing_is_one_step_however_fast_and_in_whatever_unit(seconds, unit):
    steps = steps_of(
        (0, 0, 0, unit), (1, 0, 0, unit), (1 + seconds, 0, 0, 0), (3 + seconds, 0, 0, 0)
    )
    assert steps[:, 2] == pytest.approx([unit, 0], abs=0.02 * unit) and not steps[:, :2].any()


def test_a_gripper_may_close_in_two_goes_at_two_places_and_while_the_arm_moves():
    keys = [
        (0, 0, 0, 1),
        (1, 0, 0, 1),
        (2, 0, 0, 0.6),
        (3, 0.2, 0, 0.6),
        (4, 0.4, 0, 0.2),
        (5, 0.6, 0, 0.2),
    ]
    assert steps_of(*keys) == near(
        (0, 0, 1), (0, 0, 0.6), (0.3, 0, 0.6), (0.3, 0, 0.2), (0.6, 0, 0.2)
    )


def test_a_twitch_of_the_gripper_is_dropped():
    assert (
        len(steps_of((0, 0, 0, 1), (1, 0, 0, 1), (1.1, 0, 0, 0), (1.2, 0, 0, 1), (3, 0, 0, 1))) == 1
    )


def test_whole_turns_of_a_continuous_joint_are_kept():
    times = np.arange(0, 8, 0.02)
    wrapped = np.angle(np.exp(1j * np.clip(times - 1, 0, 6)[:, None] * 1.5))
    assert find_steps(times, wrapped, Layout("joints", ("spin",), ("spin",)))[:, 0] == near(0, 9)


def test_a_single_reading_is_a_single_step():
    assert find_steps(np.zeros(1), np.ones((1, 3)), PLANE).tolist() == [[1, 1, 1]]
