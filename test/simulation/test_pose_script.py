from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from msoinn_ros.simulation.arm_geometry import ARM
from msoinn_ros.simulation.pose_script import HOME, POSES, judge, write_script
from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.verdicts import count, gap

STOP, OTHER = np.array(POSES["stop"]), np.array(POSES["turn_left"])


def judged(sign, path, recalled):
    view = View(1, 0, 0, 0, 0, 0)
    return judge(sign, view, 0, np.array([HOME, *path]), dict(enumerate(recalled)))


def test_eight_signs_are_taught_then_shown_five_times_among_ten_others():
    script = write_script(seed=0)
    taught = [sign for sign, _ in script.lessons]
    shown = Counter(sign for sign, _ in script.trials)
    assert len(set(taught)) == 8
    assert {"speed_30", "speed_80", "turn_left", "turn_right"} <= set(taught)
    assert [shown.pop(sign) for sign in taught] == [5] * 8
    assert shown.total() == 10
    assert {"speed_50", "speed_60", "keep_left"} <= shown.keys()


def test_the_seed_sets_the_views_and_none_is_used_twice():
    assert write_script(1) == write_script(1)
    scripts = write_script(1), write_script(2)
    assert len({view for s in scripts for _, view in s.lessons + s.trials}) == 2 * 58


def test_poses_are_within_the_limits_and_far_apart():
    for pose in POSES.values():
        assert all(j.lower < q < j.upper for j, q in zip(ARM.values(), pose, strict=True))
    assert min(gap(a, b) for a, b in combinations([HOME, *POSES.values()], 2)) > 0.5


@pytest.mark.parametrize(
    ("sign", "path", "recalled", "verdict"),
    [
        ("stop", [STOP + 0.019], [STOP], "right"),
        ("stop", [STOP + 0.021], [STOP], "wrong"),
        ("stop", [OTHER, STOP], [OTHER, STOP], "wrong"),
        ("stop", [HOME], [OTHER], "wrong"),
        ("stop", [HOME], [], "silent"),
        ("stop", [HOME], [STOP], "silent"),
        ("parking", [HOME], [], "ignored"),
        ("parking", [HOME], [HOME], "untaught"),
        ("parking", [STOP, HOME], [], "untaught"),
    ],
)
def test_a_showing_is_judged_by_where_the_arm_went(sign, path, recalled, verdict):
    outcome = judged(sign, path, recalled)
    assert outcome.verdict == verdict
    assert outcome.passed == (verdict in ("right", "ignored"))


def test_an_arm_that_was_in_the_pose_already_earns_nothing():
    outcome = judge("stop", View(1, 0, 0, 0, 0, 0), 0, np.array([STOP, STOP]), {0: STOP})
    assert count([outcome]) == {"right": 0, "wrong": 0, "silent": 1, "untaught": 0, "ignored": 0}
