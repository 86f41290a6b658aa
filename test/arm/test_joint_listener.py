import math
from types import SimpleNamespace

import numpy as np
import pytest

from msoinn_ros.arm.description import Joint, read_joints
from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.stamps import SECOND

MS = SECOND // 1000
URDF = """
<?xml version="1.0"?>
<robot name="r">
  <joint name="a" type="continuous"/>
  <joint name="b" type="prismatic"><limit upper="0.1" velocity="0.2"/></joint>
  <joint name="c" type="revolute"><limit lower="-7" upper="7"/><mimic joint="a"/></joint>
  <joint name="base" type="fixed"/>
  <ros2_control><joint name="a"/></ros2_control>
</robot>"""


def hear(listener, received, stamp=None, **positions):
    seconds, rest = divmod((received if stamp is None else stamp) * MS, SECOND)
    header = SimpleNamespace(stamp=SimpleNamespace(sec=seconds, nanosec=rest))
    values = np.array(list(positions.values()), float)
    message = SimpleNamespace(header=header, name=list(positions), position=values)
    return next(iter(listener.read(message, received * MS)), None)


def test_publishers_are_merged_by_name_and_only_the_arm_gives_the_time():
    listener, samples = JointListener(JointSettings()), []
    for now in range(1, 1001):
        if now % 100 == 1:
            samples.append(hear(listener, now, stamp=now + 90_000, finger=0.5))
        samples.append(hear(listener, now, **({"a": 1, "b": 2} if now % 3 else {"b": 2, "a": 1})))
    merged = [sample for sample in samples if sample][1:]
    assert 50 <= len(merged) <= 53
    assert all(
        sample.stamp <= SECOND and sample.vector.tolist() == [1, 2, 0.5] for sample in merged
    )


def test_a_slow_gripper_stays_in_the_pose_and_a_dead_arm_does_not():
    listener, names = JointListener(JointSettings()), []
    for now in range(20, 7000, 20):
        samples = [hear(listener, now, a=1, b=2)] if now < 5000 else []
        samples += [hear(listener, now, finger=0)] if now % 1000 == 0 else []
        names += [(now, sample.layout.names) for sample in samples if sample]
    assert {joints for now, joints in names if 2000 < now < 5000} == {("a", "b", "finger")}
    assert names[-1] == (6000, ("finger",))


def test_chosen_joints_keep_their_order_and_others_are_ignored():
    sample = hear(JointListener(JointSettings(joints=("b", "a"))), 1, a=1, wheel=9, b=2)
    assert (sample.layout.names, sample.vector.tolist()) == (("b", "a"), [2, 1])


@pytest.mark.parametrize("later", [{"a": 1}, {"a": 1, "b": math.nan}, {"wheel": 1}])
def test_a_joint_that_goes_missing_is_named(later):
    listener = JointListener(JointSettings(joints=("a", "b")))
    hear(listener, 1, a=1, b=2)
    with pytest.raises(MsoinnError, match=r"no finite position for (a, )?b;"):
        hear(listener, 600, **later)


def test_a_passing_nan_skips_one_pose_and_a_lasting_one_drops_the_joint():
    listener = JointListener(JointSettings())
    assert hear(listener, 1, a=1, b=2, unwired=math.nan).layout.names == ("a", "b")
    assert hear(listener, 100, a=1, b=math.nan, unwired=math.nan) is None
    assert hear(listener, 200, a=1, b=3, unwired=math.nan).vector.tolist() == [1, 3]


def test_a_zero_stamp_means_the_time_of_arrival():
    assert hear(JointListener(JointSettings()), 7, stamp=0, a=1).stamp == 7 * MS


def test_stamps_that_never_advance_are_named():
    listener = JointListener(JointSettings())
    with pytest.raises(MsoinnError, match="stamps do not advance"):
        for now in range(300):
            hear(listener, now, stamp=5, a=1)


def test_a_joint_that_wraps_is_continuous_and_one_that_runs_past_pi_is_not():
    listener = JointListener(JointSettings())
    hear(listener, 1, a=3.141, b=3.141)
    assert hear(listener, 50, a=-3.141, b=3.15).layout.continuous == ("a",)


def test_the_description_gives_each_joint_its_kind():
    assert read_joints(URDF) == {
        "a": Joint("continuous"),
        "b": Joint("prismatic", 0, 0.1, 0.2),
        "c": Joint("revolute", -7, 7, mimics=True),
    }
    listener = JointListener(JointSettings())
    listener.describe(read_joints(URDF))
    layout = hear(listener, 1, a=0, b=0, c=0).layout.fit(None)
    assert (layout.names, layout.continuous, layout.prismatic) == (("a", "b"), ("a",), ("b",))


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        (
            """<limit lower="-6" upper="6" velocity="3"/>
            <safety_controller soft_lower_limit="-5.85" soft_upper_limit="7"/>""",
            (-5.85, 6, 3),
        ),
        ('<limit lower="-1" upper="1"/><safety_controller k_velocity="9"/>', (-1, 1, math.inf)),
        (
            '<limit upper="1" velocity="0"/>'
            '<safety_controller soft_lower_limit="0" soft_upper_limit="0"/>',
            (0, 1, math.inf),
        ),
        ('<limit effort="9" velocity="1"/>', (-math.inf, math.inf, 1)),
    ],
)
def test_soft_limits_bind_and_zeros_state_nothing(elements, expected):
    urdf = f'\ufeff<robot xmlns="x"><joint name="a" type="revolute">{elements}</joint></robot>'
    assert read_joints(urdf) == {"a": Joint("revolute", *expected)}


def believed(positions, step=20):
    """Return which of one joint's successive positions are passed on."""
    listener = JointListener(JointSettings())
    samples = [hear(listener, 1 + step * n, a=position) for n, position in enumerate(positions)]
    return [not sample.doubt and sample.vector[0] == p for sample, p in zip(samples, positions)]


@pytest.mark.parametrize(("true", "false"), [(1, 0), (0.05, 0), (1, 2), (0, -0.5), (1, 1.1)])
def test_a_false_reading_is_passed_over_and_the_next_is_believed(true, false):
    assert believed([true] * 3 + [false] * 4 + [true] * 3) == [True] * 3 + [False] * 4 + [True] * 3


@pytest.mark.parametrize(("position", "seconds"), [(1.5, 0.25), (4, 0.46), (0, 0.75)])
def test_a_jump_is_believed_once_it_has_lasted(position, seconds):
    doubted = believed([1] + [position] * 60).count(False)
    assert doubted * 0.02 == pytest.approx(seconds, abs=0.021)


@pytest.mark.parametrize("step", [20, 66])
def test_an_arm_that_is_swung_by_hand_is_believed(step):
    times = np.arange(0, 5, step / 1000)
    assert all(believed(0.1 + 0.4 * np.cos(math.tau * 2 * times), step))
    assert all(believed(np.angle(np.exp(0.5j * times**2)), step))


def test_a_fast_replay_is_judged_by_its_own_time():
    listener = JointListener(JointSettings())
    samples = [hear(listener, 9000 + n, 20 + 20 * n, a=1 + (n > 5)) for n in range(40)]
    assert sum(bool(sample.doubt) for sample in samples) == 13


def test_nothing_is_believed_until_a_second_after_a_contradiction():
    verdicts = believed([1, 0] * 20 + [1] * 60)
    assert not any(verdicts[6:88]) and all(verdicts[92:])


def test_a_broken_description_is_named():
    with pytest.raises(MsoinnError, match="not a valid URDF"):
        read_joints(URDF[:-3])
