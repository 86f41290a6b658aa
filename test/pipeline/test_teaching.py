import math

import numpy as np
import pytest
from classroom import RADII, Classroom, knowledge, near, pose, sign
from hypothesis import given, settings
from hypothesis import strategies as st

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode, Reason
from msoinn_ros.stamps import SECOND

A, B, C = sign(0), sign(1), sign(2)
P, Q = pose(0), pose(1)
LOOK_ALIKE = near(A, (RADII.same_radius + RADII.recall_radius) / 2)


@pytest.fixture
def room():
    room = Classroom()
    room.teach(A, P)
    return room


def test_one_second_teaches_at_once():
    room = Classroom()
    room.pipeline.set_mode(Mode.TEACH)
    room.play(0.95, A, P)
    assert room.announcements == []
    room.play(0, A, P)
    assert room.announcements == [
        "learnt sign 0 with pose a={:.3f} b={:.3f} slide={:.3f} spin={:.3f}".format(*P)
    ]


def test_a_perfectly_still_arm_keeps_its_pose():
    room = Classroom(noise=0)
    for _ in range(12):
        room.teach(A, P, seconds=12)
    assert sum(node.signals for node in room.memory.nodes["arm"].values()) > 2000
    assert room.recall(A).tolist() == P.tolist()
    assert (room.nodes("camera"), room.nodes("arm")) == (1, 1)


@pytest.mark.parametrize(
    ("view", "arm", "seconds"),
    [
        (B, Q, 0.9),
        (A, Q, 2.9),
        (B, lambda t: Q + 0.012 * t * np.array([1, 0, 0, 0]), 5),
        (B, lambda t: Q + [0.1 * np.exp(-2 * t), 0, 0, 0], 1.9),
        (B, lambda t: Q + [0, 0, 0.003 * t, 0], 5),
        (lambda t: sign(10 + int(t / 0.7)), Q, 5),
        (lambda t: B if t % 1.1 < 0.3 else None, Q, 1.5),
    ],
    ids=[
        "brief",
        "brief re-teaching",
        "creeping arm",
        "settling arm",
        "creeping slide",
        "changing",
        "glimpses",
    ],
)
def test_a_slip_changes_nothing(room, view, arm, seconds):
    before = knowledge(room.memory)
    room.teach(view, arm, seconds)
    assert knowledge(room.memory) == before


def test_a_hobby_servo_that_jitters_by_an_encoder_count_is_still():
    room, rng = Classroom(), np.random.default_rng(0)
    room.teach(A, lambda t: P + [0.0015, 0.0015, 0, 0.0015] * rng.integers(-1, 2, 4), seconds=1)
    assert room.recall(A) == pytest.approx(P, abs=0.002)


def test_time_before_teach_mode_does_not_count(room):
    room.play(3, B, Q)
    room.pipeline.set_mode(Mode.TEACH)
    room.play(0.8, B, Q)
    room.pipeline.set_mode(Mode.RECALL)
    assert room.recall(B) is None


def test_a_showing_teaches_one_pose_only():
    room = Classroom()
    room.teach(A, lambda t: P if t < 2 else Q, seconds=8)
    assert room.recalls(A, P)
    assert room.nodes("arm") == 1


def test_views_later_in_the_showing_are_learnt_too():
    room, far = Classroom(), 1.5 * RADII.recall_radius
    room.teach(lambda t: near(A, far * t / 5), P, seconds=5)
    assert room.recalls(A, P)
    assert room.recalls(near(A, far), P)
    assert len(room.announcements) == 1
    assert 1 < room.nodes("camera") < 10


def test_a_sign_that_was_turned_through_three_lessons_is_retaught_whole_from_one():
    room, turn = Classroom(), 0.9 * RADII.recall_radius
    for step in range(3):
        room.teach(lambda t, step=step: near(A, turn * (step + max(t - 1, 0) / 2)), P, seconds=3)
    room.teach(A, Q, seconds=3)
    assert room.announcements[-1].startswith("re-taught")
    assert all(room.recalls(near(A, step * turn), Q) for step in range(3))
    assert (len(room.memory.entries), room.nodes("arm")) == (1, 1)


def test_look_alikes_that_share_a_pose_stay_apart_and_one_is_retaught_alone(room):
    room.teach(LOOK_ALIKE, P)
    assert "if it is sign 0 again, `msoinn memory adopt 1 0`" in room.announcements[-1]
    assert room.recalls((A + LOOK_ALIKE) / 2, P)
    room.teach(LOOK_ALIKE, Q, seconds=3)
    assert "contested: sign 1 looks like sign 0" in room.announcements[-1]
    assert room.recalls(A, P) and room.recalls(LOOK_ALIKE, Q)


@pytest.mark.parametrize("gap", [0, 0.2, 0.7])
@pytest.mark.parametrize(("seconds", "entries"), [(0.3, 1), (0.6, 1), (0.9, 1), (2, 2)])
def test_a_look_alike_that_is_swapped_in_never_joins_the_lesson(gap, seconds, entries):
    room = Classroom()
    room.teach(lambda t: A if t < 2 else None if t < 2 + gap else LOOK_ALIKE, P, 2 + gap + seconds)
    assert len(knowledge(room.memory)) == room.nodes("camera") == entries
    room.teach(LOOK_ALIKE, Q, seconds=3)
    assert room.recalls(A, P) and room.recalls(LOOK_ALIKE, Q)


def test_signs_taught_a_little_apart_each_keep_their_own_pose():
    room, poses = Classroom(), [P + [0.02 * number, 0, 0, 0] for number in range(8)]
    for number, held in enumerate(poses):
        room.teach(sign(number), held)
    assert all(room.recalls(sign(number), held) for number, held in enumerate(poses))


def test_two_signs_share_a_pose_and_one_is_retaught_alone(room):
    room.teach(B, P)
    assert room.recalls(A, P) and room.recalls(B, P)
    assert room.nodes("arm") == 1
    room.teach(B, Q, seconds=3)
    assert room.recalls(A, P) and room.recalls(B, Q)


def test_a_look_alike_is_a_new_sign_and_views_between_are_contested(room):
    before = room.memory.nodes["camera"][0].pattern
    room.teach(LOOK_ALIKE, Q, seconds=10)
    assert "contested" in room.announcements[-1]
    assert room.memory.nodes["camera"][0].pattern.tolist() == before.tolist()
    assert room.recalls(A, P) and room.recalls(LOOK_ALIKE, Q)
    assert room.recall((A + LOOK_ALIKE) / 2) is None
    assert room.pipeline.associator.verdict("camera").reason is Reason.AMBIGUOUS


@pytest.mark.parametrize(
    ("shift", "same"),
    [
        ([0.029, -0.029, 0.0019, 0.029], True),
        ([0.031, 0, 0, 0], False),
        ([0, 0, 0.0021, 0], False),
        ([0, 0, 0, math.tau], True),
        ([math.tau, 0, 0, 0], False),
    ],
)
def test_near_poses_are_one_cluster_in_which_each_sign_has_its_own_values(room, shift, same):
    room.teach(B, P + shift)
    assert room.recalls(B, P + shift) and room.recalls(A, P)
    assert room.nodes("arm") == 2 - same


def test_a_pose_takes_its_value_from_the_lesson_and_not_from_before_it():
    room = Classroom()
    room.play(10, None, P)
    room.pipeline.set_mode(Mode.TEACH)
    room.play(1.1, A, P + [0.008, 0, 0, 0])
    room.pipeline.set_mode(Mode.RECALL)
    assert room.recalls(A, P + [0.008, 0, 0, 0])


def test_a_joint_that_flickers_between_pi_and_minus_pi_comes_back_near_pi():
    room = Classroom()
    room.teach(A, lambda t: [0, 0, 0, 3.141 * (-1) ** round(t * 20)])
    assert abs(room.recall(A)[3]) == pytest.approx(math.pi, abs=1e-3)


def test_forget_removes_the_sign_in_view_and_undo_brings_it_back(room):
    room.teach(B, Q)
    room.teach(C, Q)
    room.recall(B)
    room.forget()
    assert room.recall(B) is None
    assert room.recalls(A, P) and room.recalls(C, Q)
    room.undo()
    assert room.recalls(B, Q)


@pytest.mark.parametrize("view", [None, B])
def test_forget_needs_a_taught_sign_in_view(room, view):
    room.recall(A)
    room.play(0.5, view)
    with pytest.raises(MsoinnError, match="no taught sign is in view"):
        room.forget()


@pytest.mark.parametrize("action", ["undo", "forget"])
def test_a_refusal_leaves_the_lesson_under_way_alone(action, monkeypatch):
    room = Classroom()
    collect = room.pipeline.associator.jobs.collect

    def refuse_and_collect(proposal):
        if not room.announcements:
            with pytest.raises(MsoinnError):
                getattr(room, action)()
        return collect(proposal)

    monkeypatch.setattr(room.pipeline.associator.jobs, "collect", refuse_and_collect)
    room.teach(A, P)
    assert room.recalls(A, P)


def test_forget_works_while_the_learner_is_catching_up_with_a_lesson(room):
    room.recall(A)
    room.pipeline._learners["camera"].revision = -1
    room.play(0.1, A)
    assert room.pipeline.associator.edit_to_forget().entry == "0"
    room.play(0.5, B)
    with pytest.raises(MsoinnError, match="has not got the current memory"):
        room.forget()


def test_undo_takes_back_a_whole_reteaching_and_then_the_lesson_before(room):
    room.teach(A, Q, seconds=7)
    room.undo()
    assert room.recalls(A, P)
    room.undo()
    assert room.recall(A) is None
    with pytest.raises(MsoinnError, match="nothing to undo"):
        room.undo()


@pytest.mark.parametrize("action", ["undo", "forget"])
def test_a_sign_still_in_view_is_not_learnt_again_after(room, action):
    room.pipeline.set_mode(Mode.TEACH)
    room.play(1.5, B, Q)
    room.play(0, None, Q)  # the finder blinks just as the key is pressed
    getattr(room, action)()
    room.play(4, B, Q)
    room.pipeline.set_mode(Mode.RECALL)
    assert room.recall(B) is None


def test_ids_of_undone_entries_are_not_reused():
    room = Classroom()
    room.teach(A, P)
    room.undo()
    room.teach(B, Q)
    assert room.announcements[-1].startswith("learnt sign 1 with")


def test_time_that_jumps_back_clears_pairing_and_keeps_the_memory(room):
    room.pipeline.set_mode(Mode.TEACH)
    for _ in range(3):
        room.play(0.7, B, Q)
        room.pause(-0.7)
    room.pipeline.set_mode(Mode.RECALL)
    assert room.recall(B) is None
    for _ in range(3):
        room.pause(-5)
        assert room.recalls(A, P)


@pytest.mark.parametrize("offset", [-30, -2, 2, 30])
def test_a_camera_on_another_clock_is_named_and_teaches_nothing(offset):
    room = Classroom()
    room.camera_offset = offset * SECOND
    room.pipeline.set_mode(Mode.TEACH)
    room.play(3, A, P)
    room.play(3, B, Q)
    assert room.pipeline.associator.lesson_status.reason is Reason.CLOCKS_OFFSET
    assert room.announcements == []


STEPS = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 2), st.sampled_from([0.5, 1.5, 3.2])), max_size=8
)


@settings(max_examples=25)
@given(STEPS)
def test_any_course_of_lessons_ends_as_the_rules_say(steps):
    room, expected = Classroom(), {}
    for shown, held, seconds in steps:
        room.teach(sign(shown), pose(held), seconds)
        if seconds >= (3 if shown in expected else 1):
            expected[shown] = held
    for shown in range(4):
        if shown in expected:
            assert room.recalls(sign(shown), pose(expected[shown]))
        else:
            assert room.recall(sign(shown)) is None
    if expected:
        assert room.nodes("arm") == len(set(expected.values()))


def test_the_status_says_how_far_a_lesson_has_got():
    room = Classroom()
    room.teach(sign(0), pose(0))
    room.pause()
    room.play(0, None, pose(1))
    room.pipeline.set_mode(Mode.TEACH)
    for seconds, reason, progress in ((0.5, "unsteady", 0.5), (0.95, "taught_otherwise", 1.5 / 3)):
        room.play(seconds, sign(0), pose(1))
        status = room.pipeline.associator.lesson_status
        assert (status.reason, status.progress) == (reason, pytest.approx(progress, abs=0.01))
